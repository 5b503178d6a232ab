#include "inspector/compare/metrics_text.h"

// How many digits tell the score from its limit, so that "0.99 is under 0.99" is never printed.
static int digits_apart(double score, double limit)
{
    double gap = fabs(score - limit) / fmax(fabs(score), fabs(limit));
    return gap > 0 ? (int)fmin(fmax(2 - floor(log10(gap)), 6), 17) : 6;
}

void metrics_print_summary(FILE *stream, const comparison *found)
{
    if (found->mismatch)
        fprintf(stream, "%s; ", found->mismatch);
    if (found->differing_pixels == 0)
        return;
    const char *max_flip = rule_stated(&found->rule, OPTION_MAX_FLIP);
    const char *min_ssim = rule_stated(&found->rule, OPTION_MIN_SSIM);
    if (max_flip && found->flip) {
        double mean = found->flip->flip.mean, limit = found->rule.limits.max_flip;
        fprintf(stream, "mean FLIP %.*g is %s the limit of %s; ", digits_apart(mean, limit), mean,
                mean > limit ? "over" : "within", max_flip);
    }
    if (min_ssim && found->ssim) {
        double lowest = found->ssim->lowest, limit = found->rule.limits.min_ssim;
        fprintf(stream, "SSIM %.*g %s the limit of %s; ", digits_apart(lowest, limit), lowest,
                lowest < limit ? "is under" : "meets", min_ssim);
    }
    if (found->alpha_pixels)
        fputs("alpha is over the tolerance; ", stream);
}

static void print_flip(FILE *stream, const pxi_flip *flip)
{
    fprintf(stream, LABEL "mean %.6g, max %.4g, weighted quartiles %.4g, %.4g, %.4g, at %.4g ppd\n",
            "FLIP", flip->mean, flip->max, flip->weighted_first_quartile, flip->weighted_median,
            flip->weighted_third_quartile, flip->pixels_per_degree);
    if (flip->exposures)
        fprintf(stream, LABEL "HDR: the worst of %u exposures from %+.2f to %+.2f stops\n", "",
                flip->exposures, flip->start_exposure, flip->stop_exposure);
}

static void print_yiq(FILE *stream, const pxi_yiq *yiq, double threshold)
{
    fprintf(stream, LABEL "pixels over the threshold of %.6g: %s", "YIQ", threshold,
            format_count(yiq->pixels).text);
    if (yiq->antialiased_pixels)
        fprintf(stream, ", besides %s anti-aliased", format_count(yiq->antialiased_pixels).text);
    fprintf(stream, "; largest difference %.4g\n", yiq->max);
}

static void print_non_finite(FILE *stream, const pxi_non_finite *found, const char *side)
{
    if (found)
        fprintf(stream,
                LABEL "%s has %s NaN and %s infinite pixels within %s, the first at %u,%u\n",
                "non-finite", side, format_count(found->nan_pixels).text,
                format_count(found->infinite_pixels).text, format_box(found->box).text,
                found->first_x, found->first_y);
}

void metrics_print_details(FILE *stream, const comparison *found)
{
    const pxi_ssim *ssim = found->ssim;
    if (found->flip)
        print_flip(stream, &found->flip->flip);
    if (ssim)
        fprintf(stream, LABEL "mean %.7g, R %.7g, G %.7g, B %.7g\n", "SSIM", ssim->mean,
                ssim->channels[0], ssim->channels[1], ssim->channels[2]);
    if (found->yiq)
        print_yiq(stream, &found->yiq->yiq, found->yiq->threshold);
    if (found->alpha_pixels)
        fprintf(stream, LABEL "pixels whose alpha differs by more than --tolerance: %s\n", "alpha",
                format_count(found->alpha_pixels).text);
    print_non_finite(stream, found->actual_non_finite, "actual");
    print_non_finite(stream, found->golden_non_finite, "golden");
}
