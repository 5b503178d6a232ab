// Private to this folder.
// Says whether a finished run passed, and if not, why.
#pragma once

#include "inspector/capture/run.h"

void capture_conclude(capture *run);
