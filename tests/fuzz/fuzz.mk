# make fuzz FUZZ_SECONDS=60. The corpus grows in build/fuzz/corpus, and a finding lands beside it.
# A line of seeds.txt is one input, with the escapes of printf.

FUZZ_SECONDS ?= 600
FLAGS_fuzz := -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
$(eval $(call flavour,fuzz,build/fuzz))
build/fuzz/%: override CC := clang

build/fuzz/parsers: $(call objects,fuzz,tests/fuzz/parsers.c tests/unit/support/scratch_file.c) \
    build/fuzz/libsprouts.a
	$(call say,LINK) $(call link,fuzz) -fsanitize=fuzzer $(CORE_LIBS)

.PHONY: fuzz
fuzz:
	@scripts/deps.sh build fuzz
	@$(MAKE) -j$(JOBS) build/fuzz/parsers
	@mkdir -p build/fuzz/corpus
	@bash -c 'while IFS= read -r seed; do printf %b "$$seed" >build/fuzz/corpus/seed-$$((++n)); done' \
	    <tests/fuzz/seeds.txt
	build/fuzz/parsers -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=20 \
	    -artifact_prefix=build/fuzz/ build/fuzz/corpus
