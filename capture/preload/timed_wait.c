#include "capture/preload/timed_wait.h"

#include "capture/preload/clock.h"
#include "capture/preload/modules.h"
#include "capture/preload/sharing.h"

#include <errno.h>

// A thread that spins, or makes many very short waits in a row, may get this far ahead of the
// shared clock. It then need not ask the tool each time.
#define GREATEST_LEAD CLOCK_MILLISECOND
#define VERY_SHORT_WAIT (100 * CLOCK_MICROSECOND)
#define VERY_SHORT_WAITS_TO_LEAD 16
// A program that rounds its times may wait again and again for a deadline that has just passed.
#define VERY_SHORT_WAITS_OF_A_SPIN 100
// A wait looks at the clock this many times in what is left of it, as frames may outrun real time.
#define SLICES_IN_A_WAIT 8
#define SHORTEST_SLICE (100 * CLOCK_MICROSECOND)
#define LONGEST_SLICE CLOCK_SECOND

// A wait is "blind" if its thread has not read the clock since its last one. A thread's first few
// are taken for part of a job, and later ones for a loop that polls.
#define BLIND_WAITS_IN_A_JOB 4
#define LONGEST_JOB CLOCK_SECOND
#define LONGEST_JOB_WITH_STEPS (3 * CLOCK_SECOND)
// The steps need to see a drawing thread that waits this long as idle, and not as busy.
#define SHORTEST_IDLE_WAIT (CLOCK_SECOND / 4)

// Toolkits give the X server a moment to show their window, and only a busy machine uses it up.
// GLFW's own black frame comes before that.
#define START_UP_FRAMES 2
#define START_UP_ALLOWANCE CLOCK_SECOND
#define START_UP_POLLS 100

static _Thread_local struct {
    int64_t start_up_waits, blind_time;
    unsigned blind_waits; // since it began, or since its last frame
    unsigned very_short_waits, start_up_polls;
    bool looked, draws;
} thread;

void timed_wait_note_reading(void)
{
    thread.looked = true;
}

void timed_wait_note_drawing(bool presented)
{
    thread.draws = true;
    thread.blind_waits = 0;
    thread.looked &= !presented;
}

static bool leads(void)
{
    return thread.draws || gettid() == getpid();
}

// Whether the X server's answer to a new window has come by the event loop's first turns is a race,
// which can shift an animation by a frame. So those turns wait for everything else to be done. A
// process that is no X client, such as a profiler around the program, must not be kept waiting.
void timed_wait_before_poll(void)
{
    const struct capture_shared *shared = sharing_block();
    if (shared->frames >= START_UP_FRAMES || !shared->keeps_time || !shared->has_company ||
        thread.start_up_polls >= START_UP_POLLS || !leads() || !modules_have("libxcb.so"))
        return;
    int64_t start = clock_real_now();
    sharing_await_rest_briefly();
    bool is_busy = clock_real_now() - start >= CAPTURE_BRIEF_WAIT;
    thread.start_up_polls += is_busy ? START_UP_POLLS / 4 : 1;
}

