// What the unit tests share. Each test_*.c is a program of its own and defines add_tests().
#pragma once

#include "base/cpu.h"

#include <check.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// Each test runs in an empty temporary directory.
void add_tests(TCase *tests);

// Says that a test is skipped, if the build lacks a feature that it needs. See base/optional.h.
#define add_test_if_built_with(feature, tests, test)           \
    do {                                                       \
        if (PXI_HAVE_##feature)                                \
            tcase_add_test(tests, test);                       \
        else                                                   \
            puts("SKIPPED " #test ": " PXI_WITHOUT_##feature); \
    } while (0)

// How many random cases to try: `wanted`, or a few under Valgrind.
int case_count(int wanted);

// Those that this processor runs. Returns how many there are.
int list_tiers(pxi_tier tiers[PXI_TIER_COUNT]);

// Seeded, so that a failure repeats.
void random_seed(uint64_t seed);
uint32_t random_below(uint32_t limit);
void random_fill(void *data, size_t size);

// Memory that ends at an unreadable page, so that a vector kernel cannot overrun it unnoticed.
uint8_t *guarded_allocate(size_t size);
void guarded_free(uint8_t *memory, size_t size);
