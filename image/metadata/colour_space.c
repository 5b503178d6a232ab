#include "image/metadata/colour_space.h"

#include "base/size.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// A little over one 8-bit step.
#define CURVE_SLACK 0.005
#define XYZ_SLACK 0.003
#define MIXTURE_SLACK 0.01

// The numbers of ITU-T H.273, which cICP uses.
enum {
    PRIMARIES_SRGB = 1,
    UNSPECIFIED = 2,
    TRANSFER_GAMMA_22 = 4,
    TRANSFER_SRGB = 13,
};

// Light is sample^gamma, or with a toe: sample / slope below it, ((sample + a) / (1 + a))^gamma
// above. A gamma of 0 marks a curve of another form.
static const struct known_curve {
    unsigned code;
    const char *name;
    double gamma, a, toe, slope;
} curves[] = {
    {TRANSFER_SRGB, "sRGB", 2.4, 0.055, 0.04045, 12.92},
    {TRANSFER_GAMMA_22, "gamma 2.2", .gamma = 2.2},
    {8, "linear", .gamma = 1},
    {5, "gamma 2.8", .gamma = 2.8},
    {1, "BT.709", 1 / 0.45, 0.099, 0.081, 4.5},
    {6, "BT.709", 1 / 0.45, 0.099, 0.081, 4.5},
    {14, "BT.709", 1 / 0.45, 0.099, 0.081, 4.5},
    {15, "BT.709", 1 / 0.45, 0.099, 0.081, 4.5},
    {16, "PQ", .gamma = 0},
    {18, "HLG", .gamma = 0},
};

static const struct known_primaries {
    unsigned code;
    const char *name;
    double xy[8];
} gamuts[] = {
    {PRIMARIES_SRGB, "sRGB", {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06}},
    {4, "NTSC 1953", {0.31, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08}},
    {5, "BT.601 PAL", {0.3127, 0.329, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06}},
    {6, "BT.601 NTSC", {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07}},
    {7, "BT.601 NTSC", {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07}},
    {9, "BT.2020", {0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046}},
    {11, "DCI-P3", {0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}},
    {12, "Display P3", {0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}},
    // These have no number.
    {UNSPECIFIED, "Adobe RGB", {0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}},
    {UNSPECIFIED, "ACES AP0", {0.32168, 0.33767, 0.7347, 0.2653, 0, 1, 0.0001, -0.077}},
    {UNSPECIFIED, "ACES AP1", {0.32168, 0.33767, 0.713, 0.293, 0.165, 0.83, 0.128, 0.044}},
};

static pxi_transfer transfer_of(const struct known_curve *curve, bool narrow_range)
{
    pxi_transfer transfer = {.code = curve->gamma ? 0 : curve->code + 1};
    snprintf(transfer.name, sizeof transfer.name, "%s%s", curve->name,
             narrow_range ? " in narrow range" : "");
    for (int point = 0; point < PXI_CURVE_POINTS; point++) {
        double sample = (double)point / (PXI_CURVE_POINTS - 1);
        if (narrow_range)
            sample = fmax((255 * sample - 16) / 219, 0);
        transfer.light[point] = sample < curve->toe ? sample / curve->slope
                                                    : pow((sample + curve->a) / (1 + curve->a),
                                                          curve->gamma ? curve->gamma : 1);
    }
    return transfer;
}

static pxi_transfer transfer_by_code(unsigned code, bool narrow_range)
{
    for (size_t index = 0; index < PXI_COUNT(curves); index++)
        if (curves[index].code == code)
            return transfer_of(&curves[index], narrow_range);
    char name[32];
    snprintf(name, sizeof name, "cICP transfer %u", code);
    return transfer_of(&(struct known_curve){.code = code, .name = name}, narrow_range);
}

