// The images that the program draws to, and which of them are stale: not as they would be in a
// plain run, because a call was dropped.
//
// One rule makes fast-forward exact: no call that is made reads a stale image. An image is stale
// from a dropped write until a call that is made replaces all of it. The rest of this file only
// guesses what can be dropped without breaking that rule later.
//
// Only one thread at a time may call these.
#pragma once

#include "capture/forward/access.h"
#include "capture/forward/protocol.h"

enum fate {
    FATE_MADE,
    FATE_DROPPED,
    FATE_TOO_LATE, // it must be made, but would read a stale image
};

struct decision {
    enum fate fate;
    const char *unknown; // as in struct access
};

void images_start(forward_set kept);
// Decides on a call, and notes what it does to the images.
struct decision images_decide(const struct hook_context *context, const struct access *access,
                              bool frame_is_unwanted);
// Whether all that the hook reads of a wanted frame is fresh.
bool images_can_show(const struct hook_context *context, const struct access *access);
void images_end_frame(uintptr_t swapped_surface);

// The texture may have another size or format now, so its mipmaps have to be made again.
void images_note_definition(const struct hook_context *context, GLuint texture);
// False if there is no room.
bool images_note_attachment(const struct hook_context *context, GLenum kind, GLuint name);
void images_note_deletion(const struct hook_context *context, GLenum kind, GLuint name);
void images_forget_context(const struct hook_context *context);

// What another run should keep.
forward_set images_needed(void);
// Why the last image that was added to those is needed, continuing "the program ...", or NULL.
const char *images_reason(void);
