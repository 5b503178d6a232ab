// `test --repeat`
#include "inspector/suite/run/trial.h"

#include "inspector/support/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The outcome of a repeat that failed stands for the case, with its log.
static void adopt_failure(trial *self, execution *again, unsigned run)
{
    char *reason = must_format("in run %u", run);
    result_add_reason(again->outcome, reason);
    free(reason);
    if (again->skipped)
        result_fail(again->outcome, "unstable");
    result_take_outcome(again->outcome, self->first.outcome, true);
    if (result_has(again->outcome, "missing"))
        result_fail(again->outcome, "unstable");
    result_forgive(again->outcome, "missing");
    json_decref(self->first.outcome);
    self->first.outcome = json_incref(again->outcome);
    if (again->log && self->first.log)
        dup3(again->log_file, self->first.log_file, O_CLOEXEC);
}

static void compare_runs(trial *self, const execution *again, unsigned run)
{
    for (item *each = self->items; each < self->items + self->count; each++) {
        const char *path = image_set_find(&again->images, each->image);
        if (each->path && path && !result_has(each->result, "unstable"))
            judge_repeat(&self->judging, each->result, each->path, path, run,
                         &recipe_of(self, each)->options);
    }
    const pxi_paths *before = &self->images->names, *after = &again->images.names;
    bool same = before->count == after->count;
    for (size_t index = 0; same && index < before->count; index++)
        same = strcmp(before->items[index], after->items[index]) == 0;
    if (same)
        return;
    char *reason = must_format("run %u did not make the same set of images as the first", run);
    result_fail(self->first.outcome, "unstable");
    result_add_reason(self->first.outcome, reason);
    free(reason);
}

// An image is compared until it first changes, so its first run is also its previous one.
void trial_repeat(trial *self)
{
    const case_run *run = self->run;
    unsigned runs = (unsigned)settings_number(run->whole->given, OPTION_REPEAT);
    char *folder = must_format("%s.again", run->scratch);
    for (unsigned number = 2; number <= runs && !was_cut_short(self->first.outcome); number++) {
        execution again;
        execution_run(&again, run->whole, run->chosen, folder);
        json_t *failures = json_object_get(again.outcome, "failures");
        if (again.skipped ||
            (json_array_size(failures) > 0 &&
             !json_equal(failures, json_object_get(self->first.outcome, "failures"))))
            adopt_failure(self, &again, number);
        if (!again.skipped && !was_cut_short(again.outcome))
            compare_runs(self, &again, number);
        execution_release(&again);
    }
    free(folder);
}
