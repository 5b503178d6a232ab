#include "capture/profile/pauses.h"

enum {
    FRAMES_REMEMBERED = 8
};

static struct pause *slot_of(struct pauses *pauses)
{
    return &pauses->seen[(pauses->part * 31 + pauses->calls) % PAUSES_KEPT];
}

static bool has_paused_here(struct pauses *pauses)
{
    const struct pause *seen = slot_of(pauses);
    return seen->part == pauses->part && seen->calls == pauses->calls &&
           pauses->frame - seen->frame <= FRAMES_REMEMBERED;
}

bool pauses_expect(struct pauses *pauses, uint32_t frame, int64_t now)
{
    if (frame != pauses->frame || pauses->part_has_ended) {
        pauses->part = frame == pauses->frame ? pauses->part + 1 : 0;
        pauses->calls = 0;
    }
    pauses->part_has_ended = false;
    pauses->frame = frame;
    pauses->calls++;
    pauses->latest_end = now;
    return has_paused_here(pauses) && slot_of(pauses)->repeats;
}

int64_t pauses_gap(const struct pauses *pauses, int64_t now)
{
    return pauses->latest_end ? now - pauses->latest_end : 0;
}

void pauses_note(struct pauses *pauses)
{
    pauses->latest_end = 0;
    bool repeats = has_paused_here(pauses);
    *slot_of(pauses) = (struct pause){pauses->part, pauses->calls, pauses->frame, repeats};
}
