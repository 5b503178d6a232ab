// Finds the goldens that a suite has no use for, and deletes them if asked. Runs no program.
#pragma once

#include "inspector/options/run_options.h"

typedef struct prune_request {
    suite_choice suite;
    const char *results_folder; // whose run may show that a program no longer makes an image
    bool needs_results;         // the folder was named, so it must hold a run of this suite
    bool deletes;
} prune_request;

typedef struct unused_golden {
    char *file, *reason;
} unused_golden;

typedef struct prune_report {
    LIST_OF(unused_golden) orphans;
    LIST_OF(unused_golden) kept; // of no use to this suite, but not its to delete
    bool has_kept, has_orphans, deleted;
} prune_report;

extern const schema prune_report_schema;

// The report starts as zero.
bool prune_goldens(const prune_request *request, prune_report *report, pxi_error *error);
