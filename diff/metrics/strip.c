#include "diff/metrics/strip.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

bool pxi_strip_open(pxi_strip *self, pxi_error *error)
{
    size_t words = pxi_set_words(self->width);
    size_t deltas = self->format == PXI_FORMAT_RGBA8 ? 0 : sizeof(double);
    self->row_bytes = words * (PXI_BLOCK * (2 * pxi_format_size(self->format) + 1 + deltas) +
                               3 * sizeof(uint64_t));
    self->capacity = PXI_MIN(PXI_STRIP_HEIGHT + 2 * self->reach, self->height);
    return (self->rows = pxi_allocate(self->capacity, sizeof *self->rows, error)) &&
           (self->memory = pxi_allocate(self->capacity, self->row_bytes, error));
}

void pxi_strip_close(pxi_strip *self)
{
    free(self->rows);
    free(self->memory);
}

static void *keep(uint8_t **space, const void *data, size_t size)
{
    if (!data)
        return NULL;
    *space += size;
    return memcpy(*space - size, data, size);
}

void pxi_strip_add(pxi_strip *self, const pxi_row *row)
{
    size_t slot = row->y % self->capacity, size = pxi_format_size(row->format);
    size_t words = pxi_set_words(row->width), padded = words * PXI_BLOCK;
    uint8_t *space = self->memory + slot * self->row_bytes;
    pxi_row *copy = &self->rows[slot];
    *copy = *row;
    uint8_t *golden = keep(&space, row->golden, padded * size);
    copy->actual = copy->golden = golden;
    copy->excluded = keep(&space, row->excluded, words * sizeof *row->excluded);
    if (!row->differs)
        return;
    uint8_t *actual = keep(&space, row->actual, padded * size);
    copy->actual = actual;
    copy->levels = keep(&space, row->levels, padded);
    copy->deltas = keep(&space, row->deltas, padded * sizeof *row->deltas);
    copy->changed = keep(&space, row->changed, words * sizeof *row->changed);
    copy->hidden = keep(&space, row->hidden, words * sizeof *row->hidden);
    if (self->forgives_hidden && actual && golden)
        pxi_row_forgive_hidden(row, actual, golden);
}

bool pxi_strip_advance(pxi_strip *self, uint32_t last_added)
{
    uint32_t bottom = PXI_MIN(self->bottom + PXI_STRIP_HEIGHT, self->height);
    if (bottom == self->bottom || last_added + 1 < PXI_MIN(bottom + self->reach, self->height))
        return false;
    self->top = self->bottom;
    self->bottom = bottom;
    return true;
}

unsigned pxi_strip_workers(const pxi_strip *self, unsigned threads)
{
    size_t tiles = pxi_divide_up(self->width, PXI_TILE_WIDTH);
    threads = pxi_thread_count(threads);
    return (unsigned)PXI_MIN(threads, tiles);
}

typedef struct tiling {
    const pxi_strip *strip;
    uint32_t reach;
    pxi_tile_work *work;
    void *context;
    size_t across, count;
    atomic_size_t next;
} tiling;

static bool differs_between(const pxi_row *row, size_t left, size_t right)
{
    return row->differs && pxi_set_next(row->changed, left, right) < right;
}

static void do_tile(const tiling *self, size_t worker, pxi_rectangle tile)
{
    size_t left = tile.x - PXI_MIN(tile.x, self->reach);
    size_t right = PXI_MIN(tile.x + tile.width + self->reach, self->strip->width);
    int64_t reach = self->reach, latest = INT32_MIN;
    bool affected[PXI_TILE_HEIGHT];
    uint32_t first = tile.height, end = 0;
    for (int64_t y = -2 * reach; y < tile.height; y++) {
        if (differs_between(pxi_strip_row(self->strip, tile.y + y + reach), left, right))
            latest = y + reach;
        if (y >= 0 && (affected[y] = latest >= y - reach)) {
            first = PXI_MIN(first, (uint32_t)y);
            end = (uint32_t)y + 1;
        }
    }
    tile.y += first;
    tile.height = end - first;
    if (end)
        self->work(self->context, worker, &tile, affected + first);
}

static void take_tiles(void *context, size_t worker)
{
    tiling *self = context;
    const pxi_strip *strip = self->strip;
    for (size_t index; (index = atomic_fetch_add(&self->next, 1)) < self->count;) {
        uint32_t x = (uint32_t)(index % self->across) * PXI_TILE_WIDTH;
        uint32_t y = strip->top + (uint32_t)(index / self->across) * PXI_TILE_HEIGHT;
        do_tile(self, worker,
                (pxi_rectangle){x, y, PXI_MIN(PXI_TILE_WIDTH, strip->width - x),
                                PXI_MIN(PXI_TILE_HEIGHT, strip->bottom - y)});
    }
}

void pxi_strip_for_tiles(const pxi_strip *self, uint32_t reach, unsigned workers,
                         pxi_tile_work *work, void *context)
{
    tiling tiles = {self, reach, work, context,
                    .across = pxi_divide_up(self->width, PXI_TILE_WIDTH)};
    tiles.count = tiles.across * pxi_divide_up(self->bottom - self->top, PXI_TILE_HEIGHT);
    pxi_parallel_for(workers, workers, take_tiles, &tiles);
}
