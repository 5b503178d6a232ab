/* What a command buffer does to images each time that it is submitted. */
#ifndef CAPTURE_VULKAN_EFFECTS_H
#define CAPTURE_VULKAN_EFFECTS_H

#include "capture/vulkan/depth.h"
#include "capture/vulkan/depth_planes.h"
#include "capture/vulkan/staging.h"

/* The layer's own copy of a picture. Command buffers and waiting frames share it. */
struct picture {
    atomic_uint owners;
    struct staging staging;
    struct capture_image image;
    struct frame_depth depth;
};

/* Gives NULL, and reports it, if there is no memory. */
struct picture *picture_create(const struct layer_device *device);
/* Both take NULL. */
struct picture *picture_share(struct picture *picture);
void picture_drop(struct picture *picture, const struct layer_device *device);
/* Sends its colours, and its depth if that is wanted. The copy must have arrived. */
void picture_send(const struct picture *picture, const struct layer_device *device,
                  const struct capture_ticket *ticket, const char *name);

struct effect {
    enum effect_kind {
        EFFECT_LAYOUT,
        EFFECT_DEPTH,
        EFFECT_READ,      /* colours are copied to the host */
        EFFECT_OTHER_READ /* so is something that cannot be a frame, such as depth */
    } kind;
    struct picture *picture; /* of a read whose pixels may be wanted */
    VkImage image;           /* that gets the new layout */
    VkImageLayout layout;
    struct depth_change depth;
};

struct effects {
    struct effect *items;
    size_t count, capacity;
};

/* The list gets a share of the picture. */
void effects_add(struct effects *list, const struct layer_device *device, struct effect effect);
void effects_clear(struct effects *list, const struct layer_device *device);

#endif
