// Reads an EXR file one row of chunks at a time, and picks what decompresses each.
#include "image/exr/file.h"
#include "image/exr/rgba.h"
#include "image/exr/samples.h"
#include "image/exr/zip.h"

#include "base/size.h"
#include "image/samples.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct exr_reader {
    pxi_reader base;
    pxi_exr_file file;
    bool tiled;
    int32_t chunk_width, chunk_height;
    pxi_pixels rows;       // one row of chunks, as wide as the data window
    int64_t rows_index;    // of that row, or -1
    pxi_exr_rgba *rgba;    // opened for the first chunk that needs it
    exr_attr_v2i_t origin; // of the data window, which the C++ library gives to every level
    pxi_exr_zip zip;
} exr_reader;

static bool open_rgba(exr_reader *self, pxi_error *error)
{
    pxi_exr_file *file = &self->file;
    exr_attr_box2i_t data = {0};
    exr_get_data_window(file->context, file->part, &data);
    self->origin = data.min;
    size_t chunk_pixels = PXI_MIN((size_t)self->chunk_width, self->rows.width) * self->rows.height;
    return (self->rgba = pxi_exr_rgba_open(file, self->tiled, chunk_pixels, error)) != NULL;
}

static bool decode_through_rgba(exr_reader *self, const exr_chunk_info_t *chunk,
                                const pxi_exr_place *at, pxi_error *error)
{
    const pxi_exr_file *file = &self->file;
    const uint16_t *halves =
        pxi_exr_rgba_read(self->rgba, chunk, &at->tile, self->origin.x + (int)at->left,
                          self->origin.y + (int)at->top, error);
    for (size_t place = 0; halves && place < 4; place++) {
        if (file->sources[place] == PXI_EXR_ABSENT)
            continue;
        const uint16_t *from =
            halves + pxi_exr_rgba_place(file->channels->entries[file->sources[place]].name.str);
        for (uint32_t y = 0; y < at->height; y++) {
            float *to = (float *)pxi_pixels_row(&self->rows, y) + 4 * at->left + place;
            for (size_t x = 0; x < at->width; x++, from += 4)
                to[4 * x] = pxi_float_from_half(*from);
        }
    }
    return halves != NULL;
}

// The library would fill a short uncompressed chunk with zeros.
static bool check_extent(const pxi_exr_file *file, const exr_chunk_info_t *chunk, pxi_error *error)
{
    uint64_t size = file->image->file_size;
    bool whole = chunk->packed_size == chunk->unpacked_size ||
                 (chunk->packed_size && chunk->compression != EXR_COMPRESSION_NONE);
    return (whole && chunk->data_offset <= size &&
            chunk->packed_size <= size - chunk->data_offset) ||
           pxi_fail(error, "%s: the EXR file is truncated or damaged: a chunk is incomplete",
                    file->image->name);
}

static uint32_t count_rows(const exr_attr_chlist_entry_t *channel, const pxi_exr_place *at)
{
    size_t step = (size_t)channel->y_sampling;
    return (uint32_t)(pxi_divide_up(at->top + at->height, step) - pxi_divide_up(at->top, step));
}

// The size is worked out here, because before 3.4 the library miscounts subsampled rows.
static bool set_size(const exr_reader *self, exr_chunk_info_t *chunk, const pxi_exr_place *at,
                     pxi_error *error)
{
    chunk->unpacked_size = 0;
    for (int index = 0; index < self->file.channels->num_channels; index++) {
        const exr_attr_chlist_entry_t *channel = &self->file.channels->entries[index];
        chunk->unpacked_size +=
            (uint64_t)count_rows(channel, at) * pxi_exr_bytes_in_row(channel, at->width, 0);
    }
    return ((size_t)chunk->width == at->width && (uint32_t)chunk->height == at->height &&
            chunk->packed_size <= chunk->unpacked_size) ||
           pxi_fail(error, "%s: the EXR file is damaged: a chunk has the wrong size",
                    self->file.image->name);
}

// A chunk that compression would not have shrunk is stored as it is, at full precision.
static bool is_plain(const exr_chunk_info_t *chunk)
{
    return chunk->packed_size == chunk->unpacked_size;
}

