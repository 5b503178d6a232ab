// What a file says that its samples mean. Tags never change a comparison; they only earn a warning.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zero means that the file does not say.
typedef struct pxi_colour_tags {
    double gamma;             // the encoding exponent, such as 0.45455
    double chromaticities[8]; // x and y of white, red, green and blue
    uint32_t profile;         // the checksum of an ICC profile other than sRGB
    bool srgb;
} pxi_colour_tags;

// Says how the tags contradict each other, or returns NULL if they do not.
const char *pxi_colour_tags_conflict(const pxi_colour_tags *first, const pxi_colour_tags *second);
