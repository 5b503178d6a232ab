// Says whether a finished run passed, and if not, why.
#include "inspector/capture/run.h"

#include "base/size.h"
#include "inspector/capture/trace_file.h"
#include "inspector/capture/vulkan.h"
#include "inspector/support/memory.h"

#include <signal.h>

typedef struct verdict {
    json_t *failures, *reasons;
} verdict;

// Takes the reason.
static void fail(verdict *found, const char *failure, char *reason)
{
    json_array_append_new(found->failures, json_string(failure));
    json_array_append_new(found->reasons, json_text(reason));
    free(reason);
}

static uint32_t most_presented(const capture *run)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < run->surface_count; i++)
        most = PXI_MAX(most, run->surfaces[i].presented);
    return most;
}

// A program that only names its frames has no numbered ones to wait for, unless some were asked
// for.
static bool has_all_frames(const capture *run)
{
    bool asked = run->request->frames || settings_has(run->options, OPTION_FRAMES);
    return capture_is_complete(run) || (!asked && run->named_count > 0);
}

static char *describe_progress(const capture *run)
{
    const char *boundary = settings_text(run->options, OPTION_BOUNDARY);
    const char *chosen = settings_text(run->options, OPTION_PROCESS);
    uint32_t frames = most_presented(run);
    if (!run->context && chosen)
        return must_format("and no process named %s made a GL or Vulkan context", chosen);
    if (!run->context && !vulkan_can_be_captured())
        return must_copy("and never made a GL context (this pixinspect was built without Vulkan)");
    if (!run->context)
        return must_copy("and never made a GL or Vulkan context (or else it is static, setuid or "
                         "clears its environment, which keeps the hook out)");
    if (has_all_frames(run))
        return must_copy("after the last wanted frame");
    if (frames > 0)
        return must_format("after %u frame%s, before frame %u%s", frames, frames == 1 ? "" : "s",
                           capture_last_needed(run),
                           run->surface_count > 1 ? " (each of its surfaces counts from 0)" : "");
    if (capture_boundary_parse(boundary) != CAPTURE_BOUNDARY_SWAP)
        return must_format("before its first frame, with --boundary %s", boundary);
    if (run->result.signal_number && !run->result.stopped)
        return must_copy("before its first frame");
    return must_format("before its first frame (if it never swaps, %s)",
                       run->named_count ? "use --boundary mark"
                                        : "use --boundary finish, flush or group:NAME");
}

static char *describe_timeout(const capture *run)
{
    if (settings_has(run->options, OPTION_TIMEOUT))
        return must_format("timed out at %g s", settings_number(run->options, OPTION_TIMEOUT));
    return must_copy("timed out, drawing nothing for 60 s (--timeout changes that)");
}

// A script goes on after the hook has ended its child, and what it makes of that says nothing.
static bool status_counts(const capture *run)
{
    return !run->result.stopped &&
           (!capture_ended_early(run) || run->owner->pid == run->child || run->wrapped);
}

static bool declined(const capture *run)
{
    return status_counts(run) && run->result.exit_code == EXIT_CODE_SKIP;
}

// Whether a program that a script or a debugger started has failed, whatever they made of that.
static bool failed_behind_script(const capture *run, const tested_program *program)
{
    if (!program->uses_graphics || program->excused || program->pid == run->child)
        return false;
    if (program->source == STATUS_UNKNOWN)
        return !program->ending;
    return program->status != 0 &&
           !(declined(run) && process_result_of(program->status).exit_code == EXIT_CODE_SKIP);
}

static char *describe_failure(const capture *run, const tested_program *program)
{
    process_result result = process_result_of(program->status);
    char when[48] = "";
    uint32_t frames = most_presented(run);
    if (program == run->owner)
        snprintf(when, sizeof when, " after %u frame%s", frames, frames == 1 ? "" : "s");
    if (program->source == STATUS_UNKNOWN)
        return must_format("%s crashed or was killed%s", program->name, when);
    const char *signal_name = result.signal_number ? sigabbrev_np(result.signal_number) : NULL;
    if (signal_name)
        return must_format(
            "%s crashed or was killed%s (SIG%s%s)", program->name, when, signal_name,
            result.signal_number == SIGPIPE ? ", as when grep -q or head stops reading" : "");
    char *ending = process_describe(&result);
    char *text = must_format("%s %s%s%s", program->name, ending, when,
                             program->ending ? ", which is how leak checkers report" : "");
    free(ending);
    return text;
}

