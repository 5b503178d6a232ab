// Visits a suite's goldens, each with the recipe of the test that it belongs to. Runs no program.
#pragma once

#include "inspector/options/run_options.h"
#include "inspector/suite/file/recipe.h"

// `name` is as in the results. The arguments last only for the call.
typedef void golden_visitor(void *context, const char *name, const char *path, const recipe *made);

// Without a variant, the goldens of all variants are visited. `names` ends with NULL and selects as
// for `test`. Finding no golden is an error.
bool walk_goldens(suite_choice choice, char *const *names, golden_visitor *visit, void *context,
                  pxi_error *error);
