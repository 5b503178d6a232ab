// Private to this folder.
// Applies each record from the program to the run.
#pragma once

#include "inspector/capture/run.h"

bool capture_receive(capture *run, peer *from, record *received);
// The frame that a surface must present for the capture to be complete.
uint32_t capture_last_needed(const capture *run);
// The most frames that any one surface has presented.
uint32_t capture_most_presented(const capture *run);
bool capture_reached_last_frame(const capture *run);
void capture_read_waiting_output(capture *run);
