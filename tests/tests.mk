# Tests and lint.

C_FILES := $(filter %.c %.h,$(SOURCE_FILES)) $(wildcard tests/*/*.[ch] tests/*/*/*.[ch])
SHELL_FILES := $(wildcard .ci/run scripts/*.sh scripts/*.sbatch tests/*/*.bash tests/*/*.bats \
    tests/*/*.sh)
UNIT_PROGRAMS := $(foreach flavour,plain sanitize,$(addprefix build/$(flavour)/,$(UNIT_TESTS)))

.PHONY: test test-unit test-cli test-parts test-cluster
.PHONY: lint lint-format lint-shell lint-tidy lint-parts format

test:
	@scripts/deps.sh build play test node browser
	@$(MAKE) -j$(JOBS) all build/sprouts-play $(UNIT_PROGRAMS)
	@$(MAKE) -j$(JOBS) --output-sync=target test-unit
	@$(MAKE) test-cli
	@$(MAKE) test-parts

test-unit: $(addprefix run/,$(UNIT_PROGRAMS))

run/%: % FORCE
	$<

test-cli: all
	bats --print-output-on-failure tests/cli

test-cluster:
	@scripts/deps.sh build test cluster
	@$(MAKE) -j$(JOBS) all
	bats --print-output-on-failure tests/cluster

lint:
	@scripts/deps.sh build play test lint node
	@$(MAKE) -j$(JOBS) --keep-going --output-sync=target lint-format lint-shell lint-tidy lint-parts

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

# bats sets variables that shellcheck does not know of (SC2154).
lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(filter-out %.bats,$(SHELL_FILES))
	@shellcheck --external-sources --source-path=SCRIPTDIR --exclude=SC2154 \
	    $(filter %.bats,$(SHELL_FILES))

lint-tidy: $(addprefix tidy/,$(filter %.c,$(C_FILES)))

# One file: make tidy/common/base/lines.c
tidy/%: FORCE
	@clang-tidy --quiet $* -- $(LANGUAGE) $(WARNINGS) $(INCLUDES) -DBUILD_ID='""' \
	    -fno-caret-diagnostics

format:
	clang-format -i $(C_FILES)
