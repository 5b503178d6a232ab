// Runs a tested program under Valgrind, or with its own sanitizers, and reads their reports.
#pragma once

#include "inspector/process/process.h"
#include "inspector/results/findings.h"

// Zero is no check.
typedef struct memcheck {
    memory_tool tool;
    char *folder; // of the reports, one for each process
    char *forks;  // the folder of capture/keep/forks.h
    // The caller fills in these two from the run.
    pid_t drawing_process; // which must have a report; 0 if it is not known
    pid_list killed;
} memcheck;

// `tool` is MEMORY_VALGRIND or MEMORY_ASAN. Adds to the words that go before the program, and to
// the changes to its environment.
bool memcheck_prepare(memcheck *self, memory_tool tool, const char *scratch, string_list *wrapper,
                      string_list *changes, pxi_error *error);
// Sets `findings`, whatever it returns. False if a report cannot be read, or if the check did not
// finish and so its silence proves nothing.
bool memcheck_collect(const memcheck *self, const char *program_log, memory_list *findings,
                      pxi_error *error);
void memcheck_release(memcheck *self);

// Adds the options that keep this Valgrind from reporting the drivers' own faults.
bool memcheck_add_suppressions(char *valgrind, string_list *options, pxi_error *error);
