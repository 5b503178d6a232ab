// Reads what a shader takes in from its SPIR-V. Damaged code gives wrong answers, but no crash.
#pragma once

#include "capture/blame/text.h"
#include "capture/vulkan/blame/arena.h"

enum variable_kind {
    VARIABLE_DESCRIPTOR,
    VARIABLE_PUSH_CONSTANTS,
    VARIABLE_INPUT // of the stage, such as a vertex attribute
};

struct shader_variable {
    enum variable_kind kind;
    const char *name;      // a block's is that of its type. It is empty if the code has none
    uint32_t set, binding; // an input has its location as its binding
    uint32_t type;         // of one element, if it is an array of descriptors
    bool writable;
};

struct spirv {
    const uint32_t *words;
    size_t count;

    // spirv_reflect fills in the rest.
    uint32_t *definitions; // for each id, the index of the word where it is defined
    uint32_t bound;
    size_t annotations_end;
    struct shader_variable *variables; // those that the entry point uses
    size_t variable_count;
    bool has_entry_point, discards, writes_memory;
};

void spirv_reflect(struct spirv *code, const char *entry_point, uint32_t execution_model,
                   struct arena *arena);
// A scalar, a vector, or a matrix column by column.
struct spirv_member {
    const char *name;
    int count;
    bool is_float; // of 32 bits
    double values[16];
    size_t offsets[16];
};
// Gives false if there were too many to visit them all.
bool spirv_visit_members(const struct spirv *code, uint32_t type, const void *data, size_t size,
                         void (*visitor)(void *user, const struct spirv_member *member),
                         void *user);
// Adds the members of a block to an open object, with their values in `data`. The result is the
// same.
bool spirv_put_members(struct blame_text *text, const struct spirv *code, uint32_t type,
                       const void *data, size_t size);
// How many bytes a block's members reach over.
size_t spirv_block_size(const struct spirv *code, uint32_t type);
