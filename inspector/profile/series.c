#include "inspector/profile/series.h"

#include "base/size.h"
#include "inspector/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *must_grow(void *items, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? must_resize(items, PXI_MAX(2 * count, 1), size) : items;
}

void series_add(series *list, double value)
{
    list->values = must_grow(list->values, list->count, sizeof *list->values);
    list->values[list->count++] = value;
}

void series_release(series *list)
{
    free(list->values);
    *list = (series){0};
}

double series_sum(const series *list)
{
    double sum = 0;
    for (size_t i = 0; i < list->count; i++)
        sum += list->values[i];
    return sum;
}

static int compare_values(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// The mean of the values at two places in rising order.
static double between_ranks(const series *list, size_t lower, size_t upper)
{
    if (list->count == 0)
        return 0;
    double *sorted = must_allocate(list->count, sizeof *sorted);
    memcpy(sorted, list->values, list->count * sizeof *sorted);
    qsort(sorted, list->count, sizeof *sorted, compare_values);
    double value = (sorted[lower] + sorted[upper]) / 2;
    free(sorted);
    return value;
}

double series_median(const series *list)
{
    return between_ranks(list, (list->count - 1) / 2, list->count / 2);
}

double series_percentile(const series *list, unsigned percent)
{
    size_t rank = PXI_MAX(pxi_divide_up(list->count * percent, 100), 1) - 1;
    return between_ranks(list, rank, rank);
}

json_t *json_rounded(double value)
{
    return json_measure(round(value * 1e6) / 1e6);
}

void json_set_rounded(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_rounded(value));
}

json_t *series_to_json(const series *list)
{
    json_t *values = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(values, json_rounded(list->values[i]));
    return values;
}

void json_add_number(json_t *object, const char *key, double value)
{
    json_set_number(object, key, json_get_number(object, key) + value);
}

typedef struct ranking {
    json_t *entry;
    double value;
    size_t place;
} ranking;

static int compare_rankings(const void *first, const void *second)
{
    const ranking *a = first, *b = second;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

json_t *json_ranked(const json_t *object, const char *key, size_t limit)
{
    ranking *all = must_allocate(json_object_size(object) + 1, sizeof *all);
    size_t count = 0;
    const char *name;
    json_t *entry, *ranked = json_array();
    json_object_foreach ((json_t *)object, name, entry) {
        all[count] = (ranking){entry, json_get_number(entry, key), count};
        count++;
    }
    qsort(all, count, sizeof *all, compare_rankings);
    for (size_t i = 0; i < count && i < limit; i++)
        json_array_append(ranked, all[i].entry);
    free(all);
    return ranked;
}

json_t *json_entry(json_t *table, const char *key)
{
    json_t *entry = json_object_get(table, key);
    if (!entry)
        json_object_set_new_nocheck(table, key, entry = json_object());
    return entry;
}
