#include "inspector/options/masks.h"

#include "diff/exclusion.h"
#include "diff/pixel_set.h"
#include "image/png/write.h"

// Whitens the pixels that `mask` leaves out. `joined` is allocated for the first mask.
static bool add_mask(pxi_pixels *joined, const pxi_image *mask, pxi_error *error)
{
    if (!joined->data &&
        !pxi_pixels_allocate(joined, mask->width, mask->height, PXI_FORMAT_GREY8, error))
        return false;
    const pxi_options options = PXI_OPTIONS(.mask = mask);
    pxi_exclusion rows;
    bool ok = pxi_exclusion_open(&rows, &options, mask, mask, error);
    for (uint32_t y = 0; ok && y < mask->height && (ok = pxi_exclusion_next_row(&rows, error)); y++)
        PXI_FOR_EACH_IN_SET (x, rows.set, mask->width)
            pxi_pixels_row(joined, y)[x] = 255;
    pxi_exclusion_close(&rows);
    return ok;
}

static bool join(const string_list *paths, pxi_pixels *joined, pxi_error *error)
{
    bool ok = true;
    for (size_t index = 0; ok && index < paths->count; index++) {
        pxi_image *mask = pxi_image_open(paths->items[index], error);
        if (mask && index > 0 && (mask->width != joined->width || mask->height != joined->height))
            ok = pxi_fail(error,
                          "the mask %s is %ux%u but %s is %ux%u; each must have the golden's size",
                          mask->name, mask->width, mask->height, paths->items[0], joined->width,
                          joined->height);
        else
            ok = mask && add_mask(joined, mask, error);
        pxi_image_close(mask);
    }
    return ok;
}

bool masks_open(joined_mask *self, const string_list *paths, pxi_error *error)
{
    *self = (joined_mask){0};
    pxi_pixels *pixels = &self->pixels;
    // A single mask is read along with the images, in little memory.
    if (paths->count == 1)
        self->image = pxi_image_open(paths->items[0], error);
    else if (paths->count > 1 && join(paths, pixels, error) &&
             (self->image = pxi_image_wrap(pixels->data, pixels->width, pixels->height, 0,
                                           pixels->format, error)))
        self->image->name = paths->items[0];
    return self->image || paths->count == 0;
}

void masks_close(joined_mask *self)
{
    pxi_image_close(self->image);
    free(self->pixels.data);
}

bool masks_write(const string_list *paths, const char *output, pxi_error *error)
{
    pxi_pixels pixels = {0};
    bool written = join(paths, &pixels, error) && pxi_png_write(&pixels, output, NULL, error);
    free(pixels.data);
    return written;
}
