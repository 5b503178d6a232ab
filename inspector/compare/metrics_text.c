// The metrics' figures, for people.
#include "inspector/compare/metrics.h"
#include "inspector/compare/text.h"
#include "inspector/support/text.h"

#include <math.h>
#include <stdlib.h>

#define LABEL "  %-12s "

static const json_t *figures_of(const json_t *result, const char *metric)
{
    return json_object_get(json_object_get(result, "metrics"), metric);
}

// Enough to tell the score from its limit, so that "0.99 is under 0.99" is never printed.
static int digits_apart(double score, double limit)
{
    double gap = fabs(score - limit) / fmax(fabs(score), fabs(limit));
    return gap > 0 ? (int)fmin(fmax(2 - floor(log10(gap)), 6), 17) : 6;
}

void metrics_print_summary(FILE *stream, const json_t *result)
{
    if (*json_get_text(result, "mismatch"))
        fprintf(stream, "%s; ", json_get_text(result, "mismatch"));
    const json_t *given = json_object_get(result, "rule");
    const char *max_flip = json_get_text(given, "max-flip");
    const char *min_ssim = json_get_text(given, "min-ssim");
    if (json_get_number(result, "differing_pixels") == 0)
        return;
    if (*max_flip) {
        double mean = json_get_number(figures_of(result, "flip"), "mean");
        double limit = strtod(max_flip, NULL);
        fprintf(stream, "mean FLIP %.*g is %s the limit of %s; ", digits_apart(mean, limit), mean,
                mean > limit ? "over" : "within", max_flip);
    }
    if (*min_ssim) {
        double lowest = json_get_number(figures_of(result, "ssim"), "lowest");
        double limit = strtod(min_ssim, NULL);
        fprintf(stream, "SSIM %.*g %s the limit of %s; ", digits_apart(lowest, limit), lowest,
                lowest < limit ? "is under" : "meets", min_ssim);
    }
    if (json_get_number(result, "alpha_pixels") > 0)
        fputs("alpha is over the tolerance; ", stream);
}

static void print_flip(FILE *stream, const json_t *flip)
{
    fprintf(stream, LABEL "mean %.6g, max %.4g, weighted quartiles %.4g, %.4g, %.4g, at %.4g ppd\n",
            "FLIP", json_get_number(flip, "mean"), json_get_number(flip, "max"),
            json_get_number(flip, "weighted_first_quartile"),
            json_get_number(flip, "weighted_median"),
            json_get_number(flip, "weighted_third_quartile"), json_get_number(flip, "ppd"));
    const json_t *exposures = json_object_get(flip, "exposures");
    if (exposures)
        fprintf(stream, LABEL "HDR: the worst of %.0f exposures from %+.2f to %+.2f stops\n", "",
                json_get_number(exposures, "count"), json_get_number(exposures, "start"),
                json_get_number(exposures, "stop"));
}

static void print_ssim(FILE *stream, const json_t *ssim)
{
    fprintf(stream, LABEL "mean %.7g", "SSIM", json_get_number(ssim, "mean"));
    for (size_t channel = 0; channel < 3; channel++)
        fprintf(stream, ", %c %.7g", "RGB"[channel],
                json_measure_value(json_array_get(json_object_get(ssim, "channels"), channel)));
    fputc('\n', stream);
}

static void print_yiq(FILE *stream, const json_t *yiq)
{
    fprintf(stream, LABEL "pixels over the threshold of %.6g: %s", "YIQ",
            json_get_number(yiq, "threshold"), format_count(json_get_number(yiq, "pixels")).text);
    double antialiased = json_get_number(yiq, "antialiased_pixels");
    if (antialiased > 0)
        fprintf(stream, ", besides %s anti-aliased", format_count(antialiased).text);
    fprintf(stream, "; largest difference %.4g\n", json_get_number(yiq, "max"));
}

static void print_non_finite(FILE *stream, const json_t *result, const char *side)
{
    const json_t *found = json_object_get(json_object_get(result, "non_finite"), side);
    const json_t *first = json_object_get(found, "first"), *box = json_object_get(found, "box");
    if (found)
        fprintf(stream,
                LABEL "%s has %s NaN and %s infinite pixels within %.0f,%.0f,%.0f,%.0f, "
                      "the first at %.0f,%.0f\n",
                "non-finite", side, format_count(json_get_number(found, "nan_pixels")).text,
                format_count(json_get_number(found, "infinite_pixels")).text,
                json_get_number(box, "x"), json_get_number(box, "y"), json_get_number(box, "width"),
                json_get_number(box, "height"), json_get_number(first, "x"),
                json_get_number(first, "y"));
}

void metrics_print_details(FILE *stream, const json_t *result)
{
    if (figures_of(result, "flip"))
        print_flip(stream, figures_of(result, "flip"));
    if (figures_of(result, "ssim"))
        print_ssim(stream, figures_of(result, "ssim"));
    if (figures_of(result, "yiq"))
        print_yiq(stream, figures_of(result, "yiq"));
    if (json_get_number(result, "alpha_pixels") > 0)
        fprintf(stream, LABEL "pixels whose alpha differs by more than --tolerance: %s\n", "alpha",
                format_count(json_get_number(result, "alpha_pixels")).text);
    print_non_finite(stream, result, "actual");
    print_non_finite(stream, result, "golden");
}
