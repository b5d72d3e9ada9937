# make                        build/sprouts and build/sprouts-check
# make run                    install what is missing, build, and solve 1-14 spots under mpirun
# make test                   the same, then every test; `make test-cluster` has the long ones
# make build/plain/test_NAME  one unit test; build/sanitize/test_NAME has ASan and UBSan
# make build/plain/sprouts    a program that builds fast and keeps its assertions
# Also: play, python, lint, format, fuzz, bench, results, verify, install, uninstall, dist,
# test-ship, clean.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

VERSION := $(shell sed -n 's/^\#define SPROUTS_VERSION "\(.*\)"/\1/p' common/base/version.h)
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
PKG_CONFIG ?= pkg-config
CFLAGS ?= -g

# A library that pkg-config does not know is tried by name, as cluster modules often allow.
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $1 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $1 2>/dev/null || echo $2)

# The mpicc on PATH comes first: it belongs to the mpirun that will start the programs.
MPI_CFLAGS ?= $(or $(patsubst -I%,-isystem %,$(shell mpicc --showme:compile 2>/dev/null)), \
    $(call package_cflags,ompi))
MPI_LIBS ?= $(or $(shell mpicc --showme:link 2>/dev/null),$(call package_libs,ompi,-lmpi))
CORE_LIBS := $(call package_libs,lmdb,-llmdb) $(call package_libs,libxxhash,-lxxhash) \
    $(call package_libs,inih,-linih) $(call package_libs,libzstd,-lzstd) -lm
PLAY_LIBS = $(call package_libs,libmicrohttpd,-lmicrohttpd) $(call package_libs,jansson,-ljansson)
TEST_LIBS = $(call package_libs,cmocka,-lcmocka)

LANGUAGE := -std=c11 -D_GNU_SOURCE -pthread
WARNINGS := -Wall -Wextra -Wconversion
INCLUDES := -Icommon -Isolver \
    $(foreach package,lmdb libxxhash inih libzstd libmicrohttpd jansson, \
    $(call package_cflags,$(package)))
# One file alone sees MPI's folder, where other headers may hide the C library's.
%/transport.o: private INCLUDES += $(MPI_CFLAGS)
tidy/%/transport.c: private INCLUDES += $(MPI_CFLAGS)

CLANG := $(findstring clang,$(shell $(CC) --version 2>&1))
# clang exports the resolver of a static function with target_clones, so two of one name would clash.
NAMING := $(if $(CLANG),-funique-internal-linkage-names)

# Each flavour has its own folder under build/. There is no -march=native: vector code is chosen
# at run time, so that one binary serves a mixed cluster.
LTO ?= $(if $(CLANG),-flto,-flto=auto)
# The release objects also make the shared library.
FLAGS_release := -O3 -DNDEBUG -fPIC -fno-semantic-interposition $(LTO) $(WERROR)
FLAGS_plain := -O2 -Werror
FLAGS_sanitize := -O1 -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
    -fno-omit-frame-pointer

SOURCE_FILES := $(sort $(shell find common solver -name '*.[ch]' -o -name '*.def'))
CHECK_SOURCES := $(wildcard solver/check/*.c)
PLAY_SOURCES := $(wildcard solver/play/*.c)
SOLVER_FILES := $(filter-out solver/check/% solver/play/%,$(SOURCE_FILES))
SOLVER_SOURCES := $(filter %.c,$(SOLVER_FILES))
BOOK_FILES := $(shell find configs/book -type f)
SUPPORT_SOURCES := $(wildcard tests/unit/support/*.c)
# A unit test is known by its file's name, whatever its folder.
UNIT_SOURCES := $(wildcard tests/unit/test_*.c tests/unit/*/test_*.c)
UNIT_TESTS := $(basename $(notdir $(UNIT_SOURCES)))

