# The board's page: packing it into the program, and its tests and lint.
#
# make test-browser     the tests in Node and Chromium; GAMES=200 plays more seeded games
# make lint-js          eslint, prettier, and tsc on the types in the comments

PAGE_FILES := $(sort $(wildcard solver/play/page/*.* solver/play/page/*/*.*))
JS_FILES := $(filter %.js,$(PAGE_FILES)) \
    $(wildcard tests/browser/*.js tests/browser/support/*.js scripts/*.mjs)
NODE_TOOLS := tests/browser/node_modules/.bin
PRETTIER := $(NODE_TOOLS)/prettier --print-width 100 --single-quote

# The folders are prerequisites so that a file that has gone also goes from the pack.
build/page.pack: $(PAGE_FILES) $(sort $(dir $(PAGE_FILES)))
	@mkdir -p $(@D)
	$(call say,PACK) for file in $(PAGE_FILES); do \
	    printf '/%s\0' "$${file#solver/play/page/}" && cat "$$file" && printf '\0' || exit; done >$@

$(patsubst %,build/%/solver/play/page.o,release plain sanitize): build/page.pack
# Under link-time optimization the pack would be read at link time, unknown to make.
build/release/solver/play/page.o: private EXTRA_FLAGS = -fno-lto

# Tests and lint may both want the tools at once.
$(NODE_TOOLS): tests/browser/package-lock.json
	@mkdir -p build
	flock build/npm.lock sh -c 'scripts/deps.sh node && \
	    { [ $@ -nt $< ] || npm ci --prefix $(<D) --no-audit --no-fund --ignore-scripts; }'

.PHONY: test-browser lint-js format-js
format: format-js
test-parts: test-browser
lint-parts: lint-js

test-browser: build/sprouts build/sprouts-play $(NODE_TOOLS)
	@scripts/deps.sh browser
	node --test --test-reporter=spec tests/browser/*.test.js

lint-js: $(NODE_TOOLS)
	@$(NODE_TOOLS)/eslint --config tests/browser/eslint.config.js $(JS_FILES)
	@$(PRETTIER) --log-level warn --check $(JS_FILES) $(filter %.css %.html,$(PAGE_FILES))
	@$(NODE_TOOLS)/tsc --project tests/browser/tsconfig.json

format-js: $(NODE_TOOLS)
	$(PRETTIER) --log-level warn --write $(JS_FILES) $(filter %.css %.html,$(PAGE_FILES))
