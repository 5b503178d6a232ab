// Fits actual = gain * golden + offset, trying the simplest forms first.
#include "diff/causes/causes.h"

#define REFITS 4
#define HOPELESS 8             // mean steps from the fit, once the worst outliers are gone
#define WORTH_A_PARAMETER 0.05 // of the difference
#define LEAST_VARIANCE 16      // of the golden, to tell a gain from an offset

typedef struct form {
    bool gain, offset, per_channel;
} form;

typedef struct line_sums {
    double count, x, y, xx, xy;
} line_sums;

static pxi_colour predict(const pxi_suspect *self, pxi_colour golden)
{
    pxi_colour colour = golden * self->gain + self->offset;
    if (isfinite(self->ceiling))
        colour = pxi_colour_clamp(colour, 0, self->ceiling);
    return self->rounds ? pxi_colour_round(colour) : colour;
}

static float left_by_brightness(const pxi_suspect *self, pxi_pixel_pair pixel)
{
    return pxi_weigh(pixel.actual, predict(self, pixel.golden));
}

// Leaves out samples that clipped, and those further than `reach` from the fit so far. Returns the
// mean distance of the rest.
static double gather(const pxi_suspect *fit, const pxi_pixel_pair *pixels, size_t count,
                     double reach, bool per_channel, line_sums sums[3])
{
    double distances = 0, kept = 0;
    for (const pxi_pixel_pair *pixel = pixels; pixel < pixels + count; pixel++) {
        pxi_colour distance = pxi_colour_abs(pixel->actual - predict(fit, pixel->golden));
        for (int channel = 0; channel < 3; channel++) {
            double x = pixel->golden[channel], y = pixel->actual[channel];
            if (y == 0 || y == fit->ceiling || distance[channel] > reach ||
                fabs(x) + fabs(y) > 1e29)
                continue;
            line_sums *to = &sums[per_channel ? channel : 0];
            *to = (line_sums){to->count + 1, to->x + x, to->y + y, to->xx + x * x, to->xy + x * y};
            distances += distance[channel];
            kept++;
        }
    }
    return kept > 0 ? distances / kept : 0;
}

static double variance_of(const line_sums *sums)
{
    double mean = sums->count ? sums->x / sums->count : 0;
    return sums->count ? sums->xx / sums->count - mean * mean : 0;
}

static bool solve(const line_sums *sums, form shape, double *gain, double *offset)
{
    *gain = 1;
    *offset = 0;
    if (sums->count == 0)
        return shape.per_channel;
    double mean = sums->x / sums->count, variance = variance_of(sums);
    if (shape.gain && (shape.per_channel || shape.offset) && variance < LEAST_VARIANCE)
        return false;
    if (shape.gain && shape.offset)
        *gain = (sums->xy - mean * sums->y) / (variance * sums->count);
    else if (shape.gain)
        *gain = sums->xx > 0 ? sums->xy / sums->xx : 0;
    if (shape.offset)
        *offset = sums->y / sums->count - *gain * mean;
    return true;
}

static bool fit_form(pxi_suspect *fit, form shape, const pxi_pixel_pair *pixels, size_t count)
{
    fit->gain = pxi_colour_all(1);
    fit->offset = pxi_colour_all(0);
    double reach = INFINITY;
    for (int round = 0; round <= REFITS; round++) {
        line_sums sums[3] = {{0}};
        double distance = gather(fit, pixels, count, reach, shape.per_channel, sums);
        // On flat colour these forms would fit any change of colour.
        if (shape.per_channel && fmax(fmax(variance_of(&sums[0]), variance_of(&sums[1])),
                                      variance_of(&sums[2])) < LEAST_VARIANCE)
            return false;
        for (int channel = 0; channel < 3; channel++) {
            double gain, offset;
            if (!solve(&sums[shape.per_channel ? channel : 0], shape, &gain, &offset))
                return false;
            fit->gain[channel] = (float)gain;
            fit->offset[channel] = (float)offset;
        }
        if (round > 1 && distance > HOPELESS)
            return false;
        reach = round > 0 ? 1 + 2 * distance : INFINITY;
    }
    // A picture that has all but vanished, or has changed hue outright, is not the same picture.
    float least = shape.per_channel || shape.offset ? 0.5F : 0.05F;
    for (int channel = 0; channel < 3; channel++)
        if (!(fit->gain[channel] >= least && fit->gain[channel] <= 1 / least))
            return false;
    return true;
}

static void describe(pxi_suspect *fit, form shape, const char *subject)
{
    pxi_colour gain = fit->gain, offset = fit->offset;
    for (int channel = 0; channel < 3; channel++) {
        fit->cause.gain[channel] = round(gain[channel] * 1e4) / 1e4;
        fit->cause.offset[channel] = round(offset[channel] * 1e2) / 1e2 + 0.0;
    }
    if (shape.per_channel && shape.gain)
        pxi_suspect_describe(fit, "%s is tinted: R, G and B are scaled by %.3f, %.3f and %.3f",
                             subject, gain[0], gain[1], gain[2]);
    else if (shape.per_channel)
        pxi_suspect_describe(fit,
                             "%s is tinted: R, G and B are off by %+.1f, %+.1f and %+.1f steps",
                             subject, offset[0], offset[1], offset[2]);
    else if (shape.gain && shape.offset)
        pxi_suspect_describe(fit, "%s has its colours scaled by %.3f and then off by %+.1f steps",
                             subject, gain[0], offset[0]);
    else if (shape.gain)
        pxi_suspect_describe(fit, "%s is %.1f%% %s", subject, 100 * fabsf(gain[0] - 1),
                             gain[0] > 1 ? "brighter" : "darker");
    else
        pxi_suspect_describe(fit, "%s is %.1f steps %s", subject, fabsf(offset[0]),
                             offset[0] > 0 ? "brighter" : "darker");
}

// One value that is a step off is what rounding does, however many pixels have it.
static bool is_rounding(const pxi_pixel_pair *pixels, size_t count)
{
    float lowest = INFINITY, highest = -INFINITY;
    size_t slight = 0, others = 0;
    for (const pxi_pixel_pair *pixel = pixels; pixel < pixels + count; pixel++)
        for (int channel = 0; channel < 3; channel++) {
            float apart = fabsf(pixel->actual[channel] - pixel->golden[channel]);
            others += apart > 1;
            if (apart == 0 || apart > 1)
                continue;
            slight++;
            lowest = fminf(lowest, pixel->golden[channel]);
            highest = fmaxf(highest, pixel->golden[channel]);
        }
    return slight > 4 * others && highest - lowest <= 2;
}

void pxi_suspect_brightness(const pxi_pixel_pair *pixels, size_t count, const char *subject,
                            pxi_suspect *suspect)
{
    static const form forms[] = {{.offset = true},
                                 {.gain = true},
                                 {.offset = true, .per_channel = true},
                                 {.gain = true, .offset = true},
                                 {.gain = true, .per_channel = true}};
    suspect->left_over = left_by_brightness;
    if (is_rounding(pixels, count))
        return;
    pxi_suspect fit = *suspect;
    for (size_t index = 0; index < PXI_COUNT(forms); index++) {
        if (!fit_form(&fit, forms[index], pixels, count))
            continue;
        pxi_suspect_try(&fit, pixels, count);
        double margin = index < 2 ? 0 : WORTH_A_PARAMETER;
        if (pxi_balance_explained(fit.balance) > pxi_balance_explained(suspect->balance) + margin) {
            describe(&fit, forms[index], subject);
            *suspect = fit;
        }
    }
}
