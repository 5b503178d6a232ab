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
