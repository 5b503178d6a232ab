// A float image against an 8-bit or 16-bit one. No float is exactly v/255, so a float copy of the
// sample v holds a rounding of it, and programs round differently. Such a float counts as v.
#pragma once

#include "image/pixels.h"

// If exactly one of the formats is float, the other's full sample: 255 or 65535. Otherwise 0.
unsigned pxi_copy_scale(pxi_format first, pxi_format second);

// The integer that a sample is a copy of, to a float's precision, or -1. Deltas between two such
// samples are whole steps.
double pxi_copied_sample(double sample, unsigned scale);

// `converted` is the integer image as floats. Wherever `floats` has a copy of its sample, it is
// given the same rounding, so that the two are equal. This does nothing if the scale is 0.
void pxi_match_copies(const pxi_pixels *floats, const pxi_pixels *converted, unsigned scale);