// Returns NULL if no program failed behind a script.
static char *describe_hidden_failures(const capture *run)
{
    size_t count = 0;
    const tested_program *first = NULL;
    for (size_t i = 0; i < run->program_count; i++)
        if (failed_behind_script(run, run->programs[i]) && count++ == 0)
            first = run->programs[i];
    char *text = first ? describe_failure(run, first) : NULL;
    if (count < 2)
        return text;
    char *longer = must_format("%s (and %zu more failed)", text, count - 1);
    free(text);
    return longer;
}

// How the process that the tool started came to its end.
static char *describe_ending(const capture *run, bool crashed)
{
    const capture_request *request = run->request;
    char *ending = run->timed_out ? describe_timeout(run) : process_describe(&run->result);
    char *progress = request->watch_only ? must_copy("") : describe_progress(run);
    char *text = must_format(
        "%s %s%s%s%s", request->trace ? "the replay" : basename(request->program[0]), ending,
        *progress ? " " : "", progress,
        crashed && capture_ended_early(run) ? ", which is how leak checkers report" : "");
    free(progress);
    free(ending);
    return text;
}

static void judge_programs(const capture *run, bool skipped, verdict *found)
{
    bool crashed = !skipped && status_counts(run) && !process_succeeded(&run->result);
    char *hidden = describe_hidden_failures(run), *ending = describe_ending(run, crashed);
    if (hidden && crashed && !run->timed_out)
        fail(found, "crashed", must_format("%s; %s", hidden, ending));
    else if (hidden)
        fail(found, "crashed",
             must_format("%s, though what started it reported no failure", hidden));
    else if (crashed && !run->timed_out)
        fail(found, "crashed", must_copy(ending));
    if (run->timed_out)
        fail(found, "timed-out", must_copy(ending));
    else if (!crashed && !hidden && !skipped && !run->request->watch_only && !has_all_frames(run))
        fail(found, "missing", must_copy(ending));
    free(ending);
    free(hidden);
}

static void judge_surfaces(capture *run, verdict *found)
{
    uint32_t lost = 0, short_of_frames = 0;
    for (uint32_t i = 0; i < run->surface_count; i++) {
        const surface_progress *surface = &run->surfaces[i];
        lost += surface->owed > surface->saved ? surface->owed - surface->saved : 0;
        short_of_frames += surface->presented > 0 && surface->presented <= capture_last_needed(run);
    }
    if (lost && json_array_size(found->failures) == 0)
        fail(found, "missing",
             must_format("the program left while %u frame%s still being read; --readback sync "
                         "leaves none pending",
                         lost, lost == 1 ? " was" : "s were"));
    if (run->flags & CAPTURE_RECORDING && run->surface_count > 1)
        capture_warn(run,
                     "a replay counts the swaps of all %u surfaces as one sequence, so the "
                     "recording's frames have other numbers",
                     run->surface_count);
    if (short_of_frames && capture_is_complete(run))
        capture_warn(run, "%u of the program's %u surfaces stopped before frame %u",
                     short_of_frames, run->surface_count, capture_last_needed(run));
}

static void judge_messages(const capture *run, verdict *found)
{
    size_t i, failing = 0;
    const json_t *message, *first = NULL;
    json_array_foreach (run->messages, i, message)
        if (json_get_flag(message, "fails") && failing++ == 0)
            first = message;
    if (!first)
        return;
    char *more = failing > 1 ? must_format(" (and %zu more)", failing - 1) : must_copy("");
    const char *text = json_get_text(first, "text");
    fail(found, "api-error",
         must_format("%s in frame %.0f: %.*s%s", json_get_text(first, "type"),
                     json_get_number(first, "frame"), (int)PXI_MIN(strcspn(text, "\n"), 300), text,
                     more));
    free(more);
}

// The program has made no context or device, and this machine may be to blame.
static void check_vulkan_works(capture *run)
{
    const capture_request *request = run->request;
    bool tried = run->vulkan_user_failed, failed = !process_succeeded(&run->result);
    for (size_t i = 0; i < run->program_count; i++)
        tried |= run->programs[i]->uses_graphics;
    if (!tried || (request->watch_only && !failed))
        return;
    if (!request->watch_only && !vulkan_can_be_captured())
        (void)capture_break(run, "the program made no GL context, and this pixinspect was built "
                                 "without Vulkan: install the package libvulkan-dev and build it "
                                 "again");
    else if (run->vulkan_user_failed &&
             vulkan_lacks_driver(request->environment, request->directory))
        (void)capture_break(run, "the program loads Vulkan, which finds no driver: install one, "
                                 "such as the package mesa-vulkan-drivers");
}

