// Runs a program under the profiling hook, as often as a profile needs.
#pragma once

#include "inspector/capture/capture.h"
#include "inspector/profile/timings.h"

typedef struct measurement {
    capture_request request;
    const profile_options *options;
    const char *group; // or NULL
    uint32_t warm_up;
    uint32_t count; // 0 for all that come
    timings *runs;
    size_t run_count;
} measurement;

// How one run differs from the plain one. Zero does not.
typedef struct run_variation {
    bool without_raster, without_timer;
    char *const *wrapper;
} run_variation;

// Fills in `taken`, and the document with capture_run's keys and the figures. The figures are
// there whenever a frame was measured, also after a failure. Release `taken` whatever this gives.
exit_status measure_profile(measurement *taken, const capture_request *request,
                            const profile_options *options, size_t run_count, json_t *document,
                            pxi_error *error);
void measurement_release(measurement *taken);

// One more run of the same frames, which has to pass as the first did. `purpose` names it in the
// message. Release `run` whatever this gives.
bool measure_again(const measurement *taken, run_variation variation, const char *purpose,
                   timings *run, pxi_error *error);

bool profile_is_vulkan(const json_t *document);
// Why the profile's GPU times are too low, or NULL.
const char *profile_timer_fault(const json_t *document);
