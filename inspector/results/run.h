// All the results of one command, such as `test` or `diff DIR DIR`: what results.json holds.
#pragma once

#include "inspector/options/run_options.h"
#include "inspector/results/result.h"

#define RESULTS_DEFAULT_FOLDER "pixinspect-out"

typedef enum run_kind {
    RUN_OF_SUITE,
    RUN_OF_TREES,
    RUN_OF_CHANGES,    // the goldens of two revisions, whose differences are no failures
    RUN_OF_ASSERTIONS, // the failures of pxi_matches_golden() in unit tests
    RUN_OF_PAIR,       // only for the page of `diff --report`, and never stored
    RUN_OF_RENDER,     // compares nothing, and is never stored
} run_kind;

// An override whose image this shard did not make. It is an error if no shard made it.
typedef struct unused_override {
    char *place; // the same in every shard
    test_result error;
} unused_override;
typedef LIST_OF(unused_override) unused_override_list;

// Another suite file that keeps goldens in the same folder.
typedef struct sharing_suite {
    char *file;
    uint64_t golden_count;
} sharing_suite;
typedef LIST_OF(sharing_suite) sharing_list;

typedef struct run_results {
    run_kind kind;
    result_list results;
    result_list earlier;   // see earlier.h; they decide no exit status
    result_list unclaimed; // of a first shard: goldens that no test has, for `merge` to fail
    unused_override_list unused_overrides;
    sharing_list shared_goldens;
    uint64_t left_out_count;     // of the files that are not images,
    string_list left_out_files;  // and the first of them
    uint64_t unportable_goldens; // how many have a path that Windows cannot hold
    uint64_t older_images;       // how many `render` left in its folder from earlier renders

    char *error, *variant;
    char *before, *after; // the two sides of `changes`, as people call them
    shard *shard;
    checkout *checkout;
    double seconds;
    char *suite_stamp;       // the same for runs that may be merged
    named_texts suite_parts; // what went into that
    char *file_stamp;        // of the suite file alone

    string_list
        approve_options; // "-c" and the suite file, "--goldens" and a folder, both or neither
    char *exact_rerun, *approve_all, *approve_noise, *approve_prefix, *approve_move;

    bool passed;
    bool has_begun, has_results, has_unclaimed, has_left_out, is_finished;
    bool is_unwritten; // the results folder could not be written
} run_results;

extern const schema run_results_schema;

// Adds the run's keys to a document that will only be printed or saved.
void run_write(const run_results *self, json_t *document);

// Its results, and then the earlier ones.
result_pointers run_with_earlier(const run_results *self);
size_t run_count(const run_results *self, result_status status);
// Records how many files were passed over as no images, and the first of their paths.
void run_set_left_out(run_results *self, size_t count, const pxi_paths *paths);
// Decides whether the run passed. Unless `may_be_idle`, one that compared nothing is an error.
exit_status run_conclude(run_results *self, bool may_be_idle, pxi_error *error);

// The suite file that the run was given, as a path from where it ran.
const char *run_suite_file(const run_results *self);
// Likewise the folder of goldens that it was given, or NULL if it used its suite's.
const char *run_goldens_folder(const run_results *self);
// Those of the run that made a result: an earlier one has its own. `result` may be NULL.
const char *run_variant(const run_results *self, const test_result *result);
const checkout *run_checkout(const run_results *self, const test_result *result);

// A short name for the images that a run left for review.
typedef struct run_id {
    char text[9];
} run_id;
run_id run_identify(const run_results *self);
