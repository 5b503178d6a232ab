// Finds a tile in the file. OpenEXRCore 3.1 looks in the wrong place for most levels of a rip map,
// so those tiles are looked up here.
#include "image/exr/file.h"

#include "base/size.h"
#include "image/bytes.h"

#include <stdlib.h>

enum {
    FIRST_HEADER_AT = 8,
    TABLE_ENTRY_SIZE = 8,
    TILE_HEAD_SIZE = 20, // its column, row, two levels and size
    MANY_PARTS = 0x10,   // in the sixth byte of the file
};

// False for an empty name.
static bool skip_name(FILE *stream)
{
    size_t length = 0;
    while (getc(stream) > 0)
        length++;
    return length > 0;
}

// A header is attributes up to an empty name, each a name, a type, a size and a value. With many
// parts, an empty header ends the list. A table of chunks follows for each part.
static bool find_tables(pxi_exr_file *file, pxi_error *error)
{
    FILE *stream = pxi_image_stream(file->image, error);
    uint8_t bytes[FIRST_HEADER_AT];
    bool sound = stream && pxi_image_read(file->image, stream, bytes, sizeof bytes, error);
    file->has_many_parts = sound && bytes[5] & MANY_PARTS;
    for (bool more = sound; more;) {
        size_t attributes = 0;
        for (; sound && skip_name(stream); attributes++) {
            skip_name(stream);
            sound = pxi_image_read(file->image, stream, bytes, 4, error);
            fseeko(stream, pxi_little32(bytes), SEEK_CUR);
        }
        more = file->has_many_parts && attributes > 0;
    }
    if (sound)
        file->tables_start = (uint64_t)ftello(stream);
    if (stream)
        fclose(stream);
    return sound;
}

// How many tiles a level is wide, or high.
static uint64_t count_tiles(const pxi_exr_file *file, int part, int level, bool high)
{
    int32_t size[2] = {0, 0}, tile[2] = {1, 1};
    int across = high ? 0 : level, down = high ? level : 0;
    exr_get_level_sizes(file->context, part, across, down, &size[0], &size[1]);
    exr_get_tile_sizes(file->context, part, across, down, &tile[0], &tile[1]);
    return pxi_divide_up((size_t)size[high], (size_t)PXI_MAX(tile[high], 1));
}

// The table lists the levels of one height after another, and each level's tiles row by row.
static uint64_t index_of(const pxi_exr_file *file, int part, const pxi_exr_tile *tile)
{
    int32_t widths = 0, heights = 0;
    exr_get_tile_levels(file->context, part, &widths, &heights);
    uint64_t all_columns = 0, columns_before = 0, rows_before = 0;
    for (int level = 0; level < widths; level++) {
        if (level == tile->level_across)
            columns_before = all_columns;
        all_columns += count_tiles(file, part, level, false);
    }
    for (int level = 0; level < tile->level_down; level++)
        rows_before += count_tiles(file, part, level, true);
    return rows_before * all_columns +
           count_tiles(file, part, tile->level_down, true) * columns_before +
           (uint64_t)tile->row * count_tiles(file, part, tile->level_across, false) +
           (uint64_t)tile->column;
}

static bool locate(pxi_exr_file *file, int part, const pxi_exr_tile *tile, exr_chunk_info_t *chunk,
                   pxi_error *error)
{
    if (!file->tables_start && !find_tables(file, error))
        return false;
    uint64_t index = index_of(file, part, tile);
    chunk->idx = (int32_t)index;
    for (int earlier = 0; earlier < part; earlier++) {
        int32_t count = 0;
        exr_get_chunk_count(file->context, earlier, &count);
        index += (uint64_t)count;
    }
    uint8_t *entry = pxi_image_read_part(file->image, file->tables_start + TABLE_ENTRY_SIZE * index,
                                         TABLE_ENTRY_SIZE, error);
    if (!entry)
        return false;
    uint64_t start = pxi_little64(entry);
    free(entry);
    size_t skipped = file->has_many_parts ? 4 : 0;
    uint8_t *head = pxi_image_read_part(file->image, start, skipped + TILE_HEAD_SIZE, error);
    if (!head)
        return false;
    const int expected[] = {tile->column, tile->row, tile->level_across, tile->level_down};
    bool is_the_tile = !skipped || pxi_little32(head) == (uint32_t)part;
    for (size_t field = 0; field < PXI_COUNT(expected); field++)
        is_the_tile &= pxi_little32(head + skipped + 4 * field) == (uint32_t)expected[field];
    chunk->data_offset = start + skipped + TILE_HEAD_SIZE;
    chunk->packed_size = pxi_little32(head + skipped + 16);
    free(head);
    return (is_the_tile && chunk->packed_size <= chunk->unpacked_size) ||
           pxi_image_fail_damaged(file->image, "a tile is not where the file says", error);
}

bool pxi_exr_find_tile(pxi_exr_file *file, int part, const pxi_exr_tile *tile,
                       exr_chunk_info_t *chunk, pxi_error *error)
{
    exr_tile_level_mode_t mode = EXR_TILE_ONE_LEVEL;
    exr_get_tile_descriptor(file->context, part, NULL, NULL, &mode, NULL);
    int across = tile->level_across, down = tile->level_down;
    if (mode != EXR_TILE_RIPMAP_LEVELS || (!across && !down))
        return pxi_exr_check(file,
                             exr_read_tile_chunk_info(file->context, part, tile->column, tile->row,
                                                      across, down, chunk),
                             error);
    // The first tile supplies what all of them share.
    if (!pxi_exr_check(file, exr_read_tile_chunk_info(file->context, part, 0, 0, 0, 0, chunk),
                       error))
        return false;
    uint64_t pixel_size = chunk->unpacked_size / (uint64_t)chunk->width / (uint64_t)chunk->height;
    int32_t width = 0, height = 0, tile_width = 0, tile_height = 0;
    exr_get_level_sizes(file->context, part, across, down, &width, &height);
    exr_get_tile_sizes(file->context, part, across, down, &tile_width, &tile_height);
    chunk->start_x = tile->column;
    chunk->start_y = tile->row;
    chunk->level_x = (uint8_t)across;
    chunk->level_y = (uint8_t)down;
    chunk->width = PXI_MIN(tile_width, width - tile->column * tile_width);
    chunk->height = PXI_MIN(tile_height, height - tile->row * tile_height);
    chunk->unpacked_size = pixel_size * (uint64_t)chunk->width * (uint64_t)chunk->height;
    return locate(file, part, tile, chunk, error);
}
