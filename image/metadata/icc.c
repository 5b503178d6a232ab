// Finds what an ICC profile means by sending colours through it with Little CMS.
#include "base/size.h"
#include "image/library.h"
#include "image/metadata/colour_space.h"

#include <isa-l/crc.h>
#include <lcms2_plugin.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(EACH)            \
    EACH(cmsCreateContext)         \
    EACH(cmsDeleteContext)         \
    EACH(cmsOpenProfileFromMemTHR) \
    EACH(cmsCreateXYZProfileTHR)   \
    EACH(cmsGetColorSpace)         \
    EACH(cmsGetProfileInfoASCII)   \
    EACH(cmsCreateTransformTHR)    \
    EACH(cmsDoTransform)

// The header holds the date and the maker, which say nothing about colour.
#define HEADER_SIZE 128
// The library makes several copies of a profile's tables, and some tables of its own.
#define ARENA_FACTOR 16
#define ARENA_EXTRA (256 << 10)
#define ALIGNMENT alignof(max_align_t)

// Little CMS crashes when an allocation fails. So it takes all its memory from one block that is
// allocated beforehand, and freeing that block also closes its profiles and its transform.
typedef struct probe {
    struct {
        FUNCTIONS(PXI_POINTER_TO)
    } lcms;
    uint8_t *arena;
    size_t arena_size, arena_used;
    jmp_buf on_exhaustion;
    cmsContext context;
    cmsHTRANSFORM transform;
    bool grey;
    char description[64];
} probe;

static _Thread_local probe *current;

static void *take_memory(cmsContext context, cmsUInt32Number size)
{
    (void)context;
    size_t start = pxi_divide_up(current->arena_used, ALIGNMENT) * ALIGNMENT;
    if (start > current->arena_size || size > current->arena_size - start)
        longjmp(current->on_exhaustion, 1);
    current->arena_used = start + size;
    return current->arena + start;
}

// What lies behind the old block is copied too, which does no harm.
static void *resize_memory(cmsContext context, void *block, cmsUInt32Number size)
{
    void *resized = take_memory(context, size);
    return block ? memmove(resized, block, size) : resized;
}

static void keep_memory(cmsContext context, void *block)
{
    (void)context, (void)block;
}

// A grey profile reads only the first of the three samples.
static void show(const probe *self, const double rgb[3], double xyz[3])
{
    self->lcms.cmsDoTransform(self->transform, rgb, xyz, 1);
}

static void measure_departure(const probe *self, int mixture, pxi_colour_space *space)
{
    const int side = PXI_MIXTURE_SIDE;
    const int steps[3] = {mixture % side, mixture / side % side, mixture / side / side};
    double rgb[3], xyz[3];
    for (int colour = 0; colour < 3; colour++)
        rgb[colour] = (double)steps[colour] / (side - 1);
    show(self, rgb, xyz);
    for (int axis = 0; axis < 3; axis++) {
        for (int colour = 0; colour < 3; colour++) {
            int point = steps[colour] * (PXI_CURVE_POINTS - 1) / (side - 1);
            xyz[axis] -= space->transfer.light[point] * space->primaries.xyz[colour][axis];
        }
        space->departures[mixture][axis] = (float)xyz[axis];
    }
}

static void measure(const probe *self, pxi_colour_space *space)
{
    for (int point = 0; point < PXI_CURVE_POINTS; point++) {
        double sample = (double)point / (PXI_CURVE_POINTS - 1), xyz[3];
        show(self, (const double[]){sample, sample, sample}, xyz);
        space->transfer.light[point] = xyz[1];
    }
    if (self->grey)
        return;
    for (int colour = 0; colour < 3; colour++)
        show(self, (const double[]){colour == 0, colour == 1, colour == 2},
             space->primaries.xyz[colour]);
    for (int mixture = 0; mixture < PXI_MIXTURES; mixture++)
        measure_departure(self, mixture, space);
}

static bool make_transform(probe *self, const uint8_t *data, size_t size)
{
    cmsHPROFILE profile =
        self->lcms.cmsOpenProfileFromMemTHR(self->context, data, (cmsUInt32Number)size);
    if (!profile)
        return false;
    self->lcms.cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", self->description,
                                      sizeof self->description);
    cmsColorSpaceSignature model = self->lcms.cmsGetColorSpace(profile);
    self->grey = model == cmsSigGrayData;
    if (!self->grey && model != cmsSigRgbData)
        return false;
    // Some sRGB profiles include a screen's flare, which black point compensation takes out.
    self->transform = self->lcms.cmsCreateTransformTHR(
        self->context, profile, self->grey ? TYPE_GRAY_DBL : TYPE_RGB_DBL,
        self->lcms.cmsCreateXYZProfileTHR(self->context), TYPE_XYZ_DBL,
        INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOOPTIMIZE);
    return self->transform != NULL;
}

// False for a profile that is damaged, or is neither for grey nor for RGB.
static bool try_to_measure(probe *self, const uint8_t *data, size_t size, pxi_colour_space *space)
{
    static const cmsPluginMemHandler allocator = {
        .base = {cmsPluginMagicNumber, 2060, cmsPluginMemHandlerSig, NULL},
        .MallocPtr = take_memory,
        .FreePtr = keep_memory,
        .ReallocPtr = resize_memory,
    };
    if (setjmp(self->on_exhaustion))
        return false;
    self->context = self->lcms.cmsCreateContext((void *)&allocator, NULL);
    if (!self->context || !make_transform(self, data, size))
        return false;
    measure(self, space);
    return true;
}

// The checksum tells apart two profiles with one description.
static void name_profile(probe *self, const uint8_t *data, size_t size, pxi_colour_space *space)
{
    for (char *letter = self->description; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            *letter = '?';
    size_t skipped = size > HEADER_SIZE ? HEADER_SIZE : 0;
    snprintf(space->source, sizeof space->source, "ICC profile %08x '%s'",
             crc32_gzip_refl(0, data + skipped, size - skipped), self->description);
    if (!space->unknown)
        memcpy(space->transfer.name, space->source, sizeof space->source);
    if (!space->unknown && !self->grey)
        memcpy(space->primaries.name, space->source, sizeof space->source);
}

bool pxi_measure_profile(const uint8_t *data, size_t size, const char *file,
                         pxi_colour_space *space, pxi_error *error)
{
    probe self = {.arena_size = ARENA_FACTOR * (size + ARENA_EXTRA)};
    if (!pxi_load_library("liblcms2.so.2", FUNCTIONS(PXI_NAME_OF), &self.lcms, file, error) ||
        !(self.arena = pxi_allocate(ARENA_FACTOR, size + ARENA_EXTRA, error)))
        return false;
    current = &self;
    space->unknown = !try_to_measure(&self, data, size, space);
    if (self.context)
        self.lcms.cmsDeleteContext(self.context);
    current = NULL;
    free(self.arena);
    name_profile(&self, data, size, space);
    // The context alone is not taken from the block.
    return self.context || pxi_fail_memory(error);
}
