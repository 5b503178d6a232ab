// To pack well, a row has the first byte of every pixel, then the second of every pixel, and so on.
// Each byte is stored as its difference from the byte above it. From a relative row the golden's
// differences are subtracted too, which leaves next to nothing where the images agree. After the
// last row comes a byte for each, which is 1 if it is relative.
//
// All that is one zlib stream. The list gets the plane's shape, and then pieces of it in base64.
#include "inspector/report/plane.h"

#include <isa-l/igzip_lib.h>
#include <nettle/base64.h>

enum {
    PIECE_BYTES = 3 << 14,
    BAND_BYTES = 1 << 18,
    LANES = 16,
};

typedef uint8_t lanes __attribute__((vector_size(LANES), aligned(1), may_alias));

struct plane {
    FILE *stream;
    const char *name;
    plane_shape shape;
    const plane *golden;
    uint32_t next_row;
    size_t pixel_size, row_size;
    uint8_t *row, *above, *differences; // each is padded with zeros to whole lanes
    uint8_t *is_relative;
    uint8_t *band; // rows that wait to be compressed
    size_t band_used;
    struct isal_zstream zip;
    uint8_t piece[PIECE_BYTES];
    char text[BASE64_ENCODE_RAW_LENGTH(PIECE_BYTES)];
};

plane *plane_open(FILE *stream, const char *name, plane_shape shape, const plane *golden)
{
    plane *self = must_allocate(1, sizeof *self);
    self->stream = stream;
    self->name = name;
    self->shape = shape;
    self->golden = golden && golden->shape.width == shape.width ? golden : NULL;
    self->pixel_size = shape.channels * shape.depth / 8;
    self->row_size = shape.width * self->pixel_size;
    self->row = must_allocate(1, self->row_size + LANES);
    self->above = must_allocate(1, self->row_size + LANES);
    self->differences = must_allocate(1, self->row_size + LANES);
    self->is_relative = must_allocate(shape.height, 1);
    self->band = must_resize(NULL, 1, BAND_BYTES + self->row_size + LANES);
    isal_deflate_init(&self->zip);
    self->zip.gzip_flag = IGZIP_ZLIB;
    self->zip.level = 1;
    self->zip.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    self->zip.level_buf = must_allocate(1, ISAL_DEF_LVL1_DEFAULT);
    fprintf(stream, "\n{\"name\":\"%s\",\"width\":%u,\"height\":%u,\"channels\":%u,\"depth\":%u},",
            name, shape.width, shape.height, shape.channels, shape.depth);
    return self;
}

void plane_close(plane *self)
{
    if (!self)
        return;
    free(self->row);
    free(self->above);
    free(self->differences);
    free(self->is_relative);
    free(self->band);
    free(self->zip.level_buf);
    free(self);
}

static void print_piece(plane *self, size_t size)
{
    base64_encode_raw(self->text, size, self->piece);
    fprintf(self->stream, "\n{\"name\":\"%s\",\"data\":\"", self->name);
    fwrite(self->text, 1, BASE64_ENCODE_RAW_LENGTH(size), self->stream);
    fputs("\"},", self->stream);
}

static void compress(plane *self, uint8_t *data, size_t size, bool is_last)
{
    struct isal_zstream *zip = &self->zip;
    zip->next_in = data;
    zip->avail_in = (uint32_t)size;
    zip->end_of_stream = is_last;
    while (is_last ? zip->internal_state.state != ZSTATE_END : zip->avail_in > 0) {
        if (zip->avail_out == 0) {
            zip->next_out = self->piece;
            zip->avail_out = PIECE_BYTES;
        }
        isal_deflate(zip);
        if (zip->avail_out == 0 || zip->internal_state.state == ZSTATE_END)
            print_piece(self, PIECE_BYTES - zip->avail_out);
    }
}

// Takes four bytes of each of LANES pixels at once, which compilers make vector code of.
static inline void spread_bytes(uint8_t *restrict to, const uint8_t *restrict pixels, size_t width,
                                size_t size)
{
    size_t x = 0;
    for (; size % 4 == 0 && x + LANES <= width; x += LANES) {
        for (size_t first = 0; first < size; first += 4) {
            uint8_t gathered[4 * LANES], block[4][LANES];
            for (size_t lane = 0; lane < LANES; lane++)
                memcpy(gathered + 4 * lane, pixels + (x + lane) * size + first, 4);
            for (size_t lane = 0; lane < LANES; lane++) {
                block[0][lane] = gathered[4 * lane];
                block[1][lane] = gathered[4 * lane + 1];
                block[2][lane] = gathered[4 * lane + 2];
                block[3][lane] = gathered[4 * lane + 3];
            }
            for (size_t byte = 0; byte < 4; byte++)
                memcpy(to + (first + byte) * width + x, block[byte], LANES);
        }
    }
    for (; x < width; x++)
        for (size_t byte = 0; byte < size; byte++)
            to[byte * width + x] = pixels[x * size + byte];
}

// Returns how many of the differences are zero. The padding counts too.
static size_t subtract(uint8_t *to, const uint8_t *from, const uint8_t *amount, size_t size)
{
    size_t zeros = 0;
    for (size_t at = 0; at < size;) {
        lanes counts = {0};
        for (size_t end = PXI_MIN(at + (size_t)UINT8_MAX * LANES, size); at < end; at += LANES) {
            lanes difference = *(const lanes *)(from + at) - *(const lanes *)(amount + at);
            *(lanes *)(to + at) = difference;
            counts -= (lanes)(difference == 0);
        }
        for (size_t lane = 0; lane < LANES; lane++)
            zeros += counts[lane];
    }
    return zeros;
}

void plane_add_row(plane *self, const void *pixels)
{
    uint8_t *row = self->above, *stored = self->band + self->band_used;
    self->above = self->row;
    self->row = row;
    if (self->pixel_size == 4)
        spread_bytes(row, pixels, self->shape.width, 4);
    else
        spread_bytes(row, pixels, self->shape.width, self->pixel_size);
    size_t zeros = subtract(self->differences, row, self->above, self->row_size);
    uint32_t y = self->next_row++;
    self->is_relative[y] =
        self->golden && y < self->golden->shape.height &&
        subtract(stored, self->differences, self->golden->differences, self->row_size) > zeros;
    if (!self->is_relative[y])
        memcpy(stored, self->differences, self->row_size);
    self->band_used += self->row_size;
    bool is_last = self->next_row == self->shape.height;
    if (is_last || self->band_used >= BAND_BYTES) {
        compress(self, self->band, self->band_used, false);
        self->band_used = 0;
    }
    if (is_last)
        compress(self, self->is_relative, self->shape.height, true);
}
