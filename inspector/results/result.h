// Builds one result. It starts as a failure and passes only by being given a status that does.
#pragma once

#include "inspector/results/results.h"

// Every status, the gravest first; NULL past the last.
const char *status_at(size_t index);
bool status_text_passes(const char *status);

json_t *result_new(const char *name);
// `status` is one that fails.
void result_fail(json_t *result, const char *status);
// Keeps the first error.
void result_break(json_t *result, const char *message);
// Joins the text to any reason that it has.
void result_add_reason(json_t *result, const char *text);
void result_add_warnings(json_t *result, json_t *warnings);
bool result_has(const json_t *result, const char *failure);
void result_forgive(json_t *result, const char *failure);
bool result_differs(const json_t *result);
// Whether it passed by matching a golden, and not by being skipped or expected to fail.
bool result_matches(const json_t *result);

// Adds what a program's run came to. A "missing" frame is not held against the frames that came.
void result_take_outcome(json_t *result, json_t *outcome, bool with_missing);

// Sets "status" and "passed" from "failures", and may be called again after more are added.
void result_settle(json_t *result);

// Why its image may not become a golden, or NULL if it may.
const char *result_approval_obstacle(const json_t *result);
// Likewise for becoming its test's known-wrong picture.
const char *result_pinning_obstacle(const json_t *result);
// Whether it differs from its golden under `expect-fail`, as foreseen or otherwise.
bool result_is_expected_wrong(const json_t *result);
// Whether its images and log are kept: a failure, or one that was expected.
bool result_needs_review(const json_t *result);
