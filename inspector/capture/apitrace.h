// Private to this folder.
// Replays and records with apitrace's own programs and libraries.
#pragma once

#include "inspector/capture/run.h"

bool apitrace_prepare_replay(capture *run, bool on_display);
bool apitrace_prepare_recording(capture *run);

// These two give up a run whose apitrace_choices were wrong, and correct them if another try can
// help. The first does nothing without --record, or before the program has made a context.
bool apitrace_check_tracer(capture *run);
bool apitrace_check_samples(capture *run, const tested_program *replayer,
                            const struct capture_samples_body *window);

// Once the run is judged, puts the new recording in place of any earlier one if it replays to the
// same frames. Otherwise sets the run's error.
bool apitrace_keep_recording(capture *run);
void apitrace_release(capture *run);
