#pragma once

#include "inspector/results/run.h"

typedef enum text_length {
    TEXT_USUAL, // a few failures in full, and of many only the counts and the worst
    TEXT_ENDING_ONLY,
    TEXT_EVERYTHING,
} text_length;

// Writes a run for the terminal. Its warnings go to standard error.
void write_text(FILE *stream, const run_results *run, const char *folder, text_length length);
