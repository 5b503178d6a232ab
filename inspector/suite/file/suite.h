// The suite file, checked in every key. docs/suite.md describes it.
#pragma once

#include "inspector/suite/file/yaml.h"

typedef enum test_kind {
    KIND_CAPTURE,
    KIND_TRACE,
    KIND_RUN,
    KIND_IMAGES,
    KIND_COUNT,
} test_kind;

// The key that makes a test one of each kind.
extern const char *const test_kind_keys[KIND_COUNT];

typedef struct suite_test {
    const node *keys;
    const char *name;
    test_kind kind;
    const node *subject; // the value of its kind's key
    const node *matrix;  // may be NULL
    size_t combinations; // of the matrix's values
} suite_test;

typedef struct suite {
    yaml_tree tree;
    char *folder;  // that the file's paths are relative to
    char *goldens; // as a path from the current directory
    const node *defaults;
    const node *overrides; // those at the top of the file, each for one result; may be NULL
    suite_test *tests;
    size_t test_count;
} suite;

enum {
    SUITE_MOST_CASES = 1000000
};

// `path` must outlive the suite. Release the suite whatever these return.
bool suite_load(suite *self, const char *path, pxi_error *error);
// Touches no file: `path` is for messages and relative paths.
bool suite_parse(suite *self, const char *path, const char *bytes, size_t size, pxi_error *error);
void suite_release(suite *self);

// The value that the matrix's key number `key` has in a combination. The last key in the file
// changes fastest.
const char *matrix_value(const suite_test *test, size_t combination, size_t key);

// A key that takes a list also takes a single value.
static inline size_t node_item_count(const node *value)
{
    return value->kind == NODE_LIST ? value->count : 1;
}

static inline const node *node_item(const node *value, size_t index)
{
    return value->kind == NODE_LIST ? value->values[index] : value;
}

// For the checks of the file. These say what `key` should have been, and give an `example`.
bool expect_kind(const suite *self, const node *value, node_kind kind, const char *key,
                 const char *example, pxi_error *error);
bool expect_texts(const suite *self, const node *value, const char *key, const char *example,
                  pxi_error *error);
// `known` is words between spaces.
bool expect_keys(const suite *self, const node *map, const char *known, pxi_error *error);
