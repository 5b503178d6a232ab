#include "inspector/capture/changes.h"

#include "diff/exclusion.h"
#include "diff/pixel_set.h"

bool changes_open(picture_changes *self, const capture_options *options, pxi_error *error)
{
    *self = (picture_changes){.options = options};
    return masks_open(&self->mask, &options->masks, error);
}

void changes_close(picture_changes *self)
{
    masks_close(&self->mask);
    free(self->changed_in);
}

typedef struct exclusion_rows {
    pxi_options options;
    pxi_exclusion rows;
    bool excludes;
} exclusion_rows;

// A mask that does not fit, as on a splash screen of another size, leaves nothing out.
static void open_exclusions(const picture_changes *self, const pxi_pixels *picture,
                            exclusion_rows *left_out)
{
    *left_out = (exclusion_rows){
        .options = PXI_OPTIONS(.mask = self->mask.image, .ignore = self->options->ignored.items,
                               .ignore_count = self->options->ignored.count)};
    const pxi_image size = {.width = picture->width, .height = picture->height};
    left_out->excludes =
        pxi_options_exclude(&left_out->options) &&
        pxi_exclusion_open(&left_out->rows, &left_out->options, &size, &size, NULL);
}

// The pixels to leave out of the next row, or NULL for none.
static const uint64_t *next_exclusions(exclusion_rows *left_out)
{
    left_out->excludes = left_out->excludes && pxi_exclusion_next_row(&left_out->rows, NULL);
    return left_out->excludes ? left_out->rows.set : NULL;
}

// Every format of a frame has four channels, with alpha last.
static size_t shown_bytes(const picture_changes *self, const pxi_pixels *picture)
{
    return pxi_format_size(picture->format) / 4 * (self->options->alpha ? 4 : 3);
}

static bool compare_row(picture_changes *self, const pxi_pixels *before, const pxi_pixels *after,
                        uint32_t y, const uint64_t *left_out)
{
    const uint8_t *earlier = pxi_pixels_row(before, y), *later = pxi_pixels_row(after, y);
    size_t size = pxi_format_size(after->format);
    size_t shown = shown_bytes(self, after);
    if (memcmp(earlier, later, after->width * size) == 0)
        return false;
    bool differs = false;
    for (size_t x = 0; x < after->width; x++) {
        if (memcmp(earlier + x * size, later + x * size, shown) != 0 &&
            !(left_out && pxi_set_has(left_out, x))) {
            self->changed_in[(size_t)y * self->width + x] = self->count;
            differs = true;
        }
    }
    return differs;
}

bool changes_compare(picture_changes *self, const pxi_pixels *before, const pxi_pixels *after)
{
    size_t area = (size_t)after->width * after->height;
    if (self->width != after->width || self->height != after->height) {
        free(self->changed_in);
        self->changed_in = must_allocate(area, sizeof *self->changed_in);
        self->width = after->width;
        self->height = after->height;
    }
    self->count++;
    if (before->width != after->width || before->height != after->height ||
        before->format != after->format) {
        for (size_t i = 0; i < area; i++)
            self->changed_in[i] = self->count;
        return true;
    }
    exclusion_rows left_out;
    open_exclusions(self, after, &left_out);
    bool differs = false;
    for (uint32_t y = 0; y < after->height; y++)
        differs |= compare_row(self, before, after, y, next_exclusions(&left_out));
    pxi_exclusion_close(&left_out.rows);
    return differs;
}

// FNV-1a.
static uint64_t add_bytes(uint64_t sum, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum = (sum ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return sum;
}

uint64_t changes_checksum(const picture_changes *self, const pxi_pixels *picture)
{
    uint64_t sum = add_bytes(UINT64_C(0xcbf29ce484222325), &picture->width, sizeof picture->width);
    size_t size = pxi_format_size(picture->format), shown = shown_bytes(self, picture);
    exclusion_rows left_out;
    open_exclusions(self, picture, &left_out);
    for (uint32_t y = 0; y < picture->height; y++) {
        const uint64_t *set = next_exclusions(&left_out);
        for (size_t x = 0; x < picture->width; x++)
            if (!set || !pxi_set_has(set, x))
                sum = add_bytes(sum, pxi_pixels_row(picture, y) + x * size, shown);
    }
    pxi_exclusion_close(&left_out.rows);
    return sum;
}

static uint8_t dimmed(const pxi_pixels *picture, uint32_t x, uint32_t y)
{
    double rgba[4];
    pxi_read_pixel(pxi_pixels_row(picture, y), picture->format, x, rgba);
    double grey = (rgba[0] + rgba[1] + rgba[2]) / 3 / pxi_format_maximum(picture->format);
    return (uint8_t)(127 * fmin(fmax(grey, 0), 1));
}

bool changes_mark(const picture_changes *self, const pxi_pixels *picture, uint32_t span,
                  pxi_pixels *marked, pxi_rectangle *box)
{
    if (self->width != picture->width || self->height != picture->height)
        return false;
    *marked = (pxi_pixels){must_allocate(self->height, 4 * (size_t)self->width), self->width,
                           self->height, 4 * (ptrdiff_t)self->width, PXI_FORMAT_RGBA8};
    uint32_t left = self->width, top = self->height, right = 0, bottom = 0;
    for (uint32_t y = 0; y < self->height; y++) {
        for (uint32_t x = 0; x < self->width; x++) {
            uint32_t last = self->changed_in[(size_t)y * self->width + x];
            bool changed = last && self->count - last < span;
            uint8_t grey = changed ? 0 : dimmed(picture, x, y);
            memcpy(pxi_pixels_row(marked, y) + 4 * (size_t)x,
                   (uint8_t[]){changed ? 255 : grey, grey, grey, 255}, 4);
            if (changed) {
                left = PXI_MIN(left, x);
                top = PXI_MIN(top, y);
                right = PXI_MAX(right, x + 1);
                bottom = y + 1;
            }
        }
    }
    *box = (pxi_rectangle){left, top, right - left, bottom - top};
    if (bottom == 0)
        free(marked->data);
    return bottom > 0;
}
