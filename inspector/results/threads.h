// Where each thread of a program was when it timed out.
#pragma once

#include "inspector/results/findings.h"

typedef struct thread_stack {
    char *name;
    int32_t process_id, thread_id; // equal for a process's main thread
    LIST_OF(code_symbol) stack;    // the innermost call first; empty if it could not be taken
} thread_stack;

// Zero for a run that did not time out.
typedef struct thread_report {
    LIST_OF(thread_stack) threads; // those of the process that draws come first, its main one first
    char *problem;                 // why some or all of the stacks are missing, or NULL
} thread_report;

extern const schema thread_report_schema;

// Prints the first few stacks, but not those of a driver's threads. Threads with the same stack are
// shown as one.
void threads_print(FILE *stream, const thread_report *report);
