// The GL calls that a plain capture needs to see, and what it does about them.
#pragma once

#include "capture/preload/calls.h"
#include "capture/preload/context.h"

bool watch_wants(enum gl_call_id id, enum gl_call_kind kind);
void watch_before(struct hook_context *context, struct gl_call *call);
void watch_after(struct hook_context *context, struct gl_call *call);
