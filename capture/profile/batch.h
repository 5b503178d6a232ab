// One work record in the making: it is filled while the program draws, completed as the GPU's
// answers arrive, and then sent.
#pragma once

#include "capture/preload/calls.h"
#include "capture/profile/records.h"

// A stretch of GPU work, or the primitives of a run of draws.
struct measurement {
    GLuint queries[2]; // a start and an end, or the count and 0; both 0 once they have been read
    uint32_t span, tally;
    bool counts_primitives;
    // How long the program did other things in a stretch, and if at all, the GPU's clock at the
    // moment when it was ended.
    int64_t idle_ns;
    GLint64 ended_at;
};

struct batch {
    struct batch *next;
    struct profile_work head;
    struct profile_span *spans;
    uint32_t *parents; // of each span
    struct profile_tally *tallies;
    char *text;
    struct measurement *measurements;
    size_t text_size, measurement_count, measurements_read;

    uint32_t span;                  // the innermost open one
    uint32_t names[CALL_ID_COUNT];  // offsets into the text, plus one
    uint32_t latest[CALL_ID_COUNT]; // each call's last tally, plus one
    const void *latest_stall_caller[CALL_ID_COUNT];
};

// Ends the program if there is no memory.
void *profile_allocate(size_t size);

struct batch *batch_create(uint32_t frame, uint32_t track);
void batch_free(struct batch *batch);
bool batch_is_full(const struct batch *batch);
void batch_send(const struct batch *batch);

// The path is the first `length` bytes.
void batch_open_span(struct batch *batch, const char *path, size_t length, bool continued,
                     int64_t now);
void batch_close_span(struct batch *batch, int64_t now);
// The index of the call's tally in the open span. `stall_caller` is NULL unless the call stalls.
uint32_t batch_tally(struct batch *batch, enum gl_call_id id, const void *stall_caller);
// The index of a new tally, for one draw alone. `program` may be empty.
uint32_t batch_tally_draw(struct batch *batch, const struct gl_call *call, const char *program);
void batch_expect(struct batch *batch, struct measurement measurement);
// Notes time spent on measuring in the open spans.
void batch_add_own_time(struct batch *batch, int64_t nanoseconds);
// Gives a stretch's time to its tally, to its span and to the spans around that.
void batch_add_time(struct batch *batch, const struct measurement *stretch, int64_t start,
                    int64_t end);
