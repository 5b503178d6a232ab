// Private to this folder.
// Numbers the inferred passes after a run, so that each has one name in all its frames.
//
// A pass is known by the look of its target, and by its rank among like ones in the frame. Where a
// frame has fewer of those than another, the targets themselves tell which are left out. The steady
// passes get the low numbers, so those that come and go cannot change their names.
#pragma once

#include "inspector/profile/timings.h"

// Changes the paths of a finished run's spans. `first` is an earlier run, or NULL. If this run has
// its passes frame for frame, perhaps in fewer frames, it takes their names.
void numbering_settle(timings *run, const timings *first);
