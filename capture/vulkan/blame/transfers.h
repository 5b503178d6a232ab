// Where the commands that clear, copy and upload outside a render pass write, and what they read.
#pragma once

#include "capture/vulkan/blame/call.h"

// Gives the call its targets and regions, and returns its kind. NULL for any other command.
const char *transfers_describe(struct run *run, const struct command *command, struct call *call);
