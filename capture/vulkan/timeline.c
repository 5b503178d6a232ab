#include "capture/vulkan/timeline.h"

#include "capture/vulkan/counting.h"

#include <stdio.h>
#include <time.h>

enum {
    FRAMES_RECORDED_AHEAD = 4
};

int64_t timing_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void timing_open(struct layer_device *device, const VkPhysicalDeviceProperties *properties)
{
    if (strcmp(device->host->config->tool, PROFILE_EXTENSION) != 0 || !device->recordings)
        return;
    struct timing *timing = device->timing = malloc(sizeof *timing);
    bool allocated = timing != NULL;
    bool timeable = false;
    bool on_cpu = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    for (uint32_t i = 0; allocated && i < device->queue_count; i++) {
        if (!queue_is_timeable(&device->queues[i]))
            continue;
        timeable = true;
        allocated = (device->queues[i].labels = calloc(1, sizeof(struct label_stack))) != NULL;
    }
    device->recordings->writes_per_stamp = on_cpu ? 2 : 1;
    const char *warm_up = getenv(PROFILE_ENV_WARM_UP);
    if (timing)
        *timing = (struct timing){.times_each_call = getenv(PROFILE_ENV_EACH_CALL) != NULL,
                                  .times_draws = getenv(PROFILE_ENV_DRAWS) != NULL,
                                  .cuts_raster = getenv(PROFILE_ENV_NO_RASTER) != NULL,
                                  .warm_up = warm_up ? (uint32_t)strtoul(warm_up, NULL, 10) : 0,
                                  .tick_ns = properties->limits.timestampPeriod,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .newest = &timing->oldest,
                                  .frame_start = timing_now()};
    if (!allocated || !counting_open(device)) {
        device->host->problem("there was no memory to profile a Vulkan device");
        timing_close(device);
    } else if (!timeable) {
        device->host->problem("GPU time cannot be measured: the program's Vulkan queues have no "
                              "timestamps");
    }
}

/* Timing each draw is slow, so that run spares the warm-up what is known not to outlast it. */
bool timing_wants_each_call(const struct layer_device *device, bool is_submitted_once)
{
    const struct timing *timing = device->timing;
    if (!timing || !timing->times_draws)
        return timing && timing->times_each_call;
    return !is_submitted_once || timing->frames_run + FRAMES_RECORDED_AHEAD >= timing->warm_up;
}

static int64_t elapsed_ns(const struct step *step, uint64_t from, uint64_t to)
{
    uint32_t bits = step->queue->abilities.timestampValidBits;
    uint64_t mask = bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
    uint64_t ticks = (to - from) & mask;
    /* The counter may wrap, but half its range in one batch means that it stepped back. */
    return ticks > mask / 2 ? 0 : (int64_t)((double)ticks * step->queue->device->timing->tick_ns);
}

static void read_batch(const struct step *step, struct span_list *spans)
{
    struct label_stack *stack = step->queue->labels;
    const uint64_t *stamps = step->staging.mapped;
    uint64_t start = stamps[step->events.count + 1];
    int64_t length = elapsed_ns(step, start, stamps[step->events.count]);
    int64_t reached = 0, waited = 0;
    for (size_t i = 0; i < step->events.count; i++) {
        const struct event *event = &step->events.items[i];
        int64_t at = event->pool ? elapsed_ns(step, start, stamps[i]) : 0;
        at = at < reached ? reached : at > length ? length : at;
        waited += event->kind == EVENT_HOST_WAIT_END ? at - reached : 0;
        reached = at;
        spans_apply(stack, event, stack->busy_ns + reached - waited, spans);
    }
    stack->busy_ns += length - waited;
    spans->busy_ns += length - waited;
}

static void finish_frame(struct layer_device *device, const struct frame_times *frame)
{
    struct span_list *spans = &device->timing->spans;
    for (uint32_t i = 0; i < device->queue_count; i++)
        if (device->queues[i].labels)
            spans_end_frame(device->queues[i].labels, spans);
    if (frame->ticket.wanted && spans->incomplete)
        layer_problem(device->host,
                      "frame %u has more labels, render passes and calls than can be timed",
                      frame->ticket.index);
    spans_report(device->host, frame, spans);
    *spans = (struct span_list){spans->items, .capacity = spans->capacity,
                                .tallies = spans->tallies, .tally_capacity = spans->tally_capacity};
    for (uint32_t i = 0; i < device->queue_count; i++)
        if (device->queues[i].labels)
            spans_begin_frame(device->queues[i].labels, spans);
}

static void read_step(struct layer_device *device, const struct step *step)
{
    struct span_list *spans = &device->timing->spans;
    spans->incomplete |= step->events.incomplete;
    if (step->kind == STEP_FRAME_END)
        finish_frame(device, &step->frame);
    else if (step->kind == STEP_EVENT && step->events.count)
        spans_apply(step->queue->labels, step->events.items, step->queue->labels->busy_ns, spans);
    else if (step->kind == STEP_BATCH && staging_wait(&step->staging, device) != VK_SUCCESS)
        device->host->problem("GPU time cannot be measured: the Vulkan device was lost");
    else if (step->repeats_commands)
        device->host->problem(
            "passes and draws cannot be timed in a command buffer that runs twice in one "
            "submitted batch");
    else if (step->kind == STEP_BATCH)
        read_batch(step, spans);
}

