// Private to this folder.
// Plays a run's steps. It acts only while the program is held at a frame boundary or is idle, so
// each step comes at the same point of every run. Faults are noted with run_give_up.
#pragma once

#include "inspector/capture/run.h"

// Sets run->player if there are steps. Call it before the program starts.
bool player_open(capture *run);
// Also lists the steps in the result, and saves the last picture of a run that timed out.
void player_finish(capture *run);
void player_free(player *self);

// Whether there are steps, and some are left.
bool player_is_playing(const capture *run);
// The program has shown a frame, and is held until the player ends this turn.
void player_take_turn(capture *run, const struct capture_frame_body *frame);
// Call when the timekeeper has found the program idle.
void player_find_idle(capture *run);
// For process_request.
void player_read_output(void *run, const char *bytes, size_t size);
bool player_needs_output(const capture *run);
