// Private to this folder.
// Checks of the suite file's values. They say what `key` should have been, and give an `example`.
#pragma once

#include "inspector/suite/file/suite.h"
#include "inspector/suite/file/yaml.h"

bool expect_kind(const suite *self, const node *value, node_kind kind, const char *key,
                 const char *example, pxi_error *error);
bool expect_texts(const suite *self, const node *value, const char *key, const char *example,
                  pxi_error *error);
// `known` is words between spaces.
bool expect_keys(const suite *self, const node *map, const char *known, pxi_error *error);
