// GL's rules for when a shader can sample a texture.
#pragma once

#include "capture/blame/program.h"

enum blame_fault_kind {
    BLAME_SOUND,
    BLAME_NO_TEXTURE,
    BLAME_INCOMPLETE,
    BLAME_MISMATCHED
};

struct blame_fault {
    enum blame_fault_kind kind;
    char problem[192]; // words that follow "because"
};

struct blame_fault blame_sampling_fault(const struct blame_context *context,
                                        const struct blame_binding *binding);
