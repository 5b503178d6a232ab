// The memory behind one GL texture, renderbuffer or buffer. Each change is entered in the ledger.
#pragma once

#include "capture/memory/formats.h"
#include "capture/memory/records.h"

enum {
    STORAGE_MAX_LEVELS = 18
};

// One level of a texture, or all of a renderbuffer.
struct storage_level {
    uint64_t given_bytes; // of a buffer, or of compressed data; else 0
    GLenum format;
    struct texel_block block;
    uint32_t width, height, depth, samples; // each at least 1, unless the level is empty
    uint32_t faces;                         // a bit for each one of a cube map, or else 1
    uint32_t is_foreign;                    // 1 if it shows another API's image
};

struct storage {
    struct ledger_object entry;
    unsigned references; // names, views, framebuffers and vertex arrays
    GLenum type;         // GL_TEXTURE, GL_RENDERBUFFER or GL_BUFFER
    GLenum target;       // of a texture
    GLuint name;
    bool is_immutable;
    struct storage_level levels[]; // STORAGE_MAX_LEVELS of a texture, and one of the others
};

// It has no references yet. NULL without memory.
struct storage *storage_create(GLenum type, GLuint name);
// Takes NULL too.
void storage_release(struct storage *storage);

// These three give whether anything changed, and must then be followed by storage_report.
bool storage_set_level(struct storage *storage, int level, struct storage_level shape);
// Derives the levels after `base` from it, up to `last` or a size of one texel.
bool storage_add_mipmaps(struct storage *storage, int base, int last);
bool storage_set_all(struct storage *storage, struct storage_level shape, int levels);
void storage_report(struct storage *storage, const void *caller);

void storage_set_label(struct storage *storage, const char *label, size_t length);
void storage_make_target(struct storage *storage);
