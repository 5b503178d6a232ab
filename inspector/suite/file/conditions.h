// Private to this folder.
// The `when` and `result` of an override, which say where it applies.
#pragma once

#include "inspector/suite/file/placeholders.h"

// Whether the override can apply to some images of a case and not to others.
bool override_is_for_images(const node *entry);
// The image of this case that the override's `result` names, or NULL.
const char *override_image(const node *entry, const test_case *chosen);
bool override_applies(const node *entry, const placeholders *values);

bool conditions_hold(const node *when, const placeholders *values);
// `patterns` is the value or the list of one key of a `when`.
bool condition_matches(const node *patterns, const char *value);
