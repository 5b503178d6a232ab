// Follows the program's GL calls that make, change and free textures, renderbuffers and buffers.
#pragma once

#include "capture/preload/context.h"

bool objects_watches(enum gl_call_id id);
void objects_after(struct hook_context *context, const struct gl_call *call);
