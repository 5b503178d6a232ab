#include "capture/vulkan/blame/planes.h"

struct discard {
    VkImage image;
    VkImageSubresourceRange range;
};

static struct plane *first;
static LIST_OF(struct discard) discards; // for planes that have yet to be found
static struct arena memory;

struct plane *planes_first(void)
{
    return first;
}

bool plane_contains(const struct plane *plane, struct blame_point at)
{
    return (uint32_t)at.x < plane->size.width && (uint32_t)at.y < plane->size.height;
}

bool plane_is_within(const struct plane *plane, VkImage image, const VkImageSubresourceRange *range)
{
    return plane->handle == image && plane->aspect & range->aspectMask &&
           plane->level >= range->baseMipLevel &&
           plane->level - range->baseMipLevel < range->levelCount &&
           (plane->image.is_volume || (plane->layer >= range->baseArrayLayer &&
                                       plane->layer - range->baseArrayLayer < range->layerCount));
}

void plane_discard(struct plane *plane)
{
    for (size_t i = 0; i < plane->probes.count; i++)
        plane->probes.items[i].is_undefined = true;
}

void planes_discard(VkImage image, VkImageSubresourceRange range)
{
    *LIST_APPEND(discards) = (struct discard){image, range};
    for (struct plane *plane = first; plane; plane = plane->next)
        if (plane_is_within(plane, image, &range))
            plane_discard(plane);
}

struct probe *plane_probe(const struct plane *plane, struct blame_point at)
{
    for (size_t i = 0; i < plane->probes.count; i++)
        if (plane->probes.items[i].at.x == at.x && plane->probes.items[i].at.y == at.y)
            return &plane->probes.items[i];
    return NULL;
}

static void add_probe(struct plane *plane, struct blame_point at)
{
    if (!plane_probe(plane, at) && plane_contains(plane, at))
        *LIST_APPEND(plane->probes) = (struct probe){.at = at};
}

// Where the blamed pixel most likely comes from: the same place, to scale.
static struct blame_point guess(const struct plane *plane)
{
    long width = blame_plan.width, height = blame_plan.height;
    if (!width && !plane->image.is_window) {
        width = images_window_size().width;
        height = images_window_size().height;
    }
    if (plane->is_named || blame_plan.x >= width || blame_plan.y >= height) {
        width = plane->size.width;
        height = plane->size.height;
    }
    return (struct blame_point){blame_scale(blame_plan.x, width, (int)plane->size.width),
                                blame_scale(blame_plan.y, height, (int)plane->size.height)};
}

static bool has_layers(const struct plane *plane)
{
    return image_layer_count(&plane->image, plane->level) > 1;
}

void plane_put(struct blame_text *text, const struct plane *plane)
{
    blame_put_text(text, "object", plane->image.is_window ? "window" : "image");
    if (!plane->image.is_window)
        object_put(text, &plane->image);
    blame_put_number(text, "width", plane->size.width);
    blame_put_number(text, "height", plane->size.height);
    blame_put_text(text, "format", name_of_VkFormat(plane->image.format));
    if (plane->image.samples > 1)
        blame_put_number(text, "samples", plane->image.samples);
    if (plane->level)
        blame_put_number(text, "level", plane->level);
    if (has_layers(plane))
        blame_put_number(text, "layer", plane->layer);
}

void plane_put_place(struct blame_text *text, const struct plane *plane, struct blame_point at)
{
    blame_put_number(text, "image", plane->number);
    blame_put_number(text, "x", at.x);
    blame_put_number(text, "y", at.y);
}

static void announce(struct plane *plane)
{
    const struct object *object = &plane->image.object;
    plane->is_named = blame_plan.image &&
                      blame_plan_names(plane->image.is_window ? "window" : "image", object->number,
                                       object->label ? object->label : "", plane->level,
                                       has_layers(plane) ? (long)plane->layer : -1);
    add_probe(plane, guess(plane));
    for (int i = 0; i < blame_plan.probe_count; i++)
        if (blame_plan.probes[i].image == plane->number)
            add_probe(plane, (struct blame_point){(int)blame_plan.probes[i].x,
                                                  (int)blame_plan.probes[i].y});
    struct blame_text text;
    record_begin(&text);
    blame_open(&text, "image", '{');
    plane_put(&text, plane);
    blame_close(&text, '}');
    blame_open(&text, "probes", '[');
    for (size_t i = 0; i < plane->probes.count; i++) {
        blame_open(&text, NULL, '{');
        plane_put_place(&text, plane, plane->probes.items[i].at);
        blame_close(&text, '}');
    }
    blame_close(&text, ']');
    blame_text_send(&text, BLAME_RECORD_IMAGE);
}

struct plane *plane_find(struct blame_device *device, VkImage handle, VkImageAspectFlags aspect,
                         uint32_t level, uint32_t layer)
{
    const struct image *image = OBJECT_FIND(device, IMAGE, handle);
    if (!image || level >= image->levels || layer >= image_layer_count(image, level) ||
        !(aspect & format_aspects(image->format)))
        return NULL;
    struct plane **link = &first, *plane;
    int number = 0;
    for (; (plane = *link); link = &plane->next, number++)
        if (plane->handle == handle && plane->image.object.number == image->object.number &&
            plane->aspect == aspect && plane->level == level && plane->layer == layer)
            return plane;
    plane = *link = arena_allocate(&memory, sizeof *plane);
    *plane = (struct plane){
        .number = number,
        .handle = handle,
        .image = *image,
        .aspect = aspect,
        .level = level,
        .layer = layer,
        .size = {image_extent(image, level).width, image_extent(image, level).height}};
    plane->image.object.label = arena_copy_text(&memory, image->object.label);
    announce(plane);
    for (size_t i = 0; i < discards.count; i++)
        if (plane_is_within(plane, discards.items[i].image, &discards.items[i].range))
            plane_discard(plane);
    return plane;
}

void plane_report_unseen(const struct plane *plane, struct blame_point at, long call,
                         const char *why)
{
    struct blame_text text;
    record_begin(&text);
    plane_put_place(&text, plane, at);
    blame_put_number(&text, "index", (double)call);
    if (why)
        blame_put_text(&text, "because", why);
    blame_text_send(&text, BLAME_RECORD_UNSEEN);
}

void plane_check(const struct plane *plane, struct blame_point at, const struct pixel *value,
                 long next_call)
{
    const struct probe *probe = plane_probe(plane, at);
    if (probe && probe->last.count && value->count && !probe->is_undefined &&
        !pixel_equal(&probe->last, value))
        plane_report_unseen(plane, at, next_call, NULL);
}

void plane_lose(struct plane *plane, long call, const char *why)
{
    for (size_t i = 0; plane->lost != why && i < plane->probes.count; i++) {
        plane->probes.items[i] = (struct probe){.at = plane->probes.items[i].at};
        plane_report_unseen(plane, plane->probes.items[i].at, call, why);
    }
    plane->lost = why;
    plane->is_drawn = true;
}
