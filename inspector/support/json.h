// Helpers for jansson. Most of the tool uses structs, and meets JSON only through schema.h.
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <stdio.h>

// Any C string. JSON is UTF-8, so bytes that are not become U+FFFD.
json_t *json_text(const char *text);
// Any double: whole numbers print without a fraction, and "nan", "inf" and "-inf" as strings.
json_t *json_measure(double value);
double json_measure_value(const json_t *value);

void json_set_text(json_t *object, const char *key, const char *text);
void json_set_number(json_t *object, const char *key, double value);

// An absent key reads as "", 0 or false.
const char *json_get_text(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);
bool json_get_flag(const json_t *object, const char *key);

// Takes an object, and returns it as the text that will be printed, in a fifth of the memory. That
// is good only for the two functions below, in one list at the top of a document, with no other
// items.
json_t *json_freeze(json_t *item);
void json_print(const json_t *document, FILE *stream);
bool json_save(const json_t *document, const char *path, pxi_error *error);
