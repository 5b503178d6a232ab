#include "capture/vulkan/depth.h"

#include "capture/vulkan/recording.h"

/* Guards the making of resolves, since two threads may record passes with one depth image. */
static pthread_mutex_t resolve_lock = PTHREAD_MUTEX_INITIALIZER;

/* STORE_OP_NONE keeps what a pass only reads, and storing that would be a write. */
void depth_keep_stored(const struct layer_device *device, VkAttachmentStoreOp *store,
                       VkImageLayout layout)
{
    bool only_read = layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
                     layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL ||
                     layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL ||
                     layout == VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
    if (depth_is_wanted(device) && !(only_read && *store == VK_ATTACHMENT_STORE_OP_NONE))
        *store = VK_ATTACHMENT_STORE_OP_STORE;
}

static void note(VkCommandBuffer commands, struct depth_change change)
{
    const struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    if (recording)
        effects_add(&recording->effects, device, (struct effect){EFFECT_DEPTH, .depth = change});
}

/* A frame is copied, or resolved, from its image. Other images need no plane. */
static bool may_reach_frame(struct layer_device *device, VkImage handle)
{
    const struct known_image *image = resources_image(device, handle);
    return image && image->extent.depth == 1 && !depth_aspects(image->format) &&
           (image->samples > 1 ? !(image->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT)
                               : image->copyable);
}

static bool may_have_depth(struct layer_device *device, VkImage handle)
{
    const struct known_image *image = resources_image(device, handle);
    return may_reach_frame(device, handle) &&
           (image->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT || image->receives_depth);
}

