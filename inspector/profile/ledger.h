// Keeps count of what the records of capture/memory/records.h tell, as they arrive.
#pragma once

#include "capture/memory/records.h"
#include "inspector/capture/record.h"
#include "inspector/process/symbols.h"
#include "inspector/profile/keyed_list.h"
#include "inspector/profile/trend.h"

// Vulkan's images and buffers lie in its device memory, so the two must not be added up.
enum {
    POOL_OF_OBJECTS,
    POOL_OF_DEVICE_MEMORY,
    POOL_COUNT
};

typedef enum growth_unit {
    IN_BYTES,
    IN_OBJECTS,
    GROWTH_UNITS
} growth_unit;

typedef struct gpu_object {
    char *description, *label;
    double bytes;
    uint32_t caller;
    uint16_t kind, flags;
    bool is_alive;
    bool is_new;    // it was made in a frame that counts
    uint32_t frame; // in which it was made, or freed
} gpu_object;

static inline int pool_of(const gpu_object *object)
{
    return object->kind == LEDGER_DEVICE_MEMORY ? POOL_OF_DEVICE_MEMORY : POOL_OF_OBJECTS;
}

typedef struct ledger_caller {
    string_list addresses;
    trend trends[POOL_COUNT][GROWTH_UNITS];
    bool frees_new;                             // some new object of its has been freed
    uint32_t longest_life;                      // of those, in frames
    double survivors[POOL_COUNT][GROWTH_UNITS]; // see survivors.h
    double counts[LEDGER_TALLY_KINDS], amounts[LEDGER_TALLY_KINDS];
} ledger_caller;

// Zero is empty. It stands at the end of the last measured frame that has come.
typedef struct ledger {
    KEYED_LIST_OF(gpu_object) objects;
    LIST_OF(gpu_object) older_freed; // in frames that count; without their texts
    LIST_OF(ledger_caller) callers;  // by their numbers
    trend trends[POOL_COUNT][GROWTH_UNITS];
    double bytes, peak_bytes;
    // Objects of unknown size that add to `bytes`: now, and the most in a measured frame.
    double unsized, peak_unsized;
    bool unsized_changed; // any object of unknown size, in a frame that counts
    double cost_ns;       // roughly what keeping it has added to those frames
    bool has_begun;
    // A program's first frame holds its start-up, so it counts for the peak alone.
    uint32_t frame, measured_starts, start, warm_up;
    bool is_measured, counts, is_past;
} ledger;

static inline uint32_t ledger_first_counted(const ledger *self)
{
    return PXI_MAX(self->warm_up, self->start + 1);
}

// `wanted` frames after `warm_up` are measured, or all of them for 0. False for a damaged record.
bool ledger_receive(ledger *self, const record *received, uint32_t warm_up, uint32_t wanted);
void ledger_release(ledger *self);

// The innermost few calls of a caller, as symbol_describe gives them. The caller releases them.
string_list ledger_stack(const ledger *self, uint32_t caller, symbolizer *symbols);
