// Private to this folder.
// Finds the mistakes in a suite file's keys when it is loaded, so that none waits for its case.
#pragma once

#include "inspector/suite/file/suite.h"

// `extra` is the keys that are allowed besides those which any test, default or override may have.
bool validate_keys(const suite *source, const node *keys, const char *extra, pxi_error *error);
// `overrides` may be NULL. Those `at_top` of the file must each name a result.
bool validate_overrides(const suite *source, const node *overrides, bool at_top, pxi_error *error);
// Makes the test's recipe with each of its overrides in turn.
bool validate_test(const suite *source, const suite_test *test, pxi_error *error);
