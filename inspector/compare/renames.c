#include "inspector/compare/renames.h"

#include "base/parallel.h"
#include "golden/basis.h"
#include "inspector/compare/pair.h"

// Where very many images are the same, each is paired with the best of so many.
enum {
    MOST_CONSIDERED = 256
};

// A new image, or the golden of a missing one.
typedef struct candidate {
    test_result *result;
    char *path;
    uint64_t sum;
    bool is_new, is_taken;
} candidate;
typedef LIST_OF(candidate) candidate_list;

// Two blank images have the same pixels, and nothing else in common. Git pairs them all the same.
static bool may_be_new_name(const test_result *result)
{
    return result->uncompared && result->files[FILE_ACTUAL] &&
           (result->change ? result_status_of(result) == STATUS_NEW
                           : !result->uncompared->is_blank && !result_approval_obstacle(result));
}

// An orphan has a result for each of its files. The one that counts is the golden that the new
// image would be compared with.
static bool may_be_old_name(const run_results *run, const test_result *result)
{
    if (!result->files[FILE_GOLDEN] || (result->change ? result_status_of(result) != STATUS_MISSING
                                                       : result_removal_obstacle(result) != NULL))
        return false;
    if (run->kind != RUN_OF_SUITE)
        return true;
    pxi_golden golden = {0};
    bool counts = pxi_golden_parse(&golden, result->golden, NULL) && golden.alternative == 0 &&
                  (!*golden.variant || strcmp(golden.variant, run_variant(run, result)) == 0);
    free(golden.name);
    return counts;
}

static void sum_candidate(void *context, size_t index)
{
    candidate *self = &((candidate_list *)context)->items[index];
    self->is_taken = !pxi_sum_picture(self->path, &self->sum, &(pxi_error){""});
}

static int by_sum_then_side(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    if (a->sum != b->sum)
        return a->sum < b->sum ? -1 : 1;
    return a->is_new != b->is_new ? a->is_new - b->is_new
                                  : strverscmp(a->result->name, b->result->name);
}

// How many letters the names share at their two ends.
static size_t likeness(const char *first, const char *second)
{
    size_t lengths[] = {strlen(first), strlen(second)}, most = PXI_MIN(lengths[0], lengths[1]);
    size_t start = 0, end = 0;
    while (start < most && first[start] == second[start])
        start++;
    while (start + end < most && first[lengths[0] - 1 - end] == second[lengths[1] - 1 - end])
        end++;
    return start + end;
}

static candidate *most_alike(const candidate *one, candidate_list others)
{
    candidate *best = NULL;
    size_t most = 0, considered = 0;
    FOR_EACH (candidate, other, others) {
        if (other->is_taken)
            continue;
        size_t score = likeness(one->result->name, other->result->name);
        if (!best || score > most) {
            best = other;
            most = score;
        }
        if (++considered == MOST_CONSIDERED)
            break;
    }
    return best;
}

// The checksum leaves out an EXR file's other channels. In a tree the file itself is renamed, so it
// must keep its format.
static bool is_same_image(const run_results *run, const candidate *made, const candidate *golden)
{
    if (run->kind != RUN_OF_SUITE && run->kind != RUN_OF_CHANGES &&
        strcasecmp(pxi_image_extension(made->path), pxi_image_extension(golden->path)) != 0)
        return false;
    const rule exact = {.limits = PXI_OPTIONS(.mode = PXI_MODE_PIXEL)};
    comparison *found =
        pair_compare_files(&exact, made->path, golden->path, NULL, 1, &(pxi_error){""});
    bool same = found && found->status == STATUS_IDENTICAL;
    FREE(comparison, found);
    return same;
}

// All these candidates have one checksum. The side that has fewer chooses.
static void pair_up(const run_results *run, candidate_list goldens, candidate_list images)
{
    bool goldens_choose = goldens.count < images.count;
    FOR_EACH (candidate, one, goldens_choose ? goldens : images) {
        candidate *other =
            one->is_taken ? NULL : most_alike(one, goldens_choose ? images : goldens);
        candidate *golden = goldens_choose ? one : other, *image = goldens_choose ? other : one;
        if (!other || !is_same_image(run, image, golden))
            continue;
        other->is_taken = true;
        image->result->renamed_from = must_copy(golden->result->name);
        golden->result->renamed_to = must_copy(image->result->name);
    }
}

static void pair_all(const run_results *run, candidate_list all)
{
    qsort(all.items, all.count, sizeof *all.items, by_sum_then_side);
    for (size_t start = 0, end = 0; start < all.count; start = end) {
        size_t goldens = 0;
        for (; end < all.count && all.items[end].sum == all.items[start].sum; end++)
            goldens += !all.items[end].is_new;
        pair_up(run, (candidate_list){all.items + start, goldens},
                (candidate_list){all.items + start + goldens, end - start - goldens});
    }
}

// The variants, alternatives and pins of an orphan go where it goes. Each of them records all the
// files of its image. An image can have only one new name, so a second claim is withdrawn.
static void include_companions(const result_pointers *results)
{
    string_map new_names = {0}, withdrawn = {0};
    FOR_EACH (test_result *const, each, *results) {
        test_result *result = *each;
        if (!result->renamed_to)
            continue;
        if (string_map_find(&new_names, result->golden)) {
            string_map_add(&withdrawn, result->renamed_to);
            text_set(&result->renamed_to, NULL);
            continue;
        }
        FOR_EACH (const named_text, file, result->goldens_sha256)
            string_map_add(&new_names, file->name)->pointer = result->renamed_to;
    }
    FOR_EACH (test_result *const, each, *results) {
        test_result *result = *each;
        const map_entry *found = string_map_find(&new_names, or_empty(result->golden));
        if (found && !result->renamed_to && !result_removal_obstacle(result))
            result->renamed_to = must_copy(found->pointer);
        if (string_map_find(&withdrawn, result->name))
            text_set(&result->renamed_from, NULL);
    }
    string_map_release(&withdrawn);
    string_map_release(&new_names);
}

void renames_find(run_results *run, const char *folder, unsigned threads)
{
    result_pointers results = run_with_earlier(run);
    candidate_list all = {0};
    size_t new_count = 0;
    FOR_EACH (test_result *const, each, results) {
        test_result *result = *each;
        text_set(&result->renamed_from, NULL);
        text_set(&result->renamed_to, NULL);
        bool is_new = may_be_new_name(result);
        new_count += is_new;
        if (is_new || may_be_old_name(run, result))
            LIST_ADD(all, (candidate){
                              result,
                              path_join(folder, result->files[is_new ? FILE_ACTUAL : FILE_GOLDEN]),
                              .is_new = is_new});
    }
    if (new_count > 0 && new_count < all.count) {
        pxi_parallel_for(all.count, threads, sum_candidate, &all);
        pair_all(run, all);
        include_companions(&results);
    }
    FOR_EACH (candidate, each, all)
        free(each->path);
    free(all.items);
    free(results.items);
}
