/* Finds the layer's own data from a dispatchable handle. */
#include "capture/vulkan/blame/stage.h"

#include <stdarg.h>
#include <stdio.h>

_Thread_local bool layer_acting_alone;

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static struct layer_entry *entries;

static const void *dispatch_of(const void *handle)
{
    return *(const void *const *)handle;
}

void layer_register(struct layer_entry *entry, const void *handle)
{
    pthread_rwlock_wrlock(&lock);
    *entry = (struct layer_entry){.next = entries, .dispatch = dispatch_of(handle)};
    entries = entry;
    pthread_rwlock_unlock(&lock);
}

void layer_unregister(struct layer_entry *entry)
{
    pthread_rwlock_wrlock(&lock);
    struct layer_entry **link = &entries;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    pthread_rwlock_unlock(&lock);
}

static void *find(const void *handle)
{
    pthread_rwlock_rdlock(&lock);
    struct layer_entry *entry = entries;
    while (entry && entry->dispatch != dispatch_of(handle))
        entry = entry->next;
    pthread_rwlock_unlock(&lock);
    return entry;
}

struct layer_instance *layer_instance_of(const void *handle)
{
    return find(handle);
}

struct layer_device *layer_device_of(const void *handle)
{
    return find(handle);
}

struct layer_queue *layer_queue_of(const struct layer_device *device, VkQueue handle)
{
    for (uint32_t i = 0; i < device->queue_count; i++)
        if (device->queues[i].handle == handle)
            return &device->queues[i];
    return NULL;
}

PFN_vkVoidFunction layer_find_command(const struct layer_device *device, const char *name)
{
    PFN_vkVoidFunction found = device->GetDeviceProcAddr(device->handle, name);
    if (!found && strstr(name, "DebugUtils"))
        found = device->instance->GetInstanceProcAddr(device->instance->handle, name);
    return stage_wrap(device, name, found);
}

const void *layer_find_in_chain(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

bool layer_flag_in_chain(const void *chain, VkStructureType type, size_t offset)
{
    const VkBool32 *words = layer_find_in_chain(chain, type);
    return words && words[offset / sizeof *words];
}

struct version_text layer_version_text(uint32_t version)
{
    struct version_text written;
    snprintf(written.text, sizeof written.text, "%u.%u.%u", VK_API_VERSION_MAJOR(version),
             VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    return written;
}

void layer_problem(const struct capture_host *host, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    host->problem(text);
}

void *layer_remember(const struct layer_device *device, struct table *table, uint64_t key,
                     size_t size)
{
    void *item = table_add(table, key, size);
    if (!item)
        device->host->problem(LAYER_NO_MEMORY);
    return item;
}
