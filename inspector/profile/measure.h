// Runs a program under the profiling hook, as often as a profile needs.
#pragma once

#include "inspector/capture/capture.h"
#include "inspector/profile/result.h"
#include "inspector/profile/timings.h"

typedef struct measurement {
    const capture_request *request;
    const profile_options *options;
    uint32_t warm_up;
    uint32_t count; // 0 for all that come
    timings *runs;
    size_t run_count;
    bool was_checked_apart; // an untimed run has had the API checks, and the others go without
    profile_result profile;
} measurement;

// How one run differs from the plain one. Zero is the plain one.
typedef struct run_variation {
    bool without_raster, without_timer, times_draws, times_frames_only;
    bool follows_objects;
    const char *tallies; // an extension of capture/memory/records.h, in place of the profiler
    string_list wrapper;
} run_variation;

// Fills in `taken`, which the caller releases whatever this returns. Its profile has figures
// whenever a frame was measured, also after a failure.
exit_status measure_profile(measurement *taken, const capture_request *request,
                            const profile_options *options, size_t run_count, pxi_error *error);
void measurement_release(measurement *taken);

// Makes one more run of the same frames, which has to pass as the first did. `purpose` names it in
// the message. Release `run` whatever this returns.
bool measure_again(const measurement *taken, run_variation variation, const char *purpose,
                   timings *run, pxi_error *error);
