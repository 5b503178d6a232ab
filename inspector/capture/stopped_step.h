// Private to this folder.
// Says what became of a step that the program did not get past.
#pragma once

#include "inspector/capture/run.h"

// When the present step began, if frames do not bring it nearer its end. Otherwise 0.
double stopped_step_waiting_since(const capture *run);
// Saves the last picture, and another that shows where it was still changing.
void stopped_step_keep_pictures(capture *run);
// "in step 3 (wait stable), ...". The caller frees it.
char *stopped_step_describe(const capture *run);
