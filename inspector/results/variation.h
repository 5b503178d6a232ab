// What a program used that can differ from one run to the next, and how to bring it under control.
#pragma once

#include "capture/protocol.h"
#include "inspector/support/support.h"

typedef uint32_t variation_set; // VARIATION_BIT() of each enum capture_variation
#define VARIATION_BIT(source) (1u << (source))

extern const schema variation_set_schema;

// For a result that is unstable: the sources, each with what to set. The caller frees it.
char *variation_explain(variation_set used);
