#include "diff/causes/causes.h"

#include <inttypes.h>
#include <stdlib.h>

// To be preferred, a later suspect must explain this much more of the difference, or all of it.
#define CLEARLY_BETTER 0.02

const char *pxi_cause_name(pxi_cause_kind kind)
{
    static const char *const names[PXI_CAUSE_KINDS] = {
        [PXI_CAUSE_FLIPPED_VERTICALLY] = "flipped-vertically",
        [PXI_CAUSE_FLIPPED_HORIZONTALLY] = "flipped-horizontally",
        [PXI_CAUSE_CHANNELS_SWAPPED] = "channels-swapped",
        [PXI_CAUSE_SHIFTED] = "shifted",
        [PXI_CAUSE_SRGB_LINEAR] = "srgb-linear",
        [PXI_CAUSE_PREMULTIPLIED_ALPHA] = "premultiplied-alpha",
        [PXI_CAUSE_ALPHA_ONLY] = "alpha-only",
        [PXI_CAUSE_BLANK] = "blank",
        [PXI_CAUSE_BRIGHTNESS] = "brightness",
        [PXI_CAUSE_NON_FINITE] = "non-finite",
    };
    return (size_t)kind < PXI_COUNT(names) ? names[kind] : "unknown";
}

static bool wanted(const pxi_options *options)
{
    return !options->no_causes;
}

static bool begin(void *state, pxi_comparison *comparison, pxi_error *error)
{
    return pxi_samples_begin(state, comparison, error);
}

static void see_row(void *state, const pxi_row *row)
{
    pxi_samples_see_row(state, row);
}

// Suspects that fit equally are rival accounts of the same pixels, so only one is named.
static void name_the_best(const pxi_suspects *suspects, pxi_comparison *comparison)
{
    pxi_cause *best = &comparison->causes[comparison->cause_count];
    for (const pxi_suspect *next = suspects->of; next < suspects->of + suspects->count; next++) {
        double explained = pxi_balance_explained(next->balance);
        double margin = explained == 1 ? 0 : CLEARLY_BETTER;
        if (explained >= PXI_LEAST_EXPLAINED && explained > best->explained + margin) {
            *best = next->cause;
            best->explained = explained;
        }
    }
    comparison->cause_count += best->explained > 0;
}

// This one is a fact, so it is named however little it explains.
static void name_non_finite(pxi_comparison *comparison, double share)
{
    uint64_t count = comparison->result.non_finite_pixels;
    pxi_cause *cause = &comparison->causes[comparison->cause_count++];
    *cause = (pxi_cause){.kind = PXI_CAUSE_NON_FINITE, .explained = fmin(share, 1)};
    snprintf(cause->text, sizeof cause->text,
             "%" PRIu64 " pixel%s NaN or infinite in one image only", count,
             count == 1 ? " is" : "s are");
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    const pxi_samples *samples = state;
    if (comparison->result.passed || samples->total_weight == 0)
        return true;
    pxi_suspects *suspects = pxi_allocate(1, sizeof *suspects, error);
    if (!suspects)
        return false;
    pxi_suspects_screen(samples, comparison->options.threads, suspects);
    bool sound = !suspects->count ||
                 pxi_suspects_confirm(suspects, comparison, samples->total_weight, error);
    name_the_best(suspects, comparison);
    free(suspects);
    if (comparison->result.non_finite_pixels)
        name_non_finite(comparison, (double)comparison->result.non_finite_pixels * PXI_HEAVIEST /
                                        samples->total_weight);
    return sound;
}

static void release(void *state)
{
    pxi_samples_release(state);
}

const pxi_observer pxi_causes_observer = {
    .wanted = wanted,
    .state_size = sizeof(pxi_samples),
    .begin = begin,
    .see_row = see_row,
    .finish = finish,
    .release = release,
};
