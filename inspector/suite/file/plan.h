// A suite's cases and its goldens.
#pragma once

#include "golden/store.h"
#include "inspector/options/run_options.h"
#include "inspector/suite/file/recipe.h"

typedef struct planned_case {
    test_case as;
    bool selected, in_another_shard;
    pxi_paths only; // if any, the names or patterns that select some of its images and not all
    recipe *made;   // NULL until plan_resolve()
    // Once it has run to its end: all the images that it has, whether they were asked for or not.
    pxi_paths image_names;
} planned_case;

typedef struct plan {
    suite source;
    suite_choice choice;
    LIST_OF(planned_case) cases; // in the file's order
    bool filtered;               // names were given, or only the failures are to run
    pxi_store store;
    pxi_paths left_out; // the files among the goldens that are no images
} plan;

// Loads the suite, lists its goldens and selects every case. Release the plan whatever this
// returns.
bool plan_open(plan *self, suite_choice choice, pxi_error *error);
// The same without looking at the goldens.
bool plan_open_unlisted(plan *self, suite_choice choice, pxi_error *error);
// Lists the goldens, or lists them again.
bool plan_list_goldens(plan *self, pxi_error *error);
// Fails if a folder that was named in place of the suite's has no golden of any case.
bool plan_check_named_goldens(const plan *self, pxi_error *error);
// For a plan that has only its `source`: makes its cases those of one test.
bool plan_only_test(plan *self, const suite_test *test, pxi_error *error);
void plan_release(plan *self);

// Fails if the goldens and the results folder lie one in the other. Also for a plan that failed.
bool plan_check_results_folder(const plan *self, const char *folder, pxi_error *error);

// The case whose images take the place of this one's goldens, or NULL.
planned_case *plan_reference(const plan *self, const planned_case *chosen);

// Gives each selected case its recipe, and its reference too. Fails for an option on the command
// line that none of them uses, since that would be a check that is silently off.
bool plan_resolve(plan *self, pxi_error *error);
// The recipe for another variant, or for one `image` if that is not NULL. Release it whatever this
// returns.
bool plan_recipe(const plan *self, const planned_case *chosen, const char *variant,
                 const char *image, recipe *made, pxi_error *error);

// The goldens of every variant in a case's folder.
pxi_goldens plan_goldens(const plan *self, const planned_case *chosen);
// For each of the store's goldens, whether it lies in some case's folder. The caller frees it.
bool *plan_claims(const plan *self);
