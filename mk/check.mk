# The tests. docs/development.md describes each target.

PACKAGES_CHECK += check python3-pytest python3-pytest-xdist python3-pil python3-numpy binutils git

UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_SUPPORT := $(call objects_of,$(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c)))
UNIT_PROGRAMS := $(patsubst tests/unit/%.c,$(BUILD)/tests/unit/%,$(UNIT_SOURCES))
TEST_PROGRAMS += $(UNIT_PROGRAMS)
.SECONDARY: $(UNIT_SUPPORT) $(call objects_of,$(UNIT_SOURCES))

$(BUILD)/tests/unit/%: $(BUILD)/objects/tests/unit/%.o $(UNIT_SUPPORT) $(BUILD)/libinspector.a \
    $(BUILD)/libpixinspect.a
	@PKG_CONFIG='$(PKG_CONFIG)' scripts/require-modules check:check
	@mkdir -p $(@D)
	$(LINK) $^ $$($(PKG_CONFIG) --libs check) $(TOOL_LIBS) -o $@

$(BUILD)/tests/planted-fault: tests/planted_fault.c
	@mkdir -p $(@D)
	$(LINK) -gdwarf-4 -O0 $< -o $@

# Many tests wait for a program or a timeout, so there are more workers than cores.
TEST_WORKERS = $(shell echo $$(($(JOBS) * 3 / 2)))
# The setting `pythonpath` in pytest.ini does the same, but only from pytest 7 on.
PYTEST = PYTHONPATH='$(CURDIR)/tests' PIXINSPECT_BUILD='$(abspath $(BUILD))' \
    PIXINSPECT_FLAVOUR='$(FLAVOUR)' $(PYTHON) -B -m pytest -q -ra -n $(TEST_WORKERS)
# Runs each unit test program, behind the command in $(1).
run_unit_tests = printf '%s\n' $(UNIT_PROGRAMS) | xargs -n 1 -P $(JOBS) $(1)

.PHONY: test-programs check check-unit check-cli check-corpus check-extras check-asan \
    check-valgrind asan-steps coverage
.SECONDEXPANSION:
test-programs: all $$(TEST_PROGRAMS)

check: check-unit
	$(PYTEST) tests/cli

check-unit: test-programs
	$(call run_unit_tests,env)

# `make check-cli TESTS='tests/cli/test_diff.py -k mask'` runs a few.
check-cli: test-programs
	$(PYTEST) $(or $(TESTS),tests/cli)

check-corpus: test-programs
	@test -d '$(CORPUS)' || { echo 'usage: make check-corpus CORPUS=DIR' >&2; exit 2; }
	PIXINSPECT_CORPUS='$(abspath $(CORPUS))' $(PYTEST) $(or $(TESTS),tests/corpus)

check-extras:
	$(foreach step,$(CI_STEPS),$(MAKE) $(step) &&) true

check-asan:
	$(ASAN_ENVIRONMENT) $(MAKE) FLAVOUR=asan asan-steps

asan-steps: test-programs $(BUILD)/tests/planted-fault
	scripts/prove-detection $(BUILD)/tests/planted-fault
	$(if $(TESTS),,$(call run_unit_tests,env))
	$(PYTEST) $(or $(TESTS),tests/cli)
	$(foreach step,$(if $(TESTS),,$(ASAN_STEPS)),$(MAKE) $(step) &&) true

# Valgrind is slow: it gets fewer random cases, and the command-line tests marked `valgrind`.
check-valgrind: test-programs $(BUILD)/tests/planted-fault
	scripts/prove-detection $(VALGRIND) $(BUILD)/tests/planted-fault
	$(if $(TESTS),,$(call run_unit_tests,env CK_FORK=no PIXINSPECT_FEW_CASES=1 $(VALGRIND)))
	PIXINSPECT_VALGRIND='$(VALGRIND)' $(PYTEST) -m valgrind $(or $(TESTS),tests/cli)
	$(foreach step,$(if $(TESTS),,$(VALGRIND_STEPS)),$(MAKE) $(step) &&) true

coverage:
	test ! -d build/coverage || find build/coverage -name '*.gcda' -delete
	$(MAKE) FLAVOUR=coverage check
	gcovr --root . --exclude tests/ --html-details build/coverage/index.html --print-summary \
	    build/coverage/objects
	for area in image diff golden; do echo "$$area/:"; \
	    gcovr --root . --filter $$area/ --fail-under-line 90 --print-summary -o /dev/null \
	        build/coverage/objects/$$area || exit 1; done
