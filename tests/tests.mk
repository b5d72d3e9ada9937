# Tests and lint.

C_FILES := $(filter %.c %.h,$(SOURCE_FILES)) $(wildcard tests/*/*.[ch] tests/*/*/*.[ch])
SHELL_FILES := $(wildcard .ci/run scripts/*.sh scripts/*.sbatch tests/*/*.bash tests/*/*.bats \
    tests/*/*.sh)
PYTHON_FILES := $(shell find scripts solver tests -name node_modules -prune -o -name '*.py' -print \
    -o -name '*.pyi' -print)
UNIT_PROGRAMS := $(foreach flavour,plain sanitize,$(addprefix build/$(flavour)/,$(UNIT_TESTS)))

.PHONY: test test-programs test-unit test-cli test-parts test-cluster
.PHONY: lint lint-format lint-includes lint-python lint-shell lint-tidy lint-parts format

test:
	@scripts/deps.sh build play test node browser
	@$(MAKE) -j$(JOBS) test-programs
	@$(MAKE) -j$$(($(JOBS) + 1)) --keep-going --output-sync=target test-parts test-cli test-unit

# Tests run side by side, one more than there are cores since many wait on clocks. So all that they
# would build is built before them.
test-programs: all build/sprouts-play build/sprouts.1 build/sprouts.bash \
    build/plain/planted/sprouts $(UNIT_PROGRAMS)

test-unit: $(addprefix run/,$(UNIT_PROGRAMS))

run/%: % FORCE
	$<

test-cli: $(addprefix bats/,$(wildcard tests/cli/*.bats))

# A make inside a test would take the descriptors of bats for this one's job server.
bats/%: all FORCE
	MAKEFLAGS= bats --print-output-on-failure $*

test-cluster:
	@scripts/deps.sh build test cluster
	@$(MAKE) -j$(JOBS) all
	bats --print-output-on-failure tests/cluster

lint:
	@scripts/deps.sh build play test lint node
	@$(MAKE) -j$(JOBS) --keep-going --output-sync=target lint-format lint-includes lint-python \
	    lint-shell lint-tidy lint-parts

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-includes:
	@scripts/check-includes.py

lint-python:
	@flake8 --max-line-length 100 $(PYTHON_FILES)
	@mypy --strict --no-error-summary --cache-dir build/mypy $(PYTHON_FILES)

# bats sets variables that shellcheck does not know of (SC2154).
lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(filter-out %.bats,$(SHELL_FILES))
	@shellcheck --external-sources --source-path=SCRIPTDIR --exclude=SC2154 \
	    $(filter %.bats,$(SHELL_FILES))

lint-tidy: $(addprefix tidy/,$(filter %.c,$(C_FILES)))

# One file: make tidy/common/base/text/lines.c
tidy/%: FORCE
	@clang-tidy --quiet $* -- $(LANGUAGE) $(WARNINGS) $(INCLUDES) -Itests/unit -DBUILD_ID='""' \
	    -fno-caret-diagnostics

format:
	clang-format -i $(C_FILES)
