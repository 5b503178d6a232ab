// Finds a leak among objects that come and go, where the sums alone would not show it.
#pragma once

#include "inspector/profile/ledger.h"

// How much a pool has grown over `frames` through objects that outlived all those like them, or 0.
// If it has, each caller's `survivors` is set to its part.
double survivors_find(ledger *entries, int pool, growth_unit unit, uint32_t frames);
