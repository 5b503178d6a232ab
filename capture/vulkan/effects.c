#include "capture/vulkan/effects.h"

struct picture *picture_create(const struct layer_device *device)
{
    struct picture *picture = calloc(1, sizeof *picture);
    if (!picture)
        device->host->problem(LAYER_NO_MEMORY);
    return picture_share(picture);
}

struct picture *picture_share(struct picture *picture)
{
    if (picture)
        picture->owners++;
    return picture;
}

void picture_drop(struct picture *picture, const struct layer_device *device)
{
    if (!picture || --picture->owners > 0)
        return;
    staging_release(&picture->staging, device);
    free(picture);
}

void picture_send(const struct picture *picture, const struct layer_device *device,
                  const struct capture_ticket *ticket, const char *name)
{
    const void *staged = picture->staging.mapped;
    device->host->frame_send(ticket, name, CAPTURE_READBACK_STAGING, &picture->image, staged);
    depth_send(device, ticket, name, &picture->depth, staged);
}

void effects_add(struct effects *list, const struct layer_device *device, struct effect effect)
{
    if (list->count == list->capacity) {
        struct effect *items = reallocarray(list->items, 2 * list->count + 4, sizeof *items);
        if (!items) {
            device->host->problem(LAYER_NO_MEMORY);
            return;
        }
        list->items = items;
        list->capacity = 2 * list->count + 4;
    }
    picture_share(effect.picture);
    list->items[list->count++] = effect;
}

void effects_clear(struct effects *list, const struct layer_device *device)
{
    while (list->count > 0)
        picture_drop(list->items[--list->count].picture, device);
}
