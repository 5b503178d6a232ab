// What colour tags mean, in one form for all of them, so that any two can be compared.
#pragma once

#include "image/metadata/metadata.h"

#define PXI_CURVE_POINTS 65
#define PXI_MIXTURE_SIDE 9
#define PXI_MIXTURES (PXI_MIXTURE_SIDE * PXI_MIXTURE_SIDE * PXI_MIXTURE_SIDE)

// The light for evenly spaced grey samples, from 0 to 1.
typedef struct pxi_transfer {
    char name[PXI_SHORT_TEXT_SIZE]; // "" if the tags do not say
    unsigned code;                  // the cICP number of a curve that is known by number only
    double light[PXI_CURVE_POINTS];
} pxi_transfer;

// Full red, green and blue in XYZ, adapted to D50 as in an ICC profile.
typedef struct pxi_primaries {
    char name[PXI_SHORT_TEXT_SIZE]; // "" if the tags do not say
    unsigned code;                  // the cICP number of primaries that are known by number only
    double xyz[3][3];
} pxi_primaries;

typedef struct pxi_colour_space {
    char source[PXI_SHORT_TEXT_SIZE]; // the tag that it comes from; "" if there is none
    bool unknown;                     // its meaning is out of reach, and `source` identifies it
    pxi_transfer transfer;
    pxi_primaries primaries;
    // How far a grid of colours lies from where the curve and the primaries put it, in XYZ. This
    // is zero except for profiles with tables or with a curve for each channel.
    float departures[PXI_MIXTURES][3];
} pxi_colour_space;

// `space` starts zeroed. `file` is for messages.
bool pxi_colour_space_of(const pxi_colour_tags *tags, const char *file, pxi_colour_space *space,
                         pxi_error *error);

// Names the curve and the primaries as people know them, such as "Display P3", where they fit one.
void pxi_use_familiar_names(pxi_colour_space *space);

// These allow for the rounding in which writers of one colour space differ.
bool pxi_same_transfer(const pxi_transfer *first, const pxi_transfer *second);
bool pxi_same_primaries(const pxi_primaries *first, const pxi_primaries *second);
bool pxi_same_mixtures(const pxi_colour_space *first, const pxi_colour_space *second);

// The part of pxi_colour_space_of() that measures an ICC profile.
bool pxi_measure_profile(const uint8_t *data, size_t size, const char *file,
                         pxi_colour_space *space, pxi_error *error);
