// Private to this folder.
// Keeps what timing the GPU costs out of the frame times.
#pragma once

#include "inspector/profile/measure.h"

// If measuring held the program up within its frames, each run is made once more without that, and
// gives its frames their lengths. If that fails, the profile gets a warning instead.
void lengths_correct(measurement *taken);
