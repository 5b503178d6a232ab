// Reads the samples that `perf script` prints, and keeps those of the measured frames.
#pragma once

#include "inspector/support/json.h"

#include <stdint.h>

typedef struct sample_table sample_table;

sample_table *samples_create(void);
// Samples count only inside these periods, which are all given before the first line.
void samples_want(sample_table *table, int64_t start_ns, int64_t end_ns);
// For lines_read, with the table as its context.
// The fields are comm, tid, time, period, ip, sym and dso, with call chains.
void samples_read_line(void *context, char *line);
// Adds the figures to `cpu`, and frees the table.
void samples_finish(sample_table *table, json_t *cpu);
