#include "inspector/capture/run_clock.h"

// How many seconds of its other threads' work a frame waits for.
#define PATIENCE 2.0
#define PATIENCE_WITH_STEPS 10.0
#define MOST_SLOWDOWN 5 // on a busy machine

// Each wait that runs out halves the next, so all of them together stay within the time limit.
static patience_limits choose_patience(const capture *run)
{
    double work = run->flags & CAPTURE_PLAYING ? PATIENCE_WITH_STEPS : PATIENCE;
    double limit = run->options->timeout > 0 ? run->options->timeout : INFINITY;
    return (patience_limits){fmin(work, limit / 4), fmin(work * MOST_SLOWDOWN, limit / 2)};
}

bool run_clock_prepare(capture *run)
{
    if (!run_steps_clock(run) && !(run->flags & CAPTURE_PLAYING))
        return true;
    if (!shared_block_create(&run->shared, run->error))
        return false;
    run->shared.memory->keeps_time = run_steps_clock(run);
    run->timekeeper = timekeeper_create(run->shared.memory, choose_patience(run), run->error);
    if (!run->display && display_is_set(&run->environment))
        timekeeper_expect_outside_waits(run->timekeeper);
    return run->timekeeper != NULL;
}

bool run_clock_start(capture *run, pid_t supervisor)
{
    pid_t server = run->display ? display_server_pid(run->display) : 0;
    return !run->timekeeper || timekeeper_start(run->timekeeper, supervisor, server, run->error);
}

void run_clock_stop(capture *run)
{
    if (!run->timekeeper)
        return;
    timekeeper_stop(run->timekeeper);
    if (timekeeper_lost_patience(run->timekeeper))
        run->result->variation |= VARIATION_BIT(CAPTURE_VARIATION_THREADS);
    const char *thread = timekeeper_restless_thread(run->timekeeper);
    if (thread)
        run_warn(run,
                 "frames went on before %s%s had come to rest, so they may differ on the next run",
                 *thread ? "the thread " : "the program's threads", thread);
}
