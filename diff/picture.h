#pragma once

#include <stdint.h>

// One colour for each doubling of the delta, from 1 to 128 and over. Lightness rises all the way
// from blue to yellow, so the order holds under every common kind of colour blindness.
#define PXI_DELTA_COLOURS 8
extern const uint8_t pxi_delta_colours[PXI_DELTA_COLOURS][3];
