// Plays a script into a run, and makes a call of each command that may write pixels.
#pragma once

#include "capture/vulkan/blame/run.h"

// With `why_unplayed` it only looks at the commands, to count the calls and to say what they write.
void play_script(struct run *run, const struct script *script, const char *why_unplayed);

void play_begin_label(struct run *run, const char *name);