/* Reads steps in order: those that have arrived, and with `wait` all of the frames that ended. */
static void collect(struct layer_device *device, bool wait)
{
    struct timing *timing = device->timing;
    pthread_mutex_lock(&timing->lock);
    for (struct step *step; (step = timing->oldest);) {
        if (step->kind == STEP_BATCH && !(wait && timing->frames_ended) &&
            !staging_has_arrived(&step->staging, device))
            break;
        read_step(device, step);
        timing->frames_ended -= step->kind == STEP_FRAME_END;
        timing->oldest = step->next;
        step->next = timing->spare;
        timing->spare = step;
    }
    if (!timing->oldest)
        timing->newest = &timing->oldest;
    pthread_mutex_unlock(&timing->lock);
}

struct step *timeline_take(struct layer_queue *queue, struct layer_device *device,
                           enum step_kind kind)
{
    struct timing *timing = device->timing;
    collect(device, false);
    pthread_mutex_lock(&timing->lock);
    struct step *step = timing->spare;
    if (step)
        timing->spare = step->next;
    pthread_mutex_unlock(&timing->lock);
    if (!step && !(step = calloc(1, sizeof *step))) {
        device->host->problem("there was no memory to time a Vulkan frame");
        return NULL;
    }
    step->next = NULL;
    step->kind = kind;
    step->queue = queue;
    step->events.count = 0;
    step->events.incomplete = step->repeats_commands = false;
    return step;
}

void timeline_append(struct layer_device *device, struct step *step)
{
    struct timing *timing = device->timing;
    pthread_mutex_lock(&timing->lock);
    *timing->newest = step;
    timing->newest = &step->next;
    timing->frames_ended += step->kind == STEP_FRAME_END;
    if (step->kind != STEP_EVENT)
        timing->awaits_picture =
            step->kind == STEP_FRAME_END && device->host->config->boundary == CAPTURE_BOUNDARY_READ;
    pthread_mutex_unlock(&timing->lock);
}

void timeline_recycle(struct layer_device *device, struct step *step)
{
    pthread_mutex_lock(&device->timing->lock);
    step->next = device->timing->spare;
    device->timing->spare = step;
    pthread_mutex_unlock(&device->timing->lock);
}

static void append_event(struct layer_queue *queue, const struct event *event)
{
    struct step *step = queue->labels ? timeline_take(queue, queue->device, STEP_EVENT) : NULL;
    if (!step)
        return;
    event_list_append(&step->events, event, 1);
    timeline_append(queue->device, step);
}

void timing_queue_label(struct layer_queue *queue, const char *name)
{
    struct event event = {.kind = name ? EVENT_QUEUE_LABEL_BEGIN : EVENT_QUEUE_LABEL_END};
    snprintf(event.name, sizeof event.name, "%s", name ? name : "");
    append_event(queue, &event);
}

/* As in GL, a program may wait for the picture whose reading ends its frame. A wait for the device,
 * or for a queue that is not timed, counts among the labels of the first queue that is. */
void timing_stall(struct layer_device *device, struct layer_queue *queue, const char *call,
                  int64_t start_ns)
{
    if (!device->timing || atomic_exchange(&device->timing->awaits_picture, false))
        return;
    struct event event = {EVENT_CALL, .tally = {call, .flags = PROFILE_CALL_STALLS, .count = 1,
                                                .cpu_ns = timing_now() - start_ns}};
    device->host->backtrace(&event.tally.caller, 1);
    for (uint32_t i = 0; (!queue || !queue->labels) && i < device->queue_count; i++)
        queue = &device->queues[i];
    if (queue)
        append_event(queue, &event);
}

void timing_begin_present(struct layer_device *device)
{
    if (device->timing)
        device->timing->frame_drawn = timing_now();
}

/* With several windows, a frame runs from one presentation of the first to the next. */
void timing_end_frame(struct layer_device *device, const struct capture_ticket *ticket)
{
    struct timing *timing = device->timing;
    struct step *step =
        timing && ticket->surface == 0 ? timeline_take(NULL, device, STEP_FRAME_END) : NULL;
    if (!step)
        return;
    timing->frames_run += !ticket->is_played;
    int64_t now = timing_now();
    step->frame = (struct frame_times){*ticket, atomic_exchange(&timing->frame_start, now),
                                       timing->frame_drawn, now};
    timeline_append(device, step);
    collect(device, ticket->wanted && !ticket->next_wanted);
}

void timing_deliver(struct layer_device *device)
{
    if (device->timing)
        collect(device, true);
}

void timing_close(struct layer_device *device)
{
    struct timing *timing = device->timing;
    if (!timing)
        return;
    timing->frames_ended++; /* so that work after the last frame is waited for too */
    collect(device, true);
    for (struct step *step; (step = timing->spare); free(step)) {
        timing->spare = step->next;
        staging_release(&step->staging, device);
        device->DestroyQueryPool(device->handle, step->bounds, NULL);
        free(step->events.items);
    }
    for (uint32_t i = 0; i < device->queue_count; i++) {
        free(device->queues[i].labels);
        device->queues[i].labels = NULL;
    }
    free(timing->spans.items);
    free(timing->spans.tallies);
    free((void *)timing->counted);
    table_release(&timing->pipelines);
    free(timing);
    device->timing = NULL;
}
