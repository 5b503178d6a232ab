# Web pages that the tool writes, and their checks. Only the checks need Node.
#
# A fragment that is read before this one adds a page with `PAGES += NAME`, the files
# PAGE_STYLES_NAME and PAGE_BODY_NAME, which are joined in order, and the ES module PAGE_MAIN_NAME,
# which is linked with all that it imports.
# `#include "NAME_page.inc"` then defines `NAME_page`: see inspector/report/page.h.

TOOL_MODULES += nettle:3.4:nettle-dev
# Not linked: `review` loads it, because its TLS libraries would slow every command's start.
OPTIONAL_MODULES += REVIEW:libmicrohttpd:0.9.71:libmicrohttpd-dev
PACKAGES_BUILD += nettle-dev libmicrohttpd-dev
# Node from outside Debian comes as one package, with npm in it.
PACKAGES_CI += chromium firefox-esr npm|nodejs mesa-utils
PACKAGES_BENCH += chromium
BENCH_PROGRAMS += node_modules/.package-lock.json

report_assets = $(patsubst %,inspector/report/assets/%.$(1),$(2))
PAGES += report
PAGE_STYLES_report := $(call report_assets,css,theme frame overview rows sidebar inspector timeline \
    steps details)
PAGE_BODY_report := $(call report_assets,html,overview inspector frame)
PAGE_MAIN_report := inspector/report/assets/main.js

PAGE_MODULES := $(sort $(shell find inspector -name '*.js'))
GENERATED += $(PAGES:%=$(BUILD)/generated/%_page.inc)
page_bytes = echo '(const unsigned char[]){'; cat $(1) | od -An -v -tu1 | sed 's/  */,/g; s/^,//; s/$$/,/'; echo '0},'

.SECONDEXPANSION:
$(BUILD)/generated/%_page.inc: $$(PAGE_STYLES_$$*) $$(PAGE_BODY_$$*) $(PAGE_MODULES) \
    scripts/link-modules.awk
	@mkdir -p $(@D)
	@awk -f scripts/link-modules.awk $(PAGE_MAIN_$*) >$(@:.inc=.js)
	@{ echo 'static const page $*_page = {'; $(call page_bytes,$(PAGE_STYLES_$*)); \
	    $(call page_bytes,$(PAGE_BODY_$*)); $(call page_bytes,$(@:.inc=.js)); echo '};'; } >$@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

LINT_STEPS += lint-scripts
CI_STEPS += check-browser
.PHONY: lint-scripts format-scripts check-browser
WEB_FILES = eslint.config.mjs tests/browser $(PAGE_MODULES) $(PAGE_STYLES_report)

format-scripts: node_modules/.package-lock.json
	npx prettier --write --log-level warn $(WEB_FILES)

lint-scripts: node_modules/.package-lock.json
	npx prettier --check --log-level warn $(WEB_FILES)
	npx eslint --max-warnings 0 .
	npx tsc --allowJs --checkJs --noEmit --strict --noUnusedLocals --target es2023 \
	    --module es2022 --lib es2023,dom,dom.iterable $(PAGE_MODULES)

# `make check-browser BROWSERS=firefox TESTS='--test-name-pattern=probe'` runs a few in one browser.
BROWSERS = chromium firefox
check-browser: test-programs node_modules/.package-lock.json
	$(if $(BROWSERS),,$(error BROWSERS names no browser))
	$(foreach browser,$(BROWSERS),PIXINSPECT_BUILD='$(abspath $(BUILD))' PIXINSPECT_BROWSER=$(browser) \
	    node --test-reporter=spec $(TESTS) tests/browser/all.mjs &&) true
