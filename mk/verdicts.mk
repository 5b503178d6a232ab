# What bench/bench_driver_rates.py needs.

PACKAGES_BENCH += glmark2-x11|glmark2 chromium fonts-dejavu-core
BENCH_PROGRAMS += $(BUILD)/bench/faults/libGL.so

$(BUILD)/bench/faults/libGL.so: $(call objects_of,bench/seed_faults.c)
	@mkdir -p $(@D)
	$(LINK) -shared $^ -l:libGL.so.1 -o $@
