#include "inspector/compare/text.h"

#include "inspector/compare/metrics_text.h"

#define SHOWN_REGIONS 8
#define SHOWN_CAUSES 5

// Never rounded to 0% or 100% unless that is the truth.
static void print_share(FILE *stream, double part, double whole)
{
    double percent = 100 * part / whole;
    double gap = fmin(percent, part < whole ? 100 - percent : 100);
    // Bounded, because a results file may hold any numbers.
    int decimals = (int)fmin(fmax(1 - floor(log10(gap)), 0), 12);
    fprintf(stream, "%.*f%%", decimals, percent);
}

void comparison_print_summary(FILE *stream, const comparison *found)
{
    const image_size *actual = found->actual_size, *golden = found->golden_size;
    if (actual && golden)
        fprintf(stream, "actual is %ux%u but golden is %ux%u; in the overlap, ", actual->width,
                actual->height, golden->width, golden->height);
    FOR_EACH (const metadata_difference, declared, found->metadata)
        fprintf(stream, "%s: actual has %s but golden has %s; ", pxi_metadata_name(declared->kind),
                or_empty(declared->actual), or_empty(declared->golden));
    metrics_print_summary(stream, found);
    uint64_t differing = found->differing_pixels, compared = found->compared_pixels;
    if (differing == 0) {
        fprintf(stream, "all %s compared pixels are equal", format_count(compared).text);
    } else {
        fprintf(stream, "%s of %s pixels differ%s (", format_count(differing).text,
                format_count(compared).text, differing == 1 ? "s" : "");
        print_share(stream, (double)differing, (double)compared);
        fprintf(stream, "), largest delta %.6g", found->max_delta);
    }
    if (found->mode_reason)
        fprintf(stream, "; auto: %s", found->mode_reason);
}

void pixel_print(FILE *stream, const char *label, const double rgba[4], unsigned depth)
{
    fprintf(stream, "    %-10s", label);
    for (size_t channel = 0; channel < 4; channel++) {
        double value = printable(rgba[channel]);
        fprintf(stream, depth || value == 0 || isnan(value) ? " %c %-6.9g" : " %c %-+6.9g",
                "RGBA"[channel], value);
    }
    if (depth)
        terminal_swatch(stream, rgba, depth);
    fputc('\n', stream);
}

static void print_causes(FILE *stream, const comparison *found)
{
    size_t shown = found->causes.count > SHOWN_CAUSES + 1 ? SHOWN_CAUSES : found->causes.count;
    for (size_t index = 0; index < shown; index++) {
        const cause *likely = &found->causes.items[index];
        double percent = floor(100 * likely->explained + 1e-6);
        fprintf(stream, LABEL "%s%s%s: %s; explains %s%.0f%% of the difference\n", "cause",
                pxi_cause_name(likely->kind), likely->has_box ? " at " : "",
                likely->has_box ? format_box(likely->box).text : "", or_empty(likely->text),
                percent < 1 ? "under " : "", fmax(percent, 1));
    }
    if (shown < found->causes.count)
        fprintf(stream, LABEL "and %zu more, which --json lists\n", "",
                found->causes.count - shown);
    if (shown && !found->fully_explained)
        fprintf(stream, LABEL "something else differs too\n", "");
}

static void print_reasons(FILE *stream, const comparison *found)
{
    print_causes(stream, found);
    FOR_EACH (const driver_finding, seen, found->findings)
        fprintf(stream, LABEL "%s at %s: %s\n", "not noise", pxi_finding_name(seen->kind),
                format_box(seen->box).text, or_empty(seen->text));
    // In driver mode the findings have just said the same.
    if (found->mode != PXI_MODE_DRIVER && found->triage)
        fprintf(stream, LABEL "%s\n", pxi_triage_name(found->triage),
                found->structure                    ? or_empty(found->structure->text)
                : found->triage == PXI_TRIAGE_NOISE ? "--mode driver would pass it"
                                                    : "it would fail in every mode");
    pxi_finding_kind nearest;
    double score = comparison_driver_score(found, &nearest);
    if (score > 0 && score <= 1)
        fprintf(stream,
                LABEL "looks like rasteriser noise; the nearest limit is %s (%.0f%% used)\n",
                "driver", pxi_finding_name(nearest), ceil(100 * score));
}

