// A suite's cases, and which of them were asked for.
#pragma once

#include "golden/store.h"
#include "inspector/suite/file/recipe.h"
#include "inspector/support/files.h"

typedef struct planned_case {
    test_case as;
    bool selected, in_another_shard;
    pxi_paths only; // if any, the names or patterns that select some of its images and not all
} planned_case;

typedef struct plan {
    suite source;
    const settings *given; // the command line's options
    const char *variant;   // "" for none
    planned_case *cases;   // in the file's order
    size_t count;
    bool filtered;
    pxi_store store;
    pxi_paths left_out; // the files among the goldens that are no images
} plan;

// Loads the suite that --config names, lists its goldens and selects every case. Release the plan
// whatever this returns.
bool plan_open(plan *self, const settings *given, pxi_error *error);
// Leaves selected only the cases of `names`, which ends with NULL; none selects all.
bool plan_select(plan *self, char *const *names, pxi_error *error);
// Lists the goldens again.
bool plan_list_goldens(plan *self, pxi_error *error);
// For a plan that has only its `source`: makes its cases those of one test.
bool plan_only_test(plan *self, const suite_test *test, pxi_error *error);
void plan_release(plan *self);

// Fails if the goldens and the results folder lie one in the other. Also for a plan that failed.
bool plan_check_results_folder(const plan *self, const char *folder, pxi_error *error);

// Fails for an override whose `file` or `stem` matches no asset.
bool plan_check_overrides(const plan *whole, pxi_error *error);

// `out` and `image` may be NULL. Release the recipe whatever this returns.
bool plan_recipe(const plan *self, const planned_case *chosen, const char *out, const char *image,
                 recipe *made, pxi_error *error);
// The same, with `names_variables`: to be shown or summed, and not run.
bool plan_recipe_to_show(const plan *self, const planned_case *chosen, const char *out,
                         const char *image, recipe *made, pxi_error *error);
bool case_wants(const planned_case *chosen, const char *result_name);
// The goldens of every variant in a case's folder.
pxi_goldens plan_goldens(const plan *self, const planned_case *chosen);
// For each of the store's goldens, whether it lies in some case's folder. The caller frees it.
bool *plan_claims(const plan *self);

// Images, each with its name below its case.
typedef struct image_set {
    pxi_paths paths, names; // in step, by name
    pxi_paths left_out;     // the paths of the files that are no images
} image_set;

// The images of an `images` test, or those in a folder. Names that collide are an error.
bool image_set_of_patterns(image_set *set, const plan *self, const planned_case *chosen,
                           const recipe *made, pxi_error *error);
bool image_set_of_folder(image_set *set, const char *folder, pxi_error *error);
// Fails for an image among the goldens, which would pass against itself or be pruned.
bool image_set_check_apart(const image_set *set, const char *goldens, pxi_error *error);
// The path of the image with this name, or NULL.
const char *image_set_find(const image_set *set, const char *name);
void image_set_release(image_set *set);
