// Private to this folder.
// Keeps the latest frame of a program that is being played, for the steps to look at.
#pragma once

#include "inspector/capture/save.h"

// Keeps the pixels of a frame that is yet to be presented. The caller has allocated `memory`.
void played_frames_receive(capture *run, const frame_picture *picture, void *memory);
void played_frames_receive_problem(capture *run, const char *problem);
// Makes that frame the latest, and counts it towards the present step. False on failure.
bool played_frames_show(capture *run, const struct capture_frame_body *frame);
void played_frames_take_shot(capture *run, const char *name);
played_frame played_frames_latest(const player *self);
// Tells the hook if the next frame is the one that the request seeks.
void played_frames_look_ahead(capture *run);
void played_frames_release(player *self);
