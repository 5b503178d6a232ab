// Private to this folder.
// Counts the failures of a run by label and cause.
#pragma once

#include "inspector/results/run.h"

typedef struct label_line {
    const char *label; // as result_label() gives it
    char *remark;      // its causes with their counts, or else what the label means; or NULL
    size_t count;
} label_line;
typedef LIST_OF(label_line) label_lines;

// The gravest label comes first.
label_lines label_lines_of(const run_results *run);
void label_lines_release(label_lines *lines);
