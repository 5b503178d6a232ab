#include "capture/profile/pauses.h"

enum {
    SHORTEST_PAUSE_NS = 1000000, // stopping the timer for less would cost too much of it
    FRAMES_REMEMBERED = 8
};

static struct pause *slot_of(struct pauses *pauses)
{
    return &pauses->seen[(pauses->part * 31 + pauses->calls) % PAUSES_KEPT];
}

bool pauses_expect(struct pauses *pauses, uint32_t frame, int64_t now)
{
    if (frame != pauses->frame)
        pauses->part = pauses->calls = 0;
    pauses->frame = frame;
    pauses->calls++;
    pauses->latest_end = now;
    const struct pause *seen = slot_of(pauses);
    return seen->part == pauses->part && seen->calls == pauses->calls &&
           frame - seen->frame <= FRAMES_REMEMBERED;
}

int64_t pauses_end(struct pauses *pauses, int64_t now)
{
    int64_t length = pauses->latest_end ? now - pauses->latest_end : 0;
    if (length < SHORTEST_PAUSE_NS)
        return 0;
    pauses->latest_end = 0;
    *slot_of(pauses) = (struct pause){pauses->part, pauses->calls, pauses->frame};
    return length;
}

void pauses_end_part(struct pauses *pauses)
{
    pauses->part += pauses->calls > 0;
    pauses->calls = 0;
    pauses->latest_end = 0;
}
