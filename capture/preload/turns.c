#include "capture/preload/turns.h"

#include "capture/preload/hook.h"
#include "capture/preload/sharing.h"

static enum capture_play play(void)
{
    return hook_config.flags & CAPTURE_PLAYING ? sharing_block()->play : CAPTURE_PLAY_NONE;
}

bool turns_are_taken(void)
{
    return play() == CAPTURE_PLAY_RUNNING;
}

bool turns_have_ended_run(void)
{
    return play() == CAPTURE_PLAY_ENDING;
}

bool turns_frame_is_sought(void)
{
    return turns_are_taken() && sharing_block()->sought_turn == sharing_block()->turns_begun + 1;
}

uint32_t turns_count_after_steps(uint32_t index)
{
    uint32_t played = hook_config.flags & CAPTURE_PLAYING ? sharing_block()->played_count : 0;
    return index > played && !turns_are_taken() ? index - played : 0;
}

// A program that is idle when the steps end comes to no more frames. Ending it from here and not
// with a signal keeps its leak check.
static void *end_program_if_idle(void *unused)
{
    struct capture_shared *shared = sharing_block();
    while (turns_are_taken())
        capture_await_change(&shared->play, CAPTURE_PLAY_RUNNING, -1);
    if (!turns_have_ended_run())
        return unused;
    // The tracer has yet to write down a swap that is being held.
    if (hook_config.flags & CAPTURE_RECORDING)
        sleep(2);
    while (shared->holds > 0)
        usleep(1000);
    hook_end_program(NULL);
}

bool turns_take(struct capture_frame_body *frame)
{
    static atomic_bool is_watched;
    struct capture_shared *shared = sharing_block();
    if (!atomic_exchange(&is_watched, true) && !sharing_start_thread(end_program_if_idle))
        hook_problem("the program cannot start another thread, which steps need");
    sharing_await_rest(shared->now);
    frame->turn = ++shared->turns_begun;
    hook_send(
        &(struct capture_outgoing){CAPTURE_RECORD_PRESENTED, frame, .body_size = sizeof *frame});
    sharing_await_turn(frame->turn);
    return turns_have_ended_run() && !(hook_config.flags & CAPTURE_RECORDING);
}
