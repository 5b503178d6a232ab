// A calibration as text. All but the rule is comment, so the whole can be pasted into a test.
#pragma once

#include "inspector/tolerance/calibrate.h"

void calibration_print(FILE *stream, const calibration *self);
