// Private to this folder.
// Keys by the numbers that X gives to what is engraved on them. Safe from any thread.
#pragma once

#include "inspector/support/support.h"

// `name` is an X keysym name, a single character, or one of ctrl, shift, alt, super and meta.
bool keysym_of_name(const char *name, uint32_t *keysym, pxi_error *error);
// The key that types the character with which the UTF-8 `text` starts, or 0 if no key does.
uint32_t keysym_of_character(const char *text);
