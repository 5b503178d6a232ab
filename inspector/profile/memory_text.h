// Prints a profile's GPU memory, and its heap allocations and locks if it has them.
#pragma once

#include "inspector/profile/result.h"

void memory_print(const profile_result *profile);
