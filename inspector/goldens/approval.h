// A request to turn reviewed images into goldens, and what came of it.
#pragma once

#include "inspector/support/support.h"

typedef struct approval {
    const char *results_folder;
    const char *goldens_folder;
    const char *suite_file; // that the results must be of; NULL under --goldens
    char *const *names;     // ends with NULL; NULL for every result that can be approved
    const char *variant;    // NULL for that of the run, "" for the common golden
    const char *run;        // if not NULL, what run_identify() must give
    string_list only;       // kinds of result, as results/kinds.h has them; none for all
    bool exact_names;       // else a name also selects what is below it, and may be a pattern
    bool names_goldens;     // the folder was given with --goldens
    bool add;
    bool known_wrong; // store the images as what their tests are expected to get wrong
    bool remove;      // delete the goldens of missing results, and store no image
    bool allow_blank;
    bool change_renderer;
    bool dry_run;
} approval;

typedef enum golden_action {
    GOLDEN_UNCHANGED,
    GOLDEN_CREATED,
    GOLDEN_REPLACED,
    GOLDEN_ADDED,
    GOLDEN_PINNED,
    GOLDEN_CONFIRMED,
    GOLDEN_RENAMED,
    GOLDEN_REMOVED,
} golden_action;

// What was done for one result.
typedef struct approval_entry {
    char *name;
    char *refusal; // why nothing was done, or NULL
    char *golden;
    char *renamed_from;  // the missing result whose goldens it took over
    string_list removed; // the files that the golden supersedes
    char *why_unchanged, *warning;
    char *refresh; // the command that would replace a golden which tolerates the image
    golden_action action;
    bool has_action, has_golden, is_earlier;
} approval_entry;
typedef LIST_OF(approval_entry) approval_list;

// A file that was given a path which Windows can hold.
typedef struct golden_move {
    char *from, *to;
} golden_move;
typedef LIST_OF(golden_move) golden_move_list;

typedef struct approval_report {
    approval_list approved, refused;
    golden_move_list moved;
    bool was_tried; // false if the whole request was refused
} approval_report;

extern const schema approval_entry_schema, golden_move_schema, approval_report_schema;

// NULL past the last action.
const char *golden_action_name(unsigned action);
// Fails, saying that the results in this folder are those of `changes`.
bool approval_refuse_changes(const char *folder, pxi_error *error);
