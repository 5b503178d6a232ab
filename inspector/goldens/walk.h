// Visits a suite's goldens, each with the options of the test that it belongs to.
#pragma once

#include "inspector/options/settings.h"

typedef struct suite_golden {
    const char *name; // as in the results
    const char *test;
    const char *variant; // "" for the common golden
    const char *path;
    const settings *options; // ready for rule_open()
} suite_golden;

// Returning false, with the error set, ends the walk. `golden` lasts only for the call.
typedef bool suite_golden_visitor(void *context, const suite_golden *golden, pxi_error *error);

// `options` gives --config and --variant (the groups "suite" and "variant"); without a variant the
// goldens of all variants are visited. `names` ends with NULL and selects as for `test`. Runs no
// program. Finding no golden is an error.
bool suite_walk_goldens(const settings *options, char *const *names, suite_golden_visitor *visit,
                        void *context, pxi_error *error);
