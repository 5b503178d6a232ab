// A script is the commands of one command buffer, with copies of all their arguments.
#pragma once

#include "capture/vulkan/blame/objects.h"

enum command_role {
    ROLE_OTHER,
    ROLE_STATE, // binds or sets something for later commands
    ROLE_DRAW,
    ROLE_DISPATCH,
    ROLE_USES_STATE
};

struct command_kind {
    const char *name;
    enum command_role role;
    size_t size; // of its arguments
    PFN_vkVoidFunction record;
    void (*own)(struct arena *arena, void *arguments);
    void (*replay)(const struct blame_device *device, VkCommandBuffer commands,
                   const void *arguments);
    // Of a draw or a dispatch: adds its whole numbers to an open object.
    void (*put)(struct blame_text *text, const void *arguments);
    // A command undoes an earlier one of its kind that has the same key. Without this it undoes
    // none.
    uint64_t (*key)(const void *arguments);
};

// Both come from vk.xml. The second has every spelling of every command, and then a NULL.
extern const struct command_kind command_kinds[VULKAN_CALL_COUNT];
extern const struct call_name {
    const char *text;
    enum vulkan_call call;
} call_names[];

enum {
    MAX_CALLERS = 8
};

struct command {
    struct command *next;
    enum vulkan_call call;
    bool by_layer; // the layer above added it
    const void *arguments;
    const void *const *callers;
    size_t caller_count;
};

// Runs the statement if the command is the one named, with `it` pointing to its arguments.
#define WHEN(command, name, it)                                                                 \
    for (const name##_arguments *(it) = (command)->call == VULKAN_##name ? (command)->arguments \
                                                                         : NULL;                \
         it; (it) = NULL)

struct script {
    struct object object;
    struct command *first, **last;
    bool runs_once;
    const char *uncopied; // a command, here or in a secondary buffer, that could not be copied
};

void script_add(struct blame_device *device, VkCommandBuffer commands, enum vulkan_call call,
                const void *arguments);
