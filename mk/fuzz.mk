# libFuzzer targets: tests/fuzz/fuzz_NAME.c, seeded by tests/fuzz/seeds.py.
#
#   make check-fuzz                                 a few seconds of each, from a fixed seed
#   make check-fuzz FUZZERS=png FUZZ_SECONDS=600    a long run, which keeps its corpus

CI_STEPS += check-fuzz
FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))

ifeq ($(FLAVOUR),fuzz)
override CC := $(CLANG)
CFLAGS := -O1 -gline-tables-only
FLAVOUR_FLAGS := -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
endif

FUZZ_SUPPORT := $(call objects_of,tests/fuzz/support.c)
.SECONDARY: $(FUZZ_SUPPORT) $(call objects_of,$(FUZZERS:%=tests/fuzz/fuzz_%.c))
$(BUILD)/fuzz-%: $(BUILD)/objects/tests/fuzz/fuzz_%.o $(FUZZ_SUPPORT) $(BUILD)/libinspector.a \
    $(BUILD)/libpixinspect.a
	$(LINK) -fsanitize=fuzzer $^ $(TOOL_LIBS) -o $@

.PHONY: check-fuzz fuzz-steps
check-fuzz:
	$(MAKE) FLAVOUR=fuzz fuzz-steps

fuzz-steps: $(FUZZERS:%=$(BUILD)/fuzz-%)
	PYTHONPATH=tests $(PYTHON) -B tests/fuzz/seeds.py $(BUILD)/seeds
	printf '%s\n' $(FUZZERS) | xargs -I{} -P $(JOBS) tests/fuzz/run $(BUILD) {} $(FUZZ_SECONDS)
