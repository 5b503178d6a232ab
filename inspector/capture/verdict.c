#include "inspector/capture/verdict.h"

#include "inspector/capture/apitrace.h"
#include "inspector/capture/no_picture.h"
#include "inspector/capture/player.h"
#include "inspector/capture/receive.h"
#include "inspector/capture/stopped_step.h"
#include "inspector/capture/trace_file.h"
#include "inspector/capture/vulkan.h"

#include <signal.h>

// A program that only names its frames owes no numbered ones, unless some were asked for.
static bool has_all_frames(const capture *run)
{
    if (run->player && (player_is_playing(run) || !run->request->frames))
        return !player_is_playing(run);
    bool asked = run->request->frames || run->options->frames;
    return capture_reached_last_frame(run) || (!asked && run->named_count > 0);
}

static char *describe_progress(const capture *run)
{
    uint32_t frames = capture_most_presented(run);
    if (!run_has_context(run))
        return no_picture_explain_context(run);
    if (has_all_frames(run))
        return must_copy(run->player ? "after the last step" : "after the last wanted frame");
    char *text;
    if (frames > 0 && player_is_playing(run))
        text = stopped_step_describe(run);
    else if (frames > 0)
        text = must_format("after %u frame%s, before frame %u%s", frames, plural(frames),
                           capture_last_needed(run),
                           run->surfaces.count > 1 ? " (each of its surfaces counts from 0)" : "");
    else if (run->options->boundary != CAPTURE_BOUNDARY_SWAP)
        text =
            must_format("before its first frame, with --boundary %s", run->options->boundary_text);
    else
        text = must_copy("before its first frame");
    if (frames == 0 || activity_drew_elsewhere(&run->result->activity)) {
        char *explanation = no_picture_explain_boundary(run);
        text_append(&text, " (%s)", explanation);
        free(explanation);
    }
    return text;
}

static char *describe_timeout(const capture *run)
{
    if (run->options->has_timeout)
        return must_format("timed out at %g s", run->options->timeout);
    if (stopped_step_waiting_since(run))
        return must_copy("timed out after 60 s (--timeout changes that)");
    return must_copy("timed out, drawing nothing for 60 s (--timeout changes that)");
}

// Whether the started process's status means anything. It does not if the tool stopped it, or if it
// is a script whose child the hook has ended.
static bool status_counts(const capture *run)
{
    return !run->child_result.stopped &&
           (!run_ended_early(run) || run->presenter->pid == run->child || run->wrapped);
}

static bool chose_to_skip(const capture *run)
{
    return status_counts(run) && run->child_result.exit_code == EXIT_CODE_SKIP;
}

// Whether a program that a script or a debugger started has failed, whatever status that gave.
static bool failed_behind_script(const capture *run, const tested_program *program)
{
    if (!program->uses_graphics || program->outlived_run || program->pid == run->child)
        return false;
    if (program->source == SOURCE_NONE)
        return !program->ended_by_hook;
    return program->status != 0 &&
           !(chose_to_skip(run) && process_result_of(program->status).exit_code == EXIT_CODE_SKIP);
}

static char *describe_failure(const capture *run, const tested_program *program)
{
    process_result result = process_result_of(program->status);
    char when[48] = "";
    uint32_t frames = capture_most_presented(run);
    if (program == run->presenter)
        snprintf(when, sizeof when, " after %u frame%s", frames, plural(frames));
    if (program->source == SOURCE_NONE)
        return must_format("%s crashed or was killed%s", program->name, when);
    const char *signal_name = process_signal_name(result.signal_number);
    if (signal_name)
        return must_format(
            "%s crashed or was killed%s (SIG%s%s)", program->name, when, signal_name,
            result.signal_number == SIGPIPE ? ", as when grep -q or head stops reading" : "");
    char *ending = process_describe(&result);
    char *text = must_format("%s %s%s%s", program->name, ending, when,
                             program->ended_by_hook ? ", which is how leak checkers report" : "");
    free(ending);
    return text;
}

