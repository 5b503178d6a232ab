#include "inspector/compare/trees.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/size.h"
#include "inspector/compare/judge.h"
#include "inspector/compare/rule.h"
#include "inspector/output/folder.h"
#include "inspector/suite/run/commands.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/progress.h"
#include "inspector/support/shell.h"

#include <stdlib.h>
#include <string.h>

typedef struct pairing {
    const char *file;
    bool in_actual, in_golden;
    json_t *result;
} pairing;

typedef struct trees {
    const char *actual;
    const settings *given;
    judge judging;
    pxi_paths actual_files, golden_files;
    pairing *pairs;
    size_t count;
} trees;

static void pair_up(trees *self)
{
    const pxi_paths *left = &self->actual_files, *right = &self->golden_files;
    self->pairs = must_allocate(left->count + right->count + 1, sizeof *self->pairs);
    for (size_t a = 0, b = 0; a < left->count || b < right->count;) {
        int order = a == left->count    ? 1
                    : b == right->count ? -1
                                        : strcmp(left->items[a], right->items[b]);
        self->pairs[self->count++] =
            (pairing){order <= 0 ? left->items[a] : right->items[b], order <= 0, order >= 0, NULL};
        a += order <= 0;
        b += order >= 0;
    }
}

// A name has no extension, unless another file would then share it.
static void name_results(trees *self)
{
    json_t *uses = json_object();
    for (int pass = 0; pass < 2; pass++) {
        for (pairing *pair = self->pairs; pair < self->pairs + self->count; pair++) {
            char *stem = path_stem(pair->file);
            if (pass == 0) {
                json_object_set_new_nocheck(uses, stem, json_boolean(json_object_get(uses, stem)));
                if (strcmp(stem, pair->file) != 0)
                    json_object_set_new_nocheck(uses, pair->file, json_true());
            } else {
                pair->result = result_new(json_get_flag(uses, stem) ? pair->file : stem);
            }
            free(stem);
        }
    }
    json_decref(uses);
}

// `file` is NULL for the two whole trees.
static void add_operands(const trees *self, const char *file, char **line)
{
    const char *folders[] = {self->actual, self->judging.goldens_folder};
    for (size_t side = 0; side < 2; side++) {
        char *path = file ? path_join(folders[side], file) : must_copy(folders[side]);
        char *word = must_format("%s%s", *path == '-' ? "./" : "", path);
        command_line_add(line, word);
        free(word);
        free(path);
    }
}

static void set_rerun(const trees *self, const pairing *pair)
{
    char *line = command_with_options("pixinspect diff", self->given, "verdict");
    add_operands(self, pair->in_actual && pair->in_golden ? pair->file : NULL, &line);
    json_set_text(pair->result, "rerun", line);
    free(line);
}

static void judge_pair(void *context, size_t index)
{
    const trees *self = context;
    const pairing *pair = &self->pairs[index];
    json_t *result = pair->result;
    char *actual = pair->in_actual ? path_join(self->actual, pair->file) : NULL;
    const pxi_goldens accepted = {&(pxi_golden){.file = pair->file}, pair->in_golden};
    pxi_error error;
    if (!name_check(pair->file, &error) ||
        !judge_check_apart(&self->judging, actual, accepted, &error))
        result_break(result, error.message);
    else if (actual)
        judge_image(&self->judging, result, actual, pair->in_golden ? accepted.items : NULL,
                    self->given);
    else
        judge_missing(&self->judging, result, pair->file);
    result_settle(result);
    if (!json_get_flag(result, "passed") && !result_has(result, "error")) {
        judge_keep_images(&self->judging, result, actual, self->given);
        judge_record_goldens(&self->judging, result, accepted);
        json_set_text(result, "golden", pair->file);
        result_settle(result);
    }
    if (!json_get_flag(result, "passed"))
        set_rerun(self, pair);
    progress_step(json_get_text(result, "name"), json_get_flag(result, "passed"));
    free(actual);
}

static json_t *judge_all(trees *self, unsigned jobs)
{
    pair_up(self);
    name_results(self);
    self->judging.threads = (unsigned)PXI_MAX(jobs / PXI_MAX(self->count, 1), 1);
    progress_begin(self->count);
    pxi_parallel_for(self->count, jobs, judge_pair, self);
    progress_end();
    json_t *results = json_array();
    for (size_t index = 0; index < self->count; index++)
        json_array_append_new(results, self->pairs[index].result);
    return results;
}

static bool list_tree(const char *folder, pxi_paths *images, pxi_paths *left_out, pxi_error *error)
{
    pxi_paths others = {0};
    bool listed = pxi_list_files(folder, &(pxi_listing){.left_out = &others}, images, error);
    paths_add_below(left_out, folder, &others);
    pxi_paths_release(&others);
    return listed;
}

exit_status trees_compare(const char *actual, const char *golden, const char *output,
                          const settings *given, json_t *document, pxi_error *error)
{
    trees self = {.actual = actual, .given = given, .judging = {output, golden, 1}};
    const setting *masks = &given->of[OPTION_MASK];
    const char **inputs = must_allocate(masks->count + 3, sizeof *inputs);
    inputs[0] = actual;
    inputs[1] = golden;
    for (size_t index = 0; index < masks->count; index++)
        inputs[2 + index] = masks->values[index].text;
    unsigned jobs = pxi_thread_count((unsigned)settings_number(given, OPTION_JOBS));
    results_folder folder;
    pxi_paths left_out = {0};
    exit_status status = EXIT_ERROR;
    bool listed =
        (!pxi_same_file(actual, golden) ||
         pxi_fail(error, "%s and %s are one folder, which would only be compared with itself",
                  actual, golden)) &&
        rule_check(given, error) && list_tree(actual, &self.actual_files, &left_out, error) &&
        list_tree(golden, &self.golden_files, &left_out, error);
    if (folder_open(&folder, output, inputs, listed ? DISCARD_EARLIER : KEEP_EARLIER, error) &&
        listed) {
        json_set_text(document, "kind", "trees");
        json_object_set_new(document, "approve_options",
                            json_pack("[s, o]", "--goldens", json_text(golden)));
        char *exact = command_without_tolerances("pixinspect diff", given, "verdict");
        add_operands(&self, NULL, &exact);
        json_set_text(document, "exact_rerun", exact);
        free(exact);
        document_add_left_out(document, left_out.count, &left_out);
        json_object_set_new(document, "results", judge_all(&self, jobs));
        status = folder_finish(&folder, document, false, jobs, error);
    }
    free(inputs);
    pxi_paths_release(&left_out);
    folder_close(&folder);
    pxi_paths_release(&self.actual_files);
    pxi_paths_release(&self.golden_files);
    free(self.pairs);
    return status;
}
