// Private to this folder.
// Replays and records with apitrace's own programs and libraries.
#pragma once

#include "inspector/capture/run.h"

bool apitrace_prepare_replay(capture *run, bool on_display);
bool apitrace_prepare_recording(capture *run);
// Puts the new recording in place of any earlier one, or gives up the run.
bool apitrace_keep_recording(capture *run);
