// A run's results on the terminal. Warnings go to standard error.
#pragma once

#include "inspector/results/run.h"

void write_text(FILE *stream, const run_results *run, const char *folder);
