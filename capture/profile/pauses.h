// Learns after which of a frame's calls the program keeps the driver waiting, by sleeping or by
// computing. The meter can then stop its timer there before the pause begins.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PAUSES_KEPT = 251
};

// Zero suits a new context. Times are by a clock that stands still during calls and measuring.
struct pauses {
    uint32_t frame, part, calls; // the latest call that gave work is this many into this part
    int64_t latest_end;          // of that call; 0 once a pause or the part's end has followed
    struct pause {
        uint32_t part, calls, frame;
    } seen[PAUSES_KEPT];
};

// Notes that a call has given the GPU work, and returns whether a pause has followed it lately.
bool pauses_expect(struct pauses *pauses, uint32_t frame, int64_t now);
// Returns the length of the pause that the program has made since that call, or 0.
int64_t pauses_end(struct pauses *pauses, int64_t now);
// The next call begins a new part of the frame, so that the calls before do not shift its place.
void pauses_end_part(struct pauses *pauses);
