// Results on disk. A stored file may come from anywhere, so nothing in it is trusted: in what these
// functions load, no name or path leads out of its folder. A failure leaves the run empty.
#pragma once

#include "inspector/results/run.h"

#define RESULTS_FILE "results.json"

// `name` is RESULTS_FILE, or another file of that form in the folder.
bool results_load(run_results *run, const char *folder, const char *name, pxi_error *error);
bool results_parse(run_results *run, const char *text, size_t size, pxi_error *error);
bool results_save(const run_results *run, const char *folder, const char *name, pxi_error *error);

// The real path of one of a result's files, which the caller frees. Refuses anything but a regular
// file inside the folder, so a symbolic link cannot lead out of it either.
char *results_file(const char *folder, const char *relative, pxi_error *error);
