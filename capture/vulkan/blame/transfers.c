#include "capture/vulkan/blame/transfers.h"

// One side of one region of a command.
struct box {
    VkImage image; // null for a buffer, or for nothing
    VkImageLayout layout;
    VkImageSubresourceLayers part;
    VkOffset3D corners[2];
};

struct transfer {
    struct run *run;
    struct call *call;
    const VkClearValue *clear; // or NULL
};

static struct box box_at(VkImage image, VkImageLayout layout, VkImageSubresourceLayers part,
                         VkOffset3D start, VkExtent3D size)
{
    return (struct box){image,
                        layout,
                        part,
                        {start,
                         {start.x + (int32_t)size.width, start.y + (int32_t)size.height,
                          start.z + (int32_t)size.depth}}};
}

// The layers of a box, or the slices of a volume: the two ends, which may be reversed.
static void find_layers(struct blame_device *device, const struct box *box, int ends[2])
{
    const struct image *image = OBJECT_FIND(device, IMAGE, box->image);
    uint32_t first = box->part.baseArrayLayer, count = box->part.layerCount;
    if (image && image->is_volume) {
        ends[0] = box->corners[0].z;
        ends[1] = box->corners[1].z;
        return;
    }
    ends[0] = (int)first;
    ends[1] = !image || first > image->layers ? ends[0]
              : count > image->layers - first ? (int)image->layers
                                              : (int)(first + count);
}

static struct site site_in(struct run *run, const struct box *box, VkImageAspectFlags aspect,
                           int layer)
{
    return (struct site){
        plane_find(run->device, box->image, aspect, box->part.mipLevel, (uint32_t)layer),
        {box->layout, box->layout}};
}

static void add_plane(const struct transfer *transfer, const struct box *to, const struct box *from,
                      VkImageAspectFlags aspect, const int layers[2])
{
    struct target target = {.site = site_in(transfer->run, to, aspect, layers[0])};
    if (!target.site.plane)
        return;
    target.before = target.site;
    strcpy(target.slot, aspect == VK_IMAGE_ASPECT_COLOR_BIT   ? "color0"
                        : aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? "depth"
                                                              : "stencil");
    if ((target.is_cleared = transfer->clear))
        target.clear = *transfer->clear;
    call_add_target(transfer->call, target);
    const VkOffset3D *a = to->corners, *b = from->corners;
    *LIST_APPEND(transfer->call->regions) =
        (struct region){target.site.plane,
                        {{a[0].x, a[1].x}, {a[0].y, a[1].y}},
                        {{b[0].x, b[1].x}, {b[0].y, b[1].y}},
                        site_in(transfer->run, from, aspect, layers[1])};
}

static void add_box(const struct transfer *transfer, struct box to, struct box from)
{
    int ends[2], source[2];
    find_layers(transfer->run->device, &to, ends);
    find_layers(transfer->run->device, &from, source);
    int low = ends[0] < ends[1] ? ends[0] : ends[1], count = abs(ends[1] - ends[0]);
    for (VkImageAspectFlags aspect = 1; aspect <= VK_IMAGE_ASPECT_STENCIL_BIT; aspect <<= 1) {
        for (int layer = low; to.part.aspectMask & aspect && layer < low + count; layer++) {
            double along = (layer + 0.5 - ends[0]) / (ends[1] - ends[0]);
            add_plane(transfer, &to, &from, aspect,
                      (int[]){layer, (int)(source[0] + along * (source[1] - source[0]))});
        }
    }
}

static void add_cleared(const struct transfer *transfer, VkImage handle, VkImageLayout layout,
                        uint32_t count, const VkImageSubresourceRange *ranges)
{
    const struct image *image = OBJECT_FIND(transfer->run->device, IMAGE, handle);
    for (uint32_t i = 0; image && i < count; i++) {
        const VkImageSubresourceRange *range = &ranges[i];
        for (uint32_t level = range->baseMipLevel;
             level < image->levels && level - range->baseMipLevel < range->levelCount; level++)
            add_box(transfer,
                    box_at(handle, layout,
                           (VkImageSubresourceLayers){range->aspectMask, level,
                                                      range->baseArrayLayer, range->layerCount},
                           (VkOffset3D){0}, image_extent(image, level)),
                    (struct box){0});
    }
}

// Each command has a second form, whose structures have members of the same names.

