// Private to this folder.
// Checks of apitrace's files that its replayer does not make.
#pragma once

#include "inspector/support/support.h"

// Refuses a file that is plainly no recording. The replayer judges the rest.
bool trace_check_start(const char *path, pxi_error *error);
// Fails if the recording is cut short, which the replayer takes for its end.
bool trace_check_whole(const char *path, pxi_error *error);
