# The helper of scripts/bench-store.sh.
build/store_scale: build/release/tests/bench/store_scale.o build/release/libsprouts.a
	$(call say,LINK) $(call link,release) $(CORE_LIBS)
