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
    int64_t latest_end;          // of that call; 0 once the time since is of no interest
    bool part_has_ended; // calls are counted by parts, so that earlier ones do not shift them
    struct pause {
        uint32_t part, calls, frame;
        bool repeats; // unlike the pauses that a busy machine forces on the program
    } seen[PAUSES_KEPT];
};

// Notes that a call has given the GPU work, and returns whether pauses have followed it lately.
bool pauses_expect(struct pauses *pauses, uint32_t frame, int64_t now);
// How long the program has been away since that call. 0 once that has been noted as a pause.
int64_t pauses_gap(const struct pauses *pauses, int64_t now);
void pauses_note(struct pauses *pauses);
