// Keeps the start and the end of a program's output, however much there is.
#pragma once

#include "inspector/support/support.h"

enum {
    OUTPUT_HEAD_SIZE = 1 << 20,
    OUTPUT_TAIL_SIZE = 64 << 10
};

typedef struct output_log {
    FILE *file; // NULL when only the tail is kept
    const char *path;
    char *tail; // a ring of the last bytes
    uint64_t total;
} output_log;

// `path` may be NULL. Close the log whatever this returns.
bool output_log_open(output_log *log, const char *path, pxi_error *error);
void output_log_add(output_log *log, const char *bytes, size_t size);
// The last few kilobytes, as text. The caller frees it.
char *output_log_tail(const output_log *log);
bool output_log_close(output_log *log, pxi_error *error);
