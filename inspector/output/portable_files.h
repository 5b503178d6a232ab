// Private to this folder.
// Sees to it that a results folder can be unpacked on Windows.
#pragma once

#include "inspector/results/run.h"

// A run escapes the names of its own files. This renames what is left: a file whose path differs
// from another's only in case, and one that was merged or kept under a path that was not escaped.
bool make_files_portable(const char *folder, run_results *run, pxi_error *error);
