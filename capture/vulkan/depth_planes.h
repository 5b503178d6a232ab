/* Which depth goes with which colour image. A program may discard its depth or draw over it long
 * before the frame ends, so each render pass is followed by a copy into a plane: a buffer that
 * belongs to the colour image. The planes' states follow the commands as they are submitted. */
#ifndef CAPTURE_VULKAN_DEPTH_PLANES_H
#define CAPTURE_VULKAN_DEPTH_PLANES_H

#include "capture/vulkan/depth_resolve.h"
#include "capture/vulkan/resources.h"

enum {
    DEPTH_TEXEL_ROOM = 4 /* bytes in a plane's row for each pixel, whatever the format */
};

/* What a command does to the depth of some levels and layers of a colour image. With neither a
 * format nor a source, it paints colours and leaves the depth of the same frame in place. */
struct depth_change {
    struct image_part part;
    uint32_t more_levels, more_layers;
    bool replaces;        /* nothing of the earlier picture is left */
    const char *obstacle; /* why the depth that goes with the new one is lost, or NULL */
    VkFormat format;      /* of the depth that was copied into `area` of the plane */
    VkRect2D area;
    struct image_part source; /* whose whole plane was copied */
};

/* These two make what they return if need be. They give null, and report it, on failure. */
VkBuffer depth_plane_buffer(struct layer_device *device, struct image_part colour);
struct depth_resolve *depth_plane_resolve(struct layer_device *device, struct image_part depth);
/* At the end of an image. */
void depth_planes_release(const struct layer_device *device, struct known_image *image);

void depth_planes_apply(struct layer_device *device, const struct depth_change *change);
/* The format of the depth in that area, after all that has been submitted. If there is none, it
 * gives VK_FORMAT_UNDEFINED and sets `why_not`. */
VkFormat depth_plane_format(struct layer_device *device, struct image_part colour, VkRect2D area,
                            const char **why_not);
/* The image was a frame, wanted or not. Whatever is painted on it next belongs to another. */
void depth_plane_end_frame(struct layer_device *device, struct image_part colour);

#endif
