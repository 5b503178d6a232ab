#include "inspector/profile/series.h"

double series_sum(const series *list)
{
    double sum = 0;
    for (size_t i = 0; i < list->count; i++)
        sum += list->items[i];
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
    memcpy(sorted, list->items, list->count * sizeof *sorted);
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

double rounded(double value)
{
    return round(value * 1e6) / 1e6;
}
