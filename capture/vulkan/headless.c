#include "capture/vulkan/headless.h"

#include "capture/vulkan/ending.h"
#include "capture/vulkan/timing.h"

struct timeline {
    uint64_t key;
    uint64_t promised; /* it will get this far with no more help from the program */
};

struct backlog {
    struct backlog *next;
    enum {
        BACKLOG_WAIT,
        BACKLOG_SIGNAL,
        BACKLOG_FRAME
    } kind;
    VkSemaphore semaphore;
    uint64_t value;
    struct picture *picture;
    VkFence fence;    /* follows the copy into the picture */
    bool overwritten; /* the same copy was submitted again before this one could be collected */
};

/* Guards every backlog, and the count of frames that all devices share. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

bool headless_may_have_frames(const struct layer_device *device)
{
    return device->recordings && (device->has_frame_boundaries ||
                                  device->host->config->boundary == CAPTURE_BOUNDARY_READ);
}

bool headless_copies_end_frames(const struct layer_device *device)
{
    return device->host->config->boundary == CAPTURE_BOUNDARY_READ && !device->names_its_frames;
}

static void append(struct layer_device *device, struct backlog entry)
{
    struct backlog *added = malloc(sizeof *added), **link = &device->backlog;
    if (!added) {
        device->host->problem(LAYER_NO_MEMORY);
        return;
    }
    *added = entry;
    pthread_mutex_lock(&lock);
    for (; *link; link = &(*link)->next)
        (*link)->overwritten |= entry.picture && (*link)->picture == entry.picture;
    *link = added;
    pthread_mutex_unlock(&lock);
}

void headless_add_wait(struct layer_device *device, VkSemaphore semaphore, uint64_t value)
{
    if (table_find(&device->timelines, (uint64_t)semaphore))
        append(device,
               (struct backlog){.kind = BACKLOG_WAIT, .semaphore = semaphore, .value = value});
}

void headless_add_signal(struct layer_device *device, VkSemaphore semaphore, uint64_t value)
{
    if (table_find(&device->timelines, (uint64_t)semaphore))
        append(device,
               (struct backlog){.kind = BACKLOG_SIGNAL, .semaphore = semaphore, .value = value});
}

void headless_add_frame(struct layer_queue *queue, struct picture *picture)
{
    struct layer_device *device = queue->device;
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence = VK_NULL_HANDLE;
    pthread_mutex_lock(&queue->lock);
    layer_acting_alone = true;
    bool fenced =
        !picture || (device->CreateFence(device->handle, &info, NULL, &fence) == VK_SUCCESS &&
                     device->QueueSubmit(queue->handle, 0, NULL, fence) == VK_SUCCESS);
    layer_acting_alone = false;
    pthread_mutex_unlock(&queue->lock);
    if (!fenced) {
        device->host->problem("a frame could not be read back: Vulkan refused a fence");
        return;
    }
    if (picture)
        depth_plane_end_frame(device, picture->depth.part);
    ending_watch_thread();
    append(device, (struct backlog){
                       .kind = BACKLOG_FRAME, .picture = picture_share(picture), .fence = fence});
}

/* `problem` says why there are no pixels, in case they are wanted. Call with the lock held. */
static void end_frame(struct layer_device *device, const struct picture *picture,
                      const char *problem)
{
    const struct capture_host *host = device->host;
    struct capture_ticket ticket = host->frame_begin((uintptr_t)device->handle);
    if (ticket.read && problem)
        layer_problem(host, "frame %u could not be read back: %s", ticket.index, problem);
    else if (ticket.read && picture && picture->staging.mapped)
        picture_send(picture, device, &ticket, NULL);
    timing_begin_present(device);
    timing_end_frame(device, &ticket);
    host->frame_end(&ticket);
}

void headless_end_frame(struct layer_device *device, const struct capture_image *image,
                        void *pixels)
{
    struct picture picture = {.staging.mapped = pixels,
                              .image = *image,
                              .depth.why_not =
                                  "an image that is copied on the host comes without it"};
    ending_watch_thread();
    pthread_mutex_lock(&lock);
    end_frame(device, &picture, NULL);
    pthread_mutex_unlock(&lock);
}

static void take_frame(struct layer_device *device, const struct backlog *frame)
{
    struct picture *picture = frame->picture;
    const char *problem = NULL;
    if (picture &&
        device->WaitForFences(device->handle, 1, &frame->fence, VK_TRUE, UINT64_MAX) != VK_SUCCESS)
        problem = "the Vulkan device was lost";
    else if (frame->overwritten)
        problem = "its command buffer ran again before the frame could be collected";
    device->DestroyFence(device->handle, frame->fence, NULL);
    end_frame(device, picture, problem);
    picture_drop(picture, device);
}

