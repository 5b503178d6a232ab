// A rule's masks, joined into one image.
#pragma once

#include "inspector/compare/rule.h"

// Sets the rule's mask, which stays NULL if none was given.
bool masks_open(rule *self, pxi_error *error);
// Whether `path` leads to one of the masks' files.
bool masks_include(const settings *given, const char *path);
// Writes the joined mask of an open rule as a grey PNG, white where pixels are left out. The rule's
// ignored rectangles are not part of it.
bool masks_write(const rule *self, const char *path, pxi_error *error);
