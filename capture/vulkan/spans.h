/* Pairs the beginnings and ends of labels and render passes into timed spans, and counts the calls
 * in each. */
#ifndef CAPTURE_VULKAN_SPANS_H
#define CAPTURE_VULKAN_SPANS_H

#include "capture/vulkan/recording.h"

enum {
    SPAN_PATH_SIZE = 512,
    SPAN_MAX_DEPTH = 64,
    SPAN_MAX_PER_FRAME = 16384,
    SPAN_MAX_SINGLE_DRAWS = 16384, /* in a frame; more would not fit in its record */
    SPAN_MAX_TALLIES = 65536
};

struct span {
    char path[SPAN_PATH_SIZE]; /* the names from the outermost inwards, joined with '/' */
    uint32_t depth;
    bool inferred;            /* it is a render pass without a name */
    bool continued;           /* it began in an earlier frame */
    int64_t start_ns, end_ns; /* on the queue's busy clock */
    struct pass_target target;
    uint32_t siblings; /* the index of the first inferred pass in this run of its label */
};

struct placed_tally {
    struct tally tally;
    uint32_t span; /* its index, or PROFILE_NONE */
    char pipeline[EVENT_NAME_SIZE];
};

/* Of one frame. */
struct span_list {
    struct span *items;
    size_t count, capacity;
    struct placed_tally *tallies;
    size_t tally_count, tally_capacity, single_draws;
    bool incomplete, has_untimed_draws;
    int64_t busy_ns; /* of all queues */
};

/* One queue's open spans. Labels may stay open from one submission to the next. */
struct label_stack {
    struct open_span {
        struct span span;
        enum event_kind kind;
        uint32_t index;         /* in the list */
        uint32_t first_pass;    /* the index of the first of those below */
        uint32_t passes;        /* the unnamed render passes seen directly inside */
    } open[SPAN_MAX_DEPTH + 1]; /* the first stands for the frame */
    uint32_t depth, too_deep;
    /* Starts at 0 in each frame and runs only during the queue's batches, so a span leaves out the
     * gaps between submissions. */
    int64_t busy_ns, last_event_ns;
};

void spans_apply(struct label_stack *stack, const struct event *event, int64_t busy_ns,
                 struct span_list *list);

/* The first gives each span that is still open its share of the frame. The second enters those in
 * the next frame's list. */
void spans_end_frame(struct label_stack *stack, struct span_list *list);
void spans_begin_frame(struct label_stack *stack, struct span_list *list);

struct frame_times {
    struct capture_ticket ticket;
    int64_t start_ns, drawn_ns, end_ns; /* on the real clock; presenting comes after `drawn_ns` */
};

/* Sends one frame to `pixinspect profile`. */
void spans_report(const struct capture_host *host, const struct frame_times *frame,
                  const struct span_list *spans);

#endif