// Failures that lie with the machine or the request, and not with the program.
static void find_errors(capture *run)
{
    size_t i;
    const json_t *frame;
    bool ended_itself = !run->result.stopped;
    pxi_error cut;
    if (run->request->trace && ended_itself && !capture_ended_early(run) &&
        !trace_check_whole(run->request->trace, &cut))
        (void)capture_break(run, "%s%s", cut.message,
                            run->context ? ""
                                         : ", or is not a GL recording that apitrace can replay");
    if (!run->context && ended_itself && !declined(run) && *run->display_error.message) {
        char *ending = process_describe(&run->result);
        (void)capture_break(run, "%s (the program %s, with no context made)",
                            run->display_error.message, ending);
        free(ending);
    }
    if (!run->context && ended_itself && run->request->trace)
        (void)capture_break(run, "%s: not a GL recording that apitrace can replay here",
                            run->request->trace);
    if (!run->context && run->result.exit_code == 127 && run->wrapped && !run->request->watch_only)
        (void)capture_break(run, "the wrapper could not run the program");
    if (!run->context && !declined(run) && !run->broken)
        check_vulkan_works(run);
    if (run->flags & CAPTURE_RECORDING)
        apitrace_keep_recording(run);
    json_array_foreach (run->frames, i, frame)
        if (run->flags & CAPTURE_WANT_DEPTH && !json_object_get(frame, "depth_file") &&
            process_succeeded(&run->result))
            (void)capture_break(run, "depth was asked for, but %s came without it",
                                json_get_text(frame, "file"));
}

static json_t *names_of(uint32_t bits, const char *const *names, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        if (bits >> i & 1)
            json_array_append_new(list, json_string(names[i]));
    return list;
}

static json_t *describe_program(const capture *run, bool passed)
{
    const process_result *result = &run->result;
    json_t *program =
        json_pack("{s:b}", "ended_early", capture_ended_early(run) || result->stopped);
    if (status_counts(run))
        json_set_number(program, result->signal_number ? "signal" : "exit_code",
                        result->signal_number ? result->signal_number : result->exit_code);
    if (run->owner)
        json_set_number(program, "process_id", run->owner->pid);
    json_set_number(program, "frames", most_presented(run));
    json_set_number(program, "seconds", (double)(long)(result->seconds * 1000) / 1000);
    if ((!passed || declined(run) || run->request->watch_only) && *result->output_tail)
        json_set_text(program, "output", result->output_tail);
    return program;
}

static void describe(const capture *run, json_t *document)
{
    static const char *const checks[] = {"gl-debug-output", "gl-get-error", "vulkan-validation"};
    static const char *const readbacks[] = {"sync", "pbo", "staging"};
    json_object_set_new(document, "api", json_null());
    json_object_set_new(document, "renderer", json_null());
    if (run->context)
        json_object_update(document, run->context);
    json_object_set_new(document, "checks", names_of(run->checks, checks, PXI_COUNT(checks)));
    json_object_set_new(document, "readback",
                        names_of(run->readbacks, readbacks, PXI_COUNT(readbacks)));
    json_object_set(document, "frames", run->frames);
    json_object_set(document, "messages", run->messages);
    json_object_set(document, "warnings", run->warnings);
    if (run->recorded)
        json_set_text(document, "recording", settings_text(run->options, OPTION_RECORD));
}

exit_status capture_conclude(capture *run, json_t *document)
{
    verdict found = {json_array(), json_array()};
    if (!run->broken)
        find_errors(run);
    if (!run->broken) {
        bool skipped = run->request->may_skip && declined(run);
        judge_programs(run, skipped, &found);
        if (!skipped)
            judge_surfaces(run, &found);
    }
    judge_messages(run, &found);

    const json_t *failure = json_array_get(found.failures, 0);
    exit_status status = run->broken ? EXIT_ERROR : failure ? EXIT_FAILED : EXIT_PASSED;
    json_set_number(document, "schema", 1);
    json_object_set_new(document, "passed", json_boolean(status == EXIT_PASSED));
    json_set_text(document, "status",
                  run->broken ? "error"
                  : failure   ? json_string_value(failure)
                              : "captured");
    if (run->broken)
        json_set_text(document, "error", run->error->message);
    json_object_set_new(document, "failures", found.failures);
    json_object_set_new(document, "reasons", found.reasons);
    describe(run, document);
    if (run->child)
        json_object_set_new(document, "program", describe_program(run, status == EXIT_PASSED));
    return status;
}
