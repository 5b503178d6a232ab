// Runs a tested program under Valgrind, or with its own sanitizers, and reads their reports.
#pragma once

#include "inspector/support/json.h"
#include "inspector/support/string_list.h"

// Zero is no check.
typedef struct memcheck {
    bool valgrind;
    char *folder;         // of the reports, one for each process
    long drawing_process; // whose report must be among them, if it is known
    char *forks;          // the folder of capture/keep/forks.h
    json_t *killed;       // an array for the run to fill with the numbers of killed processes
} memcheck;

// `tool` is "valgrind" or "asan". Adds to the words that go before the program, and to the changes
// to its environment.
bool memcheck_prepare(memcheck *self, const char *tool, const char *scratch, string_list *wrapper,
                      string_list *changes, pxi_error *error);
// Adds "memory" and the failure to `result`. False if there is no finding and no finished check.
bool memcheck_collect(const memcheck *self, const char *program_log, json_t *result,
                      pxi_error *error);
void memcheck_release(memcheck *self);

// What the reports of one run's processes came to.
typedef struct memory_reports {
    json_t *findings;  // [{"tool", "kind", "summary", "text"}]
    json_t *processes; // by number, {"started", "checked", "failed"}, each true or absent; from
                       // Valgrind also "command" and "parent"
} memory_reports;

void memory_read_valgrind(memory_reports *found, FILE *stream);
// With `ubsan_only`, the stream is the program's own output, where gcc's UBSan writes.
void memory_read_sanitizer(memory_reports *found, FILE *stream, bool ubsan_only);

#define VALGRIND_BEGIN "pixinspect-finding"
#define VALGRIND_END "pixinspect-finding-end"
