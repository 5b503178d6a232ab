// The arguments of the calls that write pixels, by name.
#pragma once

#include "capture/blame/context.h"

// -1 if the call has none of that name.
int blame_argument_index(enum gl_call_id id, const char *name);
bool blame_call_has_argument(enum gl_call_id id, const char *name);
// These two are for integers and enums.
bool blame_argument_find(const struct gl_call *call, const char *name, GLint *value);
GLint blame_argument(const struct gl_call *call, const char *name, GLint otherwise);
void blame_put_arguments(struct blame_text *text, const struct blame_context *context,
                         const struct gl_call *call);

// Whether it is a draw that blame_call_repeat knows how to make again.
bool blame_call_can_repeat(const struct gl_call *call);
void blame_call_repeat(const struct gl_call *call);
