#include "inspector/output/rows.h"

#include "inspector/output/wording.h"

// Two bad frames take no more room than a row that sums them up.
enum {
    FEWEST_FOLDED = 3
};

bool result_is_listed(const test_result *result)
{
    return (!result_passes(result) && !result_was_left_out(result)) || result->change;
}

static int gravity_of(const test_result *result)
{
    int rank =
        result->renamed_from || result->renamed_to ? STATUS_COUNT : (int)result_status_of(result);
    return -(2 * rank + (result_triage(result) == PXI_TRIAGE_NOISE));
}

// NaN is the largest of differences.
static double difference_of(const test_result *result)
{
    double rmse = result->compared ? result->compared->rmse : 0;
    return isnan(rmse) ? INFINITY : rmse;
}

// Negative if the first is the worse. Results of one run never tie, so every sort is stable.
static int by_badness(const test_result *a, const test_result *b)
{
    if (gravity_of(a) != gravity_of(b))
        return gravity_of(b) - gravity_of(a);
    if (difference_of(a) != difference_of(b))
        return difference_of(a) > difference_of(b) ? -1 : 1;
    return (a > b) - (a < b);
}

static string_map new_names_of(const run_results *run)
{
    string_map names = {0};
    FOR_EACH (const test_result, result, run->results)
        if (result->renamed_from)
            string_map_add(&names, result->name);
    return names;
}

// The old name of a rename is told with the new one, unless that is from an earlier run.
static bool has_own_row(const test_result *result, const string_map *new_names)
{
    return result_is_listed(result) &&
           !(result->renamed_to && string_map_find(new_names, result->renamed_to));
}

static void add_to_row(row *self, const test_result *result)
{
    if (!self->first || result->frame->number < self->first->frame->number)
        self->first = result;
    if (!self->worst || by_badness(result, self->worst) < 0)
        self->worst = result;
    self->count++;
}

row_list rows_of(const run_results *run, bool folds)
{
    string_map new_names = new_names_of(run), animations = {0};
    row *folded = must_allocate(run->results.count + 1, sizeof *folded), *unused = folded;
    FOR_EACH (const test_result, result, run->results) {
        if (!folds || !result->frame)
            continue;
        map_entry *entry = string_map_add(&animations, result->frame->animation);
        row *whole = entry->pointer = entry->pointer ? entry->pointer : unused++;
        whole->frame_count++;
        if (has_own_row(result, &new_names))
            add_to_row(whole, result);
    }
    row_list rows = {0};
    FOR_EACH (const test_result, result, run->results) {
        if (!has_own_row(result, &new_names))
            continue;
        const map_entry *entry =
            result->frame ? string_map_find(&animations, result->frame->animation) : NULL;
        const row *whole = entry ? entry->pointer : NULL;
        if (!whole || whole->count < FEWEST_FOLDED)
            LIST_ADD(rows, (row){result, result, 1, 0});
        else if (whole->first == result)
            LIST_ADD(rows, *whole);
    }
    free(folded);
    string_map_release(&animations);
    string_map_release(&new_names);
    return rows;
}

static int by_worst_of_row(const void *first, const void *second)
{
    return by_badness(((const row *)first)->worst, ((const row *)second)->worst);
}

void rows_sort_worst_first(row_list *rows)
{
    if (rows->items)
        qsort(rows->items, rows->count, sizeof *rows->items, by_worst_of_row);
}

char *row_frames(const row *self)
{
    if (self->count == 1)
        return NULL;
    char *text =
        self->first->change
            ? must_format("the first of %s frames", format_count(self->count).text)
            : must_format("the first bad frame; %s of %s fail", format_count(self->count).text,
                          format_count(self->frame_count).text);
    if (self->worst != self->first && (gravity_of(self->worst) > gravity_of(self->first) ||
                                       difference_of(self->worst) > difference_of(self->first))) {
        char *headline = result_headline_with_kinds(self->worst);
        text_append(&text, ". The worst is %s: %s", self->worst->name, headline);
        free(headline);
    }
    return text;
}