// Returns NULL if no program failed behind a script.
static char *describe_hidden_failures(const capture *run)
{
    size_t count = 0;
    const tested_program *first = NULL;
    for (size_t i = 0; i < run->programs.count; i++)
        if (failed_behind_script(run, run->programs.items[i]) && count++ == 0)
            first = run->programs.items[i];
    char *text = first ? describe_failure(run, first) : NULL;
    if (count > 1)
        text_append(&text, " (and %zu more failed)", count - 1);
    return text;
}

// How the process that the tool started came to its end.
static char *describe_ending(const capture *run, bool crashed)
{
    const capture_request *request = run->request;
    char *ending = run->timed_out ? describe_timeout(run) : process_describe(&run->child_result);
    char *progress = request->watch_only ? must_copy("") : describe_progress(run);
    char *text =
        must_format("%s %s%s%s%s", request->trace ? "the replay" : basename(request->program[0]),
                    ending, *progress ? " " : "", progress,
                    crashed && run_ended_early(run) ? ", which is how leak checkers report" : "");
    free(progress);
    free(ending);
    return text;
}

static void judge_programs(const capture *run, bool skipped)
{
    bool crashed = !skipped && status_counts(run) && !process_succeeded(&run->child_result);
    char *hidden = describe_hidden_failures(run), *ending = describe_ending(run, crashed);
    if (hidden && crashed && !run->timed_out)
        capture_fail(run->result, STATUS_CRASHED, must_format("%s; %s", hidden, ending));
    else if (hidden)
        capture_fail(run->result, STATUS_CRASHED,
                     must_format("%s, though what started it reported no failure", hidden));
    else if (crashed && !run->timed_out)
        capture_fail(run->result, STATUS_CRASHED, must_copy(ending));
    if (run->timed_out)
        capture_fail(run->result, STATUS_TIMED_OUT, must_copy(ending));
    else if (!crashed && !hidden && !skipped && !run->request->watch_only && !has_all_frames(run))
        capture_fail(run->result, STATUS_MISSING, must_copy(ending));
    free(ending);
    free(hidden);
}

static void judge_surfaces(capture *run)
{
    uint32_t lost = 0, short_of_frames = 0;
    FOR_EACH (const surface_progress, surface, run->surfaces) {
        lost += surface->wanted > surface->saved ? surface->wanted - surface->saved : 0;
        short_of_frames += surface->presented > 0 && surface->presented <= capture_last_needed(run);
    }
    if (lost && run->result->failures.count == 0)
        capture_fail(
            run->result, STATUS_MISSING,
            must_format("the program left while %u frame%s still being read; --readback sync "
                        "leaves none pending",
                        lost, lost == 1 ? " was" : "s were"));
    if (run->flags & CAPTURE_RECORDING && run->surfaces.count > 1)
        run_warn(run,
                 "a replay counts the swaps of all %zu surfaces as one sequence, so the "
                 "recording's frames have other numbers",
                 run->surfaces.count);
    if (short_of_frames && capture_reached_last_frame(run))
        run_warn(run, "%u of the program's %zu surfaces stopped before frame %u", short_of_frames,
                 run->surfaces.count, capture_last_needed(run));
}

static void judge_messages(capture_result *result)
{
    size_t failing = 0;
    const api_message *first = NULL;
    FOR_EACH (const api_message, message, result->messages)
        if (message->fails && failing++ == 0)
            first = message;
    if (!first)
        return;
    char *reason = must_format("%s in frame %u: %.*s", message_type_name(first->type), first->frame,
                               (int)PXI_MIN(strcspn(first->text, "\n"), 300), first->text);
    if (failing > 1)
        text_append(&reason, " (and %zu more)", failing - 1);
    capture_fail(result, STATUS_API_ERROR, reason);
}

// For a program that made no context or device: checks whether this machine is to blame.
static void check_vulkan_works(capture *run)
{
    const capture_request *request = run->request;
    bool tried = run->vulkan_user_failed, failed = !process_succeeded(&run->child_result);
    for (size_t i = 0; i < run->programs.count; i++)
        tried |= run->programs.items[i]->uses_graphics;
    if (!tried || (request->watch_only && !failed))
        return;
    if (!request->watch_only && !vulkan_can_be_captured())
        (void)run_give_up(run, "the program made no GL context, and this pixinspect was built "
                               "without Vulkan: install the package libvulkan-dev and build it "
                               "again");
    else if (run->vulkan_user_failed &&
             vulkan_lacks_driver(request->environment, request->directory))
        (void)run_give_up(run, "the program loads Vulkan, which finds no driver: install one, "
                               "such as the package mesa-vulkan-drivers");
}

