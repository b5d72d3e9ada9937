# Running, installing and shipping. Goals that install packages build in a second make, which
# finds the new libraries.

.PHONY: run play bench results install uninstall dist test-ship

# make gets `PREFIX=~/.local` as it was typed from some shells.
home = $(patsubst ~/%,$(HOME)/%,$1)

run:
	@scripts/deps.sh build
	@$(MAKE) -j$(JOBS) all
	build/sprouts solve 1-14 --jobs 2 --quiet

play:
	@scripts/deps.sh build play
	@$(MAKE) -j$(JOBS) build/sprouts-play
	build/sprouts-play

bench:
	@scripts/deps.sh build bench
	@$(MAKE) -j$(JOBS) all
	scripts/bench.sh

# See docs/climb.md. Only the command line sets these: clusters have a WORK of their own.
STARTS := 1-47
LIMIT := 1h
RULES := normal
MEMORY :=
WORK := sprouts.work

# Status 75 leaves starts open, and the table then says so.
results:
	@scripts/deps.sh build results
	@$(MAKE) -j$(patsubst 0,1,$(JOBS)) all
	scripts/climb.sh $(STARTS) --rules $(RULES) --slice $(LIMIT) --rounds 1 --train 0 --jobs $(JOBS) \
	    $(if $(MEMORY),--memory $(MEMORY)) --work '$(call home,$(WORK))'; status=$$?; \
	    case $$status in 0 | 75) scripts/book.sh add-climb '$(call home,$(WORK))' || exit;; esac; exit $$status

build/sprouts.1: build/sprouts
	$(call say,GEN) $< help --manual >$@

build/sprouts.bash: build/sprouts
	$(call say,GEN) $< help --completion >$@

# The board is installed where its libraries are, so that a cluster needs neither.
HAVE_PLAY := $(shell $(PKG_CONFIG) --exists libmicrohttpd jansson 2>&1 && echo y)
PROGRAMS := sprouts sprouts-check $(if $(filter y,$(HAVE_PLAY)),sprouts-play)
SHARED_FILES := $(wildcard configs/*.ini scripts/*.sbatch)
SHARED_SCRIPTS := scripts/climb.sh scripts/plot-stats.sh
DOCUMENTS := README.md $(wildcard docs/*.*)
WHOLE_PREFIX := $(if $(filter /% ~/%,$(firstword $(PREFIX))),,$(CURDIR)/)$(call home,$(PREFIX))
TO := $(DESTDIR)$(WHOLE_PREFIX)
PC_PREFIX := $(subst $() ,\ ,$(WHOLE_PREFIX))

install: $(addprefix build/,$(PROGRAMS) sprouts.1 sprouts.bash) $(LIBRARY)
	install -D -t '$(TO)/bin' $(addprefix build/,$(PROGRAMS))
	install -D -m 644 -t '$(TO)/lib' $(LIBRARY)
	ln -sf $(SONAME) '$(TO)/lib/libsprouts.so'
	install -D -m 644 -t '$(TO)/include' solver/api/sprouts.h
	printf 'prefix=%s\nversion=%s\n' '$(PC_PREFIX)' $(VERSION) | cat - solver/api/sprouts.pc.in | \
	    install -D -m 644 /dev/stdin '$(TO)/lib/pkgconfig/sprouts.pc'
	install -D -m 644 -t '$(TO)/share/man/man1' build/sprouts.1
	install -D -m 644 build/sprouts.bash '$(TO)/share/bash-completion/completions/sprouts'
	install -D -m 644 -t '$(TO)/share/sprouts' $(SHARED_FILES)
	install -D -t '$(TO)/share/sprouts' $(SHARED_SCRIPTS)
	cd configs && find book -type f -exec install -D -m 644 {} '$(TO)/share/sprouts/{}' ';'
	for file in $(DOCUMENTS); do install -D -m 644 $$file '$(TO)/share/doc/sprouts/'$$file || exit; done

uninstall:
	rm -f '$(TO)/bin/sprouts' '$(TO)/bin/sprouts-check' '$(TO)/bin/sprouts-play' \
	    '$(TO)/share/man/man1/sprouts.1' '$(TO)/share/bash-completion/completions/sprouts' \
	    '$(TO)/lib/$(SONAME)' '$(TO)/lib/libsprouts.so' '$(TO)/lib/pkgconfig/sprouts.pc' \
	    '$(TO)/include/sprouts.h' \
	    $(foreach file,$(notdir $(SHARED_FILES) $(SHARED_SCRIPTS)),'$(TO)/share/sprouts/$(file)') \
	    $(foreach file,$(DOCUMENTS),'$(TO)/share/doc/sprouts/$(file)')
	cd configs && find book -type f -exec rm -f '$(TO)/share/sprouts/{}' ';'
	-find '$(TO)/share/sprouts/book' -type d -empty -delete
	-rmdir '$(TO)/share/sprouts' '$(TO)/share/doc/sprouts/docs' \
	    '$(TO)/share/doc/sprouts'

# The archive holds the last commit.
dist:
	@test -e .git || { echo 'make dist needs a git checkout' >&2; exit 2; }
	@mkdir -p build
	git archive --prefix=sprouts-$(VERSION)/ -o build/sprouts-$(VERSION).tar.gz HEAD

# Two whole builds of the last commit. OTHER_MPI=PREFIX names another Open MPI for the second.
test-ship:
	@scripts/deps.sh build test ship
	bats --print-output-on-failure tests/ship
