// Two files with equal samples are still different pictures if they say to show them differently.
#include "diff/comparison.h"

#include "image/metadata/colour_space.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Writers round a density to whole pixels a metre, and print an exposure with a few digits.
#define ASPECT_SLACK 0.002
#define EXPOSURE_SLACK 0.0005

typedef struct text {
    char words[PXI_SHORT_TEXT_SIZE];
} text;

void pxi_add_metadata_difference(pxi_comparison *comparison, pxi_metadata_kind kind,
                                 const char *actual, const char *golden)
{
    for (size_t index = 0; index < comparison->metadata_count; index++)
        if (comparison->metadata[index].kind == kind)
            return;
    pxi_metadata_difference *added = &comparison->metadata[comparison->metadata_count++];
    added->kind = kind;
    snprintf(added->actual, sizeof added->actual, "%s", actual);
    snprintf(added->golden, sizeof added->golden, "%s", golden);
}

static void add_described(pxi_comparison *comparison, pxi_metadata_kind kind,
                          text (*describe)(const pxi_image *image))
{
    pxi_add_metadata_difference(comparison, kind, describe(comparison->actual).words,
                                describe(comparison->golden).words);
}

static void compare_colour_spaces(pxi_comparison *comparison, pxi_colour_space *actual,
                                  pxi_colour_space *golden)
{
    if (!*actual->source || !*golden->source)
        return;
    bool transfer_differs = *actual->transfer.name && *golden->transfer.name &&
                            !pxi_same_transfer(&actual->transfer, &golden->transfer);
    bool primaries_differ = *actual->primaries.name && *golden->primaries.name &&
                            !pxi_same_primaries(&actual->primaries, &golden->primaries);
    if (transfer_differs || primaries_differ) {
        pxi_use_familiar_names(actual);
        pxi_use_familiar_names(golden);
    }
    if (transfer_differs)
        pxi_add_metadata_difference(comparison, PXI_METADATA_TRANSFER, actual->transfer.name,
                                    golden->transfer.name);
    if (primaries_differ)
        pxi_add_metadata_difference(comparison, PXI_METADATA_PRIMARIES, actual->primaries.name,
                                    golden->primaries.name);
    bool rest_is_same = actual->unknown || golden->unknown
                            ? strcmp(actual->source, golden->source) == 0
                            : pxi_same_mixtures(actual, golden);
    if (!transfer_differs && !primaries_differ && !rest_is_same)
        pxi_add_metadata_difference(comparison, PXI_METADATA_COLOUR_PROFILE, actual->source,
                                    golden->source);
}

static bool has_same_profile(const pxi_colour_tags *first, const pxi_colour_tags *second)
{
    return first->profile && second->profile && first->profile_size == second->profile_size &&
           memcmp(first->profile, second->profile, first->profile_size) == 0 &&
           first->has_code_points == second->has_code_points &&
           memcmp(first->code_points, second->code_points, sizeof first->code_points) == 0;
}

static bool compare_colours(pxi_comparison *comparison, pxi_error *error)
{
    const pxi_image *actual = comparison->actual, *golden = comparison->golden;
    const pxi_colour_tags *ours = &actual->metadata.colour, *theirs = &golden->metadata.colour;
    // These common cases need no profile to be measured.
    if (!pxi_has_colour_tags(ours) || !pxi_has_colour_tags(theirs) ||
        has_same_profile(ours, theirs))
        return true;
    pxi_colour_space *spaces = pxi_allocate(2, sizeof *spaces, error);
    bool known = spaces && pxi_colour_space_of(ours, actual->name, &spaces[0], error) &&
                 pxi_colour_space_of(theirs, golden->name, &spaces[1], error);
    if (known)
        compare_colour_spaces(comparison, &spaces[0], &spaces[1]);
    free(spaces);
    return known;
}

static bool are_close(double first, double second, double slack)
{
    return first == second || fabs(first / second - 1) <= slack;
}

static text describe_orientation(const pxi_image *image)
{
    static const char *const names[] = {
        "upright",
        "mirrored",
        "turned half round",
        "upside down",
        "transposed",
        "turned clockwise",
        "transposed and turned half round",
        "turned anticlockwise",
    };
    text result;
    unsigned orientation = image->metadata.orientation;
    snprintf(result.words, sizeof result.words, "%u (%s)", orientation, names[orientation - 1]);
    return result;
}

static text describe_exposure(const pxi_image *image)
{
    text result;
    const double *factors = image->metadata.exposure;
    if (factors[0] == factors[1] && factors[0] == factors[2])
        snprintf(result.words, sizeof result.words, "%g", factors[0]);
    else
        snprintf(result.words, sizeof result.words, "%g,%g,%g", factors[0], factors[1], factors[2]);
    return result;
}

static double pixel_aspect(const pxi_image *image)
{
    return image->metadata.pixel_width / image->metadata.pixel_height;
}

