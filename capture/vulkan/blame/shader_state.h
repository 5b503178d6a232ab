// Describes a call's pipeline and all that its shaders take in, or the buffer of an upload.
#pragma once

#include "capture/vulkan/blame/call.h"

// `detailed` is as for state_put.
void shader_state_put(struct blame_text *text, struct run *run, const struct call *call,
                      bool detailed);

// A stage's name, and the ending of a file for it.
struct stage_names {
    const char *stage, *extension;
};
extern const struct stage_names stage_names[MAX_STAGES];
