// Private to this folder.
// Reads what another program prints, however much that is.
#pragma once

#include "inspector/support/support.h"

// Hands over each line of both streams, without its newline; the receiver may change it. False
// unless the program exits with 0, and the message then ends with its last line.
bool lines_read(char *const *words, void (*receive)(void *context, char *line), void *context,
                pxi_error *error);
