// Sees every GL error and debug message without the program noticing.
#pragma once

#include "capture/preload/debug_view.h"

#include <stdint.h>

struct hook_context;

struct gl_checks {
    uint32_t active;       // enum capture_check
    GLenum set_aside;      // an error taken from GL that the program has yet to ask for
    uint32_t errors_taken; // from GL, by the hook or the program, since this was last zeroed
    bool heard;            // the callback has fired for one of the hook's own calls
    struct debug_view view;
};

// Once for each context. Returns the checks that proved to work.
uint32_t checks_start(struct hook_context *context);
void checks_free(struct gl_checks *checks);

// Looks for errors, in a context that has no debug output.
void checks_poll(struct hook_context *context);
// Around the hook's own GL calls: keeps the program's pending error, and drops the hook's. The
// first tells whether there was an error to keep.
bool checks_set_aside(struct hook_context *context);
void checks_discard_own(struct hook_context *context);
// What the program's glGetError returns, given what the driver's did.
GLenum checks_program_error(struct hook_context *context, GLenum from_driver);

// A copy of a context's attribute list that asks for errors, or NULL if the list will do.
int *checks_keep_errors_on(const int *attributes, int terminator);