// What the rule forgave, and how near the image came to each of its limits.
static void print_limits(FILE *stream, const comparison *found)
{
    // In other modes the tolerance is for alpha alone.
    const char *tolerance =
        found->mode == PXI_MODE_PIXEL ? rule_stated(&found->rule, OPTION_TOLERANCE) : NULL;
    const char *hard_limit = rule_stated(&found->rule, OPTION_HARD_LIMIT);
    uint64_t failing = found->failing_pixels, allowed = found->allowed_pixels;
    uint64_t hidden = found->rule.limits.ignore_hidden ? found->hidden_pixels : 0;
    uint64_t within = found->differing_pixels - PXI_MIN(failing + hidden, found->differing_pixels);
    if (within && tolerance)
        fprintf(stream, LABEL "%s pixel%s within the tolerance of %s\n", "forgiven",
                format_count(within).text, plural(within), tolerance);
    if (hidden)
        fprintf(stream, LABEL "%s pixel%s with alpha 0 in both images\n", "forgiven",
                format_count(hidden).text, plural(hidden));
    if (allowed || (tolerance && failing)) {
        fprintf(stream, LABEL "%s pixel%s; the limit is %s", "failing", format_count(failing).text,
                plural(failing), format_count(allowed).text);
        if (failing <= allowed)
            fprintf(stream, " (%.0f%% used)", floor(100 * (double)failing / (double)allowed));
        fputc('\n', stream);
    }
    if (hard_limit)
        fprintf(stream, LABEL "%s; pixels over it: %s\n", "hard limit", hard_limit,
                format_count(found->hard_limit_pixels).text);
    if (found->non_finite_pixels)
        fprintf(stream, LABEL "pixels with NaN or infinity on one side, which always fail: %s\n",
                "non-finite", format_count(found->non_finite_pixels).text);
}

static void print_worst(FILE *stream, const worst_pixel *worst, unsigned depth)
{
    fprintf(stream, LABEL "%u,%u%s\n", "worst pixel", worst->x, worst->y,
            depth == 8    ? ""
            : depth == 16 ? " (16-bit samples; a delta of 1 is 257 of their steps)"
                          : " (float samples; 1.0 is a delta of 255)");
    pixel_print(stream, "actual", worst->actual, depth);
    pixel_print(stream, "golden", worst->golden, depth);
    pixel_print(stream, "difference", worst->difference, 0);
}

static void print_regions(FILE *stream, const comparison *found)
{
    uint64_t total = found->region_count, shown = PXI_MIN(found->regions.count, SHOWN_REGIONS);
    fprintf(stream, LABEL "%s of %s pixels, as X,Y,W,H%s\n", "regions", format_count(total).text,
            found->failing_pixels ? "failing" : "differing", total > 1 ? ", worst first" : "");
    for (size_t index = 0; index < shown; index++) {
        const pxi_region *region = &found->regions.items[index];
        fprintf(stream, "    %-22s %11s pixel%-1s  largest delta %.6g\n",
                format_box(region->box).text, format_count(region->pixels).text,
                plural(region->pixels), region->max_delta);
    }
    if (total > shown)
        fprintf(stream, "    and %s more\n", format_count(total - shown).text);
}

static void print_hints(FILE *stream, const comparison *found)
{
    if (found->failing_pixels && found->failing_pixels == found->failing_hidden_pixels)
        fprintf(stream, LABEL "%s\n", "hint",
                "every failing pixel has alpha 0 in both images; --ignore-hidden forgives them");
    if (found->renderer && found->golden_renderer &&
        strcmp(found->renderer, found->golden_renderer) != 0)
        fprintf(stream, LABEL "the golden was made by another renderer: %s, not %s\n", "hint",
                found->golden_renderer, found->renderer);
}

void comparison_print_details(FILE *stream, const comparison *found)
{
    uint64_t area = (uint64_t)found->width * found->height;
    uint64_t excluded = area - PXI_MIN(found->compared_pixels, area);
    if (excluded)
        fprintf(stream, LABEL "%s pixel%s masked or ignored\n", "left out",
                format_count(excluded).text, plural(excluded));
    if (found->metadata.count)
        fprintf(stream, LABEL "%s\n", "metadata",
                "the files say to show them differently; --ignore-metadata compares samples alone");
    metrics_print_details(stream, found);
    if (found->differing_pixels == 0)
        return;
    print_reasons(stream, found);
    print_limits(stream, found);
    if (found->worst)
        print_worst(stream, found->worst, PXI_MAX(found->depth, 8));
    print_regions(stream, found);
    fprintf(stream, LABEL "RMSE %.4g, PSNR %.4g dB\n", "metrics", printable(found->rmse),
            printable(found->psnr));
    if (!found->passed || comparison_is_across_renderers(found))
        print_hints(stream, found);
}
