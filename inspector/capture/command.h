// Private to this folder.
// The command line and environment that put the hook into a program.
#pragma once

#include "inspector/capture/run.h"

bool capture_prepare_command(capture *run, bool replay_on_display);
