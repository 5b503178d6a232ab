// What the bytes of a texel mean.
#pragma once

#include "capture/vulkan/blame/device.h"

enum channel_kind {
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_UINT,
    CHANNEL_SINT,
    CHANNEL_FLOAT
};

// Of one aspect of a format, as a copy to a buffer gives it.
struct texel_format {
    unsigned bytes; // 0 if blame cannot decode it, as for a compressed one
    bool is_colour;
    enum channel_kind kind;
    unsigned scale; // what 1.0 becomes: 255, 65535 or 1
    struct {
        unsigned shift, bits;
    } channels[4];
};

// A pixel's value, as the records give it.
struct pixel {
    int count; // of channels: 4, 1 for depth or stencil, or 0 if it is not known
    const char *sample_type;
    double channels[4];
};

struct texel_format format_describe(VkFormat format, VkImageAspectFlags aspect);
VkImageAspectFlags format_aspects(VkFormat format);
// A format that blame can decode, and that a blit from this one loses little to.
VkFormat format_for_blit(VkFormat format);

struct pixel pixel_decode(const struct texel_format *format, const void *bytes);
bool pixel_equal(const struct pixel *first, const struct pixel *second);
// These two write nothing for a value that is not known.
void pixel_put(struct blame_text *text, const char *key, const struct pixel *value);
void pixel_put_type(struct blame_text *text, const struct pixel *value);
