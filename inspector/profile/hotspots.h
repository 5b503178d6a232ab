// Adds up samples by thread, module, function, source line and stack.
#pragma once

#include "inspector/profile/keyed_list.h"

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
    uint32_t thread_id;
    double weight; // the events that it stands for
    size_t depth;
    stack_frame stack[SAMPLE_MAX_DEPTH]; // the innermost first
} sample;

typedef KEYED_LIST_OF(struct hotspot) hotspot_list;

// A thread, module, function, caller or source line, or a node of the flame graph.
typedef struct hotspot {
    char *name, *module, *file, *function;
    double samples, events, share;
    double inclusive_events, inclusive_share; // a function's, with those that it calls
    hotspot_list below;                       // a function's callers, or a node's children
    uint64_t offset;                          // of an instruction in its module's file
    uint32_t thread_id, line;
    bool is_function, is_line;
} hotspot;

// Zero is empty.
typedef struct cpu_figures {
    char *event;
    hotspot_list threads, modules, functions, lines;
    hotspot_list instructions; // hotspots_finish turns these into lines
    hotspot flame;             // its root has the totals
} cpu_figures;

extern const schema cpu_figures_schema;

void hotspots_add(cpu_figures *cpu, const sample *taken);
// Call after the last sample, and before releasing the figures.
void hotspots_finish(cpu_figures *cpu);
