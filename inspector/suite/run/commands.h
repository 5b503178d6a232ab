// The shell commands that results offer. The caller frees each text.
#pragma once

#include "inspector/suite/file/plan.h"

// `start`, then those of the options that are in `groups`, as they were typed.
char *command_with_options(const char *start, const settings *given, const char *groups);
// The same, less the options that forgive a difference, so that the command compares exactly.
char *command_without_tolerances(const char *start, const settings *given, const char *groups);

// The case's own program, as someone at a shell in the current directory would type it. A value
// from the environment is written as its variable.
char *command_of_case(const plan *whole, const planned_case *chosen, const char *out);

// Gives the document and its results the commands that approve them, pin them and refresh them.
// They start from its "approve_options" and "exact_rerun".
void commands_offer_approval(json_t *document, const char *folder);
