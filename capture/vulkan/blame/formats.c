#include "capture/vulkan/blame/formats.h"

#include "capture/vulkan/depth_resolve.h"

#include <math.h>

VkImageAspectFlags format_aspects(VkFormat format)
{
    VkImageAspectFlags aspects = depth_aspects(format);
    return aspects ? aspects : VK_IMAGE_ASPECT_COLOR_BIT;
}

static struct texel_format describe_depth(const char *name)
{
    unsigned bits = strstr(name, "D16") ? 16 : strstr(name, "D24") ? 24 : 32;
    return (struct texel_format){.bytes = bits == 16 ? 2 : 4,
                                 .kind = bits == 32 ? CHANNEL_FLOAT : CHANNEL_UNORM,
                                 .scale = 1,
                                 .channels = {{0, bits}}};
}

// A name such as A2B10G10R10_UNORM_PACK32 says it all. A packed format lists its channels from the
// highest bits, and any other from the first byte.
struct texel_format format_describe(VkFormat format, VkImageAspectFlags aspect)
{
    const char *name = name_of_VkFormat(format), *letters = "RGBA";
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        return (struct texel_format){1, false, CHANNEL_UINT, 1, {{0, 8}}};
    if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
        return describe_depth(name);
    struct texel_format described = {.is_colour = true, .scale = 1};
    unsigned total = 0, widest = 0;
    for (char *end; *name && strchr(letters, *name); name = end) {
        unsigned bits = (unsigned)strtoul(name + 1, &end, 10);
        if (!bits || bits > 32)
            return (struct texel_format){0};
        described.channels[strchr(letters, *name) - letters].shift = total;
        described.channels[strchr(letters, *name) - letters].bits = bits;
        total += bits;
        widest = bits > widest ? bits : widest;
    }
    if (*name != '_' || !strchr("US", name[1])) // compressed, or in planes
        return (struct texel_format){0};
    for (int i = 0; i < 4 && strstr(name, "_PACK"); i++)
        described.channels[i].shift =
            total - described.channels[i].shift - described.channels[i].bits;
    bool is_signed = name[1] == 'S';
    described.bytes = total / 8;
    described.kind = strstr(name, "FLOAT")                          ? CHANNEL_FLOAT
                     : strstr(name, "SNORM")                        ? CHANNEL_SNORM
                     : strstr(name, "NORM") || strstr(name, "SRGB") ? CHANNEL_UNORM
                     : is_signed                                    ? CHANNEL_SINT
                                                                    : CHANNEL_UINT;
    if (described.kind == CHANNEL_UNORM)
        described.scale = widest > 8 ? UINT16_MAX : UINT8_MAX;
    return described;
}

VkFormat format_for_blit(VkFormat format)
{
    const char *name = name_of_VkFormat(format);
    return strstr(name, "SRGB")    ? VK_FORMAT_R8G8B8A8_SRGB
           : strstr(name, "UNORM") ? VK_FORMAT_R8G8B8A8_UNORM
                                   : VK_FORMAT_R16G16B16A16_SFLOAT;
}

// Floats of 10, 11 and 16 bits have five bits of exponent, and the last has a sign.
static double decode_float(uint32_t value, unsigned bits)
{
    float whole;
    memcpy(&whole, &value, sizeof whole);
    if (bits == 32)
        return whole;
    unsigned fraction_bits = bits == 16 ? 10 : bits - 5;
    unsigned exponent = value >> fraction_bits & 31;
    double fraction = (double)(value & ((1u << fraction_bits) - 1)) / (1u << fraction_bits);
    double size = exponent == 31 ? (fraction > 0 ? NAN : INFINITY)
                  : exponent     ? (1 + fraction) * (1u << exponent) / (1u << 15)
                                 : fraction / (1u << 14);
    return value >> 15 ? -size : size;
}

static double decode_channel(const struct texel_format *format, const uint8_t *bytes, int channel)
{
    unsigned shift = format->channels[channel].shift, bits = format->channels[channel].bits;
    if (!bits)
        return channel == 3 ? format->scale : 0;
    uint64_t word = 0, largest = (UINT64_C(1) << bits) - 1;
    for (unsigned i = shift / 8; i < (shift + bits + 7) / 8; i++)
        word |= (uint64_t)bytes[i] << 8 * (i - shift / 8);
    uint64_t value = word >> shift % 8 & largest, half = largest / 2;
    double with_sign = (double)value - (value > half ? (double)largest + 1 : 0);
    switch (format->kind) {
    case CHANNEL_UNORM: {
        uint64_t widened = (value * format->scale + half) / largest;
        return format->is_colour ? (double)widened : (double)value / (double)largest;
    }
    case CHANNEL_SNORM:
        return with_sign < -(double)half ? -1 : with_sign / (double)half;
    case CHANNEL_UINT:
        return (double)value;
    case CHANNEL_SINT:
        return with_sign;
    default:
        return decode_float((uint32_t)value, bits);
    }
}

struct pixel pixel_decode(const struct texel_format *format, const void *bytes)
{
    struct pixel value = {.count = !format->bytes ? 0 : format->is_colour ? 4 : 1};
    for (int i = 0; i < value.count; i++)
        value.channels[i] = decode_channel(format, bytes, i);
    if (value.count == 4)
        value.sample_type = format->scale == UINT8_MAX    ? "unorm8"
                            : format->scale == UINT16_MAX ? "unorm16"
                            : format->kind == CHANNEL_UINT || format->kind == CHANNEL_SINT
                                ? "integer"
                                : "float";
    return value;
}

bool pixel_equal(const struct pixel *first, const struct pixel *second)
{
    bool equal = first->count == second->count;
    for (int i = 0; equal && i < first->count; i++)
        equal = first->channels[i] == second->channels[i] ||
                (isnan(first->channels[i]) && isnan(second->channels[i]));
    return equal;
}

void pixel_put(struct blame_text *text, const char *key, const struct pixel *value)
{
    if (value->count)
        blame_put_numbers(text, key, value->channels, value->count);
}

void pixel_put_type(struct blame_text *text, const struct pixel *value)
{
    if (value->sample_type)
        blame_put_text(text, "sample_type", value->sample_type);
}
