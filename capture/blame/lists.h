// Finds out which display lists can be called again without the program noticing. Those are lists
// of plain geometry, which have just been seen to leave the matrices and the stacks as they were.
// Whatever else such a list sets, it sets to the same value again.
#pragma once

#include "capture/blame/context.h"

// Calls that blame watches only to see them go into a list.
bool blame_lists_watch(enum gl_call_id id);
// Call after each watched call, before the brackets follow it.
void blame_lists_follow(struct blame_context *context, const struct gl_call *call);
// For a glCallList of plain geometry, a digest of the state that it could keep changing. Else 0.
uint64_t blame_list_digest(const struct blame_context *context, const struct gl_call *call);
