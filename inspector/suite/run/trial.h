// A case while it is being run: what case.c and the files of its steps share.
#pragma once

#include "inspector/suite/file/origin.h"
#include "inspector/suite/run/case.h"

// An image that was made, has a golden, or both.
typedef struct item {
    const char *image; // the name below the case
    const char *path;  // NULL if it was not made
    recipe *own;       // NULL if the case's serves
    json_t *result;
} item;

typedef struct trial {
    case_run *run;
    judge judging;
    recipe made;
    execution first; // empty for an `images` test
    const image_set *images;
    json_t *skips;
    pxi_paths names;
    item *items;
    size_t count;
    json_t *log;      // where the log was copied to
    origin made_from; // found when the first image needs it
} trial;

static inline bool was_cut_short(const json_t *outcome)
{
    return result_has(outcome, "crashed") || result_has(outcome, "timed-out") ||
           result_has(outcome, "error");
}

static inline const recipe *recipe_of(const trial *self, const item *each)
{
    return each->own ? each->own : &self->made;
}

// Turns the differences that `expect-fail` foresees into expected failures.
void trial_apply_expectations(const trial *self);
// Runs the program again as often as --repeat says.
void trial_repeat(trial *self);
// Copies the images of one item of the trial `context`, if it needs review.
void trial_keep_evidence(void *context, size_t index);
// Completes a result and hands it to the run.
void trial_publish(trial *self, json_t *result);
