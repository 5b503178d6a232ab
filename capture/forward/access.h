// Which images a call reads and writes. What is not known for certain counts as read, and as only
// partly written.
#pragma once

#include "capture/blame/write.h"

// As an image's level, this is all that mipmap generation makes. Its layer then tells apart the
// ranges of levels that the texture may have had at the time.
#define GENERATED_LEVELS (-1)

// How much of a texture a read may reach.
enum reach {
    REACH_IMAGE,
    REACH_LEVEL,
    REACH_OBJECT,
    REACH_EVERY_TEXTURE,
};

enum {
    ACCESS_MAX_READS = 2 * BLAME_MAX_SLOTS + BLAME_MAX_BINDINGS + 1
};

struct access {
    struct image_read {
        struct blame_image image;
        enum reach reach;
    } reads[ACCESS_MAX_READS];
    struct image_write {
        struct blame_image image;
        bool replaces; // every bit of it, whatever was there
    } writes[BLAME_MAX_SLOTS];
    int read_count, write_count;
    // These two continue the sentence "the program ...", and are NULL where they do not apply.
    const char *other_effect; // why the call must be made, whatever becomes of what it writes
    const char *unknown;      // why the lists cannot be trusted
};

// Whether calls with this id read or write images in a way that access_find knows.
bool access_is_known(enum gl_call_id id, enum gl_call_kind kind);
// These two run between blame_enter and blame_leave, and the result lasts until then.
const struct access *access_find(struct blame_context *context, const struct gl_call *call);
// What the hook reads when it saves a frame.
const struct access *access_of_frame(struct blame_context *context);
