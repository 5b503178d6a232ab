// A comparison's result, for people.
#pragma once

#include "inspector/support/json.h"

// One line without its end, such as "16 of 307,200 pixels differ (0.0052%), largest delta 229".
void result_print_summary(FILE *stream, const json_t *result);
// The worst pixel, the regions and the rest, as indented lines that fit one screen.
void result_print_details(FILE *stream, const json_t *result);
// A labelled line with one pixel's four values, and its colour on a terminal if `depth` is not 0.
// With `depth` 0 the values are differences, and get signs.
void result_print_pixel(FILE *stream, const char *label, const json_t *rgba, unsigned depth);