/* A semaphore that has been destroyed holds nothing up. */
static bool will_be_signalled(struct layer_device *device, const struct backlog *wait)
{
    const struct timeline *timeline = table_find(&device->timelines, (uint64_t)wait->semaphore);
    uint64_t now = 0;
    return !timeline || timeline->promised >= wait->value ||
           device->GetSemaphoreCounterValue(device->handle, wait->semaphore, &now) != VK_SUCCESS ||
           now >= wait->value;
}

/* Returns whether the entry is done with. `held_up` means that an earlier one is not. */
static bool settle(struct layer_device *device, const struct backlog *entry, bool held_up)
{
    if (entry->kind == BACKLOG_WAIT)
        return will_be_signalled(device, entry);
    if (entry->kind == BACKLOG_SIGNAL) {
        struct timeline *timeline = table_find(&device->timelines, (uint64_t)entry->semaphore);
        if (!held_up && timeline && timeline->promised < entry->value)
            timeline->promised = entry->value;
        return !held_up;
    }
    /* What holds the backlog up may be on another queue. */
    if (held_up && entry->fence &&
        device->GetFenceStatus(device->handle, entry->fence) == VK_NOT_READY)
        return false;
    take_frame(device, entry);
    return true;
}

void headless_collect(struct layer_device *device)
{
    if (!headless_may_have_frames(device))
        return;
    bool held_up = false;
    pthread_mutex_lock(&lock);
    for (struct backlog **link = &device->backlog, *entry; (entry = *link);) {
        if (settle(device, entry, held_up)) {
            *link = entry->next;
            free(entry);
        } else if (entry->kind == BACKLOG_FRAME) {
            break; /* frames end in order */
        } else {
            held_up = true;
            link = &entry->next;
        }
    }
    pthread_mutex_unlock(&lock);
}

void headless_close(struct layer_device *device)
{
    table_release(&device->timelines);
    headless_collect(device);
    if (device->host && device->has_frame_boundaries)
        device->host->surface_retire((uintptr_t)device->handle);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_semaphore(VkDevice handle,
                                                       const VkSemaphoreCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSemaphore *created)
{
    struct layer_device *device = layer_device_of(handle);
    const VkSemaphoreTypeCreateInfo *type =
        layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    VkResult result = device->CreateSemaphore(handle, info, allocator, created);
    if (result == VK_SUCCESS && type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE)
        layer_remember(device, &device->timelines, (uint64_t)*created, sizeof(struct timeline));
    return result;
}

/* A later semaphore may get the same handle, so the backlog forgets this one. */
static VKAPI_ATTR void VKAPI_CALL destroy_semaphore(VkDevice handle, VkSemaphore semaphore,
                                                    const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    pthread_mutex_lock(&lock);
    table_delete(&device->timelines, (uint64_t)semaphore);
    for (struct backlog *entry = device->backlog; entry; entry = entry->next)
        if (entry->semaphore == semaphore)
            entry->semaphore = VK_NULL_HANDLE;
    pthread_mutex_unlock(&lock);
    device->DestroySemaphore(handle, semaphore, allocator);
}

static VkResult collected(struct layer_device *device, VkResult result)
{
    headless_collect(device);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL signal_semaphore(VkDevice handle,
                                                       const VkSemaphoreSignalInfo *info)
{
    struct layer_device *device = layer_device_of(handle);
    return collected(device, device->SignalSemaphore(handle, info));
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_semaphores(VkDevice handle,
                                                      const VkSemaphoreWaitInfo *info,
                                                      uint64_t timeout)
{
    struct layer_device *device = layer_device_of(handle);
    return collected(device, device->WaitSemaphores(handle, info, timeout));
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_fences(VkDevice handle, uint32_t count,
                                                      const VkFence *fences, VkBool32 all,
                                                      uint64_t timeout)
{
    struct layer_device *device = layer_device_of(handle);
    return collected(device, device->WaitForFences(handle, count, fences, all, timeout));
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_device(VkDevice handle)
{
    struct layer_device *device = layer_device_of(handle);
    int64_t start_ns = timing_now();
    VkResult result = collected(device, device->DeviceWaitIdle(handle));
    timing_stall(device, NULL, "vkDeviceWaitIdle", start_ns);
    return result;
}

const struct layer_hook headless_hooks[] = {LAYER_HOOK(CreateSemaphore, create_semaphore),
                                            LAYER_HOOK(DestroySemaphore, destroy_semaphore),
                                            LAYER_HOOK(SignalSemaphore, signal_semaphore),
                                            LAYER_HOOK(SignalSemaphoreKHR, signal_semaphore),
                                            LAYER_HOOK(WaitSemaphores, wait_semaphores),
                                            LAYER_HOOK(WaitSemaphoresKHR, wait_semaphores),
                                            LAYER_HOOK(WaitForFences, wait_for_fences),
                                            LAYER_HOOK(DeviceWaitIdle, wait_for_device),
                                            {0}};
