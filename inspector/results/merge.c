#include "inspector/results/merge.h"

#include "base/file.h"
#include "inspector/output/folder.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct part {
    const char *folder;
    json_t *run;
    double index, count;
} part;

static bool load_part(part *self, const char *folder, pxi_error *error)
{
    *self = (part){folder, results_load(folder, error), 1, 1};
    const json_t *shard = json_object_get(self->run, "shard");
    if (shard) {
        self->index = (double)json_integer_value(json_object_get(shard, "index"));
        self->count = (double)json_integer_value(json_object_get(shard, "count"));
    }
    return self->run && ((self->index >= 1 && self->index <= self->count) ||
                         pxi_fail(error, "%s: its shard number is damaged", folder));
}

static int by_index(const void *first, const void *second)
{
    const part *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

static const char *name_difference(const json_t *first, const json_t *second)
{
    json_t *parts[] = {json_object_get(first, "suite_parts"),
                       json_object_get(second, "suite_parts")},
           *sum;
    const char *name;
    for (size_t side = 0; parts[0] && parts[1] && side < 2; side++)
        json_object_foreach (parts[side], name, sum)
            if (!json_equal(sum, json_object_get(parts[1 - side], name)))
                return name;
    return "the suite, the number of shards or the release of pixinspect";
}

static bool check_complete(part *parts, size_t count, pxi_error *error)
{
    qsort(parts, count, sizeof *parts, by_index);
    for (const part *each = parts + 1; each < parts + count; each++) {
        if (!json_equal(json_object_get(each->run, "suite"), json_object_get(parts->run, "suite")))
            return pxi_fail(error, "%s and %s are of different suites: they differ in %s",
                            parts->folder, each->folder, name_difference(parts->run, each->run));
        if (each->count != parts->count)
            return pxi_fail(error, "%s is one of %.0f shards, but %s is one of %.0f", parts->folder,
                            parts->count, each->folder, each->count);
        if (each->index == each[-1].index)
            return pxi_fail(error, "shard %.0f/%.0f is there twice: in %s and in %s", each->index,
                            each->count, each[-1].folder, each->folder);
    }
    size_t present = 0;
    while (present < count && parts[present].index == (double)present + 1)
        present++;
    return (double)count == parts->count ||
           pxi_fail(error, "shard %zu/%.0f is missing: only %zu of the %.0f were given",
                    present + 1, parts->count, count, parts->count);
}

static bool copy_files(const part *from, const json_t *result, const char *output, pxi_error *error)
{
    const char *role;
    json_t *relative;
    bool copied = true;
    json_object_foreach (json_object_get(result, "files"), role, relative) {
        char *source =
            copied ? results_file(from->folder, json_string_value(relative), error) : NULL;
        char *target = path_join(output, json_string_value(relative));
        copied = source && file_copy(source, target, NULL, error);
        free(target);
        free(source);
    }
    return copied;
}

// Cases were dealt to the shards in turn, so taking one from each in turn restores their order.
static bool interleave(const part *parts, size_t count, const char *output, json_t *merged,
                       pxi_error *error)
{
    size_t *taken = must_allocate(count, sizeof *taken);
    bool sound = true;
    for (size_t before = SIZE_MAX; sound && json_array_size(merged) != before;) {
        before = json_array_size(merged);
        for (size_t index = 0; index < count; index++) {
            const json_t *results = json_object_get(parts[index].run, "results");
            const char *name = json_get_text(json_array_get(results, taken[index]), "case");
            for (json_t *result; sound && (result = json_array_get(results, taken[index])) &&
                                 strcmp(json_get_text(result, "case"), name) == 0;
                 taken[index]++) {
                sound = copy_files(&parts[index], result, output, error);
                json_array_append(merged, result);
            }
        }
    }
    free(taken);
    return sound;
}

// A shard cannot tell whether an override's image is in another.
static void add_overrides_unused_by_all(const part *parts, size_t count, json_t *merged)
{
    const char *place;
    json_t *result;
    json_object_foreach (json_object_get(parts->run, "unused_overrides"), place, result) {
        bool unused = true;
        for (const part *each = parts + 1; unused && each < parts + count; each++)
            unused = json_object_get(json_object_get(each->run, "unused_overrides"), place);
        if (unused)
            json_array_append(merged, result);
    }
}

static void join_left_out(const part *parts, size_t count, json_t *document)
{
    pxi_paths files = {0};
    size_t total = 0, index;
    for (const part *each = parts; each < parts + count; each++) {
        const json_t *left_out = json_object_get(each->run, "left_out"), *file;
        total += (size_t)json_integer_value(json_object_get(left_out, "count"));
        json_array_foreach (json_object_get(left_out, "files"), index, file)
            if (json_is_string(file))
                must_add_path(&files, json_string_value(file));
    }
    document_add_left_out(document, total, &files);
    pxi_paths_release(&files);
}

static bool join(const part *parts, size_t count, const char *output, json_t *document,
                 pxi_error *error)
{
    static const char *const kept[] = {"kind",           "suite",           "suite_file",
                                       "variant",        "approve_options", "exact_rerun",
                                       "shared_goldens", "checkout"};
    json_t *merged = json_array();
    bool joined = interleave(parts, count, output, merged, error);
    add_overrides_unused_by_all(parts, count, merged);
    double seconds = 0;
    for (const part *each = parts; joined && each < parts + count; each++) {
        json_array_extend(merged, json_object_get(each->run, "unclaimed"));
        seconds += json_number_value(json_object_get(each->run, "seconds"));
    }
    for (size_t index = 0; joined && index < sizeof kept / sizeof *kept; index++)
        json_object_set(document, kept[index], json_object_get(parts->run, kept[index]));
    if (joined) {
        json_set_number(document, "seconds", seconds);
        json_object_set(document, "results", merged);
        join_left_out(parts, count, document);
    }
    json_decref(merged);
    return joined;
}

exit_status results_merge(char *const *folders, size_t count, const char *output, json_t *document,
                          pxi_error *error)
{
    for (size_t index = 0; index < count; index++)
        if (pxi_same_file(folders[index], output))
            return cannot_check(error, "%s is one of the shards; give -o another folder", output);
    results_folder merged;
    part *parts = must_allocate(count, sizeof *parts);
    bool sound = true;
    for (size_t index = 0; sound && index < count; index++)
        sound = load_part(&parts[index], folders[index], error);
    sound = sound && check_complete(parts, count, error);
    sound = folder_open(&merged, output, (const char *const *)folders,
                        sound ? DISCARD_EARLIER : KEEP_EARLIER, error) &&
            sound && join(parts, count, output, document, error);
    exit_status status = sound ? folder_finish(&merged, document, false, 0, error) : EXIT_ERROR;
    for (size_t index = 0; index < count; index++)
        json_decref(parts[index].run);
    free(parts);
    folder_close(&merged);
    return status;
}
