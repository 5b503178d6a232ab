#include "inspector/tolerance/renderings.h"

static bool open_one(renderings *self, const char *path, const char *output, const char *layer,
                     pxi_error *error)
{
    if (output && pxi_same_file(output, path))
        return pxi_fail(error, "--output %s would overwrite an input", output);
    pxi_image *image = pxi_image_open_layer(path, layer, error);
    if (!image)
        return false;
    LIST_ADD(self->images, image);
    const pxi_image *first = self->images.items[0];
    return (image->width == first->width && image->height == first->height) ||
           pxi_fail(error, "%s is %ux%u but %s is %ux%u, and no rule accepts different sizes", path,
                    image->width, image->height, first->name, first->width, first->height);
}

bool renderings_open(renderings *self, const calibration_request *request, const rule *rule_used,
                     pxi_error *error)
{
    const char *output = request->mask_output;
    *self = (renderings){.has_golden = request->golden != NULL};
    if (output && rule_has_mask(rule_used, output))
        return pxi_fail(error, "--output %s would overwrite an input", output);
    bool opened =
        !request->golden || open_one(self, request->golden, output, rule_used->layer, error);
    for (char *const *path = request->renderings; opened && *path; path++)
        opened = open_one(self, *path, output, rule_used->layer, error);
    return opened;
}

void renderings_close(renderings *self)
{
    FOR_EACH (pxi_image *, image, self->images)
        pxi_image_close(*image);
    free(self->images.items);
}

bool renderings_next_pair(const renderings *self, bool both_ways, pairing *pair)
{
    size_t count = self->images.count;
    while (pair->next < (self->has_golden ? count : count * count)) {
        size_t golden = pair->next / count, actual = pair->next++ % count;
        pair->actual = self->images.items[actual];
        pair->golden = self->images.items[golden];
        if (both_ways ? actual != golden : actual > golden)
            return true;
    }
    return false;
}
