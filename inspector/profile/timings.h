// The timing records of one run of a program, without those of its warm-up.
#pragma once

#include "capture/profile/records.h"
#include "inspector/capture/record.h"
#include "inspector/process/symbols.h"
#include "inspector/support/json.h"

#define NANOSECONDS_IN_A_MS 1e6

// A work record whose offsets, indices and times have been checked.
typedef struct work {
    struct profile_work *head; // owns the memory of the rest
    const struct profile_span *spans;
    const struct profile_tally *tallies;
    const char *text;
} work;

typedef struct timed_frame {
    struct profile_frame times;
    const work *works; // from timings_finish on
    size_t work_count;
    bool has_gpu_time; // every timed record came, and the driver stands by them
} timed_frame;

// Zero is empty, with no warm-up and no limit.
typedef struct timings {
    uint32_t warm_up, wanted;
    uint32_t presented; // with the warm-up
    timed_frame *frames;
    work *works;
    size_t frame_count, work_count, bytes;
    json_t *places; // each stall's "PATH+0xOFFSET" to its symbol
} timings;

// A capture_request's on_record, whose context is a timings. `symbols` may be NULL.
bool timings_receive(void *context, record *received, symbolizer *symbols, pxi_error *error);
// Gives each frame its work, once all has been received.
void timings_finish(timings *run);
void timings_release(timings *run);

typedef enum group_relation {
    GROUP_OUTSIDE,
    GROUP_ITSELF, // and not inside another run of the group
    GROUP_INSIDE,
} group_relation;

// A group is given by its name or by the end of its path. Everything is inside a NULL one.
group_relation group_relate(const char *path, const char *group);

static inline const char *work_path(const work *from, uint32_t span)
{
    return span == PROFILE_NONE ? "" : from->text + from->spans[span].path;
}

// What the program's own thread spent in a span.
int64_t span_cpu_ns(const struct profile_span *span);