// What such a library draws is not seen. It may have drawn frames that never came, and a watched
// program gives no sign of whether it drew at all.
static void judge_unhooked_library(capture *run)
{
    char *name = text_as_utf8(run->unhooked_library);
    char *text = must_format("the program loads %s with dlmopen, where the hook cannot follow: its "
                             "frames and errors are not seen, and its clock is real",
                             name);
    if (run->request->watch_only ? run->flags & CAPTURE_WANT_API_CHECKS : !has_all_frames(run))
        (void)run_give_up(run, "%s", text);
    else
        run_warn(run, "%s", text);
    free(text);
    free(name);
}

// Gives up the run if the fault lies with the machine or the request, and not with the program.
static void find_errors(capture *run)
{
    bool ended_itself = !run->child_result.stopped;
    if (run->unhooked_library)
        judge_unhooked_library(run);
    pxi_error cut;
    if (run->request->trace && ended_itself && !run_ended_early(run) &&
        !trace_check_whole(run->request->trace, &cut))
        (void)run_give_up(
            run, "%s%s", cut.message,
            run_has_context(run) ? "" : ", or is not a GL recording that apitrace can replay");
    if (!run_has_context(run) && ended_itself && !chose_to_skip(run) &&
        *run->display_error.message) {
        char *ending = process_describe(&run->child_result);
        (void)run_give_up(run, "%s (the program %s, with no context made)",
                          run->display_error.message, ending);
        free(ending);
    }
    if (!run_has_context(run) && ended_itself && run->request->trace)
        (void)run_give_up(run, "%s: not a GL recording that apitrace can replay here",
                          run->request->trace);
    if (!run_has_context(run) && run->child_result.exit_code == 127 && run->wrapped &&
        !run->request->watch_only)
        (void)run_give_up(run, "the wrapper could not run the program");
    if (!run_has_context(run) && !chose_to_skip(run) && !run->broken)
        check_vulkan_works(run);
    (void)apitrace_check_tracer(run);
    FOR_EACH (const captured_frame, frame, run->result->frames)
        if (run->flags & CAPTURE_WANT_DEPTH && !frame->depth_file &&
            process_succeeded(&run->child_result))
            (void)run_give_up(run, "depth was asked for, but %s came without it", frame->file);
}

static program_ending describe_program(const capture *run)
{
    const process_result *child = &run->child_result;
    bool has_exit_code = status_counts(run) && !child->signal_number;
    bool shows_output = capture_status(run->result) != EXIT_PASSED || chose_to_skip(run) ||
                        run->request->watch_only;
    return (program_ending){
        .output = shows_output ? text_unless_empty(child->output_tail) : NULL,
        .seconds = (double)(long)(child->seconds * 1000) / 1000,
        .frames = capture_most_presented(run),
        .process_id = run->presenter ? run->presenter->pid : 0,
        .exit_code = has_exit_code ? child->exit_code : 0,
        .signal = status_counts(run) ? child->signal_number : 0,
        .has_exit_code = has_exit_code,
        .ended_early = run_ended_early(run) || child->stopped,
    };
}

void capture_conclude(capture *run)
{
    capture_result *result = run->result;
    if (!run->broken)
        find_errors(run);
    if (run->broken) {
        result->error = must_copy(run->error->message);
    } else {
        bool skipped = run->request->may_skip && chose_to_skip(run);
        judge_programs(run, skipped);
        if (!skipped)
            judge_surfaces(run);
        if (!skipped && result->failures.count == 0)
            no_picture_judge_black_frames(run);
    }
    judge_messages(result);
    result->was_started = run->child != 0;
    if (result->was_started)
        result->program = describe_program(run);
}
