// One GL call on its way from the program to the driver. calls.txt lists those that can be seen,
// and the build turns that list into gl_calls.def, whose rows are:
//
//   PROC(kind, name, number of parameters, their types)
//   FUNC(kind, name, result type, number of parameters, their types)
//
// PROC_ALIAS and FUNC_ALIAS add another spelling of a call, and have its suffix in place of a kind.
#pragma once

#include "capture/gl/api.h"

enum gl_call_kind {
    CALL_DRAW,       // includes glEnd and glCallList
    CALL_BEGIN,      // glBegin: until glEnd, watchers may make no GL call
    CALL_LIST,       // glNewList and glEndList: calls between them may only be compiled
    CALL_CLEAR,      // of a framebuffer
    CALL_BLIT,       // other writes to a framebuffer
    CALL_COMPUTE,    // dispatches
    CALL_TEXTURE,    // uploads, copies and mipmap generation
    CALL_BUFFER,     // uploads, copies and mappings
    CALL_ATTACH,     // changes what a framebuffer draws to
    CALL_READ,       // downloads
    CALL_SYNC,       // waits and flushes, glGetError among them
    CALL_SHADER,     // compiling and linking
    CALL_QUERY,      // query objects and what depends on them
    CALL_STATE,      // cheap and frequent
    CALL_OBJECT,     // the other calls that make, attach, label or delete storage
    CALL_DEBUG,      // GL_KHR_debug
    CALL_UNFOLLOWED, // rare ways to use images, which matter only to --fast-forward
};

enum gl_call_id {
#define PROC(kind, name, ...) CALL_##name,
#define FUNC(kind, name, ...) CALL_##name,
#define PROC_ALIAS(...)
#define FUNC_ALIAS(...)
#include "gl_calls.def"
#undef PROC
#undef FUNC
#undef PROC_ALIAS
#undef FUNC_ALIAS
    CALL_ID_COUNT
};

struct gl_call {
    enum gl_call_id id;
    enum gl_call_kind kind;
    const char *name;   // as the program spelt it
    const void *caller; // a return address, for modules_describe
    gl_function real;   // the driver's
    void **arguments;   // use CALL_ARGUMENT; a change made before the call reaches the driver
    void *result;       // use CALL_RESULT; a change made after the call reaches the program
    bool skip;          // set before the call to keep it from the driver
};

#define CALL_ARGUMENT(call, index, type) (*(type *)(call)->arguments[index])
#define CALL_RESULT(call, type) (*(type *)(call)->result)

// The plain name of a call.
const char *gl_call_name(enum gl_call_id id);

// Asks the hook and the extension which calls they watch. Does so once.
void calls_choose_watchers(void);
