# `make pendants` computes configs/pendants.table anew; raise PENDANT_VERSION with it.

$(foreach flavour,$(FLAVOURS),build/$(flavour)/common/game/pendant/lemmas.o): configs/pendants.table
# Under link-time optimization the table would be read at link time, unknown to make.
build/release/common/game/pendant/lemmas.o: private EXTRA_FLAGS = -fno-lto

build/plain/lemmas: build/plain/solver/lemmas/main.o build/plain/libsprouts.a
	$(call say,LINK) $(call link,plain) $(CORE_LIBS)

.PHONY: pendants
pendants: build/plain/lemmas
	$< >build/pendants.table
	mv build/pendants.table configs/pendants.table
