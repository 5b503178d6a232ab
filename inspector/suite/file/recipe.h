// All that one case is run and judged by. It is resolved from the defaults and then the test's
// keys, each followed by its overrides, then the overrides at the top of the file, and last the
// command line.
#pragma once

#include "inspector/options/capture_options.h"
#include "inspector/options/profile_options.h"
#include "inspector/options/rule.h"
#include "inspector/suite/file/case_command.h"
#include "inspector/suite/file/placeholders.h"

typedef struct recipe {
    rule rule;
    capture_options capture; // but for the wrapper, which case_command_of() gives
    profile_options profile;
    budget budget;
    const char *skip, *expect_fail; // the reasons, which the suite owns; else NULL
    unsigned audit_waivers;
    unsigned modes_of_images; // MODE_BIT() of each mode that an override for single images chooses
    bool varies_by_image;     // each image needs a recipe of its own
    bool has_auto_mode;       // in the suite file, even if the command line chooses another

    // For this folder alone.
    settings given;
    case_command written; // with its placeholders
    placeholders values;
} recipe;

// `command_line` may be NULL. Release the recipe whatever this returns.
bool recipe_make(recipe *self, const suite *source, const placeholders *values,
                 const settings *command_line, pxi_error *error);
// Checks that a recipe can be made with the override `forced` and no other; or with none, if that
// is the test's own keys.
bool recipe_rehearse(const suite *source, const suite_test *test, const node *forced,
                     pxi_error *error);
void recipe_release(recipe *self);
