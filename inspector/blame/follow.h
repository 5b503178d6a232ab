// Private to this folder.
// Finds every place that the frame's pixel came from. A call reads only what earlier calls wrote,
// so one pass from the last call to the first is enough.
#pragma once

#include "inspector/blame/history.h"

// Marks the samples and reads on the pixel's way as "followed", and gives each point on it a "role"
// of "write" or "unchanged". A rejected or untried draw on the way is marked "missed". Returns
// whether it asked for a new probe.
bool history_follow(history *past);
