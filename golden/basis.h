// An alternative or a variant records its basis: the golden that it was accepted beside. The record
// lies in the image file itself, so it goes wherever the file goes and cannot conflict in a merge.
#pragma once

#include "golden/store.h"
#include "image/png/write.h"

#include <stdio.h>

// Stands for a golden's picture, and stays the same when a PNG is only compressed again.
typedef struct pxi_basis {
    char text[17];
} pxi_basis;

// A checksum of the pixels and metadata in an image file, whatever its format.
bool pxi_sum_picture(const char *path, uint64_t *sum, pxi_error *error);
// What a golden that is accepted beside `golden` records. `golden` is NULL if there is none.
bool pxi_basis_of(const char *folder, const pxi_golden *golden, pxi_basis *basis, pxi_error *error);
// Writes the image's file with the record added. It outranks any that the file has.
bool pxi_basis_copy_file(const pxi_basis *basis, const pxi_image *image, FILE *to,
                         pxi_error *error);
// The record for a new PNG, and the bytes that it takes there.
pxi_png_text pxi_basis_as_text(const pxi_basis *basis);
#define PXI_BASIS_CHUNK_SIZE 45

// Whether `golden` records a basis other than `base`, which may be NULL. A file without a record,
// such as one that was placed by hand, has not lost its basis.
bool pxi_basis_is_lost(const char *folder, const pxi_golden *golden, const pxi_golden *base,
                       bool *lost, pxi_error *error);
// Whether `golden`, one of `set`, is an alternative to a golden that is no longer the set's first.
bool pxi_alternative_has_lapsed(const char *folder, pxi_goldens set, const pxi_golden *golden,
                                bool *lapsed, pxi_error *error);
