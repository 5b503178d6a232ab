// What capture, blame and profile are asked to run.
#pragma once

#include "inspector/capture/capture.h"
#include "inspector/cli/command.h"

// Fills in the program or recording and where its output goes, from `-- PROGRAM` or `FILE.trace`.
bool capture_request_from(capture_request *request, const invocation *call, pxi_error *error);
