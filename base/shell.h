// Words for a POSIX shell.
#pragma once

#include "base/error.h"

// The word as a shell must be given it, quoted only if need be. Returns text to release with
// free(), or NULL with the error set.
char *pxi_shell_quote(const char *word, pxi_error *error);
