#include "capture/preload/surfaces.h"

#include "capture/memory/ledger.h"
#include "capture/preload/clock.h"
#include "capture/preload/connection.h"
#include "capture/preload/drawing.h"
#include "capture/preload/handover.h"
#include "capture/preload/hook.h"
#include "capture/preload/messages.h"
#include "capture/preload/ownership.h"
#include "capture/preload/sharing.h"
#include "capture/preload/turns.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    MAX_SURFACES = 256
};
// Once a surface has all its frames, others are waited for until they have been still for this long
// and for as long as the run took to get there.
#define LEAST_PATIENCE_NS CLOCK_SECOND
#define DRAWING_PATIENCE_NS \
    (3 * CLOCK_SECOND)                      // for one that has drawn more than GLFW's black frame
#define IDLE_PATIENCE_NS (2 * CLOCK_SECOND) // for a program that shows no more frames at all
#define IDLE_CHECK_NS (CLOCK_SECOND / 20)
#define LEAST_EXTRA_FRAMES 3
// No window has this id and no object this address.
#define SINGLE_KEY UINTPTR_MAX

struct surface {
    uintptr_t key; // 0 in a free slot
    uint32_t number, frames;
    bool has_number;
    uint64_t last_tick; // the value of `ticks` after its last present
    uint64_t last_use;
    struct surface_size size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct surface surfaces[MAX_SURFACES];
static size_t slots_used;
static uint32_t numbered;
static uint64_t ticks, uses, presents;
static int64_t first_use;      // in real time
static int64_t patience;       // 0 until a surface has all its frames
static struct surface *leader; // the surface whose frames step the clock

// A replayer makes a new surface for each window size, and marks and reads belong to no surface.
static bool has_single_count(void)
{
    return hook_config.flags & CAPTURE_REPLAYING || hook_config.boundary == CAPTURE_BOUNDARY_MARK ||
           hook_config.boundary == CAPTURE_BOUNDARY_READ;
}

static struct surface *find(uintptr_t key)
{
    if (has_single_count())
        key = SINGLE_KEY;
    for (size_t i = 0; key && i < slots_used; i++)
        if (surfaces[i].key == key)
            return &surfaces[i];
    return NULL;
}

static void clear(struct surface *surface)
{
    if (leader == surface)
        leader = NULL;
    *surface = (struct surface){0};
}

// X windows can vanish unseen, so when the table is full the longest unused one makes room.
static struct surface *use(uintptr_t key)
{
    struct surface *surface = find(key);
    if (!surface) {
        surface = &surfaces[0];
        for (size_t i = 1; i < MAX_SURFACES && surface->key; i++)
            if (surfaces[i].last_use < surface->last_use)
                surface = &surfaces[i];
        clear(surface);
        surface->key = has_single_count() ? SINGLE_KEY : key;
        if (surface == &surfaces[slots_used])
            slots_used++;
    }
    if (uses == 0)
        first_use = clock_real_now();
    surface->last_use = ++uses;
    return surface;
}

static bool is_finished(const struct surface *surface)
{
    return turns_count_after_steps(surface->frames) > hook_config.frames.last &&
           !(hook_config.flags & CAPTURE_UNTIL_EXIT);
}

void surface_expect(uintptr_t key)
{
    pthread_mutex_lock(&lock);
    use(key);
    pthread_mutex_unlock(&lock);
}

static void retire(uintptr_t key, bool even_if_used)
{
    pthread_mutex_lock(&lock);
    struct surface *surface = has_single_count() ? NULL : find(key);
    if (surface && (even_if_used || surface->frames == 0))
        clear(surface);
    pthread_mutex_unlock(&lock);
}

void surface_retire(uintptr_t key)
{
    retire(key, true);
}

void surface_forget_unused(uintptr_t key)
{
    retire(key, false);
}

struct surface_size surface_note_size(uintptr_t key, struct surface_size size)
{
    pthread_mutex_lock(&lock);
    struct surface *surface = find(key);
    struct surface_size before = surface ? surface->size : (struct surface_size){0};
    if (surface)
        surface->size = size;
    pthread_mutex_unlock(&lock);
    return before;
}

uint32_t surface_frame(uintptr_t key, bool *past_end)
{
    pthread_mutex_lock(&lock);
    const struct surface *surface = find(key);
    *past_end = surface && is_finished(surface);
    uint32_t frame = surface ? surface->frames : leader ? leader->frames : 0;
    frame = frame ? frame : handover_first_frame(numbered);
    pthread_mutex_unlock(&lock);
    return frame;
}

struct capture_ticket frame_begin(uintptr_t key)
{
    handover_frame_begins();
    pthread_mutex_lock(&lock);
    struct surface *surface = use(key);
    if (surface->frames == 0)
        surface->number = numbered++;
    surface->has_number = true;
    struct capture_ticket ticket = {.key = key, .surface = surface->number};
    ticket.index = surface->frames ? surface->frames : handover_first_frame(surface->number);
    pthread_mutex_unlock(&lock);
    uint32_t counted = turns_count_after_steps(ticket.index);
    ticket.wanted = capture_frames_contain(&hook_config.frames, counted);
    // Any frame may be the last before the program goes idle, so the steps need each one at once.
    ticket.is_played = turns_are_taken();
    ticket.read = ticket.is_played || (ticket.wanted && hook_config.flags & CAPTURE_WANT_PIXELS);
    ticket.next_wanted =
        !ticket.is_played && capture_frames_contain(&hook_config.frames, counted + 1);
    return ticket;
}

// A frame that is sent late has only the number of its surface.
static uint32_t window_of(const struct capture_ticket *ticket)
{
    uintptr_t key = ticket->key;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; !key && i < slots_used; i++)
        if (surfaces[i].number == ticket->surface && surfaces[i].has_number)
            key = surfaces[i].key;
    pthread_mutex_unlock(&lock);
    return ownership_window_of(key);
}

