// Adds up samples by thread, module, function, source line and stack.
#pragma once

#include "inspector/support/json.h"

#include <stdint.h>

enum {
    SAMPLE_MAX_DEPTH = 256
};

typedef struct stack_frame {
    char *function; // NULL without a symbol
    char *module;
    uint64_t offset; // in the module's file
} stack_frame;

typedef struct sample {
    char thread[32];
    long thread_id;
    double weight; // the events that it stands for
    size_t depth;
    stack_frame stack[SAMPLE_MAX_DEPTH]; // the innermost first
} sample;

typedef struct hotspots {
    json_t *threads, *modules, *functions, *addresses, *flame;
} hotspots;

hotspots hotspots_create(void);
void hotspots_add(hotspots *spots, const sample *taken);
// Adds the figures to `cpu`, and releases the tables.
void hotspots_finish(hotspots *spots, json_t *cpu);
