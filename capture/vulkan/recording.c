#include "capture/vulkan/recording.h"

#include "capture/vulkan/accounts.h"
#include "capture/vulkan/pipelines.h"
#include "capture/vulkan/timing.h"

#include <stdio.h>

enum {
    QUERIES_PER_POOL = 128
};

struct command_pool {
    uint64_t key;
    bool timeable;
    struct recording *recordings;
};

void tally_add(struct tally *sum, const struct tally *more)
{
    sum->count += more->count;
    sum->draws += more->draws;
    sum->primitives += more->primitives;
    sum->uncounted_draws += more->uncounted_draws;
    sum->cpu_ns += more->cpu_ns;
    sum->gpu_ns += more->gpu_ns;
}

void event_list_append(struct event_list *list, const struct event *events, size_t count)
{
    if (list->count + count > list->capacity) {
        size_t capacity = 2 * (list->count + count);
        struct event *items = reallocarray(list->items, capacity, sizeof *items);
        if (!items) {
            list->incomplete = true;
            return;
        }
        list->items = items;
        list->capacity = capacity;
    }
    for (size_t i = 0; i < count; i++)
        list->items[list->count++] = events[i];
}

struct recording *recording_of(const struct layer_device *device, VkCommandBuffer commands)
{
    struct recordings *all = device->recordings;
    return all ? table_find(&all->buffers, (uintptr_t)commands) : NULL;
}

static bool add_query_pool(const struct layer_device *device, struct recording *recording)
{
    VkQueryPool *pools =
        reallocarray(recording->query_pools, recording->query_pool_count + 1, sizeof(VkQueryPool));
    if (!pools)
        return false;
    recording->query_pools = pools;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = QUERIES_PER_POOL};
    if (device->CreateQueryPool(device->handle, &info, NULL, &pools[recording->query_pool_count]))
        return false;
    recording->query_pool_count++;
    return true;
}

static bool take_queries(const struct layer_device *device, struct recording *recording,
                         struct event *event)
{
    const struct recordings *all = device->recordings;
    event->query_count =
        all->writes_per_stamp * (recording->in_pass && recording->views ? recording->views : 1);
    uint32_t left = QUERIES_PER_POOL - recording->queries_used % QUERIES_PER_POOL;
    recording->queries_used += left < event->query_count ? left : 0;
    uint32_t index = recording->queries_used / QUERIES_PER_POOL;
    if (index == recording->query_pool_count && !add_query_pool(device, recording))
        return false;
    event->pool = recording->query_pools[index];
    event->query = recording->queries_used % QUERIES_PER_POOL;
    recording->queries_used += event->query_count;
    return true;
}

void recording_stamp(const struct layer_device *device, VkCommandBuffer commands, VkQueryPool pool,
                     uint32_t query, uint32_t query_count)
{
    uint32_t writes = device->recordings->writes_per_stamp;
    for (uint32_t i = 0; i < writes; i++)
        device->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool,
                                  query + i * query_count / writes);
}

void recording_add_event(const struct layer_device *device, VkCommandBuffer commands,
                         struct event *event)
{
    struct recording *recording = recording_of(device, commands);
    if (!recording || !recording->timeable || recording->events.incomplete)
        return;
    bool allowed = !recording->secondaries_only && (recording->in_pass || !recording->suspending);
    if (allowed && !take_queries(device, recording, event))
        recording->events.incomplete = true;
    event_list_append(&recording->events, event, 1);
    if (event->pool && !recording->events.incomplete)
        recording_stamp(device, commands, event->pool, event->query, event->query_count);
}

void recording_add(const struct layer_device *device, VkCommandBuffer commands,
                   enum event_kind kind, const char *name)
{
    struct event event = {.kind = kind};
    snprintf(event.name, sizeof event.name, "%s", name ? name : "");
    recording_add_event(device, commands, &event);
}

void recording_use(struct recording *recording, struct event_list *list)
{
    list->incomplete |= !recording || recording->events.incomplete;
    if (!recording)
        return;
    size_t first = list->count;
    event_list_append(list, recording->events.items, recording->events.count);
    if (atomic_exchange(&recording->was_used, true))
        for (size_t i = first; i < list->count; i++)
            list->items[i].tally.cpu_ns = 0;
}

static void forget_recording(const struct layer_device *device, struct recording *recording)
{
    *recording->link = recording->next;
    if (recording->next)
        recording->next->link = recording->link;
    for (uint32_t i = 0; i < recording->query_pool_count; i++)
        device->DestroyQueryPool(device->handle, recording->query_pools[i], NULL);
    free(recording->query_pools);
    free(recording->events.items);
    free(recording->attachments.items);
    effects_clear(&recording->effects, device);
    free(recording->effects.items);
    struct recordings *all = device->recordings;
    table_delete(&all->buffers, recording->key);
}

static void forget_pool(const struct layer_device *device, uint64_t key)
{
    struct recordings *all = device->recordings;
    struct command_pool *pool = table_find(&all->pools, key);
    while (pool && pool->recordings)
        forget_recording(device, pool->recordings);
    table_delete(&all->pools, key);
}

