// The calls of a render pass: its clears, its draws and its resolves.
#pragma once

#include "capture/vulkan/blame/call.h"

// After pass_start.
void drawing_begin_pass(struct run *run, const struct command *command);
// Ends the subpass, and the pass too if `is_last`.
void drawing_end_subpass(struct run *run, const struct command *command, bool is_last);
// Gives the call the attachments of the subpass as its targets.
void drawing_add_targets(struct run *run, struct call *call);
// Gives it those that the command clears.
void drawing_add_clears(struct run *run, struct call *call,
                        const CmdClearAttachments_arguments *it);
