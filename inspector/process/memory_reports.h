// Private to this folder.
// Reads the text that Valgrind and the sanitizers write.
#pragma once

#include "inspector/results/findings.h"

#define VALGRIND_BEGIN "pixinspect-finding"
#define VALGRIND_END "pixinspect-finding-end"

// What the reports say about one process.
typedef struct reported_process {
    long id;
    bool started, checked, failed; // the checker started, looked for leaks, or broke down
    long parent;                   // only Valgrind gives these two; -1 and NULL without it
    char *command;
} reported_process;

// Zero is empty.
typedef struct memory_reports {
    memory_list findings;
    LIST_OF(reported_process) processes;
} memory_reports;

void memory_read_valgrind(memory_reports *found, FILE *stream);
// With `ubsan_only`, the stream is the program's own output, where gcc's UBSan writes.
void memory_read_sanitizer(memory_reports *found, FILE *stream, bool ubsan_only);
// NULL if no report mentions the process.
reported_process *memory_find_process(const memory_reports *found, long id);
