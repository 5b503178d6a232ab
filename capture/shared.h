// The block of memory that the tool shares with every hooked process of a run. It holds the stepped
// clock, and carries the tool's replies. A process asks for it with CAPTURE_RECORD_JOIN.
//
// Times are nanoseconds: on the stepped clock since the run began, or on CLOCK_MONOTONIC where a
// name says "real".
#pragma once

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define CLOCK_SECOND INT64_C(1000000000)
#define CLOCK_MILLISECOND (CLOCK_SECOND / 1000)
#define CLOCK_MICROSECOND (CLOCK_MILLISECOND / 1000)

#define CAPTURE_MAX_WAITERS 4096u
#define CAPTURE_BRIEF_WAIT (CLOCK_SECOND / 4)

enum capture_waiter_state {
    CAPTURE_WAITER_FREE,
    CAPTURE_WAITER_CLAIMED, // its thread is filling it in
    CAPTURE_WAITER_WAITING,
};

// A thread in a sleep or a timed wait. It waits in slices, and looks at the clock between them.
struct capture_waiter {
    _Atomic uint32_t state;    // enum capture_waiter_state
    _Atomic uint32_t leads;    // it is a process's main thread, or one that draws
    _Atomic uint32_t is_work;  // the sleep is taken for part of a job, which takes no stepped time
    _Atomic int64_t deadline;  // once the clock is there, the thread counts as busy
    _Atomic int64_t real_end;  // when the wait would end without the hook
    _Atomic int64_t real_wake; // when its slice ends
};

enum capture_play {
    CAPTURE_PLAY_NONE,    // there are no steps, or none is left
    CAPTURE_PLAY_RUNNING, // each frame is read, and the tool has a turn after it
    CAPTURE_PLAY_ENDING,  // the steps are over, and the hook is to end the program
};

struct capture_shared {
    _Atomic int64_t now;
    _Atomic int64_t frame_time; // when the present frame began
    _Atomic int64_t frames;     // how many have moved the clock
    _Atomic int32_t presenter;  // the process whose frames do so

    // Unless the first is set and the second is not, each wait ends in real time and moves only its
    // own thread's clock.
    _Atomic uint32_t keeps_time, is_stalled;
    // The program has threads or processes that a frame has to wait for.
    _Atomic uint32_t has_company;
    // How many threads are waiting for the tool, so that the program only seems to be idle.
    _Atomic uint32_t holds;
    // A step is waiting for the program, so a frame also waits for sleeps that are part of a job.
    _Atomic uint32_t awaits_work;

    // The held thread asks the tool to move the clock to `advance_to`, and to answer once the
    // program is at rest. Both count requests.
    _Atomic int64_t advance_to;
    _Atomic uint32_t rests_asked, rests_given;
    // Unless a frame is being held, which sets this, the tool answers after CAPTURE_BRIEF_WAIT at
    // the latest.
    _Atomic uint32_t needs_rest;
    // The tool sleeps on `nudges` until `real_next_look`.
    _Atomic uint32_t nudges;
    _Atomic int64_t real_next_look;

    _Atomic uint32_t play;                     // enum capture_play
    _Atomic uint32_t turns_begun, turns_ended; // of the tool's, between two frames
    _Atomic uint32_t sought_turn;  // that follows the frame which an extension is to watch, or 0
    _Atomic uint32_t played_count; // of the frames of the steps, if wanted frames follow them

    _Atomic uint32_t waiters_used, waiter_changes;
    struct capture_waiter waiters[CAPTURE_MAX_WAITERS];
};

// The system call that takes this build's struct timespec.
#ifdef SYS_futex_time64
#define CAPTURE_FUTEX_CALL (sizeof(time_t) > sizeof(long) ? SYS_futex_time64 : SYS_futex)
#else
#define CAPTURE_FUTEX_CALL SYS_futex
#endif

static inline struct timespec capture_timespec(int64_t nanoseconds)
{
    return (struct timespec){nanoseconds / CLOCK_SECOND, nanoseconds % CLOCK_SECOND};
}

// Sleeps while the word has this value, but may return sooner. A negative limit means none.
static inline void capture_await_change(_Atomic uint32_t *word, uint32_t value, int64_t limit)
{
    struct timespec span = capture_timespec(limit);
    syscall(CAPTURE_FUTEX_CALL, word, FUTEX_WAIT, value, limit < 0 ? NULL : &span, NULL, 0);
}

static inline void capture_announce_change(_Atomic uint32_t *word)
{
    syscall(CAPTURE_FUTEX_CALL, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

static inline void capture_nudge_tool(struct capture_shared *shared)
{
    shared->nudges++;
    capture_announce_change(&shared->nudges);
}

// The clock never goes back.
static inline void capture_move_clock(_Atomic int64_t *clock, int64_t time)
{
    int64_t before = *clock;
    while (before < time && !atomic_compare_exchange_weak(clock, &before, time))
        continue;
}
