// Reads any image, whatever is bound and however it is sampled, and leaves GL as it was.
#pragma once

#include "capture/blame/image.h"

enum blame_encoding {
    BLAME_UNREADABLE,
    BLAME_UNORM8,
    BLAME_UNORM10, // values are widened to 16 bits, as in a saved frame
    BLAME_UNORM16,
    BLAME_FLOAT,
    BLAME_INT,
    BLAME_UINT,
    BLAME_DEPTH_FIXED,
    BLAME_DEPTH_FLOAT,
    BLAME_STENCIL,
};

struct blame_value {
    enum blame_encoding encoding;
    double channels[4]; // depth and stencil have one
};

struct blame_value blame_read_pixel(const struct blame_context *context,
                                    const struct blame_image *image, int x, int y);
// The whole image in a format that the tool can save, or NULL. The caller frees it.
void *blame_read_image(const struct blame_context *context, const struct blame_image *image,
                       struct capture_image *layout);

bool blame_value_equal(const struct blame_value *first, const struct blame_value *second);
// Writes nothing for an unreadable value.
void blame_put_value(struct blame_text *text, const char *key, const struct blame_value *value);
void blame_put_sample_type(struct blame_text *text, const struct blame_value *value);
