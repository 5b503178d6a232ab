#include "capture/memory/storage.h"

#include "capture/memory/ledger.h"
#include "capture/preload/enum_names.h"

#include <stdio.h>

static int count_levels(GLenum type)
{
    return type == GL_TEXTURE ? STORAGE_MAX_LEVELS : 1;
}

struct storage *storage_create(GLenum type, GLuint name)
{
    struct storage *storage =
        calloc(1, sizeof *storage + (size_t)count_levels(type) * sizeof *storage->levels);
    if (!storage)
        return NULL;
    storage->type = type;
    storage->name = name;
    storage->entry.kind = type == GL_TEXTURE  ? LEDGER_TEXTURE
                          : type == GL_BUFFER ? LEDGER_BUFFER
                                              : LEDGER_TARGET;
    return storage;
}

void storage_release(struct storage *storage)
{
    if (!storage || --storage->references > 0)
        return;
    ledger_remove(&storage->entry);
    free(storage);
}

// The faces of a cube map are given one by one, and are taken to be alike.
bool storage_set_level(struct storage *storage, int level, struct storage_level shape)
{
    if (level < 0 || level >= count_levels(storage->type) || storage->is_immutable)
        return false;
    struct storage_level *old = &storage->levels[level];
    shape.faces |= old->faces;
    bool changed = memcmp(old, &shape, sizeof shape) != 0;
    *old = shape;
    return changed;
}

static uint32_t halved(uint32_t size)
{
    return size > 1 ? size / 2 : size;
}

bool storage_add_mipmaps(struct storage *storage, int base, int last)
{
    if (base < 0 || base >= count_levels(storage->type))
        return false;
    bool changed = false;
    struct storage_level shape = storage->levels[base];
    shape.given_bytes = 0;
    for (int level = base + 1; level <= last; level++) {
        struct storage_level larger = shape;
        shape.width = halved(shape.width);
        shape.height = storage->target == GL_TEXTURE_1D_ARRAY ? shape.height : halved(shape.height);
        shape.depth = storage->target == GL_TEXTURE_3D ? halved(shape.depth) : shape.depth;
        if (memcmp(&shape, &larger, sizeof shape) == 0)
            break;
        changed |= storage_set_level(storage, level, shape);
    }
    return changed;
}

bool storage_set_all(struct storage *storage, struct storage_level shape, int levels)
{
    if (storage->is_immutable)
        return false;
    memset(storage->levels, 0, (size_t)count_levels(storage->type) * sizeof *storage->levels);
    storage->levels[0] = shape;
    storage_add_mipmaps(storage, 0, levels - 1);
    return storage->is_immutable = true;
}

#define ADD_TO(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

// As in "texture 5, 256x256 RGBA8, 9 levels". `first` is NULL for an object without an image.
static void describe(struct storage *storage, const struct storage_level *first, int levels)
{
    struct ledger_object *entry = &storage->entry;
    snprintf(entry->description, sizeof entry->description, "%s %u",
             storage->type == GL_BUFFER               ? "buffer"
             : storage->type == GL_RENDERBUFFER       ? "renderbuffer"
             : storage->target == GL_TEXTURE_CUBE_MAP ? "cube map"
                                                      : "texture",
             storage->name);
    if (first && first->is_foreign)
        ADD_TO(entry->description, ", an EGL image");
    if (!first || first->is_foreign || storage->type == GL_BUFFER)
        return;
    ADD_TO(entry->description, ", %ux%u", first->width, first->height);
    if (first->depth > 1)
        ADD_TO(entry->description, "x%u", first->depth);
    if (first->format > 4 && gl_enum_name(first->format))
        ADD_TO(entry->description, " %s", gl_enum_name(first->format));
    if (levels > 1)
        ADD_TO(entry->description, ", %d levels", levels);
    if (first->samples > 1)
        ADD_TO(entry->description, ", %u samples", first->samples);
}

void storage_report(struct storage *storage, const void *caller)
{
    const struct storage_level *first = NULL;
    int levels = 0;
    storage->entry.bytes = storage->entry.flags = 0;
    for (int i = 0; i < count_levels(storage->type); i++) {
        const struct storage_level *level = &storage->levels[i];
        if (!level->faces || !level->width || !level->height || !level->depth)
            continue;
        uint64_t bytes = level->given_bytes ? level->given_bytes
                                            : formats_bytes(level->block, level->width,
                                                            level->height, level->depth);
        storage->entry.bytes += bytes * level->samples * (unsigned)__builtin_popcount(level->faces);
        if (bytes == 0 && storage->type != GL_BUFFER)
            storage->entry.flags = LEDGER_UNSIZED;
        first = first ? first : level;
        levels++;
    }
    describe(storage, first, levels);
    ledger_enter(&storage->entry, caller);
}

void storage_set_label(struct storage *storage, const char *label, size_t length)
{
    char *kept = storage->entry.label;
    length = length < sizeof storage->entry.label ? length : sizeof storage->entry.label - 1;
    if (strncmp(kept, label, length) == 0 && strlen(kept) == length)
        return;
    snprintf(kept, length + 1, "%.*s", (int)length, label);
    if (storage->entry.is_entered)
        ledger_enter(&storage->entry, NULL);
}

void storage_make_target(struct storage *storage)
{
    if (storage->entry.kind == LEDGER_TARGET)
        return;
    storage->entry.kind = LEDGER_TARGET;
    if (storage->entry.is_entered)
        ledger_enter(&storage->entry, NULL);
}
