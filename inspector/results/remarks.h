// What the counts do not say about a run: which files it left out, and which failures it kept.
#pragma once

#include "inspector/results/run.h"

typedef struct remark {
    char *label, *text;
} remark;
typedef LIST_OF(remark) remark_list;

extern const schema remark_schema;

remark_list run_remarks(const run_results *run);