static int64_t within(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static struct capture_waiter *claim_entry(struct capture_shared *shared)
{
    for (uint32_t i = 0; i < CAPTURE_MAX_WAITERS; i++) {
        uint32_t state = CAPTURE_WAITER_FREE, used = shared->waiters_used;
        if (!atomic_compare_exchange_strong(&shared->waiters[i].state, &state,
                                            CAPTURE_WAITER_CLAIMED))
            continue;
        while (used <= i && !atomic_compare_exchange_weak(&shared->waiters_used, &used, i + 1))
            continue;
        return &shared->waiters[i];
    }
    return NULL;
}

// A slice is a part of what is left of the wait, or of the time that it is overdue. Waking keeps
// the program from being at rest, so slices end on round times, where many threads wake together.
static int64_t slice_on_clock(const struct timed_wait *wait, int64_t real_now)
{
    int64_t left = wait->entry->deadline - sharing_block()->now;
    int64_t real_left = wait->real_end - real_now;
    int64_t slice = within((left > -real_left ? left : -real_left) / SLICES_IN_A_WAIT,
                           SHORTEST_SLICE, LONGEST_SLICE);
    int64_t unit = INT64_C(1) << (63 - __builtin_clzll((uint64_t)slice));
    slice = unit - real_now % unit;
    return real_left > 0 && real_left < slice ? real_left : slice;
}

static void choose_slice(struct timed_wait *wait, int64_t real_now)
{
    wait->slice = wait->ends_in_real_time ? within(wait->real_end - real_now, 0, INT64_MAX)
                                          : slice_on_clock(wait, real_now);
    if (wait->entry)
        wait->entry->real_wake = real_now + wait->slice;
}

// How the rest of the program sees a wait.
enum wait_role {
    ROLE_RESTING, // it takes real time, and nothing waits for it
    ROLE_BUSY,    // it takes real time, and the clock stands still meanwhile
    ROLE_TIMED,   // it ends when the clock gets there
    ROLE_WORK,    // the same, unless the program has nothing else to do
};

static struct timed_wait begin(int64_t deadline, enum wait_role role, bool moves_clock)
{
    struct capture_shared *shared = sharing_block();
    int64_t now = clock_now(), lead = now - shared->now, real_now = clock_real_now();
    // A lead that a thread gained while the clock was stalled is its own to keep.
    int64_t on_shared_clock = deadline - (lead > 2 * GREATEST_LEAD ? lead : 0);
    thread.very_short_waits = deadline - now < VERY_SHORT_WAIT ? thread.very_short_waits + 1 : 0;
    if (thread.very_short_waits == VERY_SHORT_WAITS_OF_A_SPIN)
        clock_note_spinning();
    bool may_lead = thread.very_short_waits > VERY_SHORT_WAITS_TO_LEAD &&
                    on_shared_clock - shared->now < GREATEST_LEAD;
    if (role >= ROLE_TIMED && (deadline <= now || may_lead))
        role = ROLE_BUSY;
    struct timed_wait wait = {.deadline = deadline, .moves_clock = moves_clock};
    wait.real_end = real_now + (deadline - now);
    wait.entry = role != ROLE_RESTING && deadline > now ? claim_entry(shared) : NULL;
    wait.ends_in_real_time = role < ROLE_TIMED || !wait.entry;
    if (wait.entry) {
        wait.entry->leads = leads();
        wait.entry->is_work = role == ROLE_WORK;
        wait.entry->deadline = role == ROLE_BUSY ? 0 : on_shared_clock;
        wait.entry->real_end = wait.real_end;
    }
    choose_slice(&wait, real_now);
    if (wait.entry) {
        wait.entry->state = CAPTURE_WAITER_WAITING;
        shared->waiter_changes++;
        if (role != ROLE_BUSY && wait.real_end < shared->real_next_look)
            capture_nudge_tool(shared);
        if (role != ROLE_BUSY && !thread.draws && shared->presenter)
            shared->has_company = true;
    }
    return wait;
}

struct timed_wait timed_wait_until(int64_t deadline)
{
    return begin(deadline, ROLE_TIMED, true);
}

// A main loop that sleeps blindly goes round as often as the machine makes it, which must not show
// in the time. Other threads' blind waits follow the clock.
static struct timed_wait begin_blind(int64_t span, enum wait_kind kind)
{
    bool in_job = thread.blind_waits < BLIND_WAITS_IN_A_JOB;
    thread.blind_waits += in_job;
    bool playing = sharing_block()->play == CAPTURE_PLAY_RUNNING;
    if (thread.draws && playing && span >= SHORTEST_IDLE_WAIT)
        return begin(clock_now() + span, ROLE_TIMED, false);
    if (leads())
        return begin(clock_now() + span, in_job && thread.draws ? ROLE_BUSY : ROLE_RESTING, false);
    thread.blind_time += in_job ? span : 0;
    in_job &=
        kind == WAIT_SLEEP && thread.blind_time <= (playing ? LONGEST_JOB_WITH_STEPS : LONGEST_JOB);
    return begin(clock_now() + span, in_job ? ROLE_WORK : ROLE_TIMED, false);
}

struct timed_wait timed_wait_for(int64_t span, enum wait_kind kind)
{
    if (!thread.looked)
        return begin_blind(span, kind);
    bool starting = kind == WAIT_ON_FILES && leads() && sharing_block()->frames < START_UP_FRAMES &&
                    span <= START_UP_ALLOWANCE - thread.start_up_waits;
    struct timed_wait wait =
        begin(clock_now() + span, starting ? ROLE_BUSY : ROLE_TIMED, !starting);
    wait.is_of_start_up = starting;
    wait.span = span;
    return wait;
}

static bool is_over(const struct timed_wait *wait, int64_t real_now)
{
    const struct capture_shared *shared = sharing_block();
    if (real_now >= wait->real_end &&
        (wait->ends_in_real_time || !shared->keeps_time || shared->is_stalled))
        return true;
    return !wait->ends_in_real_time && wait->entry->deadline <= shared->now;
}

bool timed_wait_goes_on(struct timed_wait *wait, bool slice_ran_out)
{
    int64_t real_now = clock_real_now();
    if (slice_ran_out && !is_over(wait, real_now)) {
        choose_slice(wait, real_now);
        return true;
    }
    if (wait->entry) {
        wait->entry->state = CAPTURE_WAITER_FREE;
        sharing_block()->waiter_changes++;
    }
    if (slice_ran_out && wait->is_of_start_up)
        thread.start_up_waits += wait->span;
    if (slice_ran_out && wait->moves_clock) {
        clock_run_ahead_to(wait->deadline);
        thread.looked &= wait->span == 0;
    }
    return false;
}

int64_t timed_wait_left(const struct timed_wait *wait)
{
    int64_t left = wait->ends_in_real_time && !wait->moves_clock ? wait->real_end - clock_real_now()
                                                                 : wait->deadline - clock_now();
    return within(left, 0, INT64_MAX);
}

void timed_wait_spin_until(int64_t deadline)
{
    const struct capture_shared *shared = sharing_block();
    int64_t lead = deadline - shared->now;
    if (lead < GREATEST_LEAD || lead > 2 * GREATEST_LEAD || !shared->keeps_time ||
        shared->is_stalled || !shared->has_company) {
        clock_run_ahead_to(deadline);
        return;
    }
    int saved_errno = errno;
    struct timed_wait wait = timed_wait_until(deadline);
    _Atomic uint32_t unchanging = 0;
    do
        capture_await_change(&unchanging, 0, wait.slice);
    while (timed_wait_goes_on(&wait, true));
    errno = saved_errno;
}