# The build id is a hash of all that goes into build/sprouts; ranks compare it when they meet.
ID_FILES := $(SOLVER_FILES) configs/default.weights $(wildcard configs/*.table)
BUILD_ID = $(shell cat $(ID_FILES) | sha256sum | cut -c1-12)

# $(call objects,FLAVOUR,SOURCES), and the same without main.c
objects = $(patsubst %.c,build/$1/%.o,$2)
members = $(call objects,$1,$(filter-out %/main.c,$2))

compile = $(CC) $(LANGUAGE) $(WARNINGS) $(NAMING) $(INCLUDES) $(CPPFLAGS) $(FLAGS_$1) $(CFLAGS) \
    $(EXTRA_FLAGS)
link = $(CC) -pthread $(FLAGS_$1) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ \
    $(filter %.o,$^) $(filter %.a,$^)
say = $(if $(V),,@printf '  %-5s%s\n' $1 $@;)

# $(call flavour,NAME,FOLDER FOR ITS PROGRAMS). A test named test_check* or test_play* can also
# call the code of that program.
define flavour
build/$1/%.o: %.c build/$1/flags
	@mkdir -p $$(@D)
	$$(call say,CC) $$(call compile,$1) -MMD -MP -c $$< -o $$@

build/$1/flags: FORCE
	@mkdir -p $$(@D)
	@flags='$$(CC) $$(CPPFLAGS) $$(FLAGS_$1) $$(CFLAGS) $$(LDFLAGS) $$(MPI_CFLAGS)'; \
	    echo "$$$$flags" | cmp -s - $$@ || echo "$$$$flags" >$$@

build/$1/solver/check/%.o: private INCLUDES := -Isolver
build/$1/tests/%.o: private INCLUDES += -Itests/unit
build/$1/common/base/version.o: private EXTRA_FLAGS = -DBUILD_ID='"$$(BUILD_ID)"'
build/$1/common/base/version.o: $(ID_FILES)
build/$1/solver/search/eval/builtin.o: configs/default.weights

build/$1/libsprouts.a: $(call members,$1,$(SOLVER_SOURCES))
build/$1/libcheck.a: $(call members,$1,$(CHECK_SOURCES))
build/$1/libplay.a: $(call members,$1,$(PLAY_SOURCES))
build/$1/libsupport.a: $(call members,$1,$(SUPPORT_SOURCES))
build/$1/%.a:
	@mkdir -p $$(@D) && rm -f $$@
	$$(call say,AR) $$(AR) rcs $$@ $$^

$2/sprouts: build/$1/solver/cli/main.o build/$1/libsprouts.a
	$$(call say,LINK) $$(call link,$1) $$(MPI_LIBS) $$(CORE_LIBS)

$2/sprouts-check: $(call objects,$1,$(CHECK_SOURCES))
	$$(call say,LINK) $$(call link,$1)

$2/sprouts-play: $(call objects,$1,$(PLAY_SOURCES)) build/$1/libsprouts.a
	$$(call say,LINK) $$(call link,$1) $$(PLAY_LIBS) $$(CORE_LIBS)

$(addprefix build/$1/,$(filter test_check%,$(UNIT_TESTS))): build/$1/libcheck.a
$(addprefix build/$1/,$(filter test_play%,$(UNIT_TESTS))): build/$1/libplay.a
build/$1/test_play%: private TEST_LIBS += $$(PLAY_LIBS)
$(foreach source,$(UNIT_SOURCES),
build/$1/$(basename $(notdir $(source))): $(call objects,$1,$(source)))
$(addprefix build/$1/,$(UNIT_TESTS)): build/$1/libsupport.a build/$1/libsprouts.a
	$$(call say,LINK) $$(call link,$1) $$(filter %.a,$$^) $$(TEST_LIBS) $$(MPI_LIBS) $$(CORE_LIBS)
endef

FLAVOURS := release plain sanitize
$(foreach name,$(FLAVOURS),$(eval $(call flavour,$(name),$(patsubst %/release,%,build/$(name)))))

.PHONY: all clean FORCE
all: build/sprouts build/sprouts-check

clean:
	rm -rf build

# A part may bring its own rules, and add prerequisites to `test-parts` and `lint-parts`.
-include $(sort $(wildcard solver/*/*.mk)) $(wildcard tests/*.mk tests/*/*.mk scripts/*.mk)
-include $(shell find build -name '*.d' 2>/dev/null)
