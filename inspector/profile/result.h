// The figures of a profile. docs/profile.md explains each, under its JSON key. Times are in ms.
#pragma once

#include "capture/profile/records.h"
#include "inspector/capture/result.h"
#include "inspector/profile/hotspots.h"
#include "inspector/profile/memory.h"
#include "inspector/profile/series.h"
#include "inspector/profile/tallies.h"

typedef enum time_kind {
    TIME_FRAME,
    TIME_CPU,
    TIME_GPU,
    TIME_PRESENT,
    TIME_COUNT,
} time_kind;

typedef struct time_figures {
    double total, mean, median, p95, p99, max;
    series run_medians;
    uint32_t worst_frame;
    bool is_known;
} time_figures;

typedef struct workload {
    double draws, primitives, raster_calls, dispatches;
} workload;

typedef enum bound_kind {
    BOUND_MIXED,
    BOUND_VERTEX,
    BOUND_FRAGMENT,
} bound_kind;

typedef struct bottleneck {
    double median, without_raster;
    bound_kind bound;
    bool has_bound; // --bottleneck has set `bound` and `without_raster`
} bottleneck;

typedef struct pass_figures {
    char *name, *path;
    uint32_t depth;
    bool inferred;
    double count, total, mean, share;
    double gpu, self, cpu; // in the mean frame
    series run_medians;
    workload load; // with the passes inside it
    bottleneck time;
} pass_figures;

typedef struct call_figures {
    char *call;
    double count, cpu, gpu, total, mean;
} call_figures;

// One draw call. Its place and size are from the frame in which it took its median time.
typedef struct draw_figures {
    char *call, *group, *caller, *program;
    string_list stack; // the caller, and those that called it
    uint32_t frame, index;
    double gpu; // in the mean frame
    double median, share, primitives;
    bool has_primitives;
} draw_figures;

// How often a stall came from one caller, or a performance warning had one text, in one group.
typedef struct occurrence {
    char *group, *caller, *text;
    double count;
} occurrence;

typedef struct stall {
    char *call, *remedy;
    double count, per_frame, total;
    KEYED_LIST_OF(occurrence) sites;
    bool was_timed;
} stall;
typedef KEYED_LIST_OF(stall) stall_list;

typedef enum change_verdict {
    CHANGE_NEW,
    CHANGE_GONE,
    CHANGE_NOISE_UNKNOWN,
    CHANGE_WITHIN_NOISE,
    CHANGE_SLOWER,
    CHANGE_FASTER,
} change_verdict;

// A median beside the baseline's. Only a pass has a name and a path.
typedef struct time_change {
    char *name, *path;
    double before, after, change, relative_change, noise;
    change_verdict verdict;
    bool has_before, has_after, has_both, has_relative_change;
} time_change;

typedef struct profile_result {
    capture_result run; // the first, or a later one that failed
    string_list subject;
    char *group;
    enum profile_timer timer;
    uint32_t warm_up, runs, frames, timed_frames;
    double fps, uncounted_draws;
    workload load;
    time_figures times[TIME_COUNT];
    series run_numbers, frame_numbers; // of each sample; runs count from 1
    series samples[TIME_COUNT];        // NaN where a frame has no such time
    LIST_OF(pass_figures) passes;
    KEYED_LIST_OF(call_figures) calls;
    KEYED_LIST_OF(draw_figures) costliest_draws;
    stall_list stalls;
    LIST_OF(occurrence) performance_warnings;
    bottleneck *bottleneck;
    cpu_figures *cpu;
    memory_figures *memory;
    tally_figures *heap, *locks, *waits;
    time_change time_changes[TIME_COUNT];
    LIST_OF(time_change) pass_changes;
    budget_check_list budget;
    bool has_timings; // some frame was timed
    bool has_figures; // and with --group, the group ran in one of them
    bool has_baseline;
    bool frames_timed_apart;
} profile_result;

extern const schema profile_result_schema, call_figures_schema, draw_figures_schema,
    occurrence_schema, stall_schema;

// These give NULL past the last value.
const char *bound_name(unsigned bound);
const char *change_verdict_name(unsigned verdict);

// Whether something that happened under this path of debug groups counts for the profile. An
// inferred pass has no such path, so it takes on all that happened outside every group.
bool profile_covers(const profile_result *profile, const char *path);
// Why the profile's GPU times are too low, or NULL.
const char *profile_timer_fault(const profile_result *profile);
// What `profile --json` prints, as a new reference.
json_t *profile_document(const profile_result *profile);
