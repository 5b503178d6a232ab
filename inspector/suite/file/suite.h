// The suite file, checked in every key. docs/suite.md describes it.
#pragma once

#include "inspector/support/support.h"

// Only this folder looks inside the YAML.
typedef struct node node;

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
    const node *subject;     // the value of its kind's key
    const node *matrix;      // may be NULL
    size_t combinations;     // of the matrix's values
    const node *reference;   // the matrix values whose images the others are held to; may be NULL
    bool golden_is_optional; // for those images
} suite_test;

typedef struct suite {
    const char *file;
    struct yaml_tree *tree;
    char *folder;      // that the file's paths are relative to
    char *goldens;     // as a path from the current directory
    char *own_goldens; // the file's folder, if another has taken its place as `goldens`; else NULL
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

static inline bool test_is_captured(const suite_test *test)
{
    return test->kind == KIND_CAPTURE || test->kind == KIND_TRACE;
}

// The value of the key that gives the test its kind, or "" if that is a list.
const char *test_subject_text(const suite_test *test);
// NULL if the suite has no such test.
const suite_test *suite_find_test(const suite *self, const char *name);

// Whether the test, the defaults or the overrides name the variant. If so, variants may differ in
// more than their goldens.
bool test_depends_on_variant(const suite *self, const suite_test *test);

// The matrix's key number `key`; NULL past the last.
const char *matrix_key(const suite_test *test, size_t key);
// The value that the matrix's key number `key` has in a combination. The last key in the file
// changes fastest.
const char *matrix_value(const suite_test *test, size_t combination, size_t key);
// The combination that this one is held to: its own, but for the values that the test's `reference`
// names. A reference gives itself, as does a test that has none.
size_t matrix_reference(const suite_test *test, size_t combination);
