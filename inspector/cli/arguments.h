// Reads the words after a command's name.
#pragma once

#include "inspector/cli/command.h"

// Release the invocation whatever this returns.
bool invocation_parse(invocation *call, const command *chosen, char **words, pxi_error *error);
void invocation_release(invocation *call);
