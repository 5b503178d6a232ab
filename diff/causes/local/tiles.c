// A tile keeps those of its rows that have a pixel over the floor, or one next to such a pixel.
#include "diff/causes/local/tiles.h"

#include <stdlib.h>

#define MOST_TILES 8192 // which take 5 MB at 8 bits

bool pxi_tiles_begin(pxi_tiles *self, const pxi_comparison *comparison, pxi_error *error)
{
    const pxi_options *options = &comparison->options;
    self->width = comparison->result.width;
    self->kept_rows = self->height = comparison->result.height;
    self->format = pxi_format_common(comparison->actual->format, comparison->golden->format);
    self->pixel_size = pxi_format_size(self->format);
    self->ignore_hidden = options->ignore_hidden;
    self->floor = fmax(1, pxi_failing_limit(options));
    size_t words = pxi_set_words(self->width);
    return (self->over = pxi_allocate(words, sizeof *self->over, error)) &&
           (self->wanted = pxi_allocate(words, sizeof *self->wanted, error));
}

void pxi_tiles_release(pxi_tiles *self)
{
    free(self->all);
    free(self->over);
    free(self->wanted);
}

// NULL once there would be no room for another tile.
static void *take(pxi_tiles *self, size_t size)
{
    if ((self->count + 1) * sizeof(pxi_kept_tile) + size > self->room)
        return NULL;
    self->room -= size;
    return (uint8_t *)self->all + self->room;
}

static void *take_table(pxi_tiles *self, uint32_t pixels)
{
    size_t size = pxi_divide_up(pixels, PXI_KEPT_TILE) * sizeof(void *);
    void *table = take(self, size);
    return table ? memset(table, 0, size) : NULL;
}

// The memory is not zeroed, so only the part that is used costs anything.
static bool reserve(pxi_tiles *self)
{
    uint64_t tiles =
        (uint64_t)(self->width / PXI_KEPT_TILE + 2) * (self->height / PXI_KEPT_TILE + 2);
    size_t each = sizeof(void *) + sizeof(pxi_kept_tile) + self->pixel_size * 2 * PXI_TILE_PIXELS;
    self->room = (size_t)PXI_MIN(tiles, MOST_TILES) * each;
    self->lacks_memory = !(self->all = malloc(self->room));
    return self->all && (self->strips = take_table(self, self->height));
}

static pxi_kept_tile *tile_for(pxi_tiles *self, uint32_t left, uint32_t y)
{
    pxi_kept_tile ***strip = &self->strips[y / PXI_KEPT_TILE];
    if (!*strip && !(*strip = take_table(self, self->width)))
        return NULL;
    pxi_kept_tile **tile = &(*strip)[left / PXI_KEPT_TILE];
    uint8_t *pixels = *tile ? NULL : take(self, self->pixel_size * 2 * PXI_TILE_PIXELS);
    if (pixels) {
        *tile = &self->all[self->count++];
        **tile =
            (pxi_kept_tile){.corner = {(int)left, (int)(y - y % PXI_KEPT_TILE)}, .pixels = pixels};
    }
    return *tile;
}

static uint64_t eight_from(const uint64_t *set, size_t left)
{
    return set[left / PXI_BLOCK] >> left % PXI_BLOCK & 0xff;
}

static bool keep(pxi_tiles *self, const pxi_row *row, uint32_t left, uint64_t over)
{
    pxi_kept_tile *tile = tile_for(self, left, row->y);
    if (!tile)
        return false;
    size_t first = (size_t)(row->y % PXI_KEPT_TILE) * PXI_KEPT_TILE, size = self->pixel_size;
    size_t count = PXI_MIN(PXI_KEPT_TILE, self->width - left);
    uint8_t *actual = tile->pixels + first * size, *golden = actual + size * PXI_TILE_PIXELS;
    if (row->actual && size == 4) {
        // A constant size makes the usual case quick, and these rows are padded.
        memcpy(actual, row->actual + 4 * (size_t)left, sizeof(uint32_t[PXI_KEPT_TILE]));
        memcpy(golden, row->golden + 4 * (size_t)left, sizeof(uint32_t[PXI_KEPT_TILE]));
    } else {
        pxi_row_copy(row, row->actual, left, count, actual);
        pxi_row_copy(row, row->golden, left, count, golden);
    }
    if (row->differs)
        memcpy(tile->levels + first, row->levels + left, PXI_KEPT_TILE);
    uint64_t excluded = row->excluded ? eight_from(row->excluded, left) : 0;
    tile->known |= (((UINT64_C(1) << count) - 1) & ~excluded) << first;
    tile->open |= over << first;
    if (self->ignore_hidden && row->differs)
        PXI_FOR_EACH_BIT (x, eight_from(row->hidden, left))
            tile->levels[first + x] = 0;
    return true;
}

static bool keep_row(pxi_tiles *self, const pxi_row *row)
{
    // Where the row above was not wanted the images agree on it, so the golden stands for both.
    const pxi_row above = {.y = row->y - 1,
                           .format = row->format,
                           .stored = row->stored_above,
                           .stored_format = row->stored_format};
    const uint64_t *over = self->over;
    size_t words = pxi_set_words(self->width);
    for (size_t word = 0; word < words; word++) {
        uint64_t before = self->wanted[word];
        uint64_t now = self->wanted[word] = over[word] | over[word] << 1 | over[word] >> 1 |
                                            (word ? over[word - 1] >> 63 : 0) |
                                            (word + 1 < words ? over[word + 1] << 63 : 0);
        for (uint32_t left = (uint32_t)word * PXI_BLOCK; (now | before) && left < self->width;
             left += PXI_KEPT_TILE, now >>= PXI_KEPT_TILE, before >>= PXI_KEPT_TILE) {
            if (!((now | before) & 0xff))
                continue;
            pxi_point up = {(int)left, (int)row->y - 1};
            const pxi_kept_tile *upper = before & 0xff ? NULL : pxi_tile_at(self, up);
            bool lacks_above =
                row->y && !(before & 0xff) && !(upper && upper->known >> pxi_tile_index(up) & 0xff);
            if ((lacks_above && !keep(self, &above, left, 0)) ||
                !keep(self, row, left, eight_from(over, left)))
                return false;
        }
    }
    return true;
}

void pxi_tiles_see_row(pxi_tiles *self, const pxi_row *row)
{
    if (row->y == 0) {
        uint8_t first[sizeof(pxi_colour)];
        pxi_row_copy(row, row->golden, 0, 1, first);
        self->backdrop = pxi_colour_load(first, self->format, 0);
    }
    bool differs = row->differs && row->largest_delta > self->floor;
    if ((!differs && !self->wants_next_row) || row->y >= self->kept_rows)
        return;
    size_t words = pxi_set_words(self->width);
    if (differs)
        pxi_row_select_over(row, self->floor, self->over);
    else
        memset(self->over, 0, words * sizeof *self->over);
    for (size_t word = 0; differs && self->ignore_hidden && word < words; word++)
        self->over[word] &= ~row->hidden[word];
    self->wants_next_row = differs;
    if (!(self->all || reserve(self)) || !keep_row(self, row))
        self->kept_rows = row->y;
}
