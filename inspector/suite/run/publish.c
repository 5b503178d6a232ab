#include "inspector/suite/run/publish.h"

#include "inspector/compare/evidence.h"
#include "inspector/results/animations.h"
#include "inspector/suite/file/stamps.h"

void case_keep_evidence(void *context, size_t index)
{
    const running_case *self = context;
    case_image *image = &self->images.items[index];
    test_result *result = &image->result;
    if (result_needs_review(result) && result->reference)
        evidence_keep_pair(&self->judging, result, image->path, image->reference_path,
                           &image->made->rule);
    else if (result_needs_review(result))
        evidence_keep_images(&self->judging, result, image->path, &image->made->rule);
    // The goldens of every variant are recorded, since `approve --variant` may name any.
    if (result_needs_review(result) || result->predates_common)
        evidence_record_goldens(&self->judging, result,
                                pxi_store_named(&self->run->whole->store, result->name));
}

static void keep_passing_shots(running_case *self)
{
    bool needs_review = self->first.outcome.verdict.failures != 0;
    FOR_EACH (const case_image, image, self->images)
        needs_review |= result_needs_review(&image->result);
    FOR_EACH (case_image, image, self->images)
        if (needs_review && image->path && !result_needs_review(&image->result))
            evidence_keep_file(&self->judging, &image->result, FILE_SHOT, image->result.name,
                               image->path);
}

static void keep_passing_frames(running_case *self)
{
    result_pointers all = {0};
    FOR_EACH (case_image, image, self->images)
        LIST_ADD(all, &image->result);
    animations_mark(&all);
    result_pointers near = animations_near_failures(&all);
    FOR_EACH (test_result *const, frame, near) {
        const char *path =
            image_set_find(self->files, pxi_path_below((*frame)->name, (*frame)->case_name));
        evidence_keep_file(&self->judging, *frame, FILE_SHOT, (*frame)->name, path);
    }
    free(near.items);
    free(all.items);
}

void case_keep_passing_pictures(running_case *self)
{
    (self->made->capture.steps.count > 0 ? keep_passing_shots : keep_passing_frames)(self);
}

void case_keep_last_pictures(const running_case *self, test_result *result)
{
    const execution *run = &self->first;
    if (run->last_picture)
        evidence_keep_file(&self->judging, result, FILE_LAST_PICTURE, result->name,
                           run->last_picture);
    if (run->still_changing)
        evidence_keep_file(&self->judging, result, FILE_STILL_CHANGING, result->name,
                           run->still_changing);
}

// All the results of a case share one copy of its log.
static void keep_log(running_case *self, test_result *result)
{
    if (self->kept_log) {
        result->files[FILE_LOG] = must_copy(self->kept_log);
        return;
    }
    evidence_keep_file(&self->judging, result, FILE_LOG, self->run->chosen->as.name,
                       self->first.log);
    text_set(&self->kept_log, result->files[FILE_LOG]);
}

// An asset that cannot be read has no stamp, and approval then goes by its name alone.
static void add_stamps(running_case *self, test_result *result)
{
    const plan *whole = self->run->whole;
    const test_case *as = &self->run->chosen->as;
    if (!*self->test_stamp.text) {
        self->test_stamp = stamp_test(&whole->source, as, whole->choice.variant);
        stamp_assets(&whole->source, as, whole->choice.variant, &self->assets_stamp,
                     &(pxi_error){""});
    }
    result->test_sha256 = must_copy(self->test_stamp.text);
    result->asset_sha256 = text_unless_empty(self->assets_stamp.text);
}

void case_publish(running_case *self, test_result *result)
{
    const test_case *as = &self->run->chosen->as;
    if (result_has(result, STATUS_UNSTABLE)) {
        char *explanation = variation_explain(self->first.outcome.run.variation);
        verdict_add_reason(&result->verdict, "%s", explanation);
        free(explanation);
    }
    if (self->run->options->no_skips && result_status_of(result) == STATUS_SKIPPED)
        verdict_add(&result->verdict, STATUS_UNEXPECTED_SKIP);
    if (result_needs_review(result)) {
        if (self->first.log && result->run.command)
            keep_log(self, result);
        if (result->actual_sha256)
            add_stamps(self, result);
        // A program makes all its images at once, and an expectation is judged on all of them.
        bool whole_case =
            as->test->kind != KIND_IMAGES || result_has(result, STATUS_UNEXPECTED_PASS);
        result->rerun =
            command_line_for(self->run->options->rerun, whole_case ? as->name : result->name);
    } else {
        text_set(&result->run.output, NULL);
    }
    LIST_ADD(self->run->results, *result);
}
