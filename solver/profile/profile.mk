# Profile-guided optimization of the move generator and the search, with gcc. `make PGO=` turns it
# off, as a cross-compiler needs.
PGO ?= $(if $(findstring Free Software Foundation,$(shell $(CC) --version 2>&1)),yes)

ifneq ($(PGO),)
HOT_NAMES := canon colour curve movegen pack reduce skeleton boundary_symmetry boundary_orbits \
    simd_canon simd_colour simd_draw simd_reduce child dfpn pn_init features pool eval pendant simplify pn_table shadow \
    expander tt pn_backup misere option_cache summands rest rct rct_cache dictionary
SEARCH_SOURCES := $(filter common/base/% common/game/% solver/search/%,$(SOLVER_SOURCES))
HOT_SOURCES := $(filter $(addprefix %/,$(HOT_NAMES:=.c)),$(SEARCH_SOURCES))
COLD_SOURCES := $(filter-out $(HOT_SOURCES),$(SEARCH_SOURCES))
HOT_OBJECTS := $(call objects,release,$(HOT_SOURCES))

# -dumpdir gives the counts the name under which the release object looks for them.
build/profile/%.o: %.c build/release/flags
	@mkdir -p $(@D) build/release/$(*D)
	$(call say,CC) $(call compile,release) -fno-lto -fprofile-generate \
	    -dumpdir build/release/$(*D)/ -MMD -MP -MF $(@:.o=.d) -c $< -o $@

build/profile/libcold.a: $(call objects,release,$(COLD_SOURCES))
	@mkdir -p $(@D) && rm -f $@
	$(call say,AR) $(AR) rcs $@ $^

build/profile/solve: $(call objects,profile,$(HOT_SOURCES) solver/profile/main.c) \
    build/profile/libcold.a
	$(call say,LINK) $(call link,release) -fprofile-generate $(CORE_LIBS)

build/profile/counted: build/profile/solve
	@rm -f $(HOT_OBJECTS:.o=.gcda) build/release/solver/profile/main.gcda
	$(call say,RUN) $< && touch $@

$(HOT_OBJECTS): build/profile/counted
$(HOT_OBJECTS): private EXTRA_FLAGS := -fprofile-use -fprofile-partial-training
endif
