// Private to this folder.
// Reads what another program prints, however much that is.
#pragma once

#include "inspector/support/support.h"

// Is given each line without its newline, and may change it. False if it does not understand it.
typedef bool (*line_reader)(void *context, char *line);

// Runs the program, and hands over its standard output. False unless it exits with 0 and all of
// that is understood.
bool lines_read(char *const *words, line_reader receive, void *context, pxi_error *error);
// The same for output that is at hand. `tool` names its source in the error.
bool lines_read_stream(FILE *stream, const char *tool, line_reader receive, void *context,
                       pxi_error *error);