void recordings_open(struct layer_device *device)
{
    device->recordings = calloc(1, sizeof *device->recordings);
    if (!device->recordings)
        device->host->problem(LAYER_NO_MEMORY);
}

void recordings_close(struct layer_device *device)
{
    struct recordings *all = device->recordings;
    if (!all)
        return;
    for (const struct command_pool *pool; (pool = table_any(&all->pools));)
        forget_pool(device, pool->key);
    free(all);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pool(VkDevice handle,
                                                  const VkCommandPoolCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkCommandPool *created)
{
    const struct layer_device *device = layer_device_of(handle);
    struct recordings *all = device->recordings;
    VkResult result = device->CreateCommandPool(handle, info, allocator, created);
    struct command_pool *pool =
        result == VK_SUCCESS ? layer_remember(device, &all->pools, (uint64_t)*created, sizeof *pool)
                             : NULL;
    bool protected = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
    for (uint32_t i = 0; pool && !protected && i < device->queue_count; i++)
        if (device->queues[i].family == info->queueFamilyIndex)
            pool->timeable = device->timing && queue_is_timeable(&device->queues[i]);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pool(VkDevice handle, VkCommandPool pool,
                                               const VkAllocationCallbacks *allocator)
{
    const struct layer_device *device = layer_device_of(handle);
    forget_pool(device, (uint64_t)pool);
    device->DestroyCommandPool(handle, pool, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_buffers(VkDevice handle,
                                                       const VkCommandBufferAllocateInfo *info,
                                                       VkCommandBuffer *buffers)
{
    const struct layer_device *device = layer_device_of(handle);
    struct recordings *all = device->recordings;
    VkResult result = device->AllocateCommandBuffers(handle, info, buffers);
    struct command_pool *pool = table_find(&all->pools, (uint64_t)info->commandPool);
    for (uint32_t i = 0; result == VK_SUCCESS && pool && i < info->commandBufferCount; i++) {
        struct recording *added =
            layer_remember(device, &all->buffers, (uintptr_t)buffers[i], sizeof *added);
        if (!added)
            break;
        added->timeable = pool->timeable;
        added->is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
        added->link = &pool->recordings;
        added->next = pool->recordings;
        if (added->next)
            added->next->link = &added->next;
        pool->recordings = added;
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL free_buffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                                               const VkCommandBuffer *buffers)
{
    const struct layer_device *device = layer_device_of(handle);
    for (uint32_t i = 0; i < count; i++) {
        struct recording *recording = recording_of(device, buffers[i]);
        if (recording)
            forget_recording(device, recording);
    }
    device->FreeCommandBuffers(handle, pool, count, buffers);
}

static uint32_t inherited_views(struct layer_device *device,
                                const VkCommandBufferInheritanceInfo *info)
{
    const struct known_pass *pass = table_find(&device->passes, (uint64_t)info->renderPass);
    const VkCommandBufferInheritanceRenderingInfo *rendering = layer_find_in_chain(
        info->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    return (uint32_t)__builtin_popcount(pass        ? pass->view_mask
                                        : rendering ? rendering->viewMask
                                                    : 0);
}

static VKAPI_ATTR VkResult VKAPI_CALL begin_buffer(VkCommandBuffer commands,
                                                   const VkCommandBufferBeginInfo *info)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    if (recording) {
        effects_clear(&recording->effects, device);
        recording->events.count = recording->queries_used = 0;
        recording->events.incomplete = recording->secondaries_only = recording->suspending = false;
        recording->was_used = recording->follows_timed_call = false;
        recording->pipeline = VK_NULL_HANDLE;
        recording->times_calls = timing_wants_each_call(
            device, info->flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
        recording->in_pass = recording->is_secondary && info->pInheritanceInfo &&
                             info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
        recording->views = recording->in_pass ? inherited_views(device, info->pInheritanceInfo) : 0;
    }
    return device->BeginCommandBuffer(commands, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL name_object(VkDevice handle,
                                                  const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct layer_device *device = layer_device_of(handle);
    struct known_pass *pass = info->objectType == VK_OBJECT_TYPE_RENDER_PASS
                                  ? table_find(&device->passes, info->objectHandle)
                                  : NULL;
    if (pass)
        snprintf(pass->name, sizeof pass->name, "%s", info->pObjectName ? info->pObjectName : "");
    if (info->objectType == VK_OBJECT_TYPE_PIPELINE)
        pipelines_name(device, (VkPipeline)info->objectHandle, info->pObjectName);
    accounts_name(device, info);
    return device->SetDebugUtilsObjectNameEXT(handle, info);
}

const struct layer_hook recording_hooks[] = {LAYER_HOOK(CreateCommandPool, create_pool),
                                             LAYER_HOOK(DestroyCommandPool, destroy_pool),
                                             LAYER_HOOK(AllocateCommandBuffers, allocate_buffers),
                                             LAYER_HOOK(FreeCommandBuffers, free_buffers),
                                             LAYER_HOOK(BeginCommandBuffer, begin_buffer),
                                             LAYER_HOOK(SetDebugUtilsObjectNameEXT, name_object),

                                             {0}};
