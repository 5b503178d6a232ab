#include "inspector/compare/text.h"

#include "base/size.h"
#include "inspector/compare/metrics.h"
#include "inspector/compare/reasons.h"
#include "inspector/support/terminal.h"
#include "inspector/support/text.h"

#include <math.h>
#include <string.h>

#define SHOWN_REGIONS 8
#define LABEL "  %-12s "

static count_text count_of(const json_t *object, const char *key)
{
    return format_count(json_get_number(object, key));
}

// Never rounded to 0% or 100% unless that is the truth.
static void print_share(FILE *stream, double part, double whole)
{
    double percent = 100 * part / whole;
    double gap = fmin(percent, part < whole ? 100 - percent : 100);
    // Bounded, because a results file may hold any numbers.
    int decimals = (int)fmin(fmax(1 - floor(log10(gap)), 0), 12);
    fprintf(stream, "%.*f%%", decimals, percent);
}

void result_print_summary(FILE *stream, const json_t *result)
{
    const json_t *actual = json_object_get(result, "actual_size");
    const json_t *golden = json_object_get(result, "golden_size");
    if (actual)
        fprintf(stream, "actual is %.0fx%.0f but golden is %.0fx%.0f; in the overlap, ",
                json_get_number(actual, "width"), json_get_number(actual, "height"),
                json_get_number(golden, "width"), json_get_number(golden, "height"));
    size_t index;
    const json_t *declared;
    json_array_foreach (json_object_get(result, "metadata"), index, declared)
        fprintf(stream, "%s: actual has %s but golden has %s; ", json_get_text(declared, "kind"),
                json_get_text(declared, "actual"), json_get_text(declared, "golden"));
    metrics_print_summary(stream, result);
    double differing = json_get_number(result, "differing_pixels");
    double compared = json_get_number(result, "compared_pixels");
    if (differing == 0) {
        fprintf(stream, "all %s compared pixels are equal", format_count(compared).text);
        return;
    }
    fprintf(stream, "%s of %s pixels differ%s (", format_count(differing).text,
            format_count(compared).text, differing == 1 ? "s" : "");
    print_share(stream, differing, compared);
    fprintf(stream, "), largest delta %.6g", json_get_number(result, "max_delta"));
}

void result_print_pixel(FILE *stream, const char *label, const json_t *rgba, unsigned depth)
{
    double values[4];
    fprintf(stream, "    %-10s", label);
    for (size_t channel = 0; channel < 4; channel++) {
        double value = values[channel] = json_measure_value(json_array_get(rgba, channel));
        fprintf(stream, depth || value == 0 || isnan(value) ? " %c %-6.9g" : " %c %-+6.9g",
                "RGBA"[channel], value);
    }
    if (depth)
        terminal_swatch(stream, values, depth);
    fputc('\n', stream);
}

static void print_worst(FILE *stream, const json_t *result)
{
    const json_t *worst = json_object_get(result, "worst");
    unsigned depth = (unsigned)fmin(fmax(json_get_number(result, "depth"), 8), 32);
    fprintf(stream, LABEL "%.0f,%.0f%s\n", "worst pixel", json_get_number(worst, "x"),
            json_get_number(worst, "y"),
            depth == 8    ? ""
            : depth == 16 ? " (16-bit samples; a delta of 1 is 257 of their steps)"
                          : " (float samples; 1.0 is a delta of 255)");
    result_print_pixel(stream, "actual", json_object_get(worst, "actual"), depth);
    result_print_pixel(stream, "golden", json_object_get(worst, "golden"), depth);
    result_print_pixel(stream, "difference", json_object_get(worst, "difference"), 0);
}

static void print_regions(FILE *stream, const json_t *result)
{
    const json_t *regions = json_object_get(result, "regions");
    double total = json_get_number(result, "region_count");
    size_t shown = PXI_MIN(json_array_size(regions), SHOWN_REGIONS);
    fprintf(stream, LABEL "%s of %s pixels, as X,Y,W,H%s\n", "regions", format_count(total).text,
            json_get_number(result, "failing_pixels") > 0 ? "failing" : "differing",
            total > 1 ? ", worst first" : "");
    for (size_t index = 0; index < shown; index++) {
        const json_t *region = json_array_get(regions, index);
        char box[64];
        snprintf(box, sizeof box, "%.0f,%.0f,%.0f,%.0f", json_get_number(region, "x"),
                 json_get_number(region, "y"), json_get_number(region, "width"),
                 json_get_number(region, "height"));
        double pixels = json_get_number(region, "pixels");
        fprintf(stream, "    %-22s %11s pixel%-1s  largest delta %.6g\n", box,
                format_count(pixels).text, plural(pixels), json_get_number(region, "max_delta"));
    }
    if (total > (double)shown)
        fprintf(stream, "    and %s more\n", format_count(total - (double)shown).text);
}