#define ADD_COPIES(transfer, it)                                                           \
    for (uint32_t i = 0; i < (it)->regionCount; i++)                                       \
    add_box(transfer,                                                                      \
            box_at((it)->dstImage, (it)->dstImageLayout, (it)->pRegions[i].dstSubresource, \
                   (it)->pRegions[i].dstOffset, (it)->pRegions[i].extent),                 \
            box_at((it)->srcImage, (it)->srcImageLayout, (it)->pRegions[i].srcSubresource, \
                   (it)->pRegions[i].srcOffset, (it)->pRegions[i].extent))

#define ADD_BLITS(transfer, it)                                                               \
    (transfer)->call->filter = name_of_VkFilter((it)->filter);                                \
    for (uint32_t i = 0; i < (it)->regionCount; i++)                                          \
    add_box(transfer,                                                                         \
            (struct box){(it)->dstImage,                                                      \
                         (it)->dstImageLayout,                                                \
                         (it)->pRegions[i].dstSubresource,                                    \
                         {(it)->pRegions[i].dstOffsets[0], (it)->pRegions[i].dstOffsets[1]}}, \
            (struct box){(it)->srcImage,                                                      \
                         (it)->srcImageLayout,                                                \
                         (it)->pRegions[i].srcSubresource,                                    \
                         {(it)->pRegions[i].srcOffsets[0], (it)->pRegions[i].srcOffsets[1]}})

#define ADD_UPLOADS(transfer, it)                                                            \
    (transfer)->call->uploaded = (it)->srcBuffer;                                            \
    for (uint32_t i = 0; i < (it)->regionCount; i++)                                         \
    add_box(transfer,                                                                        \
            box_at((it)->dstImage, (it)->dstImageLayout, (it)->pRegions[i].imageSubresource, \
                   (it)->pRegions[i].imageOffset, (it)->pRegions[i].imageExtent),            \
            (struct box){0})

static void describe_copy(const struct transfer *transfer, const struct command *command)
{
    WHEN (command, CmdCopyImage, it)
        ADD_COPIES(transfer, it);
    WHEN (command, CmdCopyImage2, it)
        ADD_COPIES(transfer, it->pCopyImageInfo);
    WHEN (command, CmdResolveImage, it)
        ADD_COPIES(transfer, it);
    WHEN (command, CmdResolveImage2, it)
        ADD_COPIES(transfer, it->pResolveImageInfo);
    WHEN (command, CmdBlitImage, it) {
        ADD_BLITS(transfer, it);
    }
    WHEN (command, CmdBlitImage2, it) {
        ADD_BLITS(transfer, it->pBlitImageInfo);
    }
    WHEN (command, CmdCopyBufferToImage, it) {
        ADD_UPLOADS(transfer, it);
    }
    WHEN (command, CmdCopyBufferToImage2, it) {
        ADD_UPLOADS(transfer, it->pCopyBufferToImageInfo);
    }
}

#define NOTE_DOWNLOAD(run, it) \
    note_download(run, (it)->srcImage, (it)->pRegions->imageSubresource, (it)->dstBuffer)

static void note_download(struct run *run, VkImage image, VkImageSubresourceLayers part,
                          VkBuffer handle)
{
    struct buffer *buffer = OBJECT_FIND(run->device, BUFFER, handle);
    const struct plane *plane =
        plane_find(run->device, image, part.aspectMask, part.mipLevel, part.baseArrayLayer);
    if (buffer && plane && plane->is_drawn)
        buffer->copied_from = plane;
}

const char *transfers_describe(struct run *run, const struct command *command, struct call *call)
{
    WHEN (command, CmdClearColorImage, it) {
        add_cleared(&(struct transfer){run, call, &(VkClearValue){.color = *it->pColor}}, it->image,
                    it->imageLayout, it->rangeCount, it->pRanges);
        return "clear";
    }
    WHEN (command, CmdClearDepthStencilImage, it) {
        add_cleared(
            &(struct transfer){run, call, &(VkClearValue){.depthStencil = *it->pDepthStencil}},
            it->image, it->imageLayout, it->rangeCount, it->pRanges);
        return "clear";
    }
    WHEN (command, CmdCopyImageToBuffer, it)
        NOTE_DOWNLOAD(run, it);
    WHEN (command, CmdCopyImageToBuffer2, it)
        NOTE_DOWNLOAD(run, it->pCopyImageToBufferInfo);
    describe_copy(&(struct transfer){run, call, NULL}, command);
    return call->uploaded ? "upload" : call->targets.count ? "copy" : NULL;
}
