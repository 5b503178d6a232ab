// All that one case is run and judged by: the defaults, then its test's keys, each followed by the
// overrides that apply, then the overrides at the top of the file, and last the command line.
#pragma once

#include "inspector/options/profile_options.h"
#include "inspector/options/settings.h"
#include "inspector/suite/file/placeholders.h"
#include "inspector/support/json.h"
#include "inspector/support/string_list.h"

typedef struct recipe {
    settings options;
    string_list subject;            // the command's words, the trace, or the patterns of the images
    string_list environment;        // changes, as for environment_with()
    const char *skip, *expect_fail; // the reasons, which the suite owns; else NULL
    budget allowance;
    string_list modes_of_images; // that overrides for single images choose
    bool varies_by_image;        // make it again for each image
} recipe;

// `given` is the command line's options, or NULL. Release the recipe whatever this returns.
bool recipe_make(recipe *self, const suite *source, const placeholders *values,
                 const settings *given, pxi_error *error);
void recipe_release(recipe *self);

// For the loading of the file. `extra` is the keys allowed beside those that any layer may have.
bool recipe_check_keys(const suite *source, const node *layer, const char *extra, pxi_error *error);
// `overrides` may be NULL. Those `at_top` of the file must each name a result.
bool recipe_check_overrides(const suite *source, const node *overrides, bool at_top,
                            pxi_error *error);
// Makes the test's recipe with each override in turn, so that no mistake waits for its case.
bool recipe_check(const suite *source, const suite_test *test, pxi_error *error);

// Whether an override's `when` holds, and its `result` is the image's name.
bool override_applies(const node *entry, const placeholders *values);
// An override's `when`, and the value or list of one of its keys.
bool conditions_hold(const node *when, const placeholders *values);
bool condition_matches(const node *patterns, const char *value);

// Between recipe.c and keys.c.

// The options that say how a program is run, and not how its images are judged.
#define RUNNING_GROUPS "launch capture profile"

typedef struct layer {
    const suite *source;
    const placeholders *values;
    const node *keys;
    bool inherited;
} layer;

bool recipe_apply(recipe *self, const layer *from, pxi_error *error);
bool recipe_read_subject(recipe *self, const layer *from, pxi_error *error);
// The option that a key stands for, or OPTION_TOTAL.
option_id option_of_key(const char *key);
// Options that were set for another mode stop being errors once a later layer changes the mode.
void recipe_forgive_other_modes(recipe *self);
