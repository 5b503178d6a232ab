// Private to this folder.
// Makes a golden of one result's image, once approve.c has chosen it.
#pragma once

#include "golden/store.h"
#include "inspector/goldens/approval.h"
#include "inspector/results/result.h"

typedef struct image_approval {
    const approval *request;
    const pxi_store *store;
    const string_map *by_folded_file; // the store's goldens, by name_folded() of their files
    const test_result *result;
    const char *variant;   // of the golden to write
    bool in_tree;          // the goldens pair up by their whole path, and have no variants
    approval_entry *entry; // gains the action and the files
} image_approval;

// The files that this kind of approval would replace or join, for one variant of its image.
pxi_goldens approval_targets(const image_approval *task, const char *variant);

// The error is the reason for refusing it.
bool approve_image(const image_approval *task, pxi_error *error);
// For a result that passed its comparison, and so has no image to store.
bool approve_pass(const image_approval *task, pxi_error *error);

// The path to show for a golden. `file` may be where it lay before this approval moved it.
char *approval_shown_path(const image_approval *task, const char *file);
// Records in the task's entry what became of its golden.
void approval_note_golden(const image_approval *task, golden_action action, const char *file);
// Refuses the task because this golden is not the one that the run saw.
bool approval_fail_changed(const image_approval *task, const char *file, pxi_error *error);
// Refuses a new file that differs only in case from a golden other than `leaving`, which may be
// NULL. A test or an image that was renamed only in case leaves such a file behind.
bool approval_check_case_is_free(const image_approval *task, const char *file,
                                 const pxi_golden *leaving, pxi_error *error);
