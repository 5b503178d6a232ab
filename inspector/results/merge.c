#include "inspector/results/merge.h"

bool shards_load(shard_list *shards, char *const *folders, pxi_error *error)
{
    *shards = (shard_list){0};
    for (; *folders; folders++) {
        loaded_shard next = {.folder = *folders, .part = {1, 1}};
        if (!results_load(&next.run, *folders, RESULTS_FILE, error))
            return false;
        next.part = next.run.shard ? *next.run.shard : next.part;
        LIST_ADD(*shards, next);
        if (next.part.index < 1 || next.part.index > next.part.count)
            return pxi_fail(error, "%s: its shard number is damaged", *folders);
    }
    return true;
}

static int by_index(const void *first, const void *second)
{
    const loaded_shard *a = first, *b = second;
    return (a->part.index > b->part.index) - (a->part.index < b->part.index);
}

static const char *name_difference(const run_results *first, const run_results *second)
{
    const named_texts *parts[] = {&first->suite_parts, &second->suite_parts};
    for (size_t side = 0; parts[0]->count && parts[1]->count && side < 2; side++)
        FOR_EACH (const named_text, part, *parts[side])
            if (!text_equals(part->text, named_texts_find(parts[1 - side], part->name)))
                return part->name;
    return "the suite, the number of shards or the release of pixinspect";
}

bool shards_check_complete(shard_list *shards, pxi_error *error)
{
    qsort(shards->items, shards->count, sizeof *shards->items, by_index);
    const loaded_shard *first = shards->items;
    for (const loaded_shard *each = first + 1; each < first + shards->count; each++) {
        // A run without a stamp may be of any suite.
        if (!first->run.suite_stamp || !text_equals(each->run.suite_stamp, first->run.suite_stamp))
            return pxi_fail(error, "%s and %s are of different suites: they differ in %s",
                            first->folder, each->folder, name_difference(&first->run, &each->run));
        if (each->part.count != first->part.count)
            return pxi_fail(error, "%s is one of %u shards, but %s is one of %u", first->folder,
                            first->part.count, each->folder, each->part.count);
        if (each->part.index == each[-1].part.index)
            return pxi_fail(error, "shard %u/%u is there twice: in %s and in %s", each->part.index,
                            each->part.count, each[-1].folder, each->folder);
    }
    size_t present = 0;
    while (present < shards->count && first[present].part.index == present + 1)
        present++;
    return shards->count == first->part.count ||
           pxi_fail(error, "shard %zu/%u is missing: only %zu of the %u were given", present + 1,
                    first->part.count, shards->count, first->part.count);
}

static bool copy_files(const char *folder, const test_result *result, const char *output,
                       pxi_error *error)
{
    bool copied = true;
    for (file_role role = 0; copied && role < FILE_ROLE_COUNT; role++) {
        if (!result->files[role])
            continue;
        char *source = results_file(folder, result->files[role], error);
        char *target = path_join(output, result->files[role]);
        copied = source && file_copy(source, target, NULL, error);
        free(target);
        free(source);
    }
    return copied;
}

// Moves the results of the shard's next case.
static bool take_case(loaded_shard *from, const char *output, result_list *merged, pxi_error *error)
{
    for (size_t start = merged->count; from->taken < from->run.results.count; from->taken++) {
        test_result *next = &from->run.results.items[from->taken];
        if (merged->count > start && !text_equals(next->case_name, merged->items[start].case_name))
            break;
        if (!copy_files(from->folder, next, output, error))
            return false;
        LIST_ADD(*merged, result_take(next));
    }
    return true;
}

static bool is_unused_in(const loaded_shard *one, const char *place)
{
    FOR_EACH (const unused_override, unused, one->run.unused_overrides)
        if (strcmp(unused->place, place) == 0)
            return true;
    return false;
}

// A shard cannot tell whether an override's image is in another shard, nor whose a golden is.
static void add_errors_of_whole_run(shard_list *shards, result_list *merged)
{
    FOR_EACH (unused_override, unused, shards->items->run.unused_overrides) {
        bool everywhere = true;
        FOR_EACH (const loaded_shard, each, *shards)
            everywhere = everywhere && is_unused_in(each, unused->place);
        if (everywhere)
            LIST_ADD(*merged, result_take(&unused->error));
    }
    FOR_EACH (loaded_shard, each, *shards)
        results_move(merged, &each->run.unclaimed);
}

bool shards_join(shard_list *shards, const char *output, run_results *merged, pxi_error *error)
{
    if (!shards->items)
        return pxi_fail(error, "there are no results to merge");
    // Cases were dealt to the shards in turn, so taking one from each in turn restores their order.
    for (size_t before = SIZE_MAX; merged->results.count != before;) {
        before = merged->results.count;
        FOR_EACH (loaded_shard, each, *shards)
            if (!take_case(each, output, &merged->results, error))
                return false;
    }
    FOR_EACH (const loaded_shard, each, *shards)
        FOR_EACH (const test_result, result, each->run.unclaimed)
            if (!copy_files(each->folder, result, output, error))
                return false;
    add_errors_of_whole_run(shards, &merged->results);
    const run_results *first = &shards->items->run;
    const run_results common = {.kind = first->kind,
                                .has_begun = true,
                                .suite_stamp = first->suite_stamp,
                                .file_stamp = first->file_stamp,
                                .variant = first->variant,
                                .approve_options = first->approve_options,
                                .exact_rerun = first->exact_rerun,
                                .shared_goldens = first->shared_goldens,
                                .checkout = first->checkout};
    result_list results = merged->results;
    COPY(run_results, merged, &common);
    merged->results = results;
    pxi_paths left_out = {0};
    size_t left_out_count = 0;
    FOR_EACH (const loaded_shard, each, *shards) {
        merged->unportable_goldens =
            PXI_MAX(merged->unportable_goldens, each->run.unportable_goldens);
        merged->seconds += each->run.seconds;
        left_out_count += each->run.left_out_count;
        FOR_EACH (char *const, file, each->run.left_out_files)
            must_add_path(&left_out, *file);
    }
    run_set_left_out(merged, left_out_count, &left_out);
    pxi_paths_release(&left_out);
    return true;
}

void shards_release(shard_list *shards)
{
    FOR_EACH (loaded_shard, each, *shards)
        RELEASE(run_results, &each->run);
    free(shards->items);
}
