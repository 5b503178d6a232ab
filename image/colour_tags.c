#include "image/colour_tags.h"

#include <math.h>

// Encoders round these values differently.
#define SLACK 0.005

static bool contradict(double first, double second)
{
    return first != 0 && second != 0 && fabs(first - second) > SLACK;
}

const char *pxi_colour_tags_conflict(const pxi_colour_tags *first, const pxi_colour_tags *second)
{
    bool both_have_profiles = (first->srgb || first->profile) && (second->srgb || second->profile);
    if (both_have_profiles && first->profile != second->profile)
        return "colour profiles";
    if (contradict(first->gamma, second->gamma))
        return "gamma values";
    for (int index = 0; index < 8; index++)
        if (contradict(first->chromaticities[index], second->chromaticities[index]))
            return "primaries or white points";
    return NULL;
}
