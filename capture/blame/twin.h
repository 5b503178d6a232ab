// A program that places a draw's primitives as the program in use does, but discards nothing.
#pragma once

#include "capture/blame/program.h"

// Puts the twin in use, with the same uniforms. If that works, the caller must put the program's
// own back with glUseProgram.
bool blame_twin_use(struct blame_context *context, const struct blame_pipeline *pipeline);
