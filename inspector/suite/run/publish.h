// Private to this folder.
// What a result that needs review takes into the results folder.
#pragma once

#include "inspector/suite/run/case_state.h"

// Copies the files of one image of the running_case `context`. For any thread.
void case_keep_evidence(void *context, size_t index);
// Gives a result its log, stamps and command, and moves it to the results of the case.
void case_publish(running_case *self, test_result *result);
