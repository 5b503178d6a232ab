// Further runs of a GL or Vulkan case: to time it, and to find the calls behind a wrong pixel.
#include "inspector/suite/run/case.h"

#include "inspector/blame/blame.h"
#include "inspector/profile/budget.h"

#include <stdlib.h>
#include <string.h>

void case_measure_budget(const case_run *self, const recipe *made, json_t *outcome)
{
    capture_request request;
    char *trace;
    pxi_error error;
    capture_options options;
    execution_request(&request, &options, self->whole, self->chosen, made, &trace);
    profile_options timing = profile_options_resolve(&made->options);
    budget_result measured;
    exit_status status = budget_measure(&request, &timing, &made->allowance, &measured, &error);
    schema_write_fields(&budget_result_schema, &measured, outcome);
    json_object_del(outcome, "reasons");
    RELEASE(budget_result, &measured);
    capture_options_release(&options);
    free(trace);
    const json_t *profile = json_object_get(outcome, "profile"), *item;
    size_t index;
    // Too few frames for the measurement is no missing image: the budget was not checked.
    json_array_foreach (json_object_get(profile, "failures"), index, item) {
        const char *failure = json_string_value(item);
        result_fail(outcome, strcmp(failure, "missing") == 0 ? "over-budget" : failure);
    }
    json_array_foreach (json_object_get(profile, "reasons"), index, item)
        result_add_reason(outcome, json_string_value(item));
    if (status == EXIT_ERROR)
        result_break(outcome, error.message);
    else if (status == EXIT_FAILED && json_array_size(json_object_get(outcome, "failures")) == 0)
        result_fail(outcome, "over-budget");
}

static const json_t *frame_of(const execution *run, const char *image_path)
{
    const char *file = basename(image_path);
    size_t index;
    const json_t *frame;
    json_array_foreach (run->frames, index, frame)
        if (strcmp(json_get_text(frame, "file"), file) == 0 ||
            strcmp(json_get_text(frame, "depth_file"), file) == 0)
            return frame;
    return NULL;
}

void case_explain(const case_run *self, const recipe *made, const execution *first,
                  const char *image_path, json_t *result)
{
    const json_t *worst = json_object_get(result, "worst");
    if (!settings_flag(self->whole->given, OPTION_EXPLAIN) || !first->frames ||
        !result_differs(result) || !json_is_object(worst))
        return;
    const json_t *frame = frame_of(first, image_path);
    // Any other named frame has the number of the frame around it, which is another image.
    bool marked = strcmp(settings_text(&made->options, OPTION_BOUNDARY), "mark") == 0;
    if (!json_is_integer(json_object_get(frame, "index")) ||
        (json_object_get(frame, "name") && !marked)) {
        json_object_set_new(
            result, "explanation",
            json_pack("{s:s}", "error", "a named frame has a number only under 'boundary: mark'"));
        return;
    }
    blame_request request = {.frame = (uint32_t)json_get_number(frame, "index"),
                             .surface = (uint32_t)json_get_number(frame, "surface"),
                             .x = (uint32_t)json_get_number(worst, "x"),
                             .y = (uint32_t)json_get_number(worst, "y")};
    char *trace;
    capture_options options;
    execution_request(&request.launch, &options, self->whole, self->chosen, made, &trace);
    json_object_set_new(result, "explanation", blame_explain(&request));
    capture_options_release(&options);
    free(trace);
}
