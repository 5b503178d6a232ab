// What the fuzz targets share.
#pragma once

#include "image/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Ends the run with a finding.
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

// A file in memory that holds these bytes until the next call, positioned at its start.
int fuzz_file(const void *data, size_t size);
// Opens such a file. NULL if it is refused, or has too many pixels to decode thousands of times.
pxi_image *fuzz_open_image(const void *data, size_t size, const char *layer);
// The pixels in the image's own format, or false with a message. Release with free(pixels->data).
bool fuzz_decode(const pxi_image *image, pxi_pixels *pixels, pxi_error *error);

// A copy that ends with a zero. The caller frees it.
char *fuzz_text(const uint8_t *data, size_t size);
