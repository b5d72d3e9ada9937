# The shared library, which exports what sprouts.h declares and needs no MPI.

# The number changes whenever a program that was built with an older sprouts.h would break.
SONAME := libsprouts.so.1
LIBRARY := build/$(SONAME)

$(LIBRARY): $(call objects,release,$(wildcard solver/api/*.c)) build/release/libsprouts.a \
    solver/api/exports.map
	$(call say,LINK) $(call link,release) -shared -Wl,-soname,$(SONAME),-z,defs \
	    -Wl,--version-script,solver/api/exports.map $(CORE_LIBS) -ldl

test-programs: $(LIBRARY)

%/test_api_memory: private TEST_LIBS += -Wl,--wrap=calloc,--wrap=reallocarray