static bool decode_as_stored(exr_reader *self, const exr_chunk_info_t *chunk,
                             const pxi_exr_place *at, pxi_error *error)
{
    pxi_exr_file *file = &self->file;
    // Every channel may skip the chunk's one row.
    if (chunk->unpacked_size == 0)
        return pxi_exr_take_samples(file, at, (const uint8_t *)"", &self->rows, error);
    if (!is_plain(chunk) &&
        (chunk->compression == EXR_COMPRESSION_ZIP || chunk->compression == EXR_COMPRESSION_ZIPS)) {
        const uint8_t *samples = pxi_exr_unzip(&self->zip, file->image, chunk, error);
        return samples && pxi_exr_take_samples(file, at, samples, &self->rows, error);
    }
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    errno = 0;
    exr_result_t result = exr_decoding_initialize(file->context, file->part, chunk, &decoder);
    for (int index = 0; result == EXR_ERR_SUCCESS && index < decoder.channel_count; index++)
        decoder.channels[index].height = (int32_t)count_rows(&file->channels->entries[index], at);
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_choose_default_routines(file->context, file->part, &decoder);
    decoder.unpack_and_convert_fn = NULL;
    if (is_plain(chunk))
        decoder.decompress_fn = NULL;
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_run(file->context, file->part, &decoder);
    bool decoded = pxi_exr_check(file, result, error) &&
                   pxi_exr_take_samples(file, at, decoder.unpacked_buffer, &self->rows, error);
    exr_decoding_destroy(file->context, &decoder);
    return decoded;
}

static bool decode_chunk(exr_reader *self, const exr_chunk_info_t *chunk, const pxi_exr_place *at,
                         pxi_error *error)
{
    const pxi_exr_file *file = &self->file;
    if (!file->through_rgba || (is_plain(chunk) && !file->is_luminance_chroma))
        return decode_as_stored(self, chunk, at, error);
    // For chroma the C++ library works through many rows of whatever width the header claims, so
    // the core first shows that the file holds one chunk of that width.
    bool is_open =
        self->rgba || ((!file->is_luminance_chroma || decode_as_stored(self, chunk, at, error)) &&
                       open_rgba(self, error));
    return is_open && decode_through_rgba(self, chunk, at, error);
}

static bool find_rows(pxi_exr_file *file, int part, int y, exr_chunk_info_t *chunk,
                      pxi_error *error)
{
    return pxi_exr_check(file, exr_read_scanline_chunk_info(file->context, part, y, chunk), error);
}

static bool decode_row_of_chunks(exr_reader *self, int index, pxi_error *error)
{
    pxi_exr_file *file = &self->file;
    const pxi_layout *layout = &file->image->layout;
    pxi_exr_place at = {.tile = {0, index, layout->level_across, layout->level_down},
                        .top = (uint64_t)index * (uint64_t)self->chunk_height};
    int64_t top = file->data.min.y + (int64_t)at.top;
    at.height = (uint32_t)PXI_MIN(self->chunk_height, file->data.max.y - top + 1);
    for (; at.left < self->rows.width; at.left += at.width, at.tile.column++) {
        at.width = PXI_MIN((size_t)self->chunk_width, self->rows.width - at.left);
        exr_chunk_info_t chunk;
        bool found = self->tiled ? pxi_exr_find_tile(file, file->part, &at.tile, &chunk, error)
                                 : find_rows(file, file->part, (int)top, &chunk, error);
        if (!found || !set_size(self, &chunk, &at, error) || !check_extent(file, &chunk, error) ||
            !decode_chunk(self, &chunk, &at, error))
            return false;
    }
    self->rows_index = index;
    return true;
}

// Parts and levels that are not read are written in order, so each part's last chunk shows
// whether the file was cut short.
static bool check_last_chunk(pxi_exr_file *file, int part, pxi_error *error)
{
    exr_storage_t storage = EXR_STORAGE_LAST_TYPE;
    exr_attr_box2i_t data = {0};
    int32_t across = 1, down = 1, width = 1, height = 1, tile_width = 1, tile_height = 1;
    exr_chunk_info_t chunk;
    bool found;
    exr_get_storage(file->context, part, &storage);
    if (storage == EXR_STORAGE_SCANLINE) {
        exr_get_data_window(file->context, part, &data);
        exr_lineorder_t order = EXR_LINEORDER_INCREASING_Y;
        exr_get_lineorder(file->context, part, &order);
        found = find_rows(file, part, order == EXR_LINEORDER_DECREASING_Y ? data.min.y : data.max.y,
                          &chunk, error);
    } else if (storage == EXR_STORAGE_TILED) {
        exr_get_tile_levels(file->context, part, &across, &down);
        exr_get_level_sizes(file->context, part, across - 1, down - 1, &width, &height);
        exr_get_tile_sizes(file->context, part, across - 1, down - 1, &tile_width, &tile_height);
        const pxi_exr_tile last = {(width - 1) / PXI_MAX(tile_width, 1),
                                   (height - 1) / PXI_MAX(tile_height, 1), across - 1, down - 1};
        found = pxi_exr_find_tile(file, part, &last, &chunk, error);
    } else {
        return true;
    }
    return found && check_extent(file, &chunk, error) &&
           pxi_image_check_no_second(file->image, chunk.data_offset + chunk.packed_size, error);
}