static void await_buffer(const struct layer_device *device, VkCommandBuffer commands,
                         VkBuffer buffer)
{
    staging_await_writes(device, commands, buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

/* The barriers on both sides join the copy to whatever the program does for its own image. */
static void copy_plane(const struct layer_device *device, VkCommandBuffer commands, VkBuffer from,
                       VkBuffer to, VkBufferCopy region)
{
    await_buffer(device, commands, from);
    await_buffer(device, commands, to);
    device->CmdCopyBuffer(commands, from, to, 1, &region);
    await_buffer(device, commands, to);
}

static uint32_t texel_size(VkFormat format)
{
    return format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D16_UNORM_S8_UINT ? 2 : 4;
}

static bool is_whole(struct layer_device *device, struct image_part part, VkRect2D area)
{
    VkExtent2D size = resources_extent(device, part);
    return !area.offset.x && !area.offset.y && area.extent.width >= size.width &&
           area.extent.height >= size.height;
}

/* A copy must start at a multiple of four bytes, and stay inside both images. */
static VkRect2D copyable_area(VkRect2D area, VkFormat format, VkExtent2D one, VkExtent2D other)
{
    int64_t right = (int64_t)area.offset.x + area.extent.width;
    int64_t bottom = (int64_t)area.offset.y + area.extent.height;
    area.offset.x += texel_size(format) == 2 && area.offset.x % 2;
    if (area.offset.x < 0 || area.offset.y < 0 || right <= area.offset.x || right > one.width ||
        right > other.width || bottom > one.height || bottom > other.height)
        return (VkRect2D){0};
    area.extent.width = (uint32_t)(right - area.offset.x);
    return area;
}

static void copy_to_plane(struct layer_device *device, VkCommandBuffer commands, VkImage image,
                          VkImageSubresourceLayers part, const struct depth_change *change)
{
    VkBuffer plane = depth_plane_buffer(device, change->part);
    if (!plane)
        return;
    uint32_t stride = resources_extent(device, change->part).width * DEPTH_TEXEL_ROOM;
    uint32_t size = texel_size(change->format);
    VkRect2D area = change->area;
    VkBufferImageCopy region = {.bufferOffset = (VkDeviceSize)area.offset.y * stride +
                                                (VkDeviceSize)area.offset.x * size,
                                .bufferRowLength = stride / size,
                                .imageSubresource = part,
                                .imageOffset = {area.offset.x, area.offset.y, 0},
                                .imageExtent = {area.extent.width, area.extent.height, 1}};
    await_buffer(device, commands, plane);
    device->CmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, plane, 1,
                                 &region);
    await_buffer(device, commands, plane);
}

/* Returns NULL, or why the depth is lost. */
static const char *save_depth(struct layer_device *device, VkCommandBuffer commands,
                              const struct depth_source *source, const struct depth_change *change)
{
    VkImageSubresourceLayers part = {VK_IMAGE_ASPECT_DEPTH_BIT, source->level, source->layer, 1};
    if (source->samples == VK_SAMPLE_COUNT_1_BIT) {
        if (!resources_image(device, source->image)->copyable)
            return "its depth attachment is protected, shared with another process, or of a "
                   "kind that the driver will not copy from";
        depth_transition(device, commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, false);
        copy_to_plane(device, commands, source->image, part, change);
        depth_transition(device, commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, true);
        return NULL;
    }
    struct depth_resolve *resolve =
        depth_plane_resolve(device, (struct image_part){source->image, 0, source->layer});
    pthread_mutex_lock(&resolve_lock);
    VkResult result = resolve
                          ? depth_resolve_record(device, commands, source, change->area, resolve)
                          : VK_ERROR_OUT_OF_HOST_MEMORY;
    pthread_mutex_unlock(&resolve_lock);
    if (!device->resolves_depth)
        return "its depth is multisampled, and the driver has neither Vulkan 1.2 nor "
               "VK_KHR_depth_stencil_resolve";
    if (result == VK_ERROR_FEATURE_NOT_PRESENT)
        return "on a software driver, multisampled depth is read only from an image's first layer";
    if (result != VK_SUCCESS)
        return "there was no memory to resolve its multisampled depth";
    part.baseArrayLayer = 0;
    copy_to_plane(device, commands, resolve->image, part, change);
    return NULL;
}

static void follow_colours(struct layer_device *device, VkCommandBuffer commands,
                           struct image_part source, struct depth_change *change)
{
    VkExtent2D size = resources_extent(device, change->part);
    VkExtent2D source_size = resources_extent(device, source);
    if (!change->replaces || !may_have_depth(device, source.image))
        return;
    if (size.width != source_size.width || size.height != source_size.height)
        return;
    VkBuffer from = depth_plane_buffer(device, source);
    VkBuffer to = depth_plane_buffer(device, change->part);
    if (!from || !to || from == to)
        return;
    copy_plane(device, commands, from, to,
               (VkBufferCopy){.size = (VkDeviceSize)size.width * size.height * DEPTH_TEXEL_ROOM});
    resources_image(device, change->part.image)->receives_depth = true;
    change->source = source;
}

static struct image_part in_layer(const struct attachment *attachment, uint32_t layer)
{
    struct image_part part = attachment->part;
    part.layer += layer;
    return part;
}

static void end_layer(struct layer_device *device, VkCommandBuffer commands,
                      const struct attachments *all, const struct attachment *colour,
                      uint32_t layer)
{
    bool is_resolved = colour->source != VK_ATTACHMENT_UNUSED;
    struct depth_change change = {.part = in_layer(colour, layer)};
    change.replaces =
        (is_resolved || !colour->is_loaded) && is_whole(device, change.part, all->area);
    const struct attachment *depth =
        colour->depth != VK_ATTACHMENT_UNUSED ? &all->items[colour->depth] : NULL;
    const struct known_image *image = depth ? resources_image(device, depth->part.image) : NULL;
    if (image && depth_aspects(image->format) & VK_IMAGE_ASPECT_DEPTH_BIT) {
        struct image_part part = in_layer(depth, layer);
        struct depth_source source = {
            part.image, image->format, image->samples, resources_extent(device, part),
            part.level, part.layer,    depth->layout,  depth->stencil_layout};
        change.format = image->format;
        change.area = copyable_area(all->area, image->format, source.extent,
                                    resources_extent(device, change.part));
        if (change.area.extent.width && change.area.extent.height)
            change.obstacle = save_depth(device, commands, &source, &change);
        if (change.obstacle)
            change.format = VK_FORMAT_UNDEFINED;
    } else if (is_resolved) {
        follow_colours(device, commands, in_layer(&all->items[colour->source], layer), &change);
    }
    note(commands, change);
}

void depth_end_pass(VkCommandBuffer commands, const struct attachments *all)
{
    struct layer_device *device = layer_device_of(commands);
    if (!depth_is_wanted(device))
        return;
    layer_acting_alone = true;
    /* What is resolved comes second, as its depth may be that of its source. */
    for (int resolved = 0; resolved < 2; resolved++)
        for (const struct attachment *one = all->items; one && one < all->items + all->count;
             one++) {
            if (!one->is_colour || (one->source != VK_ATTACHMENT_UNUSED) != resolved ||
                !may_reach_frame(device, one->part.image))
                continue;
            for (uint32_t layer = 0; layer < 32; layer++)
                if (one->layers >> layer & 1)
                    end_layer(device, commands, all, one, layer);
        }
    layer_acting_alone = false;
}

static VkRect2D area_between(const VkOffset3D corners[2])
{
    VkOffset3D a = corners[0], b = corners[1];
    return (VkRect2D){{a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y},
                      {(uint32_t)abs(a.x - b.x), (uint32_t)abs(a.y - b.y)}};
}

void depth_transfer(VkCommandBuffer commands, const struct depth_transfer *region)
{
    struct layer_device *device = layer_device_of(commands);
    if (!depth_is_wanted(device) || !may_reach_frame(device, region->target))
        return;
    bool as_it_is =
        memcmp(region->from_corners, region->to_corners, sizeof region->to_corners) == 0;
    uint32_t layers = resources_image(device, region->target)->layers;
    layer_acting_alone = true;
    for (uint32_t i = 0; i < region->to.layerCount && region->to.baseArrayLayer + i < layers; i++) {
        struct depth_change change = {
            .part = {region->target, region->to.mipLevel, region->to.baseArrayLayer + i}};
        struct image_part source = {region->source, region->from.mipLevel,
                                    region->from.baseArrayLayer + i};
        change.replaces = is_whole(device, change.part, area_between(region->to_corners));
        if (as_it_is)
            follow_colours(device, commands, source, &change);
        if (change.replaces && !change.source.image && may_have_depth(device, region->source))
            change.obstacle = "the image was scaled, flipped or cut from another, and depth "
                              "follows only a whole image that is copied as it is";
        note(commands, change);
    }
    layer_acting_alone = false;
}

void depth_discard(VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange *range)
{
    struct layer_device *device = layer_device_of(commands);
    if (depth_is_wanted(device) && may_reach_frame(device, image))
        note(commands, (struct depth_change){{image, range->baseMipLevel, range->baseArrayLayer},
                                             range->levelCount - 1,
                                             range->layerCount - 1,
                                             .replaces = true});
}

VkDeviceSize depth_prepare(struct layer_device *device, struct frame_depth *depth,
                           VkDeviceSize colour_size)
{
    VkExtent2D size = resources_extent(device, depth->part);
    VkRect2D area = copyable_area(depth->area, VK_FORMAT_D32_SFLOAT, size, size);
    if (!depth_is_wanted(device) || !area.extent.width ||
        !may_have_depth(device, depth->part.image))
        return colour_size;
    depth->plane = depth_plane_buffer(device, depth->part);
    depth->offset = colour_size;
    depth->stride = size.width * DEPTH_TEXEL_ROOM;
    return colour_size + (VkDeviceSize)depth->stride * area.extent.height;
}

void depth_record_read(const struct layer_device *device, VkCommandBuffer commands,
                       const struct frame_depth *depth, VkBuffer staging)
{
    VkDeviceSize stride = depth->stride;
    if (depth->plane)
        copy_plane(device, commands, depth->plane, staging,
                   (VkBufferCopy){stride * (uint32_t)depth->area.offset.y, depth->offset,
                                  stride * depth->area.extent.height});
}

void depth_identify(struct layer_device *device, struct frame_depth *depth)
{
    if (!depth_is_wanted(device) || !depth->part.image)
        return;
    depth->why_not = DEPTH_ABSENT;
    VkFormat format = depth_plane_format(device, depth->part, depth->area, &depth->why_not);
    depth->format = depth->plane ? format : VK_FORMAT_UNDEFINED;
}

static float depth_value(VkFormat format, const void *row, uint32_t x)
{
    enum {
        LARGEST_24 = 0xffffff
    };
    if (texel_size(format) == 2)
        return (float)((const uint16_t *)row)[x] / UINT16_MAX;
    if (format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D32_SFLOAT_S8_UINT)
        return ((const float *)row)[x];
    return (float)(((const uint32_t *)row)[x] & LARGEST_24) / LARGEST_24;
}

void depth_send(const struct layer_device *device, const struct capture_ticket *ticket,
                const char *name, const struct frame_depth *depth, const void *staged)
{
    /* Steps pass through frames that are not saved, and the tool refuses a shot without depth. */
    if (!depth_is_wanted(device) || (!depth->format && ticket->is_played))
        return;
    VkExtent2D size = depth->area.extent;
    float *values = depth->format ? calloc(size.height, size.width * sizeof *values) : NULL;
    if (!values) {
        layer_problem(device->host, "a frame cannot be read: depth was asked for, but %s",
                      depth->format ? "memory ran out" : depth->why_not);
        return;
    }
    for (size_t y = 0; y < size.height; y++) {
        const char *row = (const char *)staged + depth->offset + y * depth->stride;
        for (uint32_t x = 0; x < size.width; x++)
            values[y * size.width + x] =
                depth_value(depth->format, row, (uint32_t)depth->area.offset.x + x);
    }
    struct capture_image image = {CAPTURE_FORMAT_DEPTH32F, size.width, size.height,
                                  .stride = size.width * sizeof *values};
    device->host->frame_send(ticket, name, CAPTURE_READBACK_STAGING, &image, values);
    free(values);
}
