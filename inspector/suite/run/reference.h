// Private to this folder.
// The suite key `reference`: holds a case to the images of another case of the same run.
#pragma once

#include "inspector/suite/run/case_state.h"

// Moves a reference's images and outcome to its case_run. The files stay until the run ends.
void reference_keep(running_case *self);
// Whether its program did not make all its images, so that no case can be held to them.
bool reference_has_failed(const case_run *reference);
// Fails the result of a case that was not run for that reason.
void reference_explain_failure(const case_run *reference, test_result *result);
// Compares an image with the reference's of the same name. One of the two may not have been made.
void reference_judge(const running_case *self, case_image *image);
