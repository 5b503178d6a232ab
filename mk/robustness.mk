# Failing allocations and ThreadSanitizer. docs/robustness.md describes both.

CI_STEPS += check-allocations check-tsan
TEST_PROGRAMS += $(BUILD)/tests/failing-malloc.so

# Never instrumented: it replaces the allocator, as the sanitizers do.
$(BUILD)/tests/failing-malloc.so: tests/faults/failing_malloc.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE_FLAGS) -O1 -fPIC -shared $< -o $@

.PHONY: check-allocations check-tsan tsan-steps
check-allocations: $(BUILD)/pixinspect $(BUILD)/tests/failing-malloc.so
	$(PYTEST) tests/faults

check-tsan:
	TSAN_OPTIONS=exitcode=99 $(MAKE) FLAVOUR=tsan tsan-steps

$(BUILD)/tests/planted-race: tests/threads/planted_race.c
	@mkdir -p $(@D)
	$(LINK) -pthread $< -o $@

tsan-steps: $(BUILD)/pixinspect $(BUILD)/tests/planted-race $(BUILD)/tests/unit/test_properties
	$(BUILD)/tests/planted-race 2>&1 | grep -q 'ThreadSanitizer: data race'
	CK_FORK=no PIXINSPECT_FEW_CASES=1 $(BUILD)/tests/unit/test_properties
	$(PYTEST) tests/threads
