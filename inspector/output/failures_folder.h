// Makes a results folder of the folder in which unit tests record their failures.
#pragma once

#include "inspector/compare/assertions.h"

// Whether unit tests have recorded failures in it, and no other command keeps its results there.
bool is_failures_folder(const char *folder);
// Writes the results and the reports, unless they are still those of the records and of this tree.
bool failures_folder_refresh(const char *folder, assertion_tree tree, pxi_error *error);
