#include "inspector/init/behaviour.h"

#include "inspector/capture/frame_pixels.h"

// In frames, of which the program's clock has 60 a second.
enum {
    SETTLED_FRAMES = 180,
    FEWEST_SETTLED_FRAMES = 10, // for a program too slow to show that many
    FRAMES_WITH_A_PICTURE = 360,
    FRAMES_WITHOUT_A_PICTURE = 900,
};
#define SECONDS_WITH_A_PICTURE 8.0
#define SECONDS_WITHOUT_A_PICTURE 15.0
#define SECONDS_TO_WAKE 5.0
#define SECONDS_TO_PRESENT 3.0

// The steps that a program is watched with. A wait for so many frames ends only if it goes idle.
#define WAIT_UNTIL_IDLE "wait stable 1000000"
enum {
    UNTIL_IDLE,
    UNTIL_AWAKE,
    UNTIL_IDLE_AGAIN
};

typedef struct watcher {
    behaviour *seen;
    double started, first_frame_at, first_picture_at, idle_at;
} watcher;

uint32_t behaviour_first_picture(const behaviour *self, uint32_t start)
{
    while (start < self->frames.count && self->frames.items[start].is_plain)
        start++;
    return PXI_MIN(start, (uint32_t)self->frames.count);
}

uint32_t behaviour_longest_pause(const behaviour *self)
{
    uint32_t longest = 0, pause = 0;
    FOR_EACH (const seen_frame, frame, self->frames) {
        if (frame->changed)
            longest = PXI_MAX(longest, pause);
        pause = frame->changed ? 0 : pause + 1;
    }
    return longest;
}

uint32_t behaviour_last_pause(const behaviour *self)
{
    uint32_t pause = 0;
    while (pause < self->frames.count &&
           !self->frames.items[self->frames.count - 1 - pause].changed)
        pause++;
    return pause;
}

static bool ends_plain(const behaviour *self)
{
    return self->frames.items[self->frames.count - 1].is_plain;
}

static bool is_done(const behaviour *self, size_t step_index)
{
    const capture_result *outcome = &self->outcome;
    return step_index < outcome->steps.count && outcome->steps.items[step_index].state == STEP_DONE;
}

static bool is_idle(const behaviour *self)
{
    return is_done(self, self->woke ? UNTIL_IDLE_AGAIN : UNTIL_IDLE);
}

static void see_frame(void *context, const pxi_pixels *pixels, bool changed)
{
    watcher *self = context;
    behaviour *seen = self->seen;
    if (is_idle(seen) && !(changed && ends_plain(seen)))
        return;
    if (is_idle(seen)) {
        seen->woke = true;
        seen->pause_before_waking = behaviour_longest_pause(seen);
        seen->frames.count = 0;
    }
    seen_frame frame = {changed, changed ? frame_is_plain(pixels) : ends_plain(seen)};
    LIST_ADD(seen->frames, frame);
    if (!self->first_frame_at)
        self->first_frame_at = seconds_now();
    if (!frame.is_plain && !self->first_picture_at)
        self->first_picture_at = seconds_now();
}

// It goes on handing pictures over, and has presented at most a toolkit's blank frame.
static bool has_another_boundary(const behaviour *seen)
{
    const uint32_t *counts = seen->outcome.activity.counts;
    uint32_t pictures = counts[CAPTURE_ACTIVITY_READ] + counts[CAPTURE_ACTIVITY_COPY] +
                        counts[CAPTURE_ACTIVITY_MARK];
    return pictures >= CAPTURE_MOST_COUNTED && seen->frames.count <= 1 &&
           !behaviour_has_picture(seen);
}

static bool has_seen_enough(void *context)
{
    watcher *self = context;
    double now = seconds_now();
    const behaviour *seen = self->seen;
    size_t count = seen->frames.count;
    if (has_another_boundary(seen) && now - self->started > SECONDS_TO_PRESENT)
        return true;
    if (count == 0)
        return false;
    if (is_idle(seen)) {
        self->idle_at = self->idle_at ? self->idle_at : now;
        return !ends_plain(seen) || now - self->idle_at > SECONDS_TO_WAKE;
    }
    if (ends_plain(seen))
        return count >= FRAMES_WITHOUT_A_PICTURE ||
               now - self->first_frame_at > SECONDS_WITHOUT_A_PICTURE;
    return behaviour_last_pause(seen) >= SETTLED_FRAMES ||
           count - behaviour_first_picture(seen, 0) >= FRAMES_WITH_A_PICTURE ||
           now - self->first_picture_at > SECONDS_WITH_A_PICTURE;
}

static behaviour_kind classify(const behaviour *seen)
{
    if (seen->frames.count == 0)
        return BEHAVIOUR_NO_FRAMES;
    if (is_idle(seen))
        return BEHAVIOUR_GOES_IDLE;
    if (!seen->outcome.program.ended_early)
        return BEHAVIOUR_EXITS;
    uint32_t pause = behaviour_last_pause(seen);
    bool stands_still = pause >= SETTLED_FRAMES || (pause >= FEWEST_SETTLED_FRAMES &&
                                                    pause > 2 * behaviour_longest_pause(seen));
    return stands_still ? BEHAVIOUR_SETTLES : BEHAVIOUR_ANIMATES;
}

behaviour behaviour_watch(capture_request request)
{
    behaviour seen = {0};
    watcher watching = {&seen, .started = seconds_now()};
    capture_options options = *request.options;
    options.steps =
        steps_from_lines((char *[]){WAIT_UNTIL_IDLE, "wait change", WAIT_UNTIL_IDLE, NULL});
    options.wait_round = 0;
    options.has_timeout = true;
    options.timeout = BEHAVIOUR_TIME_LIMIT;
    request.options = &options;
    request.on_played_frame = see_frame;
    request.has_seen_enough = has_seen_enough;
    request.context = &watching;
    capture_run(&request, &seen.outcome, &(pxi_error){""});
    seen.kind = classify(&seen);
    steps_release(&options.steps);
    return seen;
}

void behaviour_release(behaviour *self)
{
    free(self->frames.items);
    RELEASE(capture_result, &self->outcome);
}
