// The system's randomness, as the program sees it under a seed.
#pragma once

#include <stddef.h>
#include <stdio.h>

// Overwrites real random bytes with the calling thread's next ones, if `caller` is to get those.
void randomness_replace(void *bytes, size_t size, const void *caller);
// Returns the stream, or one that stands in for it if it reads a random device. Accepts NULL.
FILE *randomness_replace_stream(FILE *stream, const void *caller);
