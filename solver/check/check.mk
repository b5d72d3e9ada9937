# The checker includes nothing from the other folders, so it is told the version.
$(foreach flavour,$(FLAVOURS),build/$(flavour)/solver/check/main.o): common/base/version.h
build/%/solver/check/main.o: private EXTRA_FLAGS = -DSPROUTS_VERSION='"$(VERSION)"'
