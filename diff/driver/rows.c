#include "diff/driver/rows.h"

#include <stdlib.h>

static bool allocate_row(const pxi_kept_rows *self, pxi_kept_row *row, pxi_error *error)
{
    size_t padded = self->words * PXI_BLOCK, side = padded * pxi_format_size(self->format);
    size_t sets = 3 * self->words * sizeof(uint64_t);
    size_t deltas = self->tile.is_packed ? 0 : padded * sizeof(double);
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
    self->tile.is_packed = self->format == PXI_FORMAT_RGBA8;
    self->words = pxi_set_words(self->width);
    for (size_t index = 0; index < PXI_MIN(PXI_KEPT_ROWS, self->height); index++)
        if (!allocate_row(self, &self->rows[index], error))
            return false;
    return true;
}

void pxi_kept_rows_release(pxi_kept_rows *self)
{
    for (size_t index = 0; index < PXI_KEPT_ROWS; index++)
        free(self->rows[index].golden);
}

void pxi_kept_rows_add(pxi_kept_rows *self, const pxi_row *row)
{
    pxi_kept_row *kept = &self->rows[row->y % PXI_KEPT_ROWS];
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
    if (self->ignore_hidden)
        pxi_row_forgive_hidden(row, kept->actual, kept->golden);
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

PXI_INLINE void load_deep(const pxi_kept_rows *self, const uint8_t *row, pxi_format format,
                          pxi_plane planes[4], size_t start)
{
    for (size_t place = 0; place < PXI_TILE_PITCH; place++) {
        pxi_colour colour = pxi_colour_load(row, format, column_of(self, place));
        if (format == PXI_FORMAT_RGBA_FLOAT)
            colour =
                pxi_colour_clamp(pxi_colour_compress(colour), -PXI_PLANE_LIMIT, PXI_PLANE_LIMIT);
        pxi_colour_test whole = __builtin_convertvector(pxi_colour_round(colour), pxi_colour_test);
#pragma GCC unroll 4
        for (int channel = 0; channel < 4; channel++)
            planes[channel][start + place] = (int16_t)whole[channel];
    }
}

static uint16_t compared_in_row(const pxi_kept_rows *self, const pxi_kept_row *row)
{
    const pxi_rectangle *box = &self->tile.box;
    size_t word = box->x / PXI_BLOCK, bit = box->x % PXI_BLOCK;
    uint64_t excluded = row->excluded[word] >> bit;
    if (bit + box->width > PXI_BLOCK)
        excluded |= row->excluded[word + 1] << (PXI_BLOCK - bit);
    return (uint16_t)(~excluded & ((1U << box->width) - 1));
}

pxi_tile *pxi_kept_rows_tile(pxi_kept_rows *self, uint32_t x, uint32_t y)
{
    pxi_tile *tile = &self->tile;
    tile->box = (pxi_rectangle){x, y, PXI_MIN(PXI_TILE, self->width - x),
                                PXI_MIN(PXI_TILE, self->height - y)};
    pxi_tile_set inside = {0};
    for (uint32_t line = 0; line < PXI_TILE_PITCH; line++) {
        const pxi_kept_row *kept =
            pxi_kept_row_at(self, PXI_MIN(PXI_MAX(y + line, 1), self->height) - 1);
        if (line > 0 && line <= tile->box.height)
            inside[line - 1] = compared_in_row(self, kept);
        const uint8_t *rows[PXI_SIDES] = {kept->differs ? kept->actual : kept->golden,
                                          kept->golden};
        size_t start = PXI_PLANE_START + line * PXI_TILE_PITCH;
        for (pxi_side side = 0; side < PXI_SIDES; side++) {
            if (tile->is_packed)
                load_packed(self, rows[side], tile->packed[side] + start);
            else if (self->format == PXI_FORMAT_RGBA16)
                load_deep(self, rows[side], PXI_FORMAT_RGBA16, tile->planes[side], start);
            else
                load_deep(self, rows[side], PXI_FORMAT_RGBA_FLOAT, tile->planes[side], start);
        }
    }
    pxi_tile_set_inside(tile, inside);
    return tile;
}
