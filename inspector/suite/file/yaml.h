// Private to this folder.
// A YAML file as a tree that remembers its lines. Aliases and merge keys are already resolved.
#pragma once

#include "inspector/support/support.h"

#define YAML_LARGEST_FILE (8 << 20)
#define YAML_MOST_OVERRIDES 1000

typedef enum node_kind {
    NODE_EMPTY, // nothing, ~ or null
    NODE_TEXT,
    NODE_LIST,
    NODE_MAP,
} node_kind;

typedef struct node node;
struct node {
    node_kind kind;
    size_t line;
    char *text;          // "" for a list or a map
    const node **values; // of a list or a map
    const node **keys;   // of a map; each is text
    size_t count;
    node *made_before; // owns the nodes, which aliases share
};

typedef struct yaml_tree {
    const char *file_name;
    const node *root;
    node *last_made;
} yaml_tree;

// `file_name` starts the messages and must outlive the tree. Release the tree whatever this
// returns.
bool yaml_tree_parse(yaml_tree *tree, const char *file_name, const char *bytes, size_t size,
                     pxi_error *error);
void yaml_tree_release(yaml_tree *tree);

// NULL if `map` is NULL or lacks the key.
const node *node_get(const node *map, const char *key);
// The key itself, which knows its line.
const node *node_key(const node *map, const char *key);
// "a list", "nothing"..., for messages.
const char *node_describe(const node *value);

// A key that takes a list also takes a single value.
static inline size_t node_item_count(const node *value)
{
    return value->kind == NODE_LIST ? value->count : 1;
}

static inline const node *node_item(const node *value, size_t index)
{
    return value->kind == NODE_LIST ? value->values[index] : value;
}

// Sets the error to "FILE:LINE: MESSAGE". The arguments may include the error's own message.
void yaml_tree_error(const yaml_tree *tree, size_t line, pxi_error *error, const char *format, ...)
    PXI_PRINTF(4);
#define fail_at(tree, place, ...) (yaml_tree_error(tree, (place)->line, __VA_ARGS__), pxi_failed())
