// Lists of measurements, and what can be said about them.
#pragma once

#include "inspector/support/json.h"

// Zero is empty.
typedef struct series {
    double *values;
    size_t count;
} series;

// Makes room for one more in an array that has only ever been grown by this.
void *must_grow(void *items, size_t count, size_t size);

void series_add(series *list, double value);
void series_release(series *list);
double series_sum(const series *list);

// These give 0 for an empty list. A percentile is the least value that so many are at or under.
double series_median(const series *list);
double series_percentile(const series *list, unsigned percent);

// Times are kept to the nanosecond, and shares to as many places.
json_t *json_rounded(double value);
void json_set_rounded(json_t *object, const char *key, double value);
json_t *series_to_json(const series *list);
void json_add_number(json_t *object, const char *key, double value);

// A new array of an object's values, the largest `key` first and at most `limit` of them.
json_t *json_ranked(const json_t *object, const char *key, size_t limit);
// The object under `key`, which is added empty if there is none. Any C string is a key.
json_t *json_entry(json_t *table, const char *key);
