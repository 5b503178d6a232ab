/* What the layer knows of each of the program's command buffers: its effects on images, and the
 * timestamps that were written into it while profiling. */
#ifndef CAPTURE_VULKAN_RECORDING_H
#define CAPTURE_VULKAN_RECORDING_H

#include "capture/profile/records.h"
#include "capture/vulkan/effects.h"

enum event_kind {
    EVENT_QUEUE_LABEL_BEGIN, /* each end follows its beginning */
    EVENT_QUEUE_LABEL_END,
    EVENT_LABEL_BEGIN,
    EVENT_LABEL_END,
    EVENT_PASS_BEGIN,
    EVENT_PASS_END,
    EVENT_HOST_WAIT_BEGIN, /* the GPU waits for the program to set an event */
    EVENT_HOST_WAIT_END,
    EVENT_CALL_BEGIN, /* only a call that is timed by itself has one */
    EVENT_CALL
};

/* One or more calls of one command. */
struct tally {
    const char *call;
    const void *caller; /* of a stall, or of a draw that is timed by itself */
    uint32_t flags;     /* enum profile_tally_flag */
    uint64_t count, draws, primitives, uncounted_draws;
    int64_t cpu_ns, gpu_ns;
};

void tally_add(struct tally *sum, const struct tally *more);

/* What a render pass draws into. Each is a hash over its attachments. */
struct pass_target {
    uint64_t look;   /* of their sizes, formats, samples and usage */
    uint64_t images; /* of the colour attachments' handles, or without any, the others' */
};

struct event {
    enum event_kind kind;
    VkQueryPool pool; /* null where no timestamp is written */
    uint32_t query, query_count;
    char name[EVENT_NAME_SIZE]; /* of a label, a render pass or a draw's pipeline; may be empty */
    struct tally tally;
    struct pass_target target;
};

struct event_list {
    struct event *items;
    size_t count, capacity;
    bool incomplete; /* memory ran out */
};

void event_list_append(struct event_list *list, const struct event *events, size_t count);

/* How vertices become primitives. */
struct assembly {
    VkPrimitiveTopology topology;
    bool restarts;
};

struct recording {
    uint64_t key;                   /* the command buffer */
    struct recording *next, **link; /* among the pool's */
    bool timeable;                  /* it is profiled, and its queue family has timestamps */
    bool is_secondary, in_pass, secondaries_only, suspending;
    uint32_t views; /* of the pass; a timestamp takes a query for each */
    bool times_calls, follows_timed_call;
    atomic_bool was_used; /* so the time that recording took has been counted */
    VkPipeline pipeline;
    struct assembly assembly;
    struct attachments attachments; /* of the latest render pass */
    struct effects effects;
    struct event_list events;
    VkQueryPool *query_pools;
    uint32_t query_pool_count, queries_used;
};

/* The device's command pools and command buffers. */
struct recordings {
    struct table pools, buffers;
    /* Lavapipe starts the work before a timestamp, but takes the time only with the next work that
     * it starts. On a CPU device a second timestamp, which is never read, makes that happen now. */
    uint32_t writes_per_stamp;
};

void recordings_open(struct layer_device *device);
void recordings_close(struct layer_device *device);

/* NULL if the layer had no memory to follow that command buffer. */
struct recording *recording_of(const struct layer_device *device, VkCommandBuffer commands);
void recording_stamp(const struct layer_device *device, VkCommandBuffer commands, VkQueryPool pool,
                     uint32_t query, uint32_t query_count);
/* Adds an event and, where that is allowed, writes its timestamp. */
void recording_add(const struct layer_device *device, VkCommandBuffer commands,
                   enum event_kind kind, const char *name);
void recording_add_event(const struct layer_device *device, VkCommandBuffer commands,
                         struct event *event);
/* Adds the events of a command buffer that is submitted or executed. It may be NULL. */
void recording_use(struct recording *recording, struct event_list *list);

/* The layer resets and fetches queries with commands that a transfer queue lacks. */
static inline bool queue_is_timeable(const struct layer_queue *queue)
{
    return queue->abilities.timestampValidBits &&
           queue->abilities.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
}

#endif
