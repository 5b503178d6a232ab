#include "diff/exclusion.h"

#include "diff/pixel_set.h"

#include <stdlib.h>
#include <string.h>

static bool starts_inside(const pxi_rectangle *box, const pxi_image *image)
{
    return box->width && box->height && box->x < image->width && box->y < image->height;
}

static bool open_mask(pxi_exclusion *self, const pxi_image *golden, pxi_error *error)
{
    const pxi_image *mask = self->options->mask;
    if (mask->width != golden->width || mask->height != golden->height)
        return pxi_fail(error, "%s: the mask is %ux%u, but the golden's size is %ux%u", mask->name,
                        mask->width, mask->height, golden->width, golden->height);
    return (self->mask_reader = pxi_reader_open(mask, error)) &&
           pxi_band_allocate(&self->mask_row, mask, 1, error) &&
           (self->mask_rgba = pxi_allocate(self->width, 4 * sizeof(float), error));
}

bool pxi_exclusion_open(pxi_exclusion *self, const pxi_options *options, const pxi_image *actual,
                        const pxi_image *golden, pxi_error *error)
{
    *self = (pxi_exclusion){.options = options, .width = PXI_MIN(actual->width, golden->width)};
    for (size_t index = 0; index < options->ignore_count; index++) {
        const pxi_rectangle *box = &options->ignore[index];
        if (!starts_inside(box, actual) && !starts_inside(box, golden))
            return pxi_fail(error, "the ignored rectangle %u,%u,%u,%u is outside the %ux%u image",
                            box->x, box->y, box->width, box->height, golden->width, golden->height);
    }
    self->set = pxi_allocate(pxi_set_words(self->width), sizeof *self->set, error);
    return self->set && (!options->mask || open_mask(self, golden, error));
}

static bool excludes(const uint8_t *row, pxi_format format, size_t x)
{
    if (format == PXI_FORMAT_RGBA8)
        return (row[4 * x] | row[4 * x + 1] | row[4 * x + 2]) && row[4 * x + 3];
    double rgba[4];
    pxi_read_pixel(row, format, x, rgba);
    return (rgba[0] != 0 || rgba[1] != 0 || rgba[2] != 0) && rgba[3] != 0;
}

static bool add_mask_row(pxi_exclusion *self, pxi_error *error)
{
    if (!pxi_reader_read(self->mask_reader, &self->mask_row, error))
        return false;
    pxi_format format = pxi_format_common(self->mask_row.format, PXI_FORMAT_RGBA8);
    pxi_convert_row(self->mask_rgba, format, self->mask_row.data, self->mask_row.format,
                    self->width);
    for (size_t x = 0; x < self->width; x++)
        if (excludes(self->mask_rgba, format, x))
            pxi_set_add(self->set, x);
    return true;
}

bool pxi_exclusion_next_row(pxi_exclusion *self, pxi_error *error)
{
    uint32_t y = self->next_row++;
    memset(self->set, 0, pxi_set_words(self->width) * sizeof *self->set);
    for (size_t index = 0; index < self->options->ignore_count; index++) {
        const pxi_rectangle *box = &self->options->ignore[index];
        if (y < box->y || y - box->y >= box->height)
            continue;
        for (size_t x = box->x; x < self->width && x - box->x < box->width; x++)
            pxi_set_add(self->set, x);
    }
    return !self->mask_reader || add_mask_row(self, error);
}

void pxi_exclusion_close(pxi_exclusion *self)
{
    pxi_reader_close(self->mask_reader);
    pxi_band_free(&self->mask_row);
    free(self->mask_rgba);
    free(self->set);
}
