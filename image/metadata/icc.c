// Finds what an ICC profile means by sending colours through it with Little CMS.
#include "image/library.h"
#include "image/metadata/colour_space.h"

#include <errno.h>
#include <isa-l/crc.h>
#include <lcms2.h>
#include <stdio.h>
#include <string.h>

#define FUNCTIONS(EACH)          \
    EACH(cmsOpenProfileFromMem)  \
    EACH(cmsCreateXYZProfile)    \
    EACH(cmsCloseProfile)        \
    EACH(cmsGetColorSpace)       \
    EACH(cmsGetProfileInfoASCII) \
    EACH(cmsCreateTransform)     \
    EACH(cmsDoTransform)         \
    EACH(cmsDeleteTransform)

// The header holds the date and the maker, which say nothing about colour.
#define HEADER_SIZE 128

typedef struct probe {
    struct {
        FUNCTIONS(PXI_POINTER_TO)
    } lcms;
    cmsHPROFILE profile, xyz;
    cmsHTRANSFORM transform;
    bool grey;
} probe;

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
    memcpy(space->transfer.name, space->source, sizeof space->source);
    for (int point = 0; point < PXI_CURVE_POINTS; point++) {
        double sample = (double)point / (PXI_CURVE_POINTS - 1), xyz[3];
        show(self, (const double[]){sample, sample, sample}, xyz);
        space->transfer.light[point] = xyz[1];
    }
    if (self->grey)
        return;
    memcpy(space->primaries.name, space->source, sizeof space->source);
    for (int colour = 0; colour < 3; colour++)
        show(self, (const double[]){colour == 0, colour == 1, colour == 2},
             space->primaries.xyz[colour]);
    for (int mixture = 0; mixture < PXI_MIXTURES; mixture++)
        measure_departure(self, mixture, space);
}

static bool make_transform(probe *self)
{
    cmsColorSpaceSignature model = self->lcms.cmsGetColorSpace(self->profile);
    self->grey = model == cmsSigGrayData;
    if ((!self->grey && model != cmsSigRgbData) || !(self->xyz = self->lcms.cmsCreateXYZProfile()))
        return false;
    // Some sRGB profiles include a screen's flare, which black point compensation takes out.
    self->transform = self->lcms.cmsCreateTransform(
        self->profile, self->grey ? TYPE_GRAY_DBL : TYPE_RGB_DBL, self->xyz, TYPE_XYZ_DBL,
        INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOOPTIMIZE);
    return self->transform != NULL;
}

// The checksum tells apart two profiles with one description.
static void name_profile(const probe *self, const uint8_t *data, size_t size,
                         pxi_colour_space *space)
{
    char description[64] = "";
    if (self->profile)
        self->lcms.cmsGetProfileInfoASCII(self->profile, cmsInfoDescription, "en", "US",
                                          description, sizeof description);
    for (char *letter = description; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            *letter = '?';
    size_t skipped = size > HEADER_SIZE ? HEADER_SIZE : 0;
    snprintf(space->source, sizeof space->source, "ICC profile %08x '%s'",
             crc32_gzip_refl(0, data + skipped, size - skipped), description);
}

bool pxi_measure_profile(const uint8_t *data, size_t size, const char *file,
                         pxi_colour_space *space, pxi_error *error)
{
    probe self = {0};
    if (!pxi_load_library("liblcms2.so.2", FUNCTIONS(PXI_NAME_OF), &self.lcms, file, error))
        return false;
    errno = 0;
    self.profile = self.lcms.cmsOpenProfileFromMem(data, (cmsUInt32Number)size);
    name_profile(&self, data, size, space);
    space->unknown = !self.profile || !make_transform(&self);
    // The library does not tell a lack of memory from a damaged profile.
    bool had_memory = errno != ENOMEM;
    if (self.transform) {
        measure(&self, space);
        self.lcms.cmsDeleteTransform(self.transform);
    }
    if (self.xyz)
        self.lcms.cmsCloseProfile(self.xyz);
    if (self.profile)
        self.lcms.cmsCloseProfile(self.profile);
    return had_memory || pxi_fail_memory(error);
}
