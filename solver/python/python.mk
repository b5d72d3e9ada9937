# make python     build/sprouts-VERSION-py3-none-PLATFORM.whl, which holds the library and the book

# Debian's packages serve only its own interpreter, which may not be the first on PATH.
PYTHON ?= $(firstword $(foreach python,python3 /usr/bin/python3, \
    $(shell $(python) -Ic 'import build.__main__, setuptools, wheel' 2>/dev/null && echo $(python))))
WHEEL_PLATFORM := linux_$(shell uname -m)
WHEEL := build/sprouts-$(VERSION)-py3-none-$(WHEEL_PLATFORM).whl

$(WHEEL): $(LIBRARY) solver/python/pyproject.toml $(wildcard solver/python/sprouts/*.*) $(BOOK_FILES)
	@rm -rf build/python && mkdir -p build/python/sprouts/book
	@cp solver/python/pyproject.toml build/python && echo $(VERSION) >build/python/VERSION
	@cp solver/python/sprouts/*.* build/python/sprouts && cp $< build/python/sprouts/libsprouts.so
	@cp -R configs/book/. build/python/sprouts/book
	$(call say,PACK) $(PYTHON) -Im build --wheel --no-isolation --outdir build \
	    -C--build-option=--plat-name=$(WHEEL_PLATFORM) build/python >build/python/log 2>&1 || \
	    { cat build/python/log >&2; exit 1; }

.PHONY: python wheel
wheel: $(WHEEL)
test-programs: wheel

python:
	@scripts/deps.sh build python
	@$(MAKE) -j$(JOBS) wheel
	@echo 'Install it with: pip install $(WHEEL)'
