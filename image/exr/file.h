// An EXR file open in OpenEXRCore, and the channels that make up its image.
#pragma once

#include "image/image.h"

#include <openexr.h>

// From 3.3 on, the library's own initializers for pipelines draw this warning.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define PXI_EXR_RENDERER_KEY "renderer"
#define PXI_EXR_ABSENT (-1)

typedef struct pxi_exr_file {
    const pxi_image *image;
    exr_context_t context;
    pxi_error complaint; // the library's first
    exr_result_t complaint_code;

    int part;
    const exr_attr_chlist_t *channels;
    int sources[4]; // the channel that each of R, G, B and A comes from, or PXI_EXR_ABSENT
    bool is_luminance_chroma; // the sources are RY, Y, BY and A, and stand for colours
    bool through_rgba;        // see rgba.h
    exr_attr_box2i_t data, shown;
    // The image: the display window, grown to hold the data window. Zero where there is no data.
    int32_t left, top;
    uint64_t width, height;
    // These two are found when a tile of a rip map is first looked up.
    uint64_t tables_start;
    bool has_many_parts;
} pxi_exr_file;

typedef struct pxi_exr_tile {
    int column, row, level_across, level_down;
} pxi_exr_tile;

// Refuses what cannot be read faithfully. The file must stay in place; close it whatever this
// returns.
bool pxi_exr_open(pxi_exr_file *self, const pxi_image *image, pxi_error *error);
void pxi_exr_close(pxi_exr_file *self);
// An error handler for the library, whose own would print.
void pxi_exr_keep_quiet(exr_const_context_t context, exr_result_t code, const char *message);
// Turns a result of the library's into success or a message.
bool pxi_exr_check(pxi_exr_file *self, exr_result_t result, pxi_error *error);

// Sets `through_rgba`, or refuses a part that the installed OpenEXR would not decode rightly.
bool pxi_exr_choose_decoder(pxi_exr_file *self, pxi_error *error);
bool pxi_exr_passes_dwa_trial(void);
// Tells a header that names a later OpenEXR's compression from a damaged one.
bool pxi_exr_check_compression_is_known(const pxi_image *image, pxi_error *error);

// Sets `part`, `channels`, `sources` and `is_luminance_chroma` for the image's layer.
bool pxi_exr_choose_channels(pxi_exr_file *self, pxi_error *error);
// Sets the layout's lists of channels, which the caller frees whatever this returns.
bool pxi_exr_list_channels(const pxi_exr_file *self, pxi_layout *layout, pxi_error *error);

bool pxi_exr_find_tile(pxi_exr_file *file, int part, const pxi_exr_tile *tile,
                       exr_chunk_info_t *chunk, pxi_error *error);
void pxi_exr_read_metadata(const pxi_exr_file *file, pxi_metadata *metadata);

pxi_reader *pxi_exr_open_reader(const pxi_image *image, pxi_error *error);
