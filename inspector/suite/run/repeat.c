#include "inspector/suite/run/repeat.h"

#include "inspector/compare/evidence.h"

// Gives a repeated run the findings that only the run before it had.
static void keep_earlier_findings(program_run *later, const program_run *earlier)
{
    if (!later->output)
        text_set(&later->output, earlier->output);
    if (!later->renderer)
        text_set(&later->renderer, earlier->renderer);
    if (!later->messages.count)
        COPY_LIST(api_message, &later->messages, &earlier->messages);
    if (!later->has_memory_check)
        COPY_LIST(memory_finding, &later->memory, &earlier->memory);
    later->variation |= earlier->variation;
    later->has_memory_check |= earlier->has_memory_check;
    later->seconds = later->has_seconds ? later->seconds : earlier->seconds;
    later->has_seconds |= earlier->has_seconds;
}

// The outcome of a later run that failed stands for the case, with its log.
static void adopt_failure(execution *first, execution *again, unsigned number)
{
    run_outcome earlier = first->outcome;
    COPY(run_outcome, &first->outcome, &again->outcome);
    verdict *now = &first->outcome.verdict;
    verdict_add_reason(now, "in run %u", number);
    verdict_adopt(now, &earlier.verdict, 0);
    if (again->skipped || verdict_has(now, STATUS_MISSING))
        verdict_add(now, STATUS_UNSTABLE);
    now->failures &= ~STATUS_BIT(STATUS_MISSING);
    keep_earlier_findings(&first->outcome.run, &earlier.run);
    RELEASE(run_outcome, &earlier);
    execution_adopt_pictures(first, again);
    if (again->log && first->log)
        dup3(again->log_file, first->log_file, O_CLOEXEC);
}

static void compare_runs(running_case *self, const execution *again, unsigned number)
{
    FOR_EACH (case_image, image, self->images) {
        const char *path = image_set_find(&again->images, image->name);
        if (image->path && path && !result_has(&image->result, STATUS_UNSTABLE))
            evidence_compare_runs(&self->judging, &image->result, image->path, path, number,
                                  &image->made->rule);
    }
    const pxi_paths *before = &self->files->names, *after = &again->images.names;
    if (string_list_equals(&(string_list){before->items, before->count},
                           &(string_list){after->items, after->count}))
        return;
    verdict_add(&self->first.outcome.verdict, STATUS_UNSTABLE);
    verdict_add_reason(&self->first.outcome.verdict,
                       "run %u did not make the same set of images as the first", number);
}

// An image is compared until it first changes, so its first run is also its previous one.
void case_repeat(running_case *self)
{
    const case_run *run = self->run;
    char *folder = must_format("%s.again", run->scratch);
    for (unsigned number = 2;
         number <= run->options->repeat && !execution_was_cut_short(&self->first); number++) {
        execution again;
        execution_run(&again, run->whole, run->chosen, run->options->memcheck,
                      case_is_held_to_goldens(run), folder);
        unsigned failures = again.outcome.verdict.failures;
        if (again.skipped || (failures && failures != self->first.outcome.verdict.failures))
            adopt_failure(&self->first, &again, number);
        self->first.outcome.run.variation |= again.outcome.run.variation;
        if (!again.skipped && !execution_was_cut_short(&again))
            compare_runs(self, &again, number);
        execution_release(&again);
    }
    free(folder);
}
