// The goldens in a folder, each a plain file NAME[@VARIANT][~N].EXT. The files are the only index.
// NAME[@VARIANT]~known-wrong.EXT is the wrong picture that a test is expected to draw.
// A path that Windows cannot hold is escaped, as portable.h says, and is also found unescaped.
#pragma once

#include "golden/files.h"
#include "image/image.h"

#include <limits.h>

typedef struct pxi_golden {
    const char *file; // relative to the store's folder
    char *name;
    const char *variant;       // "" for the common golden
    unsigned long alternative; // 0 for the first, or PXI_KNOWN_WRONG
} pxi_golden;

// It sorts after every alternative, and is never among the accepted images.
#define PXI_KNOWN_WRONG ULONG_MAX

typedef struct pxi_goldens {
    const pxi_golden *items;
    size_t count;
} pxi_goldens;

// The folder as it was when opened.
typedef struct pxi_store {
    char *folder;
    pxi_paths files;
    pxi_golden *goldens; // by name, then variant, then alternative
    size_t count;
} pxi_store;

// A folder that does not exist is an empty store. Close the store whatever this returns.
bool pxi_store_open(pxi_store *store, const char *folder, const pxi_listing *listing,
                    pxi_error *error);
void pxi_store_close(pxi_store *store);

// The accepted images of exactly this variant.
pxi_goldens pxi_store_find(const pxi_store *store, const char *name, const char *variant);
// Those of the variant, or if it has none, the common ones.
pxi_goldens pxi_store_lookup(const pxi_store *store, const char *name, const char *variant);
// The known-wrong picture of exactly this variant; there are two only by mistake.
pxi_goldens pxi_store_find_known_wrong(const pxi_store *store, const char *name,
                                       const char *variant);
// All the files of one image: every variant, alternative and known-wrong picture.
pxi_goldens pxi_store_named(const pxi_store *store, const char *name);
// All whose name starts with `prefix`.
pxi_goldens pxi_store_starting(const pxi_store *store, const char *prefix);
// Refuses what would be a stale leftover: a second file for one golden, with another extension or
// spelling, and an alternative that stayed behind when its golden moved to an escaped path.
bool pxi_goldens_check(const pxi_store *store, pxi_goldens goldens, pxi_error *error);

bool pxi_check_variant(const char *variant, pxi_error *error);
// Refuses variants that differ only in case, among the store's and `variant`, which may be "".
bool pxi_store_check_variants(const pxi_store *store, const char *variant, pxi_error *error);

// The file for a golden, relative to the folder. An "@" or a final "~N" in the image's own name is
// written %40 or %7E, so that "icon@2x" is never taken for a variant of "icon". The path is
// portable. Free it.
char *pxi_golden_file(const char *name, const char *variant, unsigned long alternative,
                      const char *extension, pxi_error *error);

// The reverse. `golden` borrows `file`; free golden->name.
bool pxi_golden_parse(pxi_golden *golden, const char *file, pxi_error *error);

// ".png", except for what PNG cannot hold or would hold in far more room: float images, lossy ones,
// and files whose metadata it has no words for.
const char *pxi_golden_extension(const pxi_image *image);
struct pxi_basis;
// Stores the image's pixels and metadata, atomically and durably, making folders as needed.
// A path that does not end in ".png" gets the bytes of the image's file, or from memory, an EXR.
// A `basis`, which only an image from a file may have, is recorded in it.
bool pxi_golden_write(const pxi_image *image, const char *renderer, const struct pxi_basis *basis,
                      const char *path, pxi_error *error);
// Reads every pixel, so this also proves the file whole.
bool pxi_image_is_blank(const pxi_image *image, bool *blank, pxi_error *error);
// For a file that is known to be whole. Stops at the first pixel of another colour.
bool pxi_checked_image_is_blank(const pxi_image *image, bool *blank, pxi_error *error);
