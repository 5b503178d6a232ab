#include "inspector/goldens/changes.h"

#include "base/parallel.h"
#include "inspector/compare/evidence.h"
#include "inspector/compare/renames.h"
#include "inspector/goldens/history.h"
#include "inspector/output/folder.h"
#include "inspector/support/progress.h"

typedef struct change_comparison {
    snapshot *sides;
    const rule *rule;
    judge judging;
    changed_files found;
    result_list *results; // in step with found.images
} change_comparison;

// An error about a copy names its scratch path, which means nothing to the reader.
static void name_side_in_error(const change_comparison *self, const changed_file *file,
                               test_result *result)
{
    for (side which = 0; which < SIDE_COUNT; which++) {
        const char *message = result->verdict.error, *copy = file->copies[which];
        if (!message || !copy || !text_starts_with(message, copy) || message[strlen(copy)] != ':')
            continue;
        char *plain = must_format("in %s, %s%s", self->sides[which].label, file->files[which],
                                  message + strlen(copy));
        free(result->verdict.error);
        result->verdict.error = plain;
    }
}

static void judge_file(const change_comparison *self, const changed_file *file, test_result *result)
{
    const char *before = file->copies[SIDE_BEFORE], *after = file->copies[SIDE_AFTER];
    result->change = !before ? CHANGE_ADDED : !after ? CHANGE_REMOVED : CHANGE_CHANGED;
    pxi_error error;
    if (file->problem || !name_check(result->name, &error)) {
        verdict_add_error(&result->verdict, file->problem ? file->problem : error.message);
        return;
    }
    if (after)
        judge_image(&self->judging, result, after, before ? &(pxi_golden){.file = before} : NULL,
                    self->rule);
    else
        verdict_add(&result->verdict, STATUS_MISSING);
    text_set(&result->golden, before);
    evidence_keep_images(&self->judging, result, after, self->rule);
    text_set(&result->golden, file->files[after ? SIDE_AFTER : SIDE_BEFORE]);
    name_side_in_error(self, file, result);
}

static void judge_change(void *context, size_t index)
{
    const change_comparison *self = context;
    test_result *result = &self->results->items[index];
    judge_file(self, &self->found.images.items[index], result);
    progress_step(result->name, true);
}

// The added golden takes over the removed one's file, and is compared with it.
static void judge_rename(void *context, size_t index)
{
    const change_comparison *self = context;
    test_result *result = &self->results->items[index];
    if (!result->renamed_from)
        return;
    test_result renamed = result_new(result->name);
    renamed.renamed_from = must_copy(result->renamed_from);
    judge_file(self, &self->found.images.items[index], &renamed);
    renamed.change = CHANGE_RENAMED;
    RELEASE(test_result, result);
    *result = renamed;
}

// Makes one result of each rename, under its new name.
static void join_renames(change_comparison *self, unsigned threads)
{
    result_list *results = self->results;
    string_map places = {0};
    for (size_t index = 0; index < results->count; index++)
        string_map_add(&places, results->items[index].name)->number = index;
    for (size_t index = 0; index < results->count; index++) {
        if (!results->items[index].renamed_from)
            continue;
        size_t place = string_map_add(&places, results->items[index].renamed_from)->number;
        changed_file *file = &self->found.images.items[index],
                     *old = &self->found.images.items[place];
        file->files[SIDE_BEFORE] = must_copy(old->files[SIDE_BEFORE]);
        file->copies[SIDE_BEFORE] = must_copy(old->copies[SIDE_BEFORE]);
        const char *evidence = results->items[place].files[FILE_GOLDEN];
        char *path = path_join(self->judging.results_folder, evidence);
        unlink(path);
        free(path);
        remove_empty_folders(self->judging.results_folder, evidence);
    }
    string_map_release(&places);
    pxi_parallel_for(results->count, threads, judge_rename, self);
    size_t kept = 0;
    FOR_EACH (test_result, result, *results)
        if (result->renamed_to)
            RELEASE(test_result, result);
        else
            results->items[kept++] = *result;
    results->count = kept;
}

static bool compare_sides(const changes_request *request, snapshot sides[SIDE_COUNT],
                          const rule *rule_used, run_results *run, pxi_error *error)
{
    *run = (run_results){.kind = RUN_OF_CHANGES,
                         .has_begun = true,
                         .before = must_copy(sides[SIDE_BEFORE].label),
                         .after = must_copy(sides[SIDE_AFTER].label)};
    char *scratch = path_join(request->results_folder, PXI_SCRATCH_FOLDER);
    change_comparison work = {sides, rule_used, .results = &run->results,
                              .found = changed_files_between(sides, scratch)};
    size_t count = work.found.images.count;
    work.judging = (judge){request->results_folder, ".",
                           (unsigned)PXI_MAX(request->jobs / PXI_MAX(count, 1), 1)};
    run_set_left_out(run, work.found.others.count, &work.found.others);
    FOR_EACH (const changed_file, file, work.found.images)
        LIST_ADD(run->results, result_new(file->name));
    progress_begin(count);
    pxi_parallel_for(count, request->jobs, judge_change, &work);
    progress_end();
    renames_find(run, request->results_folder, request->jobs);
    join_renames(&work, request->jobs);
    changed_files_release(&work.found);
    bool tidied = remove_tree(scratch, error);
    free(scratch);
    return tidied;
}

// The folder loses its old results even if the sides could not be listed, so that an old summary is
// never posted for a new change.
static exit_status write_changes(const changes_request *request, snapshot sides[SIDE_COUNT],
                                 bool are_listed, const rule *rule_used, run_results *run,
                                 pxi_error *error)
{
    results_folder folder;
    const char *inputs[] = {request->goldens_folder, NULL};
    bool compared = folder_open(&folder, request->results_folder, inputs,
                                are_listed ? DISCARD_EARLIER : KEEP_EARLIER, error) &&
                    are_listed && compare_sides(request, sides, rule_used, run, error);
    exit_status status =
        compared ? folder_finish(&folder, run, true, request->jobs, error) : EXIT_ERROR;
    folder_close(&folder);
    return status;
}

exit_status changes_between_revisions(const changes_request *request, run_results *run,
                                      pxi_error *error)
{
    const rule exact = {.limits = PXI_OPTIONS(.mode = PXI_MODE_PIXEL)};
    history past;
    bool listed = history_open(&past, request, error);
    exit_status status = write_changes(request, past.sides, listed, &exact, run, error);
    history_close(&past);
    return status;
}

static bool list_folder(snapshot *into, const char *folder, pxi_error *error)
{
    pxi_paths files = {0};
    git_repository *repository = snapshot_open_repository(into, ".", error);
    bool listed = repository && pxi_list_files(folder, &(pxi_listing){.wanted = path_is_plain_file},
                                               &files, error);
    FOR_EACH (char *const, file, files)
        LIST_ADD(into->files, (snapshot_file){must_copy(*file), path_join(folder, *file),
                                              .repository = repository});
    pxi_paths_release(&files);
    return listed;
}

exit_status changes_between_folders(const changes_request *request, const char *before,
                                    const char *after, const rule *rule_used, run_results *run,
                                    pxi_error *error)
{
    snapshot sides[] = {{.label = "git's left side"}, {.label = "git's right side"}};
    bool listed = list_folder(&sides[SIDE_BEFORE], before, error) &&
                  list_folder(&sides[SIDE_AFTER], after, error);
    exit_status status = write_changes(request, sides, listed, rule_used, run, error);
    snapshot_release(&sides[SIDE_BEFORE]);
    snapshot_release(&sides[SIDE_AFTER]);
    return status;
}
