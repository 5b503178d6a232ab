// Private to this folder.
// Checks that a new recording replays to the frames that the run has saved.
#pragma once

#include "inspector/capture/run.h"

// `scratch` is a folder for the replay's frames. The error says which frame differs, and how.
bool replay_check(const capture *run, const char *trace, const char *scratch, pxi_error *error);
