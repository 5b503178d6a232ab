// Private to this folder.
// What a result that needs review takes into the results folder.
#pragma once

#include "inspector/suite/run/case_state.h"

// Copies the files of one image of the running_case `context`. For any thread.
void case_keep_evidence(void *context, size_t index);
// When a case fails, the shots or the nearby frames that passed show how the program got there.
void case_keep_passing_pictures(running_case *self);
// Gives the case's own result the pictures of a wait that never ended.
void case_keep_last_pictures(const running_case *self, test_result *result);
// Gives a result its log, stamps and command, and moves it to the results of the case.
void case_publish(running_case *self, test_result *result);
