#include "capture/preload/activity.h"

#include "capture/preload/hook.h"
#include "capture/preload/surfaces.h"

#include <stdatomic.h>

// Each event is sent at once, because the program may be killed at any time.
void activity_note(enum capture_activity kind, const char *name)
{
    static atomic_uint counts[CAPTURE_ACTIVITY_COUNT];
    if (hook_config.flags & CAPTURE_WATCH_ONLY || counts[kind] >= CAPTURE_MOST_COUNTED)
        return;
    counts[kind]++;
    // Once frames come, a profile has nothing to explain, and its times must not be disturbed.
    if (*hook_config.tool && !(hook_config.flags & CAPTURE_WANT_PIXELS) &&
        kind != CAPTURE_ACTIVITY_DREW_IN_FRAME && surface_frame(0, &(bool){false}) > 0)
        return;
    struct capture_activity_body body = {kind};
    hook_send(&(struct capture_outgoing){CAPTURE_RECORD_ACTIVITY, &body, sizeof body, &name,
                                         .string_count = 1});
}
