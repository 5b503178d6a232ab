/* The work that has been submitted, in order, and what is learnt as its timestamps arrive. */
#ifndef CAPTURE_VULKAN_TIMELINE_H
#define CAPTURE_VULKAN_TIMELINE_H

#include "capture/vulkan/recording.h"
#include "capture/vulkan/spans.h"
#include "capture/vulkan/staging.h"
#include "capture/vulkan/timing.h"

enum step_kind {
    STEP_BATCH,
    STEP_EVENT, /* a queue label or a stall */
    STEP_FRAME_END
};

struct step {
    struct step *next;
    enum step_kind kind;
    struct layer_queue *queue;
    struct event_list events;

    /* A batch. Its buffer holds one timestamp for each event, then the batch's end and start. */
    struct staging staging;
    VkQueryPool bounds;
    bool repeats_commands; /* so their timestamps overwrote each other */

    struct frame_times frame; /* a frame's end */
};

struct timing {
    double tick_ns;
    bool times_each_call, times_draws, cuts_raster; /* what the tool asks for; see records.h */
    uint32_t warm_up;
    PFN_vkVoidFunction *counted; /* see counting.h */
    struct table pipelines;      /* see pipelines.h, for the next one too */
    atomic_uint pipelines_made;
    atomic_uint frames_run;     /* since any steps */
    atomic_bool awaits_picture; /* a read has ended a frame, and nothing was submitted since */
    _Atomic int64_t frame_start, frame_drawn; /* on the real clock */
    pthread_mutex_t lock;                     /* guards the rest */
    struct step *oldest, **newest, *spare;
    uint32_t frames_ended;  /* among the steps */
    struct span_list spans; /* of the frame being collected */
};

/* A new or recycled step, or NULL after reporting the problem. */
struct step *timeline_take(struct layer_queue *queue, struct layer_device *device,
                           enum step_kind kind);
void timeline_append(struct layer_device *device, struct step *step);
/* For a step that will not be appended. */
void timeline_recycle(struct layer_device *device, struct step *step);

#endif
