// As much of Check as test_kernels.c uses, so that it can be built for a processor whose libcheck
// is not installed.
#pragma once

#include <assert.h>
#include <string.h>

typedef struct TCase {
    int runs;
} TCase;

#define START_TEST(name) static void name(int _i)
#define ck_assert(condition) assert(condition)
#define ck_assert_uint_eq(a, b) assert((a) == (b))
#define ck_assert_mem_eq(a, b, size) assert(memcmp(a, b, size) == 0)

static inline void tcase_add_loop_test(TCase *tests, void (*test)(int), int start, int end)
{
    for (int index = start; index < end; index++, tests->runs++)
        test(index);
}
