// The timing records of one run of a program, without those of its warm-up.
#pragma once

#include "capture/profile/records.h"
#include "inspector/capture/record.h"
#include "inspector/process/symbols.h"
#include "inspector/profile/ledger.h"

#define NANOSECONDS_IN_A_MS 1e6

// A work record whose offsets, indices and times have been checked.
typedef struct work {
    struct profile_work *head; // owns the memory of the rest
    LIST_OF(const struct profile_span) spans;
    LIST_OF(const struct profile_tally) tallies;
    const char *text;
    const char **paths; // of each span, as numbering.h has settled them
    size_t arrival;
} work;

typedef struct timed_frame {
    struct profile_frame times;
    int64_t length_ns; // from those times, or from a run in which measuring did not delay it
    LIST_OF(const work) works; // a part of the run's, once timings_finish has been called
    bool has_gpu_time;         // every timed record came, and the driver marked none as unreliable
} timed_frame;

// Zero is empty, with no warm-up and no limit.
typedef struct timings {
    uint32_t warm_up, wanted;
    uint32_t warm_up_after_steps;
    uint32_t presented; // with the warm-up
    LIST_OF(timed_frame) frames;
    LIST_OF(work) works;
    ledger ledger;
    size_t bytes;
    string_list callers;           // of tallies, as symbol_describe gives them
    string_map callers_by_address; // points into that list
    string_map paths;              // its keys are those of the works' paths that were changed
} timings;

// A capture_request's on_record, whose context is a timings. `symbols` may be NULL.
bool timings_receive(void *context, record *received, symbolizer *symbols, pxi_error *error);
// A capture_request's on_steps_done. Until then, `warm_up` is UINT32_MAX.
void timings_end_steps(void *context, uint32_t frames);
// Gives each frame its work, once all has been received.
void timings_finish(timings *run);
void timings_release(timings *run);

typedef enum group_relation {
    GROUP_OUTSIDE,
    GROUP_ITSELF, // the path ends at the group, and is not inside another run of it
    GROUP_INSIDE,
} group_relation;

// A group is given by its name or by the end of its path. Everything is inside a NULL one.
group_relation group_relate(const char *path, const char *group);

static inline const char *span_path(const work *from, const struct profile_span *span)
{
    return from->paths[span - from->spans.items];
}

// The path of the pass that a tally's calls were made in, or "".
const char *tally_path(const work *from, const struct profile_tally *tally);
// Where in the program they were made, or NULL. A single draw may have a line for each caller.
const char *tally_caller(const timings *run, const work *from, const struct profile_tally *tally);
// The time that the program's own thread spent in a span.
int64_t span_cpu_ns(const struct profile_span *span);
