// The figures of a profile's GPU memory. docs/memory.md explains each, under its JSON key.
#pragma once

#include "inspector/profile/ledger.h"

typedef enum ledger_object_kind object_kind;

typedef struct object_total {
    double count, bytes;
} object_total;

// One of the largest objects, or one of those that a growing caller has made.
typedef struct object_figures {
    char *description, *label;
    string_list stack;
    double bytes;
    double growth[GROWTH_UNITS]; // the caller's, in a frame
    object_kind kind;
    uint32_t caller;
    bool is_unsized, has_growth;
} object_figures;
typedef KEYED_LIST_OF(object_figures) object_list;

typedef struct memory_figures {
    double bytes, peak_bytes, unsized;
    double growth[GROWTH_UNITS]; // in a frame
    object_total kinds[LEDGER_OBJECT_KINDS];
    object_list largest, growing;
    bool has_growth, has_device_memory;
    bool peak_is_too_low, growth_is_too_low; // for objects of unknown size
} memory_figures;

extern const schema memory_figures_schema;

// For a run that measured this many frames. NULL if it kept no ledger.
memory_figures *memory_summarise(ledger *entries, size_t frames, bool names_callers);
