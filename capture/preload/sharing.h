// This process's view of the memory that it shares with the tool, and its waits for the tool.
#pragma once

#include "capture/shared.h"

// Without a tool to share with, this is a block of the process's own.
struct capture_shared *sharing_block(void);

// Whether this process's frames move the clock. Those of the first to ask do.
bool sharing_is_presenter(void);
// Between these two the calling thread may wait for the tool, and the program is not idle.
struct capture_shared *sharing_begin_hold(void);
void sharing_end_hold(struct capture_shared *held);
// Holds the calling thread until the clock has reached that time and the rest of the program is at
// rest. Threads whose waits end on the way run in order.
void sharing_await_rest(int64_t time);
// Holds it until the rest of the program is at rest, or for CAPTURE_BRIEF_WAIT.
void sharing_await_rest_briefly(void);
// Holds the calling thread until the tool has ended that turn.
void sharing_await_turn(uint32_t turn);
// Starts a detached thread of the hook's, which blocks the signals that are meant for the program.
bool sharing_start_thread(void *(*run)(void *));
