// The process-wide part of the hook: its settings, its line to the tool, and its way out.
#pragma once

#include "capture/host.h"

#define HOOK_EXPORT __attribute__((visibility("default")))
// The address that the current function returns to: its caller's code.
#define HOOK_CALLER() __builtin_return_address(0)
#define HOOK_COUNT(array) (sizeof(array) / sizeof *(array))

extern struct capture_config hook_config;

// Whether this process is being captured. Reads the settings on first use and never allocates.
bool hook_active(void);
// Whether this very process has made a context or an instance.
bool hook_uses_graphics(void);

// These are described in capture/host.h.
void hook_send(const struct capture_outgoing *record);
void hook_graphics_started(void);
void hook_problem(const char *text);
void hook_announce(const char *api, const char *window_system, const char *renderer,
                   const char *version, uint32_t checks, const char *why_unchecked);

// Ends the program without running its exit handlers, but with its leak check. `warning` is for
// the user, and may be NULL.
_Noreturn void hook_end_program(const char *warning);
