#pragma once

#include "inspector/support/string_list.h"

// Splits a command at spaces, with a shell's quotes and backslashes but none of its expansions.
// Refuses what only a shell could do, such as a pipe.
bool command_split(const char *line, string_list *words, pxi_error *error);
