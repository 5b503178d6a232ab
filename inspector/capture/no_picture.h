// Private to this folder.
// Explains a run that gave no frame, or only black ones. The caller frees each text.
#pragma once

#include "inspector/capture/run.h"

// What follows "the program exited" for one that made no context.
char *no_picture_explain_context(const capture *run);
// What the program did, and which boundary fits that.
char *no_picture_explain_boundary(const capture *run);

// Fails a run whose frames are black because the program draws elsewhere, and warns if that may be.
void no_picture_judge_black_frames(capture *run);
