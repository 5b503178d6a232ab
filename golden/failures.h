// Records failed assertions, for the tool to make results of. Each golden has a folder of its own
// below PXI_RECORDS_FOLDER, with a record and with copies of the image, the mask and the goldens as
// they were. So the tool can repeat the comparison on any machine.
//
// A record is lines of KEY=VALUE, after PXI_RECORD_START:
//   tree      the absolute path of the project
//   file      the golden that the image would become, within the tree
//   compared  the golden that it differs from, if there is one
//   replaced  any number of further goldens, which would no longer count
// Any other key is one of the tool's options. The copy of the image is PXI_RECORD_ACTUAL, and those
// of the goldens are PXI_RECORD_GOLDEN, counted from 0 in the order of their lines.
#pragma once

#include "golden/store.h"

#define PXI_RECORDS_FOLDER "pixinspect-assertions"
#define PXI_RECORD_FILE "record"
#define PXI_RECORD_START "pixinspect-record=1\n"
// These take the extension of the file that they stand for.
#define PXI_RECORD_ACTUAL "actual%s"
#define PXI_RECORD_GOLDEN "golden-%zu%s"

// $PIXINSPECT_FAILURES, or else pixinspect-failures.
const char *pxi_failures_folder(void);

typedef struct pxi_failure {
    const pxi_image *actual;
    pxi_options options;
    const char *folder;        // of the store, as the test spelt it
    const char *file;          // the golden that the image would become
    const pxi_golden *closest; // the one that it was compared with, or NULL
    pxi_goldens replaced;      // those that approving it would supersede
} pxi_failure;

// Records the failure, and saves its image as `saved` too. Returns the shell command that approves
// it, for the caller to free, or NULL with the error set.
char *pxi_failure_record(const pxi_failure *failure, const char *saved, pxi_error *error);
// Removes the record of an earlier failure against this golden, if there is one.
void pxi_failure_take_back(const char *folder, const char *file);
