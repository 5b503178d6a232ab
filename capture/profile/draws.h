// What a draw call's arguments say about its size.
#pragma once

#include "capture/preload/calls.h"

#include <stdint.h>

struct draw_size {
    uint64_t draws;
    uint64_t primitives; // as submitted, before any geometry shader
    bool known;          // if not, only the driver can count the primitives
};

// `restarts` says that indices may hold restart markers, which are no vertices.
struct draw_size draws_measure(const struct gl_call *call, bool restarts);
