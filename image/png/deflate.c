#include "image/png/deflate.h"

#include "base/parallel.h"
#include "base/size.h"
#include "image/kernels/kernels.h"

#include <arpa/inet.h>
#include <isa-l/igzip_lib.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define PIECE_BYTES (256 << 10)
#define ZLIB_HEADER "\x78\x01"
#define HEADER_SIZE 2
#define TRAILER_SIZE 4

typedef struct job {
    const pxi_png_rows *rows;
    pxi_png_data *data;
    uint32_t piece_height;
    atomic_size_t next_piece;
} job;

typedef struct workspace {
    struct isal_zstream stream;
    uint8_t *packed[2], *filtered, *compressed;
    size_t capacity;
} workspace;

const uint8_t *pxi_png_pack_row(const pxi_png_rows *rows, uint32_t y, uint8_t *buffer)
{
    const pxi_pixels *pixels = rows->pixels;
    const uint8_t *row = pxi_pixels_row(pixels, y);
    unsigned bytes = pxi_format_depth(pixels->format) / 8;
    pxi_recipe recipe = {(unsigned)pxi_format_size(pixels->format), rows->channels * bytes, {0}};
    bool is_bgra = pixels->format == PXI_FORMAT_BGRA8, swaps_bytes = bytes == 2 && htons(1) != 1;
    if (recipe.from_size == recipe.to_size && !is_bgra && !swaps_bytes)
        return row;
    for (unsigned at = 0; at < recipe.to_size; at++)
        recipe.sources[at] = (uint8_t)(is_bgra && at < 3 ? 2 - at : at ^ swaps_bytes);
    pxi_image_kernels_in_use()->rearrange(buffer, row, pixels->width, &recipe);
    return buffer;
}

static void subtract(uint8_t *to, const uint8_t *row, const uint8_t *above, size_t size)
{
    typedef uint8_t block __attribute__((vector_size(16), aligned(1), may_alias));
    size_t at = 0;
    for (; at + sizeof(block) <= size; at += sizeof(block))
        *(block *)(to + at) = *(const block *)(row + at) - *(const block *)(above + at);
    for (; at < size; at++)
        to[at] = (uint8_t)(row[at] - above[at]);
}

// Up costs next to nothing to apply and to undo, and suits rendered frames.
static size_t filter_rows(const pxi_png_rows *rows, uint32_t top, uint32_t end, workspace *space)
{
    uint8_t *to = space->filtered;
    const uint8_t *above = top ? pxi_png_pack_row(rows, top - 1, space->packed[~top & 1]) : NULL;
    for (uint32_t y = top; y < end; y++, to += rows->size + 1) {
        const uint8_t *row = pxi_png_pack_row(rows, y, space->packed[y & 1]);
        to[0] = above && !rows->indexed ? PXI_FILTER_UP : PXI_FILTER_NONE;
        if (above && !rows->indexed)
            subtract(to + 1, row, above, rows->size);
        else
            memcpy(to + 1, row, rows->size);
        above = row;
    }
    return (size_t)(to - space->filtered);
}

// A full flush ends each piece on a byte, so that the pieces join into one stream.
static void compress_piece(const job *shared, size_t index, workspace *space)
{
    uint32_t top = (uint32_t)index * shared->piece_height, height = shared->rows->pixels->height;
    size_t size =
        filter_rows(shared->rows, top, PXI_MIN(top + shared->piece_height, height), space);
    struct isal_zstream *stream = &space->stream;
    isal_deflate_stateless_init(stream);
    // Levels 1 and 2 save a fifth more, but their output varies with the addresses of the buffers.
    stream->level = 0;
    stream->end_of_stream = index + 1 == shared->data->count;
    stream->flush = stream->end_of_stream ? NO_FLUSH : FULL_FLUSH;
    stream->next_in = space->filtered;
    stream->avail_in = (uint32_t)size;
    stream->next_out = space->compressed;
    stream->avail_out = (uint32_t)space->capacity;
    if (isal_deflate_stateless(stream) != COMP_OK)
        return;

    pxi_png_piece *piece = &shared->data->pieces[index];
    size_t start = index == 0 ? HEADER_SIZE : 0;
    piece->data = malloc(HEADER_SIZE + stream->total_out + TRAILER_SIZE);
    if (!piece->data)
        return;
    memcpy(piece->data, ZLIB_HEADER, start);
    memcpy(piece->data + start, space->compressed, stream->total_out);
    piece->size = start + stream->total_out;
    piece->adler = isal_adler32(1, space->filtered, size);
}

static void compress_pieces(void *context, size_t worker)
{
    (void)worker;
    job *shared = context;
    size_t row_size = shared->rows->size + 1, piece_size = shared->piece_height * row_size;
    size_t capacity = piece_size + piece_size / 8 + 1024;
    workspace *space = pxi_allocate(1, sizeof *space + 2 * row_size + piece_size + capacity, NULL);
    if (!space)
        return;
    space->packed[0] = (uint8_t *)(space + 1);
    space->packed[1] = space->packed[0] + row_size;
    space->filtered = space->packed[1] + row_size;
    space->compressed = space->filtered + piece_size;
    space->capacity = capacity;
    for (size_t index; (index = atomic_fetch_add(&shared->next_piece, 1)) < shared->data->count;)
        compress_piece(shared, index, space);
    free(space);
}

bool pxi_png_deflate(const pxi_png_rows *rows, unsigned threads, pxi_png_data *data,
                     pxi_error *error)
{
    uint32_t height = rows->pixels->height;
    job shared = {.rows = rows, .data = data};
    shared.piece_height = (uint32_t)PXI_MIN(pxi_divide_up(PIECE_BYTES, rows->size + 1), height);
    size_t count = pxi_divide_up(height, shared.piece_height);
    *data = (pxi_png_data){.pieces = pxi_allocate(count, sizeof *data->pieces, error)};
    if (!data->pieces)
        return false;
    data->count = count;
    threads = pxi_thread_count(threads);
    pxi_parallel_for(PXI_MIN(threads, count), threads, compress_pieces, &shared);

    uLong adler = 1;
    for (size_t index = 0; index < count; index++) {
        pxi_png_piece *piece = &data->pieces[index];
        if (!piece->data)
            return pxi_fail_memory(error);
        size_t piece_height = PXI_MIN(shared.piece_height, height - index * shared.piece_height);
        adler = adler32_combine(adler, piece->adler, (z_off_t)(piece_height * (rows->size + 1)));
        if (index + 1 == count) {
            uint32_t trailer = htonl((uint32_t)adler);
            memcpy(piece->data + piece->size, &trailer, TRAILER_SIZE);
            piece->size += TRAILER_SIZE;
        }
    }
    return true;
}

void pxi_png_data_release(pxi_png_data *data)
{
    for (size_t index = 0; index < data->count; index++)
        free(data->pieces[index].data);
    free(data->pieces);
}
