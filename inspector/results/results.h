// A results folder, as `test`, `merge` and `diff DIR DIR` write it. docs/results.md gives its files
// and keys; pixinspect-work/ is scratch, gone when the run ends.
#pragma once

#include "inspector/cli/command.h"

#define RESULTS_DEFAULT_FOLDER "pixinspect-out"
#define RESULTS_FILE "results.json"

// Reads FOLDER/results.json, which may come from anywhere. In what this returns, the keys above
// have their types, and no name or path leads out of its folder.
json_t *results_load(const char *folder, pxi_error *error);
// The same for another file of that form in the folder.
json_t *results_load_file(const char *folder, const char *name, pxi_error *error);
json_t *results_parse(const char *text, size_t size, pxi_error *error);

// The suite file that a run was given, as a path from where it ran.
const char *results_suite_file(const json_t *document);

// What holds the "variant" and "checkout" of the run that made a result. An earlier one has its
// own.
const json_t *results_run_of(const json_t *document, const json_t *result);
const char *results_variant(const json_t *document, const json_t *result);

// A short name for the images that a run left for review.
typedef struct run_id {
    char text[9];
} run_id;
run_id results_id(const json_t *document);

// The real path of one of a result's "files", which the caller frees. Refuses anything but a
// regular file inside the folder, so a symbolic link cannot lead out of it either.
char *results_file(const char *folder, const char *relative, pxi_error *error);
