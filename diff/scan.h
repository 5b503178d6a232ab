// One streaming pass over two images, which says for each row what differs and by how much.
#pragma once

#include "diff/pixel_set.h"
#include "image/image.h"

// Valid during the visit. Every array is padded to whole blocks of PXI_BLOCK pixels, with zeros.
typedef struct pxi_row {
    uint32_t y, width;   // within the overlap
    pxi_format format;   // RGBA at the compared depth
    unsigned copy_scale; // see diff/float_copies.h
    // An excluded pixel has the golden's value on both sides, so it never differs.
    // Both are NULL for a row without differences, unless every row was asked for.
    const uint8_t *actual, *golden;
    const uint8_t *stored;       // the golden's row as decoded, without padding; always set
    const uint8_t *stored_above; // the same for the row before, if there is one
    pxi_format stored_format;
    const uint64_t *excluded; // NULL if the options exclude nothing
    bool differs;

    // The rest is set only if the row differs.
    const uint8_t *levels; // deltas rounded up, and at most 255
    const double *deltas;  // NULL at 8 bits, where the levels are exact
    const uint64_t *changed;
    const uint64_t *hidden; // changed, with alpha 0 on both sides
    double largest_delta;
    double colour_squares, alpha_squares; // of the channel differences, in 8-bit steps
} pxi_row;

typedef bool pxi_row_visitor(void *context, const pxi_row *row, pxi_error *error);

// Visits every row of the overlap in order, one at a time but not always on the same thread.
// Of the options it uses the exclusions and the number of threads.
bool pxi_scan(const pxi_image *actual, const pxi_image *golden, const pxi_options *options,
              bool pixels_of_every_row, pxi_row_visitor *visit, void *context, pxi_error *error);

static inline double pxi_row_delta(const pxi_row *row, size_t x)
{
    return row->deltas ? row->deltas[x] : row->levels[x];
}

// The set of a differing row's pixels whose delta is over `limit`.
void pxi_row_select_over(const pxi_row *row, double limit, uint64_t *set);

// actual - golden. NaN equals only NaN and an infinity only itself; any other such pairing gives
// a result that is not finite.
double pxi_sample_difference(double actual, double golden);
// In 8-bit steps, for two pixels in the units of `format`.
double pxi_pixel_delta(const double actual[4], const double golden[4], pxi_format format,
                       unsigned copy_scale);
// In copies of the row's pixels, gives each hidden one the same value on both sides. Which value
// that is does not depend on which image is the golden.
void pxi_row_forgive_hidden(const pxi_row *row, uint8_t *actual, uint8_t *golden);
