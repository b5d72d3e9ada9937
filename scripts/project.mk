# Running, installing and shipping. Goals that install packages build in a second make, which
# finds the new libraries.

.PHONY: run play bench install uninstall dist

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

build/sprouts.1: build/sprouts
	$(call say,GEN) $< help --manual >$@

build/sprouts.bash: build/sprouts
	$(call say,GEN) $< help --completion >$@

# The board is installed where its libraries are, so that a cluster needs neither.
HAVE_PLAY := $(shell $(PKG_CONFIG) --exists libmicrohttpd jansson 2>&1 && echo y)
PROGRAMS := sprouts sprouts-check $(if $(filter y,$(HAVE_PLAY)),sprouts-play)
SHARED_FILES := $(wildcard configs/*.ini scripts/*.sbatch)
# make gets `PREFIX=~/.local` as it was typed from some shells.
TO := $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

install: $(addprefix build/,$(PROGRAMS) sprouts.1 sprouts.bash)
	install -D -t '$(TO)/bin' $(addprefix build/,$(PROGRAMS))
	install -D -m 644 -t '$(TO)/share/man/man1' build/sprouts.1
	install -D -m 644 build/sprouts.bash '$(TO)/share/bash-completion/completions/sprouts'
	install -D -m 644 -t '$(TO)/share/sprouts' $(SHARED_FILES)
	install -D -m 644 -t '$(TO)/share/doc/sprouts' README.md
	install -D -m 644 -t '$(TO)/share/doc/sprouts/docs' $(wildcard docs/*.*)

uninstall:
	rm -f '$(TO)/bin/sprouts' '$(TO)/bin/sprouts-check' '$(TO)/bin/sprouts-play' \
	    '$(TO)/share/man/man1/sprouts.1' '$(TO)/share/bash-completion/completions/sprouts' \
	    '$(TO)/share/doc/sprouts/README.md' \
	    $(foreach file,$(notdir $(SHARED_FILES)),'$(TO)/share/sprouts/$(file)') \
	    $(foreach file,$(wildcard docs/*.*),'$(TO)/share/doc/sprouts/$(file)')
	-rmdir '$(TO)/share/sprouts' '$(TO)/share/doc/sprouts/docs' '$(TO)/share/doc/sprouts'

# The archive holds the last commit.
dist:
	@mkdir -p build
	git archive --prefix=sprouts-$(VERSION)/ -o build/sprouts-$(VERSION).tar.gz HEAD
