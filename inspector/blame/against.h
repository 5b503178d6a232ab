// Private to this folder.
// Compares a pixel's history with that in a known-good program.
#pragma once

#include "inspector/blame/history.h"

// Adds "against" and "divergence". May run either program again.
exit_status blame_against(history *actual, json_t *document, pxi_error *error);
