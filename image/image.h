// An image is an open file or borrowed pixels. Readers decode it from the top, a band at a time.
#pragma once

#include "image/file_types.h"
#include "image/metadata/metadata.h"
#include "image/pixels.h"
#include "image/refusal.h"

#include <stdio.h>

typedef struct pxi_reader pxi_reader;

typedef struct pxi_codec {
    // Sets the size, through pxi_image_set_size(), and the format and any metadata.
    bool (*read_header)(pxi_image *image, pxi_error *error);
    pxi_reader *(*open_reader)(const pxi_image *image, pxi_error *error);
    // Set, in place of the functions, if the build lacks the codec's library. It says what to
    // install.
    const char *absence;
} pxi_codec;

typedef struct pxi_channel {
    int part, index;
    char name[96]; // for messages
} pxi_channel;

// The copies of a tiled EXR picture in ever smaller sizes. Zero if there is only the one size.
typedef struct pxi_levels {
    int across, down; // how many widths and heights there are
    bool is_rip_map;  // every width goes with every height; in a mip map they shrink together
    bool round_up;
} pxi_levels;

// What an EXR file holds besides the pixels that are read from it. Zero for other images.
typedef struct pxi_layout {
    char *channels;      // the names of the layer's channels, or of all if no layer was named
    pxi_channel *others; // those of them that are not among the image's four
    size_t other_count;
    // After those come the channels from which the image was worked out, if it is not them as
    // stored.
    size_t ingredient_count;
    const pxi_channel *viewed; // in a view, the channels that are read instead
    size_t viewed_count;
    int32_t left, top;   // of pixel 0,0 in the file's own coordinates
    pxi_rectangle shown; // the display window, within the image
    pxi_levels levels;
    int level_across, level_down; // in a view, the level that is read instead of the largest
} pxi_layout;

struct pxi_image {
    char *name; // for messages
    uint32_t width, height;
    pxi_format format; // of the rows that its readers give
    pxi_metadata metadata;
    char renderer[256]; // that made it, or ""
    char *layer;        // that was asked for, or NULL
    pxi_layout layout;

    const pxi_file_type *type; // NULL for borrowed pixels, and so is the codec
    const pxi_codec *codec;
    int file;
    uint64_t file_size;
    bool lossy;     // as a PNG it would take far more room
    bool plain_png; // within the reach of the fast PNG reader
    pxi_pixels borrowed;
};

// A codec's reader starts with this struct.
struct pxi_reader {
    const pxi_image *image;
    uint32_t next_row;
    // With the last row it must also check the rest of the file.
    bool (*read)(pxi_reader *reader, const pxi_pixels *band, pxi_error *error);
    void (*close)(pxi_reader *reader);
};

extern const pxi_codec pxi_png_codec, pxi_pnm_codec, pxi_jpeg_codec, pxi_bmp_codec, pxi_hdr_codec,
    pxi_tga_codec, pxi_exr_codec, pxi_pfm_codec, pxi_qoi_codec, pxi_tiff_codec, pxi_webp_codec;

// Bytes that vector kernels may read and write on either side of each row of a band.
#define PXI_BAND_PADDING 192

// Rows for a reader to fill. Bands are this tall to stay in the processor's cache.
uint32_t pxi_band_height(const pxi_image *image);
bool pxi_band_allocate(pxi_pixels *band, const pxi_image *image, uint32_t height, pxi_error *error);
void pxi_band_free(pxi_pixels *band);

pxi_reader *pxi_reader_open(const pxi_image *image, pxi_error *error);
// Fills the band, and lowers its height if fewer rows remain. The rows are only known to be sound
// once the last has been read.
bool pxi_reader_read(pxi_reader *reader, pxi_pixels *band, pxi_error *error);
void pxi_reader_close(pxi_reader *reader);

// Decodes the file for `take`, which gets each band and the number of its first row, and returns
// whether it wants more. Fails only if the file cannot be read that far.
bool pxi_image_read_bands(const pxi_image *image,
                          bool (*take)(void *context, const pxi_pixels *band, uint32_t top),
                          void *context, pxi_error *error);
// Decodes the whole file and keeps `area`, or everything if that is NULL. `format` is as for
// pxi_convert_row(). Release with free(pixels->data).
bool pxi_image_load(const pxi_image *image, const pxi_rectangle *area, pxi_format format,
                    pxi_pixels *pixels, pxi_error *error);

// An image whose R, G, B and A are up to four of an EXR file's other channels, all of one part.
// It borrows from `image`, and is not closed.
bool pxi_image_view_others(const pxi_image *image, size_t first, size_t count, pxi_image *view,
                           pxi_error *error);

// Likewise, an image that is one of the smaller levels of an EXR file or of such a view.
bool pxi_image_view_level(const pxi_image *image, int across, int down, pxi_image *view,
                          pxi_error *error);

// Writes the bytes of the image's file. The caller checks the stream for errors.
bool pxi_image_copy_file(const pxi_image *image, FILE *to, pxi_error *error);
// The same for those from `start` up to `end`.
bool pxi_image_copy_part(const pxi_image *image, uint64_t start, uint64_t end, FILE *to,
                         pxi_error *error);
// Whether both are files with the same bytes.
bool pxi_image_same_bytes(const pxi_image *first, const pxi_image *second);

// For codecs:

bool pxi_image_set_size(pxi_image *image, uint64_t width, uint64_t height, pxi_error *error);
// Guards a reader against a file that was rewritten after its header was read.
bool pxi_image_still_is(const pxi_image *image, uint64_t width, uint64_t height, pxi_format format,
                        pxi_error *error);
// The file from its start, at a position of its own. The caller closes it.
FILE *pxi_image_stream(const pxi_image *image, pxi_error *error);
// Reports a short read from such a stream.
bool pxi_fail_short_read(const pxi_image *image, FILE *stream, pxi_error *error);
// Reads exactly `size` bytes from such a stream.
bool pxi_image_read(const pxi_image *image, FILE *stream, void *data, size_t size,
                    pxi_error *error);
// Calls the file truncated unless it has `size` bytes from `start` on.
bool pxi_image_check_holds(const pxi_image *image, uint64_t start, uint64_t size, pxi_error *error);
// Reads exactly those bytes.
bool pxi_image_read_at(const pxi_image *image, uint64_t start, void *data, size_t size,
                       pxi_error *error);
// The bytes from `start` on, to release with free(). NULL if the file is too short for them.
uint8_t *pxi_image_read_part(const pxi_image *image, uint64_t start, size_t size, pxi_error *error);
// Refuses a file in which another image starts at `end`, since that one would go uncompared.
bool pxi_image_check_no_second(const pxi_image *image, uint64_t end, pxi_error *error);
#define pxi_image_fail_damaged(image, cause, error) \
    pxi_fail(error, "%s: damaged %s: %s", (image)->name, (image)->type->name, cause)
#define pxi_image_fail_changed(image, error) \
    pxi_fail(error, "%s: the file changed while it was being read", (image)->name)
// A reader for a file that has to be decoded whole. `decode` fills in zeroed pixels.
pxi_reader *pxi_reader_of_whole(const pxi_image *image,
                                bool (*decode)(const pxi_image *image, const pxi_pixels *pixels,
                                               pxi_error *error),
                                pxi_error *error);
// A reader of rows that are already decoded. It frees `owned`, even if it cannot be made.
pxi_reader *pxi_reader_of_pixels(const pxi_pixels *pixels, void *owned, pxi_error *error);
