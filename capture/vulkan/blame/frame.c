#include "capture/vulkan/blame/frame.h"

enum {
    MOST_FRAMES_AHEAD = 8 // that a program records
};

// A copy that the layer has made of a frame, and not yet handed over.
struct frame_reading {
    const struct plane *plane;
    VkBufferImageCopy region;
    struct blame_point at;
    struct pixel expected; // as the latest call left the pixel
    long calls;
};

static const struct capture_host *hook;
static atomic_bool watching;
static atomic_long latest_index;
// These two are guarded by blame_lock.
static long calls_made;
static LIST_OF(struct frame_reading) readings;

bool frame_is_watched(void)
{
    return watching && (blame_plan.frame != BLAME_SOUGHT_FRAME || hook->frame_is_sought());
}

bool frame_is_near(void)
{
    return latest_index + MOST_FRAMES_AHEAD >= blame_plan.frame;
}

long frame_count_call(void)
{
    return calls_made++;
}

void frame_note_reading(struct blame_device *device, VkImage image, const VkBufferImageCopy *region)
{
    const VkImageSubresourceLayers *part = &region->imageSubresource;
    if (part->aspectMask != VK_IMAGE_ASPECT_COLOR_BIT)
        return;
    struct frame_reading reading = {
        .plane = plane_find(device, image, part->aspectMask, part->mipLevel,
                            part->baseArrayLayer + (uint32_t)region->imageOffset.z),
        .region = *region,
        .at = {region->imageOffset.x + (int)blame_plan.x,
               region->imageOffset.y + (int)blame_plan.y},
        .calls = calls_made};
    const struct probe *probe = reading.plane ? plane_probe(reading.plane, reading.at) : NULL;
    if (probe && !probe->is_undefined)
        reading.expected = probe->last;
    if (reading.plane)
        *LIST_APPEND(readings) = reading;
}

// Frames are handed over in the order in which they were copied. Its plane is NULL if none fits.
static struct frame_reading take_reading(const struct capture_image *image)
{
    for (size_t i = 0; i < readings.count; i++) {
        struct frame_reading found = readings.items[i];
        if (found.region.imageExtent.width != image->width ||
            found.region.imageExtent.height != image->height)
            continue;
        memmove(&readings.items[i], &readings.items[i + 1], (--readings.count - i) * sizeof found);
        return found;
    }
    return (struct frame_reading){0};
}

static void begin_pixel(struct blame_text *text, const struct plane *plane, struct blame_point at,
                        const struct pixel *value)
{
    record_begin(text);
    plane_put_place(text, plane, at);
    pixel_put(text, "value", value);
    pixel_put_type(text, value);
}

static void report_named(const struct frame_reading *frame, const struct pixel *frame_value)
{
    struct blame_point at = {(int)blame_plan.x, (int)blame_plan.y};
    for (const struct plane *plane = planes_first(); plane; plane = plane->next) {
        const struct probe *probe = plane_probe(plane, at);
        struct pixel value = probe ? probe->last : (struct pixel){0};
        if (plane == frame->plane && frame->at.x == at.x && frame->at.y == at.y)
            value = *frame_value;
        struct blame_text text;
        if (plane->is_named) {
            begin_pixel(&text, plane, at, &value);
            blame_text_send(&text, BLAME_RECORD_NAMED);
        }
    }
}

static void report(const struct frame_reading *frame, uint32_t index,
                   const struct capture_image *image, const char *pixels)
{
    struct texel_format format = format_describe(frame->plane->image.format, frame->plane->aspect);
    struct pixel value = {0};
    if (blame_plan.x < (long)image->width && blame_plan.y < (long)image->height)
        value = pixel_decode(&format, pixels + (size_t)blame_plan.y * image->stride +
                                          (size_t)blame_plan.x * format.bytes);
    if (value.count && frame->expected.count && !pixel_equal(&value, &frame->expected))
        plane_report_unseen(frame->plane, frame->at, frame->calls, NULL);
    report_named(frame, &value);
    struct blame_text text;
    begin_pixel(&text, frame->plane, frame->at, &value);
    blame_put_number(&text, "width", image->width);
    blame_put_number(&text, "height", image->height);
    blame_put_number(&text, "index", index);
    blame_put_number(&text, "calls", (double)frame->calls);
    blame_text_send(&text, BLAME_RECORD_FRAME);
}

static bool is_blamed(const struct capture_ticket *ticket)
{
    return (long)ticket->surface == blame_plan.surface &&
           (blame_plan.frame == BLAME_SOUGHT_FRAME ? frame_is_watched()
                                                   : (long)ticket->index == blame_plan.frame);
}

static struct capture_ticket insist_on_reading(struct capture_ticket ticket)
{
    if (is_blamed(&ticket)) {
        ticket.read = true;
        ticket.next_wanted = false;
    }
    return ticket;
}

static struct capture_ticket begin_frame(uintptr_t key)
{
    return insist_on_reading(hook->frame_begin(key));
}

static bool marks_end_frames(void)
{
    return hook->config->boundary == CAPTURE_BOUNDARY_MARK;
}

static struct capture_ticket begin_mark(void)
{
    return marks_end_frames() ? insist_on_reading(hook->mark_begin()) : hook->mark_begin();
}

static void send_frame(const struct capture_ticket *ticket, const char *name,
                       enum capture_readback readback, const struct capture_image *image,
                       const void *pixels)
{
    pthread_mutex_lock(&blame_lock);
    struct frame_reading frame = take_reading(image);
    if ((!name || marks_end_frames()) && is_blamed(ticket)) {
        watching = false;
        if (frame.plane)
            report(&frame, ticket->index, image, pixels);
        else
            hook_problem("blame cannot follow this frame: it has several layers, is read by the "
                         "host, or was submitted before the frame before it had ended");
    }
    pthread_mutex_unlock(&blame_lock);
    if (ticket->is_played || (ticket->wanted && hook->config->flags & CAPTURE_WANT_PIXELS))
        hook->frame_send(ticket, name, readback, image, pixels);
}

static void note_end(const struct capture_ticket *ticket)
{
    if ((long)ticket->surface != blame_plan.surface)
        return;
    latest_index = ticket->index;
    if (latest_index + 1 == blame_plan.frame)
        watching = true;
}

static void end_frame(const struct capture_ticket *ticket)
{
    note_end(ticket);
    hook->frame_end(ticket);
}

static void end_mark(const struct capture_ticket *ticket)
{
    if (marks_end_frames())
        note_end(ticket);
    hook->mark_end(ticket);
}

const struct capture_host *frame_start_watch(const struct capture_host *host)
{
    static struct capture_host watcher;
    static struct capture_config config;
    if (hook)
        return &watcher;
    hook = host;
    config = *host->config;
    config.flags |= CAPTURE_WANT_PIXELS;
    watcher = *host;
    watcher.config = &config;
    watcher.frame_begin = begin_frame;
    watcher.frame_send = send_frame;
    watcher.frame_end = end_frame;
    watcher.mark_begin = begin_mark;
    watcher.mark_end = end_mark;
    blame_plan_read();
    watching = blame_plan.frame == 0 || blame_plan.frame == BLAME_SOUGHT_FRAME;
    return &watcher;
}
