#include "inspector/compare/masks.h"

#include "base/file.h"
#include "diff/exclusion.h"
#include "diff/pixel_set.h"
#include "image/png/write.h"

#include <stdlib.h>

// Whitens the pixels that `mask` leaves out. `joined` is allocated for the first mask.
static bool add_mask(pxi_pixels *joined, const pxi_image *mask, pxi_error *error)
{
    if (!joined->data &&
        !pxi_pixels_allocate(joined, mask->width, mask->height, PXI_FORMAT_GREY8, error))
        return false;
    const pxi_options options = PXI_OPTIONS(.mask = mask);
    pxi_exclusion rows;
    bool sound = pxi_exclusion_open(&rows, &options, mask, mask, error);
    for (uint32_t y = 0;
         sound && y < mask->height && (sound = pxi_exclusion_next_row(&rows, error)); y++)
        PXI_FOR_EACH_IN_SET (x, rows.set, mask->width)
            pxi_pixels_row(joined, y)[x] = 255;
    pxi_exclusion_close(&rows);
    return sound;
}

static bool join(const setting *paths, pxi_pixels *joined, pxi_error *error)
{
    bool sound = true;
    for (size_t index = 0; sound && index < paths->count; index++) {
        pxi_image *mask = pxi_image_open(paths->values[index].text, error);
        if (mask && index > 0 && (mask->width != joined->width || mask->height != joined->height))
            sound = pxi_fail(
                error, "the mask %s is %ux%u but %s is %ux%u; each must have the golden's size",
                mask->name, mask->width, mask->height, paths->values[0].text, joined->width,
                joined->height);
        else
            sound = mask && add_mask(joined, mask, error);
        pxi_image_close(mask);
    }
    return sound;
}

bool masks_open(rule *self, pxi_error *error)
{
    const setting *paths = &self->given->of[OPTION_MASK];
    pxi_pixels *joined = &self->joined_masks;
    if (paths->count == 0)
        return true;
    // A single mask is read along with the images, in little memory.
    if (paths->count == 1)
        self->mask = pxi_image_open(paths->values[0].text, error);
    else if (join(paths, joined, error) &&
             (self->mask = pxi_image_wrap(joined->data, joined->width, joined->height, 0,
                                          joined->format, error)))
        self->mask->name = paths->values[0].text;
    self->options.mask = self->mask;
    return self->mask != NULL;
}

bool masks_include(const settings *given, const char *path)
{
    for (size_t index = 0; index < given->of[OPTION_MASK].count; index++)
        if (pxi_same_file(path, given->of[OPTION_MASK].values[index].text))
            return true;
    return false;
}

bool masks_write(const rule *self, const char *path, pxi_error *error)
{
    if (!self->mask)
        return pxi_fail(error, "%s: the rule has no mask to write", path);
    pxi_pixels pixels = {0};
    bool written =
        add_mask(&pixels, self->mask, error) && pxi_png_write(&pixels, path, NULL, error);
    free(pixels.data);
    return written;
}