// What the rule forgave, and how near the image came to each of its limits.
static void print_limits(FILE *stream, const json_t *result)
{
    const json_t *given = json_object_get(result, "rule");
    // In other modes the tolerance is for alpha alone.
    bool by_delta = strcmp(json_get_text(result, "mode"), "pixel") == 0;
    const char *tolerance = by_delta ? json_get_text(given, "tolerance") : "";
    const char *hard_limit = json_get_text(given, "hard-limit");
    double failing = json_get_number(result, "failing_pixels");
    double allowed = json_get_number(result, "allowed_pixels");
    double hidden = strcmp(json_get_text(given, "ignore-hidden"), "true") == 0
                        ? json_get_number(result, "hidden_pixels")
                        : 0;
    double within = json_get_number(result, "differing_pixels") - failing - hidden;
    if (within > 0 && *tolerance)
        fprintf(stream, LABEL "%s pixel%s within the tolerance of %s\n", "forgiven",
                format_count(within).text, plural(within), tolerance);
    if (hidden > 0)
        fprintf(stream, LABEL "%s pixel%s with alpha 0 in both images\n", "forgiven",
                format_count(hidden).text, plural(hidden));
    if (allowed > 0 || (*tolerance && failing > 0)) {
        fprintf(stream, LABEL "%s pixel%s; the limit is %s", "failing", format_count(failing).text,
                plural(failing), format_count(allowed).text);
        if (failing <= allowed)
            fprintf(stream, " (%.0f%% used)", floor(100 * failing / allowed));
        fputc('\n', stream);
    }
    if (*hard_limit)
        fprintf(stream, LABEL "%s; pixels over it: %s\n", "hard limit", hard_limit,
                count_of(result, "hard_limit_pixels").text);
    if (json_get_number(result, "non_finite_pixels") > 0)
        fprintf(stream, LABEL "pixels with NaN or infinity on one side, which always fail: %s\n",
                "non-finite", count_of(result, "non_finite_pixels").text);
}

static void print_hints(FILE *stream, const json_t *result)
{
    if (json_get_flag(result, "passed"))
        return;
    double failing = json_get_number(result, "failing_pixels");
    if (failing > 0 && failing == json_get_number(result, "failing_hidden_pixels"))
        fprintf(stream, LABEL "%s\n", "hint",
                "every failing pixel has alpha 0 in both images; --ignore-hidden forgives them");
    const char *ours = json_get_text(result, "renderer");
    const char *theirs = json_get_text(result, "golden_renderer");
    if (*ours && *theirs && strcmp(ours, theirs) != 0)
        fprintf(stream, LABEL "the golden was made by another renderer: %s, not %s\n", "hint",
                theirs, ours);
}

void result_print_details(FILE *stream, const json_t *result)
{
    double excluded = json_get_number(result, "width") * json_get_number(result, "height") -
                      json_get_number(result, "compared_pixels");
    if (excluded > 0)
        fprintf(stream, LABEL "%s pixel%s masked or ignored\n", "left out",
                format_count(excluded).text, plural(excluded));
    if (json_array_size(json_object_get(result, "metadata")))
        fprintf(stream, LABEL "%s\n", "metadata",
                "the files say to show them differently; --ignore-metadata compares samples alone");
    metrics_print_details(stream, result);
    if (json_get_number(result, "differing_pixels") == 0)
        return;
    reasons_print(stream, result);
    print_limits(stream, result);
    print_worst(stream, result);
    print_regions(stream, result);
    const json_t *metrics = json_object_get(result, "metrics");
    fprintf(stream, LABEL "RMSE %.4g, PSNR %.4g dB\n", "metrics", json_get_number(metrics, "rmse"),
            json_get_number(metrics, "psnr"));
    print_hints(stream, result);
}
