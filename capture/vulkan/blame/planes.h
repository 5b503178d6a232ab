// The planes that the blamed frame uses, and the pixels that are watched in them. A plane is one
// aspect of one layer of one level of an image. All of this needs blame_lock.
#pragma once

#include "capture/vulkan/blame/formats.h"
#include "capture/vulkan/blame/images.h"

struct probe {
    struct blame_point at;
    struct pixel last; // after the latest call that could write it
    bool is_undefined; // the program has thrown the value away, and not written one since
};

struct plane {
    struct plane *next;
    int number; // in the records
    VkImage handle;
    struct image image; // a copy, with a label of its own
    VkImageAspectFlags aspect;
    uint32_t level, layer; // the layer of a volume is its slice
    VkExtent2D size;
    bool is_named;    // it may be what --image means
    bool is_drawn;    // in this frame, by something other than an upload
    const char *lost; // why it was last written unseen, if the tool has just been told so
    LIST_OF(struct probe) probes;
};

// A plane, with the layouts that its image is in: of the colour or the depth, and of the stencil.
struct site {
    struct plane *plane;
    VkImageLayout layouts[2];
};

// Finds the plane, or numbers it and tells the tool. NULL if there is no such thing.
struct plane *plane_find(struct blame_device *device, VkImage handle, VkImageAspectFlags aspect,
                         uint32_t level, uint32_t layer);
struct plane *planes_first(void);
void plane_discard(struct plane *plane);
void planes_discard(VkImage image, VkImageSubresourceRange range);
bool plane_is_within(const struct plane *plane, VkImage image,
                     const VkImageSubresourceRange *range);
bool plane_contains(const struct plane *plane, struct blame_point at);

// Adds the keys that describe a plane, and those that name a pixel of it, to an open object.
void plane_put(struct blame_text *text, const struct plane *plane);
void plane_put_place(struct blame_text *text, const struct plane *plane, struct blame_point at);

struct probe *plane_probe(const struct plane *plane, struct blame_point at);
// Tells the tool that the pixel changed before that call. `why` may say why blame did not see it.
void plane_report_unseen(const struct plane *plane, struct blame_point at, long call,
                         const char *why);
// Tells the tool if a probed pixel no longer has the value that the last known call left.
void plane_check(const struct plane *plane, struct blame_point at, const struct pixel *value,
                 long next_call);
// Tells the tool that a call may have written the plane, and why blame could not look.
void plane_lose(struct plane *plane, long call, const char *why);
