// A profile as one self-contained web page.
#pragma once

#include "inspector/profile/result.h"

// The caller checks the stream.
void profile_write_report(FILE *stream, const profile_result *profile);
