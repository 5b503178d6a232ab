#include "inspector/profile/lengths.h"

// A delay is worth more runs from both of these up.
#define LEAST_DELAY_SHARE 0.05
#define LEAST_DELAY_NS 1e5

// The delay cannot just be taken off, because much of it is waiting that the frame would have done
// later, or beside the program's own work.
static bool is_delayed(const timings *run)
{
    size_t delayed = 0;
    FOR_EACH (const timed_frame, frame, run->frames)
        delayed += (double)frame->times.delay_ns >=
                   PXI_MAX(LEAST_DELAY_SHARE * (double)frame->length_ns, LEAST_DELAY_NS);
    return delayed > run->frames.count / 2;
}

static bool correct_run(const measurement *taken, timings *run, pxi_error *error)
{
    timings undelayed;
    bool measured = measure_again(taken, (run_variation){.times_frames_only = true}, "without it",
                                  &undelayed, error) &&
                    (undelayed.frames.count >= run->frames.count ||
                     pxi_fail(error, "the run without it had fewer frames"));
    for (size_t i = 0; measured && i < run->frames.count; i++)
        run->frames.items[i].length_ns = undelayed.frames.items[i].length_ns;
    timings_release(&undelayed);
    return measured;
}

void lengths_correct(measurement *taken)
{
    if (!is_delayed(taken->runs))
        return;
    pxi_error error;
    bool corrected = true;
    for (size_t i = 0; corrected && i < taken->run_count; i++)
        corrected = correct_run(taken, &taken->runs[i], &error);
    taken->profile.frames_timed_apart = corrected;
    if (!corrected)
        capture_warn(&taken->profile.run, "timing the GPU has made the frame times longer: %s",
                     error.message);
}
