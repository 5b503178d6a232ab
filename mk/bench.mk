# `make bench CORPUS=DIR` runs every benchmark; BENCHES=bench/bench_NAME.py runs one.
# Other fragments add the programs that theirs need to BENCH_PROGRAMS.

PACKAGES_BENCH += npm|nodejs time openimageio-tools
BENCHES ?= $(sort $(wildcard bench/bench_*.py))
BENCH_PROGRAMS += $(BUILD)/peers/package.json

$(BUILD)/peers/package.json: bench/package.json
	install -D -m 644 $< $@
	cd $(@D) && npm install --silent --no-audit --no-fund --no-package-lock

.PHONY: bench
.SECONDEXPANSION:
bench: test-programs $$(BENCH_PROGRAMS)
	@test -d '$(CORPUS)' || { echo 'usage: make bench CORPUS=DIR' >&2; exit 2; }
	@for bench in $(BENCHES); do PIXINSPECT_BUILD='$(abspath $(BUILD))' \
	    PIXINSPECT_CORPUS='$(abspath $(CORPUS))' $(PYTHON) -B $$bench || exit 1; done