void frame_send(const struct capture_ticket *ticket, const char *name,
                enum capture_readback readback, const struct capture_image *image,
                const void *pixels)
{
    struct capture_frame_body body = {ticket->surface, ticket->index, readback,
                                      .window = window_of(ticket)};
    hook_send(&(struct capture_outgoing){CAPTURE_RECORD_FRAME, &body, sizeof body, &name, 1, *image,
                                         pixels});
}

// The clock steps once for each round of all windows: with the leader, until another surface has
// presented twice without it.
static bool steps_clock(struct surface *surface)
{
    if (!leader || (surface->frames > 0 && surface->last_tick == ticks))
        leader = surface;
    ticks += leader == surface;
    surface->last_tick = ticks;
    return leader == surface;
}

// A program that goes idle never comes back to frame_end. Ending it from here and not with a signal
// keeps its leak check. The pauses are counted, so that time at a debugger's prompt is left out.
static void *end_program_once_idle(void *unused)
{
    uint64_t last_seen = 0;
    for (int64_t idle = 0; idle < patience || idle < IDLE_PATIENCE_NS; idle += IDLE_CHECK_NS) {
        nanosleep(&(struct timespec){.tv_nsec = IDLE_CHECK_NS}, NULL);
        pthread_mutex_lock(&lock);
        if (presents != last_seen || connection_is_busy())
            idle = 0;
        last_seen = presents;
        pthread_mutex_unlock(&lock);
    }
    hook_end_program(
        numbered == 1 && drawing_is_unknown()
            ? NULL
            : "the program stopped drawing while another of its surfaces lacked frames");
    return unused;
}

// A program that runs on only to show where it draws is not judged by how it then exits.
static void end_program_as_planned(void)
{
    hook_end_program(NULL);
}

static void watch_for_idleness(void)
{
    static atomic_bool watching;
    if (atomic_exchange(&watching, true))
        return;
    sharing_start_thread(end_program_once_idle);
    if (numbered == 1 && drawing_is_unknown() && !(hook_config.flags & CAPTURE_RECORDING))
        atexit(end_program_as_planned);
}

static bool all_finished(const struct surface *presented)
{
    static int64_t last_wanted_present;
    static uint32_t extra_frames;
    int64_t now = clock_real_now();
    if (turns_count_after_steps(presented->frames - 1) <= hook_config.frames.last) {
        last_wanted_present = now;
        extra_frames = 0;
    } else {
        extra_frames++;
    }
    if (!is_finished(presented))
        return false;
    if (!patience)
        patience = now - first_use > LEAST_PATIENCE_NS ? now - first_use : LEAST_PATIENCE_NS;
    // The tracer has yet to write down the swap that is in progress, so it needs one frame more.
    if (hook_config.flags & CAPTURE_RECORDING && extra_frames == 0)
        return false;
    // The next frame shows whether the program draws in its window at all.
    if (drawing_is_unknown() && extra_frames == 0)
        return false;
    int64_t still = now - last_wanted_present;
    for (const struct surface *other = surfaces; other < surfaces + slots_used; other++)
        if (other->key && !is_finished(other) &&
            (extra_frames < LEAST_EXTRA_FRAMES || still <= patience ||
             (other->frames > 1 && still <= DRAWING_PATIENCE_NS)))
            return false;
    return true;
}

void frame_end(const struct capture_ticket *ticket)
{
    struct capture_frame_body body = {ticket->surface, ticket->index, 0,
                                      .window = window_of(ticket)};
    messages_flush();
    pthread_mutex_lock(&lock);
    bool step = steps_clock(use(ticket->key));
    pthread_mutex_unlock(&lock);

    bool end = turns_have_ended_run();
    struct capture_shared *held = sharing_begin_hold();
    if (step && ticket->is_played && sharing_is_presenter())
        end = turns_take(&body);
    else if (!(hook_config.flags & CAPTURE_WATCH_ONLY))
        hook_send(
            &(struct capture_outgoing){CAPTURE_RECORD_PRESENTED, &body, .body_size = sizeof body});
    ledger_end_frame(ticket);
    handover_frame_ended(ticket);

    pthread_mutex_lock(&lock);
    struct surface *surface = use(ticket->key);
    surface->frames = ticket->index + 1;
    presents++;
    bool finished = is_finished(surface);
    end |= all_finished(surface);
    pthread_mutex_unlock(&lock);
    if (end)
        hook_end_program(NULL);
    if (finished)
        watch_for_idleness();
    clock_end_frame(step);
    sharing_end_hold(held);
}

struct capture_ticket mark_begin(void)
{
    if (hook_config.boundary == CAPTURE_BOUNDARY_MARK)
        return frame_begin(SINGLE_KEY);
    bool past_end;
    return (struct capture_ticket){.index = surface_frame(0, &past_end),
                                   .wanted = true,
                                   .read = hook_config.flags & CAPTURE_WANT_PIXELS};
}

void mark_end(const struct capture_ticket *ticket)
{
    if (hook_config.boundary == CAPTURE_BOUNDARY_MARK)
        frame_end(ticket);
}
