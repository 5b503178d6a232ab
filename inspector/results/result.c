#include "inspector/results/result.h"

#include "base/size.h"
#include "golden/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>

const char *status_at(size_t index)
{
    static const char *const statuses[] = {
        "error",       "memory-error",    "crashed",          "timed-out", "api-error",
        "unstable",    "size-mismatch",   "different",        "new",       "missing",
        "over-budget", "unexpected-pass", "expected-failure", "skipped",   "tolerated",
        "identical"};
    return index < PXI_COUNT(statuses) ? statuses[index] : NULL;
}

bool status_text_passes(const char *status)
{
    return words_contain("identical tolerated skipped expected-failure", status);
}

json_t *result_new(const char *name)
{
    // Only a file that is being refused or reported as an orphan can have such a name.
    char *shown = must_format("%s_", name);
    for (char *letter = shown; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    shown[strlen(name)] = '\0';
    if (!pxi_is_inner_path(shown))
        shown[strlen(name)] = '_';
    json_t *result = json_pack("{s:o, s:b, s:s, s:[]}", "name", json_text(shown), "passed", false,
                               "status", "error", "failures");
    free(shown);
    return result;
}

static size_t place_of(const json_t *result, const char *failure)
{
    const json_t *failures = json_object_get(result, "failures");
    for (size_t index = 0; index < json_array_size(failures); index++)
        if (strcmp(json_string_value(json_array_get(failures, index)), failure) == 0)
            return index;
    return SIZE_MAX;
}

bool result_has(const json_t *result, const char *failure)
{
    return place_of(result, failure) != SIZE_MAX;
}

void result_fail(json_t *result, const char *status)
{
    if (!result_has(result, status))
        json_array_append_new(json_object_get(result, "failures"), json_string(status));
}

void result_forgive(json_t *result, const char *failure)
{
    json_array_remove(json_object_get(result, "failures"), place_of(result, failure));
}

void result_break(json_t *result, const char *message)
{
    result_fail(result, "error");
    if (!json_object_get(result, "error"))
        json_set_text(result, "error", message);
}

void result_add_reason(json_t *result, const char *text)
{
    const char *before = json_get_text(result, "reason");
    if (strstr(before, text))
        return;
    char *joined = must_format("%s%s%s", before, *before ? "; " : "", text);
    json_set_text(result, "reason", joined);
    free(joined);
}

void result_add_warnings(json_t *result, json_t *warnings)
{
    if (json_array_size(warnings) && !json_object_get(result, "warnings"))
        json_object_set_new(result, "warnings", json_array());
    json_array_extend(json_object_get(result, "warnings"), warnings);
}

void result_take_outcome(json_t *result, json_t *outcome, bool with_missing)
{
    size_t index, taken = 0;
    json_t *value;
    json_array_foreach (json_object_get(outcome, "failures"), index, value) {
        if (with_missing || strcmp(json_string_value(value), "missing") != 0) {
            result_fail(result, json_string_value(value));
            taken++;
        }
    }
    const char *key;
    json_object_foreach (outcome, key, value) {
        if (strcmp(key, "reason") == 0 && taken)
            result_add_reason(result, json_string_value(value));
        else if (strcmp(key, "warnings") == 0)
            result_add_warnings(result, value);
        else if (strcmp(key, "reason") != 0 && !json_object_get(result, key))
            json_object_set(result, key, value);
    }
}

bool result_differs(const json_t *result)
{
    return result_has(result, "different") || result_has(result, "size-mismatch");
}

bool result_matches(const json_t *result)
{
    return words_contain("identical tolerated", json_get_text(result, "status"));
}

void result_settle(json_t *result)
{
    json_t *failures = json_object_get(result, "failures");
    if (json_array_size(failures) == 0 && !status_text_passes(json_get_text(result, "status")))
        result_break(result, "nothing was compared");
    const char *status;
    for (size_t index = 0; json_array_size(failures) > 1 && (status = status_at(index)); index++) {
        if (result_has(result, status)) {
            result_forgive(result, status);
            result_fail(result, status);
        }
    }
    if (json_array_size(failures) > 0)
        json_object_set(result, "status", json_array_get(failures, 0));
    json_object_set_new(result, "passed", json_boolean(json_array_size(failures) == 0));
}

bool result_is_expected_wrong(const json_t *result)
{
    return json_get_flag(result, "expected_wrong") ||
           strcmp(json_get_text(result, "status"), "expected-failure") == 0;
}

bool result_needs_review(const json_t *result)
{
    return !json_get_flag(result, "passed") || result_is_expected_wrong(result);
}

// Why its image may not be stored at all, or NULL.
static const char *obstacle_to_storing(const json_t *result)
{
    static const struct {
        const char *failure, *obstacle;
    } obstacles[] = {
        {"crashed", "its program crashed, so the image may be unfinished"},
        {"timed-out", "its program timed out, so the image may be unfinished"},
        {"error", "it could not be checked"},
        {"unstable", "it changes from run to run"},
        {"missing", "nothing made this image; 'pixinspect prune' deletes goldens"},
        {"unexpected-pass", "it matches its golden; remove its 'expect-fail'"},
    };
    for (size_t index = 0; index < PXI_COUNT(obstacles); index++)
        if (result_has(result, obstacles[index].failure))
            return obstacles[index].obstacle;
    return strcmp(json_get_text(result, "status"), "skipped") == 0 ? "it was skipped" : NULL;
}

static const char *obstacle_unless_kept(const json_t *result)
{
    return json_object_get(result, "actual_sha256") ? NULL : "its image was not kept";
}

const char *result_approval_obstacle(const json_t *result)
{
    if (obstacle_to_storing(result))
        return obstacle_to_storing(result);
    if (result_is_expected_wrong(result))
        return "it is expected to be wrong; pin it with --known-wrong, or remove its 'expect-fail' "
               "and run it again";
    if (!result_differs(result) && !result_has(result, "new"))
        return "its pixels passed, so the golden stays as it is";
    return obstacle_unless_kept(result);
}

const char *result_pinning_obstacle(const json_t *result)
{
    if (obstacle_to_storing(result))
        return obstacle_to_storing(result);
    if (!result_is_expected_wrong(result))
        return "--known-wrong is for an image that differs from its golden under 'expect-fail'";
    return obstacle_unless_kept(result);
}
