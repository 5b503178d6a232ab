#include "inspector/compare/trees.h"

#include "base/parallel.h"
#include "inspector/compare/evidence.h"
#include "inspector/results/animations.h"
#include "inspector/support/progress.h"

typedef struct file_pair {
    const char *file;
    bool in_actual, in_golden;
} file_pair;

typedef struct tree_comparison {
    const trees *of;
    judge judging;
    LIST_OF(file_pair) pairs;
    result_list *results; // in step with the pairs
} tree_comparison;

static bool list_tree(const char *folder, pxi_paths *images, pxi_paths *left_out, pxi_error *error)
{
    pxi_paths others = {0};
    bool listed = pxi_list_files(folder, &(pxi_listing){.left_out = &others}, images, error);
    paths_add_below(left_out, folder, &others);
    pxi_paths_release(&others);
    return listed;
}

bool trees_list(trees *self, pxi_error *error)
{
    return list_tree(self->actual, &self->actual_files, &self->left_out, error) &&
           list_tree(self->golden, &self->golden_files, &self->left_out, error);
}

static int by_name_and_number(const void *first, const void *second)
{
    return strverscmp(((const file_pair *)first)->file, ((const file_pair *)second)->file);
}

static void pair_up(tree_comparison *self)
{
    const pxi_paths *left = &self->of->actual_files, *right = &self->of->golden_files;
    for (size_t a = 0, b = 0; a < left->count || b < right->count;) {
        int order = a == left->count    ? 1
                    : b == right->count ? -1
                                        : strcmp(left->items[a], right->items[b]);
        LIST_ADD(self->pairs, (file_pair){order <= 0 ? left->items[a] : right->items[b], order <= 0,
                                          order >= 0});
        a += order <= 0;
        b += order >= 0;
    }
    if (self->pairs.items)
        qsort(self->pairs.items, self->pairs.count, sizeof(file_pair), by_name_and_number);
}

// A result is named after its file without the extension, unless two files would then share a name.
static void name_results(tree_comparison *self)
{
    string_map uses = {0};
    FOR_EACH (const file_pair, pair, self->pairs) {
        char *stem = path_stem(pair->file);
        string_map_add(&uses, stem)->number++;
        string_map_add(&uses, pair->file)->number += strcmp(stem, pair->file) != 0;
        free(stem);
    }
    FOR_EACH (const file_pair, pair, self->pairs) {
        char *stem = path_stem(pair->file);
        LIST_ADD(*self->results,
                 result_new(string_map_add(&uses, stem)->number > 1 ? pair->file : stem));
        free(stem);
    }
    string_map_release(&uses);
}

// `file` is NULL for the two whole trees. The caller frees the command.
static char *with_operands(const trees *self, const char *command, const char *file)
{
    char *line = must_copy(command);
    for (int side = 0; side < 2; side++) {
        const char *folder = side ? self->golden : self->actual;
        char *path = file ? path_join(folder, file) : must_copy(folder);
        char *word = must_format("%s%s", *path == '-' ? "./" : "", path);
        command_line_add(&line, word);
        free(word);
        free(path);
    }
    return line;
}

static void judge_pair(void *context, size_t index)
{
    const tree_comparison *self = context;
    const file_pair *pair = &self->pairs.items[index];
    test_result *result = &self->results->items[index];
    char *actual = pair->in_actual ? path_join(self->of->actual, pair->file) : NULL;
    const pxi_goldens accepted = {&(pxi_golden){.file = pair->file}, pair->in_golden};
    pxi_error error;
    if (!name_check(pair->file, &error) ||
        !judge_check_apart(&self->judging, actual, accepted, &error))
        verdict_add_error(&result->verdict, error.message);
    else if (actual)
        judge_image(&self->judging, result, actual, pair->in_golden ? accepted.items : NULL,
                    self->of->rule);
    else
        judge_missing(&self->judging, result, pair->file);
    if (!result_passes(result) && !result_has(result, STATUS_ERROR)) {
        evidence_keep_images(&self->judging, result, actual, self->of->rule);
        evidence_record_goldens(&self->judging, result, accepted);
        text_set(&result->golden, pair->file);
    }
    if (!result_passes(result))
        result->rerun = with_operands(self->of, self->of->rerun,
                                      pair->in_actual && pair->in_golden ? pair->file : NULL);
    progress_step(result->name, result_passes(result));
    free(actual);
}

static void keep_passing_frames(const tree_comparison *self, const run_results *run)
{
    result_pointers all = run_with_earlier(run);
    animations_mark(&all);
    result_pointers near = animations_near_failures(&all);
    FOR_EACH (test_result *const, frame, near) {
        char *path =
            path_join(self->of->actual, self->pairs.items[*frame - run->results.items].file);
        evidence_keep_file(&self->judging, *frame, FILE_SHOT, (*frame)->name, path);
        free(path);
    }
    free(near.items);
    free(all.items);
}

void trees_compare(const trees *self, run_results *run)
{
    *run = (run_results){.kind = RUN_OF_TREES,
                         .has_begun = true,
                         .exact_rerun = with_operands(self, self->exact_rerun, NULL)};
    string_list_add_all(&run->approve_options, (char *[]){"--goldens", (char *)self->golden, NULL});
    run_set_left_out(run, self->left_out.count, &self->left_out);
    tree_comparison work = {.of = self, .results = &run->results};
    pair_up(&work);
    name_results(&work);
    work.judging = (judge){self->results_folder, self->golden,
                           (unsigned)PXI_MAX(self->jobs / PXI_MAX(work.pairs.count, 1), 1)};
    progress_begin(work.pairs.count);
    pxi_parallel_for(work.pairs.count, self->jobs, judge_pair, &work);
    progress_end();
    keep_passing_frames(&work, run);
    free(work.pairs.items);
}

void trees_release(trees *self)
{
    pxi_paths_release(&self->actual_files);
    pxi_paths_release(&self->golden_files);
    pxi_paths_release(&self->left_out);
    free(self->rerun);
    free(self->exact_rerun);
}
