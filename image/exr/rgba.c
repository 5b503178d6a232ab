#include "image/exr/rgba.h"

#include "base/optional.h"
#include "base/size.h"
#include "image/library.h"

#include <ImfCRgbaFile.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define FUNCTIONS(EACH)               \
    EACH(ImfOpenInputFile)            \
    EACH(ImfInputSetFrameBuffer)      \
    EACH(ImfInputReadPixels)          \
    EACH(ImfCloseInputFile)           \
    EACH(ImfOpenTiledInputFile)       \
    EACH(ImfTiledInputSetFrameBuffer) \
    EACH(ImfTiledInputReadTile)       \
    EACH(ImfCloseTiledInputFile)

struct pxi_exr_rgba {
    struct {
        FUNCTIONS(PXI_POINTER_TO)
    } library;
    const pxi_image *image;
    ImfInputFile *lines; // one of these two is open
    ImfTiledInputFile *tiles;
    ImfRgba *pixels;
};

int pxi_exr_rgba_place(const char *channel)
{
    static const char *const names[][2] = {{"R", "RY"}, {"G", "Y"}, {"B", "BY"}, {"A", "A"}};
    for (int place = 0; place < 4; place++)
        if (strcmp(channel, names[place][0]) == 0 || strcmp(channel, names[place][1]) == 0)
            return place;
    return PXI_EXR_ABSENT;
}

// The library's own message is not used, because all threads share it.
static bool fail(const pxi_exr_rgba *self, pxi_error *error)
{
    return errno == ENOMEM ? pxi_fail_memory(error)
                           : pxi_image_fail_damaged(self->image,
                                                    "it is truncated, or cannot be decoded", error);
}

static bool open_file(pxi_exr_rgba *self, bool tiled, pxi_error *error)
{
    // The image's name may be a pipe's, or may lead to another file by now.
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", self->image->file);
    if (access(path, R_OK) != 0)
        return pxi_fail_errno(error, "%s: cannot open it again as %s", self->image->name, path);
    errno = 0;
    if (tiled)
        self->tiles = self->library.ImfOpenTiledInputFile(path);
    else
        self->lines = self->library.ImfOpenInputFile(path);
    return self->tiles || self->lines || fail(self, error);
}

pxi_exr_rgba *pxi_exr_rgba_open(const pxi_exr_file *file, bool tiled, size_t chunk_pixels,
                                pxi_error *error)
{
    pxi_exr_rgba *self = pxi_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->image = file->image;
    if (pxi_load_library(PXI_LIBRARY_OF_EXR, FUNCTIONS(PXI_NAME_OF), &self->library,
                         self->image->name, error) &&
        (self->pixels = pxi_allocate(chunk_pixels, sizeof *self->pixels, error)) &&
        open_file(self, tiled, error))
        return self;
    pxi_exr_rgba_close(self);
    return NULL;
}

void pxi_exr_rgba_close(pxi_exr_rgba *self)
{
    if (!self)
        return;
    if (self->lines)
        self->library.ImfCloseInputFile(self->lines);
    if (self->tiles)
        self->library.ImfCloseTiledInputFile(self->tiles);
    free(self->pixels);
    free(self);
}

const uint16_t *pxi_exr_rgba_read(pxi_exr_rgba *self, const exr_chunk_info_t *chunk,
                                  const pxi_exr_tile *tile, int x, int y, pxi_error *error)
{
    // The library wants to know where pixel 0,0 would be, which is mostly outside the buffer.
    size_t width = (size_t)chunk->width;
    uintptr_t before = ((uintptr_t)y * width + (uintptr_t)x) * sizeof *self->pixels;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    ImfRgba *origin = (ImfRgba *)((uintptr_t)self->pixels - before);
    errno = 0;
    bool decoded =
        self->tiles ? self->library.ImfTiledInputSetFrameBuffer(self->tiles, origin, 1, width) &&
                          self->library.ImfTiledInputReadTile(self->tiles, tile->column, tile->row,
                                                              tile->level_across, tile->level_down)
                    : self->library.ImfInputSetFrameBuffer(self->lines, origin, 1, width) &&
                          self->library.ImfInputReadPixels(self->lines, y, y + chunk->height - 1);
    return decoded || fail(self, error) ? (const uint16_t *)self->pixels : NULL;
}
