#include "inspector/capture/fast_forward.h"

#include "inspector/process/environment.h"

// The last of these drops nothing.
#define MOST_RERUNS 2

// A suite's other runs of a test, for its budget or to explain a failure, draw everything.
static bool is_asked_for(const capture *run)
{
    return run->options->fast_forward && run->request->folder && !run->request->extension;
}

static const char *why_useless(const capture *run)
{
    if (run->flags & CAPTURE_PLAYING)
        return "steps look at every frame";
    if (run->options->boundary != CAPTURE_BOUNDARY_SWAP)
        return "only frames that end in a swap are dropped";
    if (run->options->real_time && !run->request->trace)
        return "under --real-time, faster frames would show other pictures";
    if (run->wanted.last == 0)
        return "no frame comes before the wanted one";
    return NULL;
}

void fast_forward_prepare(capture *run)
{
    fast_forward *self = run->forward;
    self->is_on = is_asked_for(run) && !why_useless(run) && self->reruns < MOST_RERUNS &&
                  self->kept != FORWARD_EVERYTHING;
    if (!self->is_on)
        return;
    char *kept = must_format("%" PRIu64, self->kept);
    environment_set(&run->environment, CAPTURE_ENV_TOOL, FORWARD_EXTENSION);
    environment_set(&run->environment, FORWARD_ENV_KEPT, kept);
    free(kept);
}

bool fast_forward_receive(capture *run, const tested_program *from, const record *received)
{
    fast_forward *self = run->forward;
    const struct forward_body *body = received->body;
    if (received->type > FORWARD_RECORD_TOO_LATE || received->body_size != sizeof *body ||
        received->string_count != 1)
        return run_give_up(run, "the program sent a record that nothing asked for");
    bool is_too_late = received->type == FORWARD_RECORD_TOO_LATE;
    if (*received->strings[0] && (is_too_late || !run->presenter || from == run->presenter))
        snprintf(self->reason, sizeof self->reason, "the program %s", received->strings[0]);
    self->dropped_calls += body->dropped;
    self->frames += body->dropped > 0;
    if (!is_too_late)
        return true;
    self->kept |= body->kept;
    self->was_abandoned = true;
    return run_give_up(run, "--fast-forward dropped drawing that was needed");
}

bool fast_forward_starts_again(fast_forward *self)
{
    bool again = self->was_abandoned;
    self->reruns += again;
    self->was_abandoned = false;
    self->dropped_calls = self->frames = 0;
    return again;
}

static const char *find_reason(const capture *run)
{
    const fast_forward *self = run->forward;
    if (why_useless(run))
        return why_useless(run);
    if (run->result->context.is_vulkan)
        return "the program uses Vulkan";
    if (*self->reason)
        return self->reason;
    return self->dropped_calls
               ? NULL
               : "no unwanted frame drew to the same targets as the two frames before it";
}

void fast_forward_conclude(capture *run)
{
    const fast_forward *self = run->forward;
    if (!is_asked_for(run) || !run_has_context(run))
        return;
    forward_report *report = run->result->fast_forward = must_allocate(1, sizeof *report);
    const char *reason = find_reason(run);
    *report = (forward_report){self->dropped_calls, self->frames, self->reruns,
                               .reason = reason ? text_as_utf8(reason) : NULL};
    if (self->reruns)
        capture_warn(run->result,
                     "--fast-forward had dropped drawing that was needed, so the run was made "
                     "%u times: %s",
                     self->reruns + 1, self->reason);
    if (!self->dropped_calls) {
        capture_warn(run->result, "--fast-forward dropped nothing: %s", report->reason);
        return;
    }
    string_list_add_all(&report->skipped_checks,
                        (char *[]){"api-messages", "memory-errors", "timeouts", NULL});
    capture_warn(run->result,
                 "--fast-forward dropped %" PRIu64 " call%s in %u frame%s, and so skipped the "
                 "checks for the GL messages, memory errors and timeouts that only their drawing "
                 "would cause",
                 self->dropped_calls, plural(self->dropped_calls), self->frames,
                 plural(self->frames));
}