static text describe_pixel_aspect(const pxi_image *image)
{
    text result;
    snprintf(result.words, sizeof result.words, "%.5g", pixel_aspect(image));
    return result;
}

// Only EXR files have coordinates of their own, so against another format those count for nothing.
static text describe_window(const pxi_image *image, bool in_own_coordinates)
{
    const pxi_layout *layout = &image->layout;
    pxi_rectangle shown =
        layout->channels ? layout->shown : (pxi_rectangle){0, 0, image->width, image->height};
    text result;
    snprintf(result.words, sizeof result.words, "%lld,%lld,%u,%u",
             (long long)shown.x + (in_own_coordinates ? layout->left : 0),
             (long long)shown.y + (in_own_coordinates ? layout->top : 0), shown.width,
             shown.height);
    return result;
}

static void compare_windows(pxi_comparison *comparison)
{
    const pxi_image *actual = comparison->actual, *golden = comparison->golden;
    // Images of different sizes fail for that, which says more.
    if (actual->width != golden->width || actual->height != golden->height)
        return;
    bool both_exr = actual->layout.channels && golden->layout.channels;
    text ours = describe_window(actual, both_exr), theirs = describe_window(golden, both_exr);
    if (strcmp(ours.words, theirs.words) != 0)
        pxi_add_metadata_difference(comparison, PXI_METADATA_DISPLAY_WINDOW, ours.words,
                                    theirs.words);
}

static text describe_levels(const pxi_image *image)
{
    const pxi_levels *levels = &image->layout.levels;
    const char *rounding = levels->round_up ? ", sizes rounded up" : "";
    text result = {"one level"};
    if (levels->is_rip_map)
        snprintf(result.words, sizeof result.words, "a rip map of %dx%d levels%s", levels->across,
                 levels->down, rounding);
    else if (levels->across)
        snprintf(result.words, sizeof result.words, "%d mip levels%s", levels->across, rounding);
    return result;
}

static bool is_wanted(const pxi_options *options)
{
    return !options->ignore_metadata;
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)state;
    const pxi_image *actual = comparison->actual, *golden = comparison->golden;
    const pxi_metadata *ours = &actual->metadata, *theirs = &golden->metadata;
    if (!compare_colours(comparison, error))
        return false;
    if (ours->orientation != theirs->orientation)
        add_described(comparison, PXI_METADATA_ORIENTATION, describe_orientation);
    for (int channel = 0; channel < 3; channel++)
        if (!are_close(ours->exposure[channel], theirs->exposure[channel], EXPOSURE_SLACK))
            add_described(comparison, PXI_METADATA_EXPOSURE, describe_exposure);
    if (!are_close(pixel_aspect(actual), pixel_aspect(golden), ASPECT_SLACK))
        add_described(comparison, PXI_METADATA_PIXEL_ASPECT, describe_pixel_aspect);
    compare_windows(comparison);
    if (strcmp(describe_levels(actual).words, describe_levels(golden).words) != 0)
        add_described(comparison, PXI_METADATA_LEVELS, describe_levels);
    for (pxi_metadata_kind kind = 0; kind < PXI_METADATA_KINDS; kind++)
        if (*ours->stated[kind] && *theirs->stated[kind] &&
            strcmp(ours->stated[kind], theirs->stated[kind]) != 0)
            pxi_add_metadata_difference(comparison, kind, ours->stated[kind], theirs->stated[kind]);
    return true;
}

const pxi_observer pxi_metadata_observer = {.wanted = is_wanted, .finish = finish};

const pxi_metadata_difference *pxi_result_metadata(const pxi_result *result, size_t index)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && index < self->metadata_count ? &self->metadata[index] : NULL;
}

const char *pxi_metadata_name(pxi_metadata_kind kind)
{
    static const char *const names[PXI_METADATA_KINDS] = {
        [PXI_METADATA_TRANSFER] = "transfer",
        [PXI_METADATA_PRIMARIES] = "primaries",
        [PXI_METADATA_COLOUR_PROFILE] = "colour-profile",
        [PXI_METADATA_ORIENTATION] = "orientation",
        [PXI_METADATA_EXPOSURE] = "exposure",
        [PXI_METADATA_PIXEL_ASPECT] = "pixel-aspect",
        [PXI_METADATA_DISPLAY_WINDOW] = "display-window",
        [PXI_METADATA_LEVELS] = "levels",
        [PXI_METADATA_ALPHA] = "alpha",
        [PXI_METADATA_COLOUR_SPACE] = "colour-space",
        [PXI_METADATA_WHITE_LUMINANCE] = "white-luminance",
        [PXI_METADATA_ADOPTED_NEUTRAL] = "adopted-neutral",
        [PXI_METADATA_ENVIRONMENT_MAP] = "environment-map",
        [PXI_METADATA_MASTERING_DISPLAY] = "mastering-display",
        [PXI_METADATA_LIGHT_LEVEL] = "light-level",
    };
    return (size_t)kind < PXI_COUNT(names) ? names[kind] : "unknown";
}
