// Statistics of a list of measurements.
#pragma once

#include "inspector/support/support.h"

typedef LIST_OF(double) series;

double series_sum(const series *list);
// These give 0 for an empty list. A percentile is the least value that so many are at or under.
double series_median(const series *list);
double series_percentile(const series *list, unsigned percent);

// To six places, which keeps milliseconds to the nanosecond.
double rounded(double value);
