// What a result that needs review takes into the results folder.
#include "inspector/suite/run/trial.h"
#include "inspector/support/names.h"
#include "inspector/support/shell.h"

#include <stdlib.h>
#include <string.h>

static void keep_log(trial *self, json_t *result)
{
    if (!self->first.log || !json_object_get(result, "command"))
        return;
    if (self->log && json_object_get(result, "files")) {
        json_object_set(json_object_get(result, "files"), "log", self->log);
    } else if (self->log) {
        json_object_set_new(result, "files", json_pack("{s:O}", "log", self->log));
    } else {
        judge_keep_file(&self->judging, result, "log", self->run->chosen->as.name, self->first.log);
        self->log = json_object_get(json_object_get(result, "files"), "log");
    }
}

void trial_keep_evidence(void *context, size_t index)
{
    const trial *self = context;
    const item *each = &self->items[index];
    json_t *result = each->result;
    if (result_needs_review(result))
        judge_keep_images(&self->judging, result, each->path, &recipe_of(self, each)->options);
    // Those of every variant, since `approve --variant` may name any.
    if (result_needs_review(result) || json_get_flag(result, "predates_common"))
        judge_record_goldens(
            &self->judging, result,
            pxi_store_named(&self->run->whole->store, json_get_text(result, "name")));
}

static void keep_origin(trial *self, json_t *result)
{
    if (!json_object_get(result, "actual_sha256"))
        return;
    if (!*self->made_from.test.text)
        self->made_from = origin_of(self->run->whole, self->run->chosen);
    origin_record(&self->made_from, result);
}

void trial_publish(trial *self, json_t *result)
{
    const case_run *run = self->run;
    result_settle(result);
    if (result_needs_review(result)) {
        keep_log(self, result);
        keep_origin(self, result);
        // An expectation is judged on all of a case's images together.
        bool whole_case = self->first.outcome || result_has(result, "unexpected-pass");
        char *line = command_line_for(run->rerun, whole_case ? run->chosen->as.name
                                                             : json_get_text(result, "name"));
        json_set_text(result, "rerun", line);
        free(line);
        result_settle(result);
    } else {
        json_object_del(result, "output");
    }
    json_array_append_new(run->results, result);
}
