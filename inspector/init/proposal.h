// Tries a program, and works out a capture test that suits it.
#pragma once

#include "inspector/options/capture_options.h"
#include "inspector/support/schema.h"

typedef struct proposal {
    char *boundary;       // NULL for the default
    string_list steps;    // their lines; empty if the program gave no frame, or names its own
    bool takes_all_marks; // in place of steps
    bool has_frames;      // otherwise there is nothing to propose, and `findings` says why
    bool needs_display;   // a private one
    bool repeats;         // two runs passed, and gave the same files
    string_list findings; // sentences for the user
} proposal;

extern const schema proposal_schema;

// The program starts in `directory`, with `options` but for their boundary, steps and display.
proposal proposal_make(const capture_options *options, char *const *program, const char *directory);
