#include "capture/vulkan/counting.h"

#include "capture/vulkan/pipelines.h"
#include "capture/vulkan/timeline.h"

#include <stdio.h>

enum {
#define COUNTED(name, parameters, arguments, size) INDEX_OF_##name,
#include "capture/vulkan/counted.def"
    COUNTED_COMMANDS
};

bool counting_open(struct layer_device *device)
{
    static const char *const names[] = {
#define COUNTED(name, parameters, arguments, size) "vk" #name,
#include "capture/vulkan/counted.def"
    };
    PFN_vkVoidFunction *next = device->timing->counted = calloc(COUNTED_COMMANDS, sizeof *next);
    for (size_t i = 0; next && i < COUNTED_COMMANDS; i++)
        next[i] = device->GetDeviceProcAddr(device->handle, names[i]);
    return next != NULL;
}

/* In a render pass, one command's end is the next one's start. */
struct counted_call counting_begin(VkCommandBuffer commands)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = device->timing ? recording_of(device, commands) : NULL;
    if (!recording || !recording->timeable)
        return (struct counted_call){device, .commands = commands};
    if (recording->times_calls && !recording->follows_timed_call)
        recording_add(device, commands, EVENT_CALL_BEGIN, NULL);
    return (struct counted_call){device, commands, recording, timing_now()};
}

static void end_call(const struct counted_call *call, const char *name, struct tally tally)
{
    struct recording *recording = call->recording;
    if (!recording)
        return;
    tally.call = name;
    tally.count = 1;
    tally.cpu_ns = timing_now() - call->start_ns;
    struct event_list *events = &recording->events;
    struct event *last = events->count ? &events->items[events->count - 1] : NULL;
    if (!recording->times_calls && last && last->tally.call == name) {
        tally_add(&last->tally, &tally);
        return;
    }
    struct event event = {EVENT_CALL, .tally = tally};
    if (!recording->times_calls) {
        event_list_append(events, &event, 1);
        return;
    }
    if (tally.draws) {
        call->device->host->backtrace(&event.tally.caller, 1);
        pipelines_describe(call->device, recording->pipeline, event.name);
    }
    recording_add_event(call->device, call->commands, &event);
    recording->follows_timed_call = recording->in_pass && event.pool;
}

void counting_end_painting(const struct counted_call *call, const char *name)
{
    end_call(call, name, (struct tally){.flags = PROFILE_CALL_RASTERISES});
}

static struct tally computed(void)
{
    return (struct tally){.flags = PROFILE_CALL_COMPUTES};
}

static struct tally uncounted(uint32_t draws)
{
    return (struct tally){
        .flags = PROFILE_CALL_RASTERISES, .draws = draws, .uncounted_draws = draws};
}

/* `count` draws, whose numbers of vertices lie `stride` bytes apart. */
static struct tally listed(const struct counted_call *call, const uint32_t *vertices,
                           uint32_t stride, uint32_t count, uint32_t instances, bool indexed)
{
    /* The vertices that come before the first primitive's own, and those that each one adds. */
    static const struct {
        uint8_t before, each;
    } shapes[] = {[VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {0, 1},
                  [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {0, 2},
                  [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {1, 1},
                  [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {0, 3},
                  [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {2, 1},
                  [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {2, 1},
                  [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {0, 4},
                  [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {3, 1},
                  [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {0, 6},
                  [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = {4, 2}};
    const struct assembly *assembly = call->recording ? &call->recording->assembly : NULL;
    if (!assembly || (size_t)assembly->topology >= sizeof shapes / sizeof *shapes ||
        (indexed && assembly->restarts))
        return uncounted(count);
    struct tally tally = {.flags = PROFILE_CALL_RASTERISES, .draws = count};
    uint32_t before = shapes[assembly->topology].before, each = shapes[assembly->topology].each;
    for (size_t i = 0; i < count; i++) {
        uint32_t given = *(const uint32_t *)((const char *)vertices + i * stride);
        tally.primitives += given > before ? (uint64_t)((given - before) / each) * instances : 0;
    }
    return tally;
}

#define SPREAD(...) __VA_ARGS__
#define COUNTED(name, parameters, arguments, size)                                              \
    static VKAPI_ATTR void VKAPI_CALL count_##name(VkCommandBuffer commands, SPREAD parameters) \
    {                                                                                           \
        struct counted_call call = counting_begin(commands);                                    \
        PFN_vkVoidFunction next = call.device->timing->counted[INDEX_OF_##name];                \
        ((__typeof__(&count_##name))next)(commands, SPREAD arguments);                          \
        end_call(&call, "vk" #name, size);                                                      \
    }
#include "capture/vulkan/counted.def"

const struct layer_hook counting_hooks[] = {
#define COUNTED(name, parameters, arguments, size) {"vk" #name, (PFN_vkVoidFunction)count_##name},
#include "capture/vulkan/counted.def"
    {0}};
