#include "capture/vulkan/blame/reading.h"

enum {
    ALIGNMENT = 48, // a multiple of 4 and of the size of every texel
    LEAST_STAGING = 4 << 20,
    LARGEST_BUFFER_READ = 256 << 20
};

// The buffer can grow only while nothing is on its way into it.
static bool make_room(struct run *run, VkDeviceSize size)
{
    if (run->staged == 0 && size > run->staging.capacity)
        blame_require(staging_make_buffer(&run->staging, run->device->layer,
                                          size > LEAST_STAGING ? size : LEAST_STAGING));
    return run->staged + size <= run->staging.capacity;
}

// An image of blame's own that holds `area` of the plane, in a form that can be copied.
struct stand_in {
    VkImage image;
    VkImageLayout layout;
    VkImageSubresourceLayers part;
    VkOffset3D offset;
};

static struct stand_in convert(struct run *run, struct stand_in from, const struct plane *plane,
                               VkFormat format, VkExtent2D size)
{
    struct stand_in to = {
        run_make_image(run, format, size, 1, VK_IMAGE_USAGE_TRANSFER_DST_BIT).image,
        VK_IMAGE_LAYOUT_GENERAL,
        {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        {0, 0, 0}};
    VkOffset3D end = {(int32_t)size.width, (int32_t)size.height, 1}, start = from.offset;
    VkImageResolve resolve = {from.part, start, to.part, to.offset, {size.width, size.height, 1}};
    VkImageBlit blit = {from.part,
                        {start, {start.x + end.x, start.y + end.y, start.z + 1}},
                        to.part,
                        {to.offset, end}};
    if (plane->image.samples > 1) {
        BELOW(run->device, CmdResolveImage)
        (run->commands, from.image, from.layout, to.image, to.layout, 1, &resolve);
    } else {
        BELOW(run->device, CmdBlitImage)
        (run->commands, from.image, from.layout, to.image, to.layout, 1, &blit, VK_FILTER_NEAREST);
    }
    run_barrier(run);
    return to;
}

static bool resolve_depth(struct run *run, const struct site *site, VkRect2D area,
                          struct stand_in *resolved)
{
    const struct plane *plane = site->plane;
    struct plane_resolve *kept = NULL;
    for (size_t i = 0; i < run->resolves.count; i++)
        if (run->resolves.items[i].handle == plane->handle &&
            run->resolves.items[i].layer == plane->layer)
            kept = &run->resolves.items[i];
    if (!kept)
        *(kept = LIST_APPEND(run->resolves)) =
            (struct plane_resolve){plane->handle, plane->layer, {0}};
    const struct depth_source source = {.image = plane->handle,
                                        .format = plane->image.format,
                                        .samples = (VkSampleCountFlagBits)plane->image.samples,
                                        .extent = plane->size,
                                        .layer = plane->layer,
                                        .layout = site->layouts[0],
                                        .stencil_layout = site->layouts[1]};
    if (source.layout == VK_IMAGE_LAYOUT_UNDEFINED ||
        depth_resolve_record(run->device->layer, run_commands(run), &source, area, &kept->resolve))
        return false;
    *resolved = (struct stand_in){kept->resolve.image,
                                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                  {plane->aspect, 0, 0, 1},
                                  {area.offset.x, area.offset.y, 0}};
    return true;
}

// Gives UNDEFINED if the plane cannot be read. Otherwise it is the format that it will arrive in.
static VkFormat format_to_read(const struct run *run, const struct plane *plane)
{
    const VkQueueFamilyProperties *queue = &run->queue->abilities;
    VkFormat format = plane->image.format;
    bool decodes = format_describe(format, plane->aspect).bytes;
    bool is_plain =
        decodes && plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT && plane->image.samples == 1;
    if (!plane->image.readable || (is_plain ? queue->minImageTransferGranularity.width != 1
                                            : !(queue->queueFlags & VK_QUEUE_GRAPHICS_BIT)))
        return VK_FORMAT_UNDEFINED;
    const char *name = name_of_VkFormat(format);
    bool blits = strstr(name, "_BLOCK") || format == VK_FORMAT_E5B9G9R9_UFLOAT_PACK32;
    return decodes ? format : blits ? format_for_blit(format) : VK_FORMAT_UNDEFINED;
}

static struct reading request_area(struct run *run, const struct site *site, VkRect2D area)
{
    const struct plane *plane = site->plane;
    VkImageLayout layout = site->layouts[plane->aspect == VK_IMAGE_ASPECT_STENCIL_BIT];
    VkFormat format = format_to_read(run, plane);
    struct reading reading = {format_describe(format, plane->aspect), run->staged};
    VkDeviceSize size = (VkDeviceSize)area.extent.width * area.extent.height * reading.format.bytes;
    if (!format || layout == VK_IMAGE_LAYOUT_UNDEFINED ||
        layout == VK_IMAGE_LAYOUT_PREINITIALIZED || run->why_blind || !make_room(run, size))
        return (struct reading){0};
    bool is_volume = plane->image.is_volume;
    // A shared presentable image must never leave its layout.
    bool stays = layout == VK_IMAGE_LAYOUT_GENERAL || layout == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR;
    const struct stand_in own = {
        plane->handle,
        stays ? layout : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
        {plane->aspect, plane->level, is_volume ? 0 : plane->layer, 1},
        {area.offset.x, area.offset.y, is_volume ? (int32_t)plane->layer : 0}};
    VkImageSubresourceRange range = {run->device->layer->separates_depth_layouts
                                         ? plane->aspect
                                         : format_aspects(plane->image.format),
                                     plane->level, 1, own.part.baseArrayLayer, 1};
    struct stand_in source = own;
    bool has_depth_samples = plane->image.samples > 1 && plane->aspect != VK_IMAGE_ASPECT_COLOR_BIT;
    if (has_depth_samples && !resolve_depth(run, site, area, &source))
        return (struct reading){0};
    if (!has_depth_samples)
        run_transition(run, own.image, range, layout, own.layout);
    if (!has_depth_samples && (plane->image.samples > 1 || format != plane->image.format))
        source = convert(run, own, plane, format, area.extent);
    VkBufferImageCopy region = {.bufferOffset = reading.offset,
                                .imageSubresource = source.part,
                                .imageOffset = source.offset,
                                .imageExtent = {area.extent.width, area.extent.height, 1}};
    BELOW(run->device, CmdCopyImageToBuffer)
    (run->commands, source.image, source.layout, run->staging.buffer, 1, &region);
    if (has_depth_samples)
        run_barrier(run);
    else
        run_transition(run, own.image, range, own.layout, layout);
    run->staged += (size / ALIGNMENT + 1) * ALIGNMENT;
    return reading;
}

struct reading reading_request(struct run *run, const struct site *site, struct blame_point at)
{
    return plane_contains(site->plane, at)
               ? request_area(run, site, (VkRect2D){{at.x, at.y}, {1, 1}})
               : (struct reading){0};
}

struct pixel reading_result(const struct run *run, const struct reading *reading)
{
    return reading->format.bytes
               ? pixel_decode(&reading->format, (const char *)run->staging.mapped + reading->offset)
               : (struct pixel){0};
}

static enum capture_format saved_as(const struct plane *plane, const struct texel_format *format)
{
    if (plane->aspect != VK_IMAGE_ASPECT_COLOR_BIT)
        return plane->aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? CAPTURE_FORMAT_DEPTH32F
                                                          : CAPTURE_FORMAT_DEPTH16;
    return format->scale == UINT8_MAX    ? CAPTURE_FORMAT_RGBA8
           : format->scale == UINT16_MAX ? CAPTURE_FORMAT_RGBA16
                                         : CAPTURE_FORMAT_RGBA32F;
}

void *read_plane(struct run *run, const struct site *site, struct capture_image *layout)
{
    VkExtent2D size = site->plane->size;
    if (run->why_blind || size.width > CAPTURE_MAX_SIDE || size.height > CAPTURE_MAX_SIDE)
        return NULL;
    run_flush(run);
    struct reading reading = request_area(run, site, (VkRect2D){.extent = size});
    if (!reading.format.bytes)
        return NULL;
    run_flush(run);
    enum capture_format format = saved_as(site->plane, &reading.format);
    *layout = (struct capture_image){format, size.width, size.height,
                                     size.width * capture_format_bytes(format), false};
    void *pixels = blame_resize(NULL, layout->height, layout->stride);
    for (size_t i = 0, to = 0; i < (size_t)size.width * size.height; i++) {
        struct pixel value = reading_result(run, &reading);
        reading.offset += reading.format.bytes;
        for (int channel = 0; channel < value.count; channel++, to++) {
            if (format == CAPTURE_FORMAT_RGBA8)
                ((uint8_t *)pixels)[to] = (uint8_t)value.channels[channel];
            else if (format == CAPTURE_FORMAT_RGBA16)
                ((uint16_t *)pixels)[to] = (uint16_t)value.channels[channel];
            else if (format == CAPTURE_FORMAT_DEPTH16) // a stencil value n becomes the grey 257n
                ((uint16_t *)pixels)[to] = (uint16_t)(257 * value.channels[channel]);
            else
                ((float *)pixels)[to] = (float)value.channels[channel];
        }
    }
    return pixels;
}

const void *read_buffer(struct run *run, VkBuffer handle, VkDeviceSize offset, VkDeviceSize *size)
{
    const struct buffer *buffer = OBJECT_FIND(run->device, BUFFER, handle);
    if (run->why_blind || !buffer || !buffer->readable || offset >= buffer->size || !*size)
        return NULL;
    *size = *size < buffer->size - offset ? *size : buffer->size - offset;
    if (*size > LARGEST_BUFFER_READ)
        return NULL;
    run_flush(run);
    make_room(run, *size);
    BELOW(run->device, CmdCopyBuffer)
    (run_commands(run), handle, run->staging.buffer, 1, &(VkBufferCopy){offset, 0, *size});
    run_flush(run);
    return run->staging.mapped;
}
