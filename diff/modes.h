// The one table of verdict modes.
#pragma once

#include "diff/comparison.h"

typedef struct pxi_mode_entry {
    const char *name;
    // The mode's own rule. Sizes, metadata, the hard limit and non-finite pixels are judged alike
    // in all. Auto mode has none, since another mode takes its place.
    bool (*accepts)(const pxi_comparison *comparison);
} pxi_mode_entry;

// NULL past the last mode.
const pxi_mode_entry *pxi_mode_at(pxi_mode mode);
// The mode that judges this pair when `mode` is asked for. It is never auto.
pxi_mode pxi_mode_for(pxi_mode mode, const pxi_image *actual, const pxi_image *golden);

// Whether it has NaN on one side, a pixel over the hard limit, or files that differ beyond pixels.
bool pxi_fails_in_every_mode(const pxi_comparison *comparison);
