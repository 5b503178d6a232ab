// Takes one case from its recipe to its results.
#pragma once

#include "inspector/compare/judge.h"
#include "inspector/suite/run/execute.h"

typedef struct case_run {
    const plan *whole;
    const planned_case *chosen;
    const char *results_folder;
    const char *rerun; // the command that a name is added to
    char *scratch;     // an absolute path that is this case's own
    unsigned threads;
    image_set images;     // of an `images` test, found beforehand
    digest goldens_stamp; // from before any program ran
    bool needs_machine;   // nothing else may run meanwhile
    json_t *results;
    pxi_paths left_out;    // the files that it made or matched, and that are no images
    pxi_paths image_names; // all that it has, asked for or not; none if it did not run to its end
} case_run;

// Sets `results`. There are none only if the names that were asked for match none of its images.
void case_run_all(case_run *self);

// What a GL or Vulkan case is run again for, after its images are judged. These add to results.
void case_measure_budget(const case_run *self, const recipe *made, json_t *outcome);
void case_explain(const case_run *self, const recipe *made, const execution *first,
                  const char *image_path, json_t *result);

// Adds an error to `results` for an override that names an image which none of its cases has.
// `runs` are in the plan's order. Returns, by the override's place in the file, the errors that
// stand only if every other shard has them too.
json_t *case_check_overrides(const plan *whole, const case_run *runs, size_t count,
                             json_t *results);
