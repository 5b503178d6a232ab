#include "diff/driver/rows.h"

#include <stdlib.h>

static bool allocate_row(const pxi_kept_rows *self, pxi_kept_row *row, pxi_error *error)
{
    size_t padded = self->words * PXI_BLOCK, side = padded * pxi_format_size(self->format);
    size_t sets = 3 * self->words * sizeof(uint64_t);
    size_t deltas = self->tile.packed ? 0 : padded * sizeof(double);
    if (!(row->golden = pxi_allocate(1, 2 * side + padded + sets + deltas, error)))
        return false;
    row->actual = row->golden + side;
    row->levels = row->actual + side;
    row->changed = (uint64_t *)(row->levels + padded);
    row->hidden = row->changed + self->words;
    row->excluded = row->hidden + self->words;
    row->deltas = deltas ? (double *)(row->excluded + self->words) : NULL;
    return true;
}

bool pxi_kept_rows_begin(pxi_kept_rows *self, const pxi_comparison *comparison, pxi_error *error)
{
    self->width = comparison->result.width;
    self->height = comparison->result.height;
    self->format = pxi_format_common(comparison->actual->format, comparison->golden->format);
    self->ignore_hidden = comparison->options.ignore_hidden;
    self->tile.packed = self->format == PXI_FORMAT_RGBA8;
    self->words = pxi_set_words(self->width);
    for (size_t index = 0; index < PXI_MIN(PXI_TILE_PITCH, self->height); index++)
        if (!allocate_row(self, &self->rows[index], error))
            return false;
    return true;
}

void pxi_kept_rows_release(pxi_kept_rows *self)
{
    for (size_t index = 0; index < PXI_TILE_PITCH; index++)
        free(self->rows[index].golden);
}

void pxi_kept_rows_add(pxi_kept_rows *self, const pxi_row *row)
{
    pxi_kept_row *kept = &self->rows[row->y % PXI_TILE_PITCH];
    pxi_row_copy(row, row->golden, 0, self->width, kept->golden);
    if (row->excluded)
        memcpy(kept->excluded, row->excluded, self->words * sizeof *row->excluded);
    kept->differs = row->differs;
    if (!row->differs)
        return;
    pxi_row_copy(row, row->actual, 0, self->width, kept->actual);
    memcpy(kept->changed, row->changed, self->words * sizeof *row->changed);
    memcpy(kept->hidden, row->hidden, self->words * sizeof *row->hidden);
    memcpy(kept->levels, row->levels, self->width);
    if (row->deltas)
        memcpy(kept->deltas, row->deltas, self->width * sizeof *row->deltas);
    size_t size = pxi_format_size(self->format);
    if (self->ignore_hidden)
        PXI_FOR_EACH_IN_SET (x, row->hidden, self->width)
            memcpy(kept->actual + x * size, kept->golden + x * size, size);
}

void pxi_kept_rows_choose_strip(pxi_kept_rows *self, uint32_t top)
{
    for (uint32_t line = 0; line < PXI_TILE_PITCH; line++)
        self->strip[line] =
            &self->rows[(PXI_MIN(PXI_MAX(top + line, 1), self->height) - 1) % PXI_TILE_PITCH];
}

static size_t column_of(const pxi_kept_rows *self, size_t place)
{
    return PXI_MIN(PXI_MAX(self->tile.box.x + place, 1), self->width) - 1;
}

static void load_packed(const pxi_kept_rows *self, const uint8_t *row, uint32_t *line)
{
    size_t left = self->tile.box.x;
    if (left > 0 && left + PXI_TILE < self->width) {
        memcpy(line, row + (left - 1) * sizeof *line, PXI_TILE_PITCH * sizeof *line);
        return;
    }
    for (size_t place = 0; place < PXI_TILE_PITCH; place++)
        memcpy(&line[place], row + column_of(self, place) * sizeof *line, sizeof *line);
}

static void load_deep(const pxi_kept_rows *self, const uint8_t *row, pxi_plane planes[4],
                      size_t start)
{
    for (size_t place = 0; place < PXI_TILE_PITCH; place++) {
        pxi_colour colour = pxi_colour_load(row, self->format, column_of(self, place));
        colour = pxi_colour_clamp(pxi_colour_compress(colour), -PXI_PLANE_LIMIT, PXI_PLANE_LIMIT);
        for (int channel = 0; channel < 4; channel++)
            planes[channel][start + place] = (int16_t)pxi_colour_round(colour)[channel];
    }
}

static void mark_inside(pxi_kept_rows *self)
{
    pxi_tile *tile = &self->tile;
    const pxi_rectangle *box = &tile->box;
    tile->compared = 0;
    for (uint32_t line = 0; line < PXI_TILE; line++) {
        const uint64_t *excluded = self->strip[line + 1]->excluded;
        unsigned bits =
            line >= box->height
                ? 0
                : ~(excluded[box->x / PXI_BLOCK] >> box->x % PXI_BLOCK) & ((1U << box->width) - 1);
        tile->compared += bits == UINT16_MAX ? PXI_TILE : (uint32_t)__builtin_popcount(bits);
        if (bits == self->inside_bits[line])
            continue;
        self->inside_bits[line] = bits;
        for (size_t x = 0; x < PXI_TILE; x++)
            tile->inside[line * PXI_TILE_PITCH + 1 + x] = bits >> x & 1 ? -1 : 0;
    }
}

pxi_tile *pxi_kept_rows_tile(pxi_kept_rows *self, pxi_rectangle box)
{
    pxi_tile *tile = &self->tile;
    tile->box = box;
    mark_inside(self);
    for (uint32_t line = 0; line < PXI_TILE_PITCH; line++) {
        const pxi_kept_row *kept = self->strip[line];
        const uint8_t *actual = kept->differs ? kept->actual : kept->golden;
        size_t start = PXI_PLANE_START + line * PXI_TILE_PITCH;
        if (tile->packed) {
            load_packed(self, actual, tile->packed_actual + start);
            load_packed(self, kept->golden, tile->packed_golden + start);
        } else {
            load_deep(self, actual, tile->actual, start);
            load_deep(self, kept->golden, tile->golden, start);
        }
    }
    return tile;
}
