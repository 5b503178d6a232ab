// Reads the records that failed assertions leave, as golden/failures.h describes them. Like any
// results, they may come from anywhere.
#pragma once

#include "golden/failures.h"
#include "inspector/options/rule.h"

typedef struct failure_record {
    char *folder; // its own, within the folder of failures
    char *error;  // why it cannot be used, or NULL
    char *tree, *file;
    char *actual;        // the path of the image's copy
    named_texts goldens; // each one's file within the tree, and the path of its copy
    bool was_compared;   // with the first of them
    rule rule;
} failure_record;
typedef LIST_OF(failure_record) failure_record_list;

// In a record without an error, every golden is an image file within its tree, and every copy is a
// plain file inside the folder.
failure_record_list failure_records_load(const char *failures);
void failure_records_release(failure_record_list *all);

// This changes whenever an assertion adds, replaces or takes back a record. A copy of the folder
// has another stamp, so results that came with a download never count as those of its records.
digest failure_records_stamp(const char *failures);
