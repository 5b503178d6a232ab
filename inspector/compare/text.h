// A comparison, for people.
#pragma once

#include "inspector/results/comparison.h"

// One line without its end, such as "16 of 307,200 pixels differ (0.0052%), largest delta 229".
void comparison_print_summary(FILE *stream, const comparison *found);
// The worst pixel, the regions and the rest, as indented lines that fit one screen.
void comparison_print_details(FILE *stream, const comparison *found);
// A labelled line with one pixel's four values, and its colour on a terminal. With a `depth` of 0
// the values are differences, which get signs and no colour.
void pixel_print(FILE *stream, const char *label, const double rgba[4], unsigned depth);
