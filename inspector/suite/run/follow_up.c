#include "inspector/suite/run/follow_up.h"

#include "inspector/blame/blame.h"
#include "inspector/profile/budget.h"

void case_measure_budget(running_case *self)
{
    launch start = launch_of(self->run->whole, self->run->chosen, NULL);
    const capture_request request = launch_request(&start);
    budget_result measured;
    pxi_error error;
    exit_status status =
        budget_measure(&request, &self->made->profile, &self->made->budget, &measured, &error);
    run_outcome *outcome = &self->first.outcome;
    // Too few frames to measure is no missing image: it is a budget that was not shown to hold.
    FOR_EACH (const result_status, failure, measured.failures)
        verdict_add(&outcome->verdict, *failure == STATUS_MISSING ? STATUS_OVER_BUDGET : *failure);
    FOR_EACH (char *const, reason, measured.reasons)
        verdict_add_reason(&outcome->verdict, "%s", *reason);
    if (status == EXIT_ERROR)
        verdict_add_error(&outcome->verdict, error.message);
    else if (status == EXIT_FAILED && !outcome->verdict.failures)
        verdict_add(&outcome->verdict, STATUS_OVER_BUDGET);
    COPY_LIST(budget_check, &outcome->run.budget, &measured.checks);
    outcome->run.has_budget = true;
    outcome->run.profile = json_incref(measured.profile);
    RELEASE(budget_result, &measured);
    launch_release(&start);
}

static const captured_frame *frame_of(const execution *run, const char *image_path)
{
    FOR_EACH (const captured_frame, frame, run->frames)
        if (text_equals(frame->file, basename(image_path)) ||
            text_equals(frame->depth_file, basename(image_path)))
            return frame;
    return NULL;
}

void case_explain(const running_case *self, case_image *image)
{
    test_result *result = &image->result;
    if (!test_is_captured(self->run->chosen->as.test) || !result_differs(result) ||
        !result->compared->worst)
        return;
    const captured_frame *frame = frame_of(&self->first, image->path);
    // Blame finds a frame by its number. Unless marks are the boundary, a named frame shares the
    // number of the frame around it, which is a different picture.
    bool is_shot = frame && frame->played.place.count > 0;
    if (!frame ||
        (frame->name && !is_shot && self->made->capture.boundary != CAPTURE_BOUNDARY_MARK)) {
        result->explanation =
            json_pack("{s:s}", "error", "a named frame has a number only under 'boundary: mark'");
        return;
    }
    launch start = launch_of(self->run->whole, self->run->chosen, NULL);
    result->explanation = blame_explain(&(blame_request){.launch = launch_request(&start),
                                                         .frame = frame->index,
                                                         .surface = frame->surface,
                                                         .shot = is_shot ? frame->name : NULL,
                                                         .picture = frame->played,
                                                         .x = result->compared->worst->x,
                                                         .y = result->compared->worst->y});
    launch_release(&start);
}
