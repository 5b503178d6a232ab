// A profile as one self-contained web page.
#pragma once

#include "inspector/support/json.h"

// The caller checks the stream.
void profile_write_report(FILE *stream, const json_t *document);
