// Which folder of goldens a suite's results are approved into.
#pragma once

#include "inspector/options/run_options.h"

// The folder that the suite file names, once the results are known to be of that suite. The results
// themselves have no say in it, since they may come from anywhere. The caller frees it.
char *goldens_folder_of(const suite_choice *choice, const char *results_folder, pxi_error *error);
// The same where no results are involved.
char *goldens_folder_of_suite(const char *suite_file, pxi_error *error);
