// Private to this folder.
// The text header that the formats of the Netpbm family share.
#pragma once

#include "image/image.h"

typedef struct pxi_netpbm {
    const pxi_image *image;
    FILE *stream;
    uint64_t width, height;
    unsigned channels;
    uint64_t maxval;     // 0 if the samples are floats
    unsigned float_size; // in bytes, or 0 if the samples are whole numbers
    double scale;        // of float samples, and negative if they are little-endian
    bool plain;          // the samples are text
    bool bitmap;         // each sample is a bit, and 1 is black
    int after_word;      // the character that ended the last word or number
} pxi_netpbm;

// Leaves the stream at the first sample. Close the file whatever this returns.
bool pxi_netpbm_open(pxi_netpbm *file, const pxi_image *image, pxi_error *error);
void pxi_netpbm_close(pxi_netpbm *file);
pxi_format pxi_netpbm_format(const pxi_netpbm *file);

// The next character that is neither white space nor part of a comment, or EOF.
int pxi_netpbm_next_visible(pxi_netpbm *file);
bool pxi_netpbm_read_number(pxi_netpbm *file, uint64_t *number, pxi_error *error);
// Calls the file truncated if it has ended, and otherwise damaged.
bool pxi_netpbm_fail(const pxi_netpbm *file, const char *cause, pxi_error *error);
