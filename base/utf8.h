// Tells UTF-8 from other bytes, whatever the locale.
#pragma once

#include <stddef.h>

// The number of bytes in the character that `text` starts with, or 0 if they are not UTF-8.
size_t pxi_character_length(const char *text);
