// Private to this folder.
// Reads the samples that `perf script` prints, and keeps those of the measured frames.
#pragma once

#include "inspector/profile/hotspots.h"

typedef struct period {
    int64_t start_ns, end_ns;
} period;

// A part of a file that a process has mapped as code.
typedef struct code_mapping {
    char *path;
    uint64_t start, size, offset;
} code_mapping;

// Set the first two members before the first line, and leave the rest zero.
typedef struct sample_reader {
    cpu_figures *cpu;
    LIST_OF(period) periods; // only samples inside one of these count
    sample current;
    LIST_OF(code_mapping) mappings;
    bool is_sorted, in_sample, wants_current;
    bool has_addresses; // this perf prints addresses in memory, and not places in files
} sample_reader;

// For lines_read, with the reader as its context.
// The fields are comm, tid, time, period, ip, sym and dso, with call chains and mappings.
bool samples_read_line(void *context, char *line);
// Completes the figures, and releases the reader.
void samples_finish(sample_reader *reader);
