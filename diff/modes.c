#include "diff/modes.h"

#include "diff/renderers.h"

#include <float.h>

static bool few_enough_pixels_fail(const pxi_comparison *comparison)
{
    return comparison->result.failing_pixels <= comparison->result.allowed_pixels;
}

static bool only_noise_is_found(const pxi_comparison *comparison)
{
    for (size_t index = 0; index < comparison->finding_count; index++)
        if (comparison->findings[index].failed)
            return false;
    return true;
}

static const pxi_mode_entry modes[] = {
    [PXI_MODE_PIXEL] = {"pixel", few_enough_pixels_fail},
    [PXI_MODE_FLIP] = {"flip", pxi_score_accepts},
    [PXI_MODE_SSIM] = {"ssim", pxi_score_accepts},
    [PXI_MODE_YIQ] = {"yiq", few_enough_pixels_fail},
    [PXI_MODE_DRIVER] = {"driver", only_noise_is_found},
    [PXI_MODE_AUTO] = {"auto", NULL},
};

const pxi_mode_entry *pxi_mode_at(pxi_mode mode)
{
    return (size_t)mode < PXI_COUNT(modes) ? &modes[mode] : NULL;
}

pxi_mode pxi_mode_for(pxi_mode mode, const pxi_image *actual, const pxi_image *golden)
{
    if (mode != PXI_MODE_AUTO)
        return mode;
    return pxi_renderers_differ(actual->renderer, golden->renderer) ? PXI_MODE_DRIVER
                                                                    : PXI_MODE_PIXEL;
}

bool pxi_fails_in_every_mode(const pxi_comparison *comparison)
{
    return comparison->result.hard_limit_pixels || comparison->result.non_finite_pixels ||
           *comparison->mismatch.message || comparison->metadata_count;
}

static uint64_t allowed_pixels(const pxi_options *options, uint64_t compared)
{
    // 0.57% of 10,000 is 57, though the nearest double to 0.57 gives a hair less.
    double share = (double)compared * options->max_pixels_percent / 100 * (1 + 4 * DBL_EPSILON);
    return options->max_pixels ? options->max_pixels : (uint64_t)share;
}

static bool give_verdict(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)state;
    pxi_result *result = &comparison->result;
    result->allowed_pixels = allowed_pixels(&comparison->options, result->compared_pixels);
    if (comparison->actual->width != comparison->golden->width ||
        comparison->actual->height != comparison->golden->height) {
        result->status = PXI_STATUS_SIZE_MISMATCH;
        return true;
    }
    if (result->compared_pixels == 0)
        return pxi_fail(error, "every pixel is masked or ignored, so nothing was compared");
    result->passed = !pxi_fails_in_every_mode(comparison) &&
                     pxi_mode_at(comparison->options.mode)->accepts(comparison);
    if (result->passed)
        result->status = result->differing_pixels || result->other_channels_differ
                             ? PXI_STATUS_TOLERATED
                             : PXI_STATUS_IDENTICAL;
    return true;
}

const pxi_observer pxi_verdict_observer = {.finish = give_verdict};
