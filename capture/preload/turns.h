// While steps are being played, the tool has a turn after each frame, and decides when to end the
// program.
#pragma once

#include "capture/protocol.h"

// Whether steps are being played.
bool turns_are_taken(void);
// Tells the tool of a frame that the steps count, and holds the program until its turn is over.
// Returns whether the steps have ended the run.
bool turns_take(struct capture_frame_body *frame);
// Whether they did so earlier.
bool turns_have_ended_run(void);
// Whether the frame that is being drawn is the one that the tool seeks.
bool turns_frame_is_sought(void);
// Wanted frames count from the end of the steps. This gives a frame's number in that count, and 0
// for the earlier ones.
uint32_t turns_count_after_steps(uint32_t index);
