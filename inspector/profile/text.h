// A profile as text on standard output.
#pragma once

#include "inspector/profile/result.h"

// `passed` is the command's verdict. Drops the profile's messages that do not fail it.
void profile_print(profile_result *profile, bool passed);
