// The one count of frames that every context's work is filed under.
#pragma once

#include "capture/host.h"

// Starts the first frame, unless that has been done.
void frames_start(void);
uint32_t frames_current(void);
// Notes that one more timed record will come for the current frame, and gives that frame.
uint32_t frames_promise_work(void);
// Whether the program is ended after the current frame, or the tool wants no more.
bool frames_in_last(void);

// Whether the warm-up is over.
bool frames_are_measured(void);
// Whether each draw of the current frame is to be timed by itself.
bool frames_time_draws(void);
void frames_count_timed_draw(void);

// The calling thread has spent this long on measuring.
void frames_add_own_time(int64_t nanoseconds);
// Of that, it has just waited so long for the GPU.
void frames_note_wait(int64_t nanoseconds);
// It has followed one of the program's calls, which takes too little time to measure.
void frames_count_call(void);
// It has given the frame's last work. The meter then ends its timing, and presenting begins.
void frames_given(void);
void frames_drawn(void);
void frames_presented(const struct capture_ticket *ticket);
