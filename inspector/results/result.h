// One result of a suite or of two trees: an image, or a test that made none. docs/results.md
// describes its JSON. A string or pointer is NULL where it does not apply.
#pragma once

#include "inspector/results/checkout.h"
#include "inspector/results/comparison.h"
#include "inspector/results/findings.h"
#include "inspector/results/forward_report.h"
#include "inspector/results/played_steps.h"
#include "inspector/results/threads.h"
#include "inspector/results/variation.h"
#include "inspector/results/verdict.h"

// What was seen while a test's program ran.
typedef struct program_run {
    char *command; // as a shell would take it
    char *output;  // the end of what it printed
    char *renderer;
    played_step_list steps;
    message_list messages;
    memory_list memory;
    budget_check_list budget;
    thread_report threads;
    variation_set variation;
    forward_report *fast_forward;
    json_t *profile; // the document of `pixinspect profile`
    double seconds;
    bool has_seconds, has_memory_check, has_budget;
} program_run;

// What running a test's program came to. Each of its images then takes this on.
typedef struct run_outcome {
    verdict verdict;
    program_run run;
} run_outcome;

// An image that has no golden yet.
typedef struct new_image {
    uint32_t width, height;
    bool is_blank;
    char *renderer;
} new_image;

// The first run, as the actual image, against a later one that disagreed with it.
typedef struct repeat_difference {
    comparison compared;
    uint32_t run; // counted from 1
} repeat_difference;

// An image's place in an animation; see animations.h.
typedef struct animation_frame {
    char *animation; // the name that its frames share, with "#" for their number
    uint64_t number;
} animation_frame;

// What became of a golden between two revisions.
typedef enum golden_change {
    CHANGE_NONE, // the result is not one of `changes`
    CHANGE_CHANGED,
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_RENAMED,
    CHANGE_COUNT,
} golden_change;

// The files that a results folder can hold for one result.
typedef enum file_role {
    FILE_ACTUAL,
    FILE_GOLDEN,
    FILE_MASK,
    FILE_DIFF,
    FILE_REPEAT,
    FILE_REPEAT_DIFF,
    FILE_LOG,
    // These three are only for looking at, and can never be approved.
    FILE_SHOT, // one that passed, of a case or an animation that did not
    FILE_LAST_PICTURE,
    FILE_STILL_CHANGING,
    FILE_ROLE_COUNT,
} file_role;

typedef struct {
    char *name;
    verdict verdict;
    char *test, *case_name, *asset;
    named_texts matrix;
    animation_frame *frame;
    golden_change change;
    // A `new` result names the `missing` one whose golden has the same pixels, and the reverse.
    char *renamed_from, *renamed_to;

    comparison *compared;
    new_image *uncompared;
    repeat_difference *repeat;
    program_run run;
    json_t *explanation; // the document of `pixinspect blame`, for the worst pixel

    char *golden, *known_wrong; // files inside the folder of goldens
    char *reference;            // the result whose image took the place of a golden
    char *layer, *golden_variant;
    uint64_t alternative; // the golden's number, if it is one
    bool predates_common; // the common golden has changed since this variant's was approved
    bool expected_wrong;  // it differs from its golden under `expect-fail`
    bool has_auto_mode;   // in its test or on the command line, so `approve` minds its renderer

    // For `approve` to verify that nothing has changed since the run.
    bool has_goldens_sha256;
    named_texts goldens_sha256;
    char *actual_sha256, *test_sha256, *asset_sha256;

    char *files[FILE_ROLE_COUNT]; // inside the results folder
    char *rerun, *approve, *approve_known_wrong, *confirm, *refresh, *remove; // shell commands

    // A failure that is kept from an earlier run has that run's variant and checkout.
    bool is_earlier;
    char *variant;
    checkout *checkout;

    json_t *other_keys; // of a stored result, that this release does not know
} test_result;
typedef LIST_OF(test_result) result_list;
// Results that belong to another list. free(list.items) releases it.
typedef LIST_OF(test_result *) result_pointers;

extern const schema run_outcome_schema, test_result_schema;

// NULL past the last role.
const char *file_role_name(unsigned role);
// Likewise.
const char *golden_change_name(unsigned change);

test_result result_new(const char *name);
// Gives the result, and leaves an empty one in its place.
test_result result_take(test_result *from);
// Moves all of `from` to the end of `to`.
void results_move(result_list *to, result_list *from);
// Takes on a copy of the outcome, but for the failures in `except`.
void result_adopt_outcome(test_result *self, const run_outcome *outcome, unsigned except);

static inline result_status result_status_of(const test_result *self)
{
    return verdict_status(&self->verdict);
}

static inline bool result_passes(const test_result *self)
{
    return verdict_passes(&self->verdict);
}

static inline bool result_has(const test_result *self, result_status failure)
{
    return verdict_has(&self->verdict, failure);
}

// Whether --fail-fast ended the run before it. It then neither passed nor has a fault to show.
static inline bool result_was_left_out(const test_result *self)
{
    return result_status_of(self) == STATUS_NOT_RUN && !self->verdict.reason;
}

static inline bool result_differs(const test_result *self)
{
    return self->verdict.failures & DIFFERENCES;
}

// Whether it passed by matching a golden, and not by being skipped or expected to fail.
static inline bool result_matches(const test_result *self)
{
    return status_is_match(result_status_of(self));
}

static inline pxi_triage result_triage(const test_result *self)
{
    return self->compared && result_has(self, STATUS_DIFFERENT) ? self->compared->triage
                                                                : PXI_TRIAGE_NONE;
}

// Whether it matches an alternative or a variant's golden, and not simply the common one.
bool result_has_caveat(const test_result *self);
// Whether it differs from its golden under `expect-fail`, in the foreseen way or in another.
bool result_is_expected_wrong(const test_result *self);
// Whether its images and log are kept: for a failure, and for one that was expected.
bool result_needs_review(const test_result *self);
// The renderer that its image names, else the one that its program used, else "".
const char *result_renderer(const test_result *self);

// Why its image may not become a golden, or NULL if it may.
const char *result_approval_obstacle(const test_result *self);
// Likewise for becoming its test's known-wrong picture.
const char *result_pinning_obstacle(const test_result *self);
// Why its golden may not be deleted as one that nothing makes any more, or NULL if it may.
const char *result_removal_obstacle(const test_result *self);
