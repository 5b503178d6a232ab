// How a program is run under the hook: the rows of capture.def, resolved.
#pragma once

#include "capture/protocol.h"
#include "inspector/options/steps.h"

typedef enum capture_message_type message_type;
#define MESSAGE_BIT(type) (1u << (type))

// The values of these three are in the order of their options' choices.
typedef enum readback_choice {
    READBACK_PBO,
    READBACK_DEFERRED,
    READBACK_SYNC,
} readback_choice;

typedef enum tracer_choice {
    TRACER_GLX,
    TRACER_EGL,
    TRACER_DETECTED,
} tracer_choice;

typedef enum xvfb_choice {
    XVFB_AUTO,
    XVFB_ALWAYS,
    XVFB_NEVER,
    XVFB_NOT_CHOSEN, // as XVFB_AUTO, except that a `run` test then gets no display
} xvfb_choice;

#define HOME_FRESH "fresh"

// The strings belong to the settings that these were resolved from, and are NULL if not given.
typedef struct capture_options {
    const char *frames, *boundary_text; // in the form in which the hook takes them
    enum capture_boundary boundary;
    readback_choice readback;
    const char *record; // where to save an apitrace recording
    const char *require_renderer, *process, *screen;
    const char *home; // HOME_FRESH, or the folder to copy
    uint32_t seed;
    bool has_seed;
    tracer_choice tracer;
    xvfb_choice xvfb;
    string_list allowed_messages; // patterns
    string_list wrapper;          // the words that go before the program's
    step_list steps;              // if there are any, they take the place of `frames`
    string_list masks;
    LIST_OF(pxi_rectangle) ignored; // these two are what a wait on the picture leaves out
    double wait_round;
    double fps;
    double timeout;   // for the whole run, in seconds, if `has_timeout`; 0 for none
    unsigned fail_on; // MESSAGE_BIT() of each type that fails the run
    const char *fail_on_text;
    bool needs_debug_output; // --fail-on names more than the errors that glGetError reports
    bool has_timeout, alpha, depth, until_exit, no_api_checks, real_time, fast_forward;
} capture_options;

void capture_options_resolve(capture_options *self, const settings *given);
void capture_options_release(capture_options *self);

// NULL past the last type.
const char *message_type_name(unsigned type);
// Whether the text contains the pattern, as plain text or as a regular expression, ignoring case.
bool capture_pattern_matches(const char *pattern, const char *text);

// For the option table.
option_check capture_check_frames, capture_check_boundary, capture_check_fail_on,
    capture_check_screen, capture_check_wrapper;