// Curves are compared as sRGB would encode their light, where equal steps look about equal.
static double as_srgb(double light)
{
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static bool curves_match(const pxi_transfer *first, const pxi_transfer *second)
{
    for (int point = 0; point < PXI_CURVE_POINTS; point++)
        if (first->light[point] != second->light[point] &&
            !(fabs(as_srgb(first->light[point]) - as_srgb(second->light[point])) <= CURVE_SLACK))
            return false;
    return first->code == second->code;
}

// A gamma of 2.2 is how formats without a name for sRGB's curve say it.
static bool means_srgb(const pxi_transfer *transfer)
{
    const pxi_transfer exact = transfer_by_code(TRANSFER_SRGB, false);
    const pxi_transfer simple = transfer_by_code(TRANSFER_GAMMA_22, false);
    return curves_match(transfer, &exact) || curves_match(transfer, &simple);
}

bool pxi_same_transfer(const pxi_transfer *first, const pxi_transfer *second)
{
    return curves_match(first, second) || (means_srgb(first) && means_srgb(second));
}

static double determinant(const double a[3], const double b[3], const double c[3])
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// The weights with which a, b and c add up to `sum`, by Cramer's rule.
static void solve(const double a[3], const double b[3], const double c[3], const double sum[3],
                  double weights[3])
{
    weights[0] = determinant(sum, b, c) / determinant(a, b, c);
    weights[1] = determinant(a, sum, c) / determinant(a, b, c);
    weights[2] = determinant(a, b, sum) / determinant(a, b, c);
}

// The Bradford transform, which ICC profiles use to restate a colour under another white.
static void adapt_to_d50(double xyz[3], const double white[3])
{
    static const double d50[3] = {0.9642, 1, 0.8249};
    static const double of_x[3] = {0.8951, -0.7502, 0.0389}, of_y[3] = {0.2664, 1.7135, -0.0685},
                        of_z[3] = {-0.1614, 0.0367, 1.0296};
    double cones[3];
    for (int cone = 0; cone < 3; cone++)
        cones[cone] = (of_x[cone] * xyz[0] + of_y[cone] * xyz[1] + of_z[cone] * xyz[2]) *
                      (of_x[cone] * d50[0] + of_y[cone] * d50[1] + of_z[cone] * d50[2]) /
                      (of_x[cone] * white[0] + of_y[cone] * white[1] + of_z[cone] * white[2]);
    solve(of_x, of_y, of_z, cones, xyz);
}

static pxi_primaries primaries_of(const double xy[8])
{
    pxi_primaries primaries = {0};
    snprintf(primaries.name, sizeof primaries.name,
             "red %.4g,%.4g green %.4g,%.4g blue %.4g,%.4g white %.4g,%.4g", xy[2], xy[3], xy[4],
             xy[5], xy[6], xy[7], xy[0], xy[1]);
    const double white[3] = {xy[0] / xy[1], 1, (1 - xy[0] - xy[1]) / xy[1]};
    double(*xyz)[3] = primaries.xyz, weights[3];
    for (size_t colour = 0; colour < 3; colour++) {
        xyz[colour][0] = xy[2 + 2 * colour];
        xyz[colour][1] = xy[3 + 2 * colour];
        xyz[colour][2] = 1 - xyz[colour][0] - xyz[colour][1];
    }
    solve(xyz[0], xyz[1], xyz[2], white, weights);
    for (int colour = 0; colour < 3; colour++) {
        for (int axis = 0; axis < 3; axis++)
            xyz[colour][axis] *= weights[colour];
        adapt_to_d50(xyz[colour], white);
    }
    return primaries;
}

static pxi_primaries primaries_by_code(unsigned code)
{
    for (size_t index = 0; index < PXI_COUNT(gamuts); index++)
        if (gamuts[index].code == code)
            return primaries_of(gamuts[index].xy);
    pxi_primaries primaries = {.code = code + 1};
    snprintf(primaries.name, sizeof primaries.name, "cICP primaries %u", code);
    return primaries;
}

bool pxi_same_primaries(const pxi_primaries *first, const pxi_primaries *second)
{
    for (int colour = 0; colour < 3; colour++)
        for (int axis = 0; axis < 3; axis++) {
            double apart = fabs(first->xyz[colour][axis] - second->xyz[colour][axis]);
            // Chromaticities that span no colour space give no numbers, and equal only themselves.
            if (!isfinite(apart))
                return strcmp(first->name, second->name) == 0;
            if (apart > XYZ_SLACK)
                return false;
        }
    return first->code == second->code;
}

bool pxi_same_mixtures(const pxi_colour_space *first, const pxi_colour_space *second)
{
    for (int mixture = 0; mixture < PXI_MIXTURES; mixture++)
        for (int axis = 0; axis < 3; axis++)
            if (!(fabsf(first->departures[mixture][axis] - second->departures[mixture][axis]) <=
                  MIXTURE_SLACK))
                return false;
    return true;
}

void pxi_use_familiar_names(pxi_colour_space *space)
{
    for (size_t index = 0; *space->transfer.name && index < PXI_COUNT(curves); index++) {
        const pxi_transfer known = transfer_of(&curves[index], false);
        if (curves_match(&space->transfer, &known))
            memcpy(space->transfer.name, known.name, sizeof known.name);
    }
    for (size_t index = 0; *space->primaries.name && index < PXI_COUNT(gamuts); index++) {
        const pxi_primaries known = primaries_of(gamuts[index].xy);
        if (pxi_same_primaries(&space->primaries, &known))
            snprintf(space->primaries.name, PXI_SHORT_TEXT_SIZE, "%s", gamuts[index].name);
    }
}

static void read_code_points(const uint8_t code_points[4], pxi_colour_space *space)
{
    if (code_points[0] != UNSPECIFIED)
        space->primaries = primaries_by_code(code_points[0]);
    if (code_points[1] != UNSPECIFIED)
        space->transfer = transfer_by_code(code_points[1], !code_points[3]);
    if (!*space->source && (*space->primaries.name || *space->transfer.name))
        snprintf(space->source, sizeof space->source, "cICP %u/%u", code_points[0], code_points[1]);
}

static void read_gamma_and_chromaticities(const pxi_colour_tags *tags, pxi_colour_space *space)
{
    if (tags->gamma > 0) {
        char name[32];
        snprintf(name, sizeof name, "gamma %.4g", 1 / tags->gamma);
        space->transfer =
            transfer_of(&(struct known_curve){.name = name, .gamma = 1 / tags->gamma}, false);
        // Viewers take a gamma that stands alone to go with sRGB's primaries.
        space->primaries = primaries_by_code(PRIMARIES_SRGB);
    }
    if (pxi_has_chromaticities(tags))
        space->primaries = primaries_of(tags->chromaticities);
    if (*space->primaries.name)
        strcpy(space->source, tags->gamma > 0 ? "a gamma" : "chromaticities");
}

bool pxi_colour_space_of(const pxi_colour_tags *tags, const char *file, pxi_colour_space *space,
                         pxi_error *error)
{
    const uint8_t *codes = tags->code_points;
    if (tags->has_code_points && codes[0] != UNSPECIFIED && codes[1] != UNSPECIFIED) {
        // These say everything, so the tags of lower rank do not count.
    } else if (tags->profile) {
        if (!pxi_measure_profile(tags->profile, tags->profile_size, file, space, error))
            return false;
    } else if (*tags->unknown) {
        space->unknown = true;
        strcpy(space->source, tags->unknown);
    } else if (tags->srgb) {
        strcpy(space->source, "sRGB");
        read_code_points((const uint8_t[]){PRIMARIES_SRGB, TRANSFER_SRGB, 0, 1}, space);
    } else {
        read_gamma_and_chromaticities(tags, space);
    }
    if (tags->has_code_points)
        read_code_points(codes, space);
    return true;
}