static bool read_row(exr_reader *self, uint32_t y, float *row, pxi_error *error)
{
    const pxi_exr_file *file = &self->file;
    const size_t pixel_size = 4 * sizeof *row;
    int64_t place = (int64_t)file->top + y;
    bool has_data = place >= file->data.min.y && place <= file->data.max.y;
    if (!has_data || self->rows.width < file->width)
        memset(row, 0, file->width * pixel_size);
    if (has_data) {
        int data_row = (int)(place - file->data.min.y), index = data_row / self->chunk_height;
        if (index != self->rows_index && !decode_row_of_chunks(self, index, error))
            return false;
        memcpy(row + 4 * (size_t)(file->data.min.x - file->left),
               pxi_pixels_row(&self->rows, (uint32_t)(data_row % self->chunk_height)),
               self->rows.width * pixel_size);
    }
    for (size_t x = 0; file->sources[3] == PXI_EXR_ABSENT && x < file->width; x++)
        row[4 * x + 3] = 1;
    return true;
}

static bool read_band(pxi_reader *reader, const pxi_pixels *band, pxi_error *error)
{
    exr_reader *self = (exr_reader *)reader;
    for (uint32_t y = 0; y < band->height; y++)
        if (!read_row(self, reader->next_row + y, (float *)pxi_pixels_row(band, y), error))
            return false;
    int parts = 0;
    if (reader->next_row + band->height == self->file.height)
        exr_get_count(self->file.context, &parts);
    for (int part = 0; part < parts; part++)
        if (!check_last_chunk(&self->file, part, error))
            return false;
    return true;
}

static void close_reader(pxi_reader *reader)
{
    exr_reader *self = (exr_reader *)reader;
    pxi_exr_rgba_close(self->rgba);
    pxi_exr_zip_release(&self->zip);
    pxi_exr_close(&self->file);
    free(self->rows.data);
    free(self);
}

static bool allocate_rows(exr_reader *self, pxi_error *error)
{
    pxi_exr_file *file = &self->file;
    const pxi_layout *layout = &file->image->layout;
    int32_t width = file->data.max.x - file->data.min.x + 1;
    int32_t height = file->data.max.y - file->data.min.y + 1;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_get_storage(file->context, file->part, &storage);
    self->tiled = storage == EXR_STORAGE_TILED;
    self->chunk_width = width;
    exr_result_t result =
        self->tiled
            ? exr_get_tile_sizes(file->context, file->part, layout->level_across,
                                 layout->level_down, &self->chunk_width, &self->chunk_height)
            : exr_get_scanlines_per_chunk(file->context, file->part, &self->chunk_height);
    if (result == EXR_ERR_SUCCESS &&
        (self->chunk_width < 1 || self->chunk_height < 1 || height < 1))
        result = EXR_ERR_INVALID_ATTR;
    return pxi_exr_check(file, result, error) &&
           pxi_pixels_allocate(&self->rows, (uint32_t)width,
                               (uint32_t)PXI_MIN(self->chunk_height, height), PXI_FORMAT_RGBA_FLOAT,
                               error);
}

pxi_reader *pxi_exr_open_reader(const pxi_image *image, pxi_error *error)
{
    exr_reader *self = pxi_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (pxi_reader){.read = read_band, .close = close_reader};
    self->rows_index = -1;
    if (pxi_exr_open(&self->file, image, error) &&
        pxi_image_still_is(image, self->file.width, self->file.height, image->format, error) &&
        allocate_rows(self, error))
        return &self->base;
    close_reader(&self->base);
    return NULL;
}
