/* The Vulkan layer's view of instances, devices and queues. The layer sits between the program and
 * Khronos validation, so its own calls are validated too. It reports through the preloaded hook. */
#ifndef CAPTURE_VULKAN_LAYER_H
#define CAPTURE_VULKAN_LAYER_H

#include "capture/host.h"
#include "capture/vulkan/settings.h"
#include "capture/vulkan/table.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    LAYER_MAX_FAMILIES = 64,
    EVENT_NAME_SIZE = 128 /* of a label, a render pass or a pipeline */
};

/* An instance or a device, found by the loader's dispatch pointer, which its children share. */
struct layer_entry {
    struct layer_entry *next;
    const void *dispatch;
};

struct layer_instance {
    struct layer_entry entry;
    VkInstance handle;
    const struct capture_host *host; /* NULL when the layer only passes calls on */
    const struct capture_host *hook; /* the same, but set for a GL driver's instance too */
    struct validation_settings settings;
    bool validated, added_debug_utils;
    const char *why_unvalidated;
    VkDebugUtilsMessengerEXT messenger;
    _Atomic(struct listener *) listeners;
    uint32_t program_version;        /* of Vulkan, as the program asked for it */
    _Atomic uint32_t driver_version; /* the newest that the program has been shown, or 0 */
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
#define INSTANCE_COMMAND(name) PFN_vk##name name;
#include "capture/vulkan/commands.def"
    /* These have no types here, which would take the headers of X. */
    PFN_vkVoidFunction create_xcb_surface, create_xlib_surface;
};

struct layer_queue {
    struct layer_device *device;
    VkQueue handle;
    uint32_t family;
    VkQueueFamilyProperties abilities;
    /* Held around every use, because the layer may borrow a queue from another thread. */
    pthread_mutex_t lock;
    struct label_stack *labels; /* NULL unless the queue is being timed */
};

enum {
    LAYER_ACCOUNTED_TYPES = 3
};

struct layer_device {
    struct layer_entry entry;
    VkDevice handle;
    VkPhysicalDevice physical;
    struct layer_instance *instance;
    const struct capture_host *host; /* the instance's */
    struct layer_queue *queues;
    uint32_t queue_count;
    struct layer_device *next_watched; /* see ending.h */

    pthread_mutex_t frames_lock; /* guards the next three */
    struct swapchain *swapchains;
    struct readback *marks;
    VkImage named_image; /* by a frame boundary, for the frame that is being submitted */

    VkPhysicalDeviceMemoryProperties memory;
    struct recordings *recordings;                    /* NULL unless frames are being taken */
    struct table images, host_buffers, host_memories; /* see resources.h */
    struct table views, framebuffers, passes;         /* see attachments.h */
    struct table timelines;                           /* see headless.h, for the next one too */
    struct backlog *backlog;
    struct table accounts[LAYER_ACCOUNTED_TYPES]; /* see accounts.h */
    bool has_frame_boundaries;    /* the program has enabled VK_EXT_frame_boundary */
    bool hides_frame_boundaries;  /* and the driver lacks it */
    atomic_bool names_its_frames; /* a boundary has named an image, so copies end no more frames */
    bool has_imageless_framebuffers;
    bool resolves_depth, resolves_later_layers, separates_depth_layouts; /* see depth_resolve.h */

    struct blame_device *blame;      /* NULL unless blaming */
    struct timing *timing;           /* NULL unless profiling */
    PFN_vkSetDeviceLoaderData adopt; /* makes a queue or command buffer of ours dispatchable */
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    end_rendering_2_function CmdEndRendering2;
    bind_shaders_function CmdBindShaders;
    copy_image_to_memory_function CopyImageToMemory;
#define DEVICE_COMMAND(name) PFN_vk##name name;
#include "capture/vulkan/commands.def"
};

/* A command that the layer takes over. Each file's list ends with a nameless entry. */
struct layer_hook {
    const char *name;
    PFN_vkVoidFunction function;
};
#define LAYER_HOOK(name, function)                                                     \
    {                                                                                  \
        "vk" #name, (PFN_vkVoidFunction) _Generic(function, PFN_vk##name : (function)) \
    }

extern const struct layer_hook instance_hooks[], x_surface_hooks[], listener_hooks[],
    device_lifetime_hooks[], queue_hooks[], swapchain_hooks[], present_hooks[], recording_hooks[],
    pass_hooks[], submit_hooks[], resource_hooks[], copy_hooks[], headless_hooks[], layout_hooks[],
    frame_boundary_hooks[], attachment_hooks[], render_pass_hooks[], transfer_hooks[],
    counting_hooks[], pipeline_hooks[], no_raster_hooks[];

/* Set while this thread makes calls that the program did not ask for. Validation's errors about
 * them count, but its advice is not for the program. */
extern _Thread_local bool layer_acting_alone;

void layer_register(struct layer_entry *entry, const void *handle);
void layer_unregister(struct layer_entry *entry);
/* From an instance or a physical device. */
struct layer_instance *layer_instance_of(const void *handle);
/* From a device, a queue or a command buffer. */
struct layer_device *layer_device_of(const void *handle);
/* NULL if the device has no such queue. */
struct layer_queue *layer_queue_of(const struct layer_device *device, VkQueue handle);

/* What the layer calls for a device's command, or NULL if there is no such command. */
PFN_vkVoidFunction layer_find_command(const struct layer_device *device, const char *name);

/* The first structure of that type in a pNext chain, or NULL. */
const void *layer_find_in_chain(const void *chain, VkStructureType type);
/* The VkBool32 at `offset` in that structure, or false if the chain lacks it. */
bool layer_flag_in_chain(const void *chain, VkStructureType type, size_t offset);
/* Whether a device's create info enables a feature, in its own structure or in its version's. */
#define LAYER_ENABLES(info, feature, own, OWN, core, CORE)                                   \
    (layer_flag_in_chain((info)->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##OWN##_FEATURES,  \
                         offsetof(own, feature)) ||                                          \
     layer_flag_in_chain((info)->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##CORE##_FEATURES, \
                         offsetof(core, feature)))
/* A version of Vulkan, as in "1.3.239". */
struct version_text {
    char text[16];
};
struct version_text layer_version_text(uint32_t version);
/* Reports that something asked for cannot be done. */
void layer_problem(const struct capture_host *host, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define LAYER_NO_MEMORY "there was no memory to follow the program's Vulkan objects"
/* Like table_add, but reports a lack of memory. */
void *layer_remember(const struct layer_device *device, struct table *table, uint64_t key,
                     size_t size);

/* False for a GL driver's instance, and in a program that is only watched for errors. */
static inline bool layer_takes_frames(const struct capture_host *host)
{
    return host && !(host->config->flags & CAPTURE_WATCH_ONLY);
}

/* Brackets the call down the chain that creates an instance or a device. */
static inline void layer_set_creating(struct layer_instance *instance, bool creating)
{
    if (instance->hook)
        instance->hook->vulkan_set_creating(creating ? settings_filter_variable : NULL,
                                            &instance->settings);
}

/* In these modes the program and the display use one image at the same time. */
static inline bool layer_mode_is_shared(VkPresentModeKHR mode)
{
    return mode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
           mode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
}

static inline bool layer_queue_can_copy(const struct layer_queue *queue)
{
    return queue->abilities.queueFlags &
           (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT);
}

#endif
