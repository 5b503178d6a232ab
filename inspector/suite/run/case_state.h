// Private to this folder.
// A case before, while and after it runs: what case.c and the files of its steps share.
#pragma once

#include "inspector/compare/judge.h"
#include "inspector/suite/run/execution.h"

typedef struct case_run case_run;
struct case_run {
    const plan *whole;
    const run_options *options;
    planned_case *chosen;
    char *scratch; // an absolute path that is this case's own
    const char *results_folder;
    image_set images;     // of an `images` test, found beforehand; or what a reference made
    digest goldens_stamp; // from before any program ran
    bool runs_alone;      // nothing else may run meanwhile
    unsigned threads;
    result_list results;
    pxi_paths left_out; // the files that it made or matched, and that are no images

    const case_run *reference; // whose images take the place of its goldens; it has run already
    // A reference runs even if it was not selected, but then has no results.
    bool is_reference;
    named_texts skips; // the images that a reference declined to make, with its reasons
    verdict outcome;   // of a reference's program
};

static inline bool case_is_held_to_goldens(const case_run *run)
{
    return !run->options->renders && !run->reference;
}

// An image that was made, has a golden, or both.
typedef struct case_image {
    const char *name;           // below the case
    const char *path;           // NULL if it was not made
    const recipe *made;         // the case's, or `own`
    recipe *own;                // if overrides give it one
    const char *reference_path; // of the image that it is held to in place of a golden
    test_result result;
} case_image;

typedef struct running_case {
    case_run *run;
    const recipe *made;
    judge judging;
    execution first; // of its program; empty if it has none
    const image_set *files;
    string_map skip_reasons;         // for the images that the program declined to make
    pxi_paths names;                 // of all its images, sorted
    LIST_OF(case_image) images;      // those that were asked for
    char *kept_log;                  // inside the results folder, once it has been copied there
    digest test_stamp, assets_stamp; // made when the first image needs them
} running_case;
