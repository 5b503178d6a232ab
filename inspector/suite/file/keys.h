// Private to this folder.
// Reads the keys of a test, of the defaults or of an override into a recipe.
#pragma once

#include "inspector/suite/file/recipe.h"

// The options that say how a program is run, and not how its images are judged.
#define RUNNING_GROUPS (GROUP_LAUNCH | GROUP_CAPTURE | GROUP_PROFILE)

// One map of keys. A recipe is several of them, each laid over the last.
typedef struct layer {
    const suite *source;
    const placeholders *values;
    const node *keys;
    bool inherited; // it is for many tests, so a key that does not suit this one is no error
} layer;

bool keys_apply(recipe *self, const layer *from, pxi_error *error);
// Reads the test's command, recording or patterns.
bool keys_read_subject(recipe *self, const layer *from, pxi_error *error);
// Options that were set for another mode stop being errors once a later layer changes the mode.
void keys_forgive_other_modes(recipe *self);
