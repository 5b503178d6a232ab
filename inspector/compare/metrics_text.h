// Private to this folder.
// The figures of FLIP, SSIM, YIQ and float images, for people. Either function may print nothing.
#pragma once

#include "inspector/results/comparison.h"

// The start of the summary line.
void metrics_print_summary(FILE *stream, const comparison *found);
void metrics_print_details(FILE *stream, const comparison *found);
