#include "inspector/compare/assertions.h"

#include "base/parallel.h"
#include "inspector/compare/evidence.h"
#include "inspector/results/failure_records.h"

typedef struct assertions {
    const char *failures;
    failure_record_list records;
    result_list *results; // in step with the records
} assertions;

// The file's path within `top`, where that holds the very golden that the test saw; else NULL.
static char *path_within(const char *top, const failure_record *record, const char *file)
{
    char *whole = path_join(record->tree, file);
    const char *below = pxi_path_below(whole, top[1] ? top : "");
    char *path = below ? must_copy(below) : NULL;
    free(whole);
    return path;
}

// A build folder may mirror the project's folders, so only a checkout or a named folder is taken
// for a copy of it, and never a part of the project itself. The copy needs the golden's first
// folder, or a new golden could land in any project.
static bool check_is_copy(const failure_record *record, assertion_tree tree, const char *top,
                          pxi_error *error)
{
    char *first = must_format("%.*s", (int)strcspn(record->file, "/"), record->file);
    char *word = shell_quote(record->tree);
    bool lies_inside = path_is_inside(top, record->tree);
    bool is_copy = (path_exists(top, ".git") ? !lies_inside || !path_exists(record->tree, ".git")
                                             : !lies_inside && tree.was_named) ||
                   pxi_fail(error,
                            "the golden %s is not in %s; name its project with --goldens %s, or "
                            "your copy of that",
                            record->file, top, word);
    is_copy = is_copy && (!strchr(record->file, '/') || path_exists(top, first) ||
                          pxi_fail(error,
                                   "the test ran in %s, and %s has no folder %s; make it, or name "
                                   "your copy of that project with --goldens",
                                   record->tree, top, first));
    free(word);
    free(first);
    return is_copy;
}

// Links are followed, so none can lead out of the tree, or into git's own files.
static bool check_stays_inside(const char *top, const char *file, pxi_error *error)
{
    char *path = path_join(top, file), *parent = path_parent(path), *real = path_resolve(parent);
    char *parts = must_format("%s/", real);
    bool inside = ((!top[1] || name_within(real, top)) &&
                   !pxi_contains_ignoring_case(parts + strlen(top) - 1, "/.git/")) ||
                  pxi_fail(error, "%s leads out of %s, or into git's own files", file, top);
    free(parts);
    free(real);
    free(parent);
    free(path);
    return inside;
}

static bool place_file(char **file, const failure_record *record, const char *top, pxi_error *error)
{
    char *path = path_within(top, record, *file);
    if (path)
        text_set(file, path);
    free(path);
    return name_check(*file, error) && check_stays_inside(top, *file, error);
}

// Makes the record's paths start from the tree. A golden outside it stands for the one at the same
// place in this copy of the project.
static bool place_record(failure_record *record, assertion_tree tree, pxi_error *error)
{
    char *top = path_resolve(tree.path), *own = path_within(top, record, record->file);
    bool placed = (own || check_is_copy(record, tree, top, error)) &&
                  place_file(&record->file, record, top, error);
    FOR_EACH (named_text, golden, record->goldens)
        placed = placed && place_file(&golden->name, record, top, error);
    free(own);
    free(top);
    return placed;
}

static const char *sort_key(const failure_record *record)
{
    return record->error ? record->folder : record->file;
}

static int by_file(const void *first, const void *second)
{
    return strverscmp(sort_key(first), sort_key(second));
}

// Each result is named after its golden, as in a tree. Returns how many records are of use.
static size_t name_results(assertions *self)
{
    string_map taken = {0};
    size_t usable = 0;
    FOR_EACH (failure_record, record, self->records) {
        char *name = record->error ? NULL : path_stem(record->file);
        char *folded = name ? name_folded(name) : NULL;
        if (folded && string_map_add(&taken, folded)->number++)
            record->error = must_format("another failure has the golden %s, or one that differs "
                                        "from it only in case",
                                        record->file);
        LIST_ADD(*self->results, result_new(record->error ? record->folder : name));
        usable += !record->error;
        free(folded);
        free(name);
    }
    string_map_release(&taken);
    return usable;
}

static void judge_record(void *context, size_t index)
{
    const assertions *self = context;
    const failure_record *record = &self->records.items[index];
    test_result *result = &self->results->items[index];
    if (record->error) {
        verdict_add_error(&result->verdict, record->error);
        return;
    }
    const named_text *compared = record->was_compared ? record->goldens.items : NULL;
    char *copies = compared ? path_parent(compared->text) : NULL;
    const judge judging = {.results_folder = self->failures,
                           .goldens_folder = copies,
                           .threads = self->records.count > 1};
    judge_image(&judging, result, record->actual,
                compared ? &(pxi_golden){.file = pxi_file_name(compared->text)} : NULL,
                &record->rule);
    if (result_passes(result))
        verdict_add_error(&result->verdict,
                          "the copies that the assertion left match; run its test again");
    if (!result_has(result, STATUS_ERROR))
        evidence_keep_images(&judging, result, record->actual, &record->rule);
    free(copies);

    // Until here the result has named the copies. For `approve`, it names the real files.
    text_set(&result->golden, record->file);
    if (compared && strcmp(compared->name, record->file) != 0)
        verdict_add_reason(&result->verdict, "it was compared with %s", compared->name);
    result->has_goldens_sha256 = true;
    digest sum;
    FOR_EACH (const named_text, golden, record->goldens)
        if (file_digest(golden->text, &sum, NULL))
            named_texts_add(&result->goldens_sha256, golden->name, sum.text);
}

bool assertions_compare(const char *failures, assertion_tree tree, run_results *run,
                        pxi_error *error)
{
    // The stamp is taken first, so that what a running test records meanwhile makes it out of date.
    *run = (run_results){.kind = RUN_OF_ASSERTIONS,
                         .has_begun = true,
                         .suite_stamp = must_copy(failure_records_stamp(failures).text)};
    if (tree.was_named)
        string_list_add_all(&run->approve_options,
                            (char *[]){"--goldens", (char *)tree.path, NULL});
    assertions self = {failures, failure_records_load(failures), &run->results};
    pxi_error misfit;
    FOR_EACH (failure_record, record, self.records)
        if (!record->error && !place_record(record, tree, &misfit))
            record->error = must_copy(misfit.message);
    const failure_record *first = self.records.items;
    if (first)
        qsort(self.records.items, self.records.count, sizeof *first, by_file);
    bool usable = (first || pxi_fail(error, "no failed assertion is left in %s", failures)) &&
                  (name_results(&self) ||
                   pxi_fail(error, "%s/%s: %s", failures, first->folder, first->error));
    if (usable)
        pxi_parallel_for(self.records.count, 0, judge_record, &self);
    failure_records_release(&self.records);
    return usable;
}
