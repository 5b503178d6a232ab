/* What the layer knows of each of the program's command buffers: its effects on images, and the
 * timestamps that were written into it while profiling. */
#ifndef CAPTURE_VULKAN_RECORDING_H
#define CAPTURE_VULKAN_RECORDING_H

#include "capture/vulkan/effects.h"

enum {
    EVENT_NAME_SIZE = 128
};

enum event_kind {
    EVENT_QUEUE_LABEL_BEGIN, /* each end follows its beginning */
    EVENT_QUEUE_LABEL_END,
    EVENT_LABEL_BEGIN,
    EVENT_LABEL_END,
    EVENT_PASS_BEGIN,
    EVENT_PASS_END
};

struct event {
    enum event_kind kind;
    VkQueryPool pool; /* null where no timestamp may be written */
    uint32_t query, query_count;
    char name[EVENT_NAME_SIZE]; /* empty for an end, and for a render pass without a name */
};

struct event_list {
    struct event *items;
    size_t count, capacity;
    bool incomplete; /* memory ran out */
};

void event_list_append(struct event_list *list, const struct event *events, size_t count);

struct recording {
    uint64_t key;                   /* the command buffer */
    struct recording *next, **link; /* among the pool's */
    bool timeable;                  /* it is profiled, and its queue family has timestamps */
    bool in_pass, secondaries_only, suspending;
    struct attachments attachments; /* of the latest render pass */
    struct effects effects;
    struct event_list events;
    VkQueryPool *query_pools;
    uint32_t query_pool_count, queries_used;
};

/* The device's command pools, command buffers and named render passes. */
struct recordings {
    struct table pools, buffers, pass_names;
    /* In a multiview pass one timestamp takes a query for each view. */
    uint32_t queries_in_pass;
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
/* Leaves `name` alone for a render pass that has none. */
void recording_pass_name(const struct layer_device *device, VkRenderPass pass,
                         char name[EVENT_NAME_SIZE]);

/* The layer resets and fetches queries with commands that a transfer queue lacks. */
static inline bool queue_is_timeable(const struct layer_queue *queue)
{
    return queue->abilities.timestampValidBits &&
           queue->abilities.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
}

#endif
