// Refuses a sound file that cannot be read in full, with a command that turns it into one that can.
#pragma once

#include "base/error.h"

typedef struct pxi_conversion {
    const char *tool; // the project that the command comes from
    // FILE stands for the path. What it writes is named "converted", since the name of the file
    // with another ending may well be a golden's.
    const char *command;
} pxi_conversion;

// clang-format off
// The shell opens the file, because ImageMagick gives meanings to the colons, brackets and stars in
// a name. It numbers its outputs if there are several frames.
#define PXI_MAGICK(format, options) \
    {"ImageMagick", "convert " format ":/dev/stdin" options " converted.png < FILE"}
// These write TIFF, which holds samples of any depth.
#define PXI_OIIO(options) \
    {"OpenImageIO", "oiiotool --wildcardoff --no-autopremult FILE" options " -o converted.tif"}
#define PXI_PILLOW \
    {"Pillow", "python3 -c 'import sys, PIL.Image as I; " \
               "I.open(sys.argv[1]).save(\"converted.tif\")' FILE"}
// clang-format on

// The format and its arguments say what it is that cannot be read. `conversion` may be NULL.
void pxi_image_set_refusal(const pxi_image *image, const pxi_conversion *conversion,
                           pxi_error *error, const char *format, ...) PXI_PRINTF(4);
#define pxi_image_refuse(...) (pxi_image_set_refusal(__VA_ARGS__), pxi_failed())
