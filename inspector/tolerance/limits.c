#include "inspector/tolerance/limits.h"

#include "inspector/compare/pair.h"
#include "inspector/tolerance/rule_edits.h"

// The tolerances to choose from: 0, halvings of a step for deep images, whole steps, and doublings
// for float images.
#define HALVINGS 8
#define STEPS 254
#define DOUBLINGS 24
#define TOLERANCES (1 + HALVINGS + STEPS + DOUBLINGS)

// The most that any pair needs of something, and the picture that needs it.
typedef struct peak {
    double value;
    const char *image;
} peak;

// Failing pixels can be limited by their number or by their share.
typedef struct pixel_peaks {
    peak count, percent;
} pixel_peaks;

// What the pairs need, so far.
typedef struct tally {
    const pxi_options *options;
    double tolerances[TOLERANCES];
    size_t count;
    pixel_peaks failing[TOLERANCES]; // at each tolerance
    peak max_delta, max_alpha_delta, distance;
    double inverse_areas; // the sum over the pairs of 1 / compared pixels
    size_t pairs;

    // Of the pair that is being scanned.
    const char *image;
    uint64_t first_within[TOLERANCES + 1]; // pixels, by the first tolerance that forgives them
    uint64_t excluded;
} tally;

static void raise_peak(peak *self, double value, const char *image)
{
    if (isfinite(value) && value > self->value)
        *self = (peak){value, image};
}

static void note_failing(tally *self, size_t tolerance, double pixels, double compared)
{
    raise_peak(&self->failing[tolerance].count, pixels, self->image);
    raise_peak(&self->failing[tolerance].percent, 100 * pixels / compared, self->image);
}

static void note_area(tally *self, double compared)
{
    self->inverse_areas += 1 / fmax(compared, 1);
    self->pairs++;
}

// How much of an average picture may fail, if the limit is that number of pixels.
static double percent_by_count(const tally *self, const pixel_peaks *failing)
{
    return 100 * failing->count.value * self->inverse_areas / (double)self->pairs;
}

// Among pictures of several sizes, a number that suits the largest could let all of the smallest
// fail.
static bool is_share_tighter(const tally *self, const pixel_peaks *failing)
{
    return failing->percent.value < percent_by_count(self, failing) * (1 - 1e-6);
}

static double failing_share(const tally *self, size_t tolerance)
{
    const pixel_peaks *failing = &self->failing[tolerance];
    return fmin(failing->percent.value, percent_by_count(self, failing)) / 100;
}

static bool tally_row(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    tally *self = context;
    if (row->excluded)
        self->excluded += pxi_set_count(row->excluded, row->width);
    if (!row->differs)
        return true;
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        if (self->options->ignore_hidden && pxi_set_has(row->hidden, x))
            continue;
        double delta = pxi_row_delta(row, x);
        size_t index = 0;
        while (index < self->count && delta > self->tolerances[index])
            index++;
        self->first_within[index]++;
        raise_peak(&self->max_delta, delta, self->image);
    }
    return true;
}

static bool tally_pair(void *context, const pairing *pair, pxi_error *error)
{
    tally *self = context;
    self->image = pair->set->name;
    self->excluded = 0;
    memset(self->first_within, 0, sizeof self->first_within);
    if (!pxi_scan(pair->actual, pair->golden, self->options, false, tally_row, self, error))
        return false;
    double compared = (double)pair->golden->width * pair->golden->height - (double)self->excluded;
    uint64_t over = 0;
    for (size_t index = self->count; index-- > 0;) {
        over += self->first_within[index + 1];
        note_failing(self, index, (double)over, compared);
    }
    note_area(self, compared);
    return true;
}

static void list_limit(calibration *self, option_id id, peak needed, double allowed,
                       bool is_percent)
{
    LIST_ADD(self->limits, (chosen_limit){id, needed.value, allowed,
                                          text_unless_empty(needed.image), is_percent});
}

static void set_limit(calibration *self, option_id id, peak needed, double allowed)
{
    rule_set_limit(&self->rule, id, allowed);
    list_limit(self, id, needed, allowed, false);
}

static double with_headroom(const calibration *self, double needed)
{
    return needed * (1 + self->headroom_percent / 100);
}

// To three significant digits, and past any error of printing them.
static double rounded_up(double value)
{
    if (!(value > 0))
        return 0;
    double scale = pow(10, 2 - floor(log10(value)));
    return ceil(value * scale * (1 + 1e-9)) / scale;
}

static void set_max_pixels(calibration *self, const tally *seen, const pixel_peaks *failing)
{
    if (!is_share_tighter(seen, failing)) {
        set_limit(self, OPTION_MAX_PIXELS, failing->count,
                  ceil(with_headroom(self, failing->count.value)));
        return;
    }
    double allowed = fmin(rounded_up(with_headroom(self, failing->percent.value)), 100);
    rule_set_max_percent(&self->rule, allowed);
    list_limit(self, OPTION_MAX_PIXELS, failing->percent, allowed, true);
}

static void list_tolerances(const calibration *self, tally *to)
{
    if (rule_stated(&self->rule, OPTION_TOLERANCE)) {
        to->tolerances[to->count++] = self->rule.limits.tolerance;
        return;
    }
    to->count = 1;
    for (int power = -HALVINGS; power < 0; power++)
        to->tolerances[to->count++] = ldexp(1, power);
    for (int steps = 1; steps <= STEPS; steps++)
        to->tolerances[to->count++] = steps;
    for (int power = 0; power < DOUBLINGS; power++)
        to->tolerances[to->count++] = ldexp(256, power);
}

// A higher tolerance needs fewer failing pixels, so no one rule is the tightest in both. This takes
// the one that admits the least error: the tolerance at every pixel, and white at those that may
// fail, or the largest delta of a float image.
static bool choose_for_pixels(calibration *self, const renderings *all, tally *seen,
                              pxi_error *error)
{
    list_tolerances(self, seen);
    if (!renderings_visit(all, false, tally_pair, seen, error))
        return false;
    double max_delta = seen->max_delta.value;
    size_t best = 0;
    for (size_t index = 1; index < seen->count; index++)
        if (seen->tolerances[index] - seen->tolerances[best] <
            (failing_share(seen, best) - failing_share(seen, index)) * fmax(255, max_delta))
            best = index;
    set_limit(self, OPTION_TOLERANCE, (peak){.value = seen->tolerances[best]},
              seen->tolerances[best]);
    set_max_pixels(self, seen, &seen->failing[best]);
    double ceiling = with_headroom(self, max_delta);
    if (seen->failing[best].count.value > 0 && (ceiling < 255 || max_delta > 255))
        set_limit(self, OPTION_HARD_LIMIT, seen->max_delta,
                  ceiling >= 1 ? ceil(ceiling) : rounded_up(ceiling));
    return true;
}

static bool find_alpha_delta(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    tally *self = context;
    if (!row->differs || row->alpha_squares == 0)
        return true;
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        double actual[4], golden[4];
        pxi_read_pixel(row->actual, row->format, x, actual);
        pxi_read_pixel(row->golden, row->format, x, golden);
        raise_peak(&self->max_alpha_delta,
                   pxi_pixel_delta((double[4]){actual[3]}, (double[4]){golden[3]}, row->format,
                                   row->copy_scale),
                   self->image);
    }
    return true;
}

static bool scan_alpha(void *context, const pairing *pair, pxi_error *error)
{
    tally *self = context;
    self->image = pair->set->name;
    return pxi_scan(pair->actual, pair->golden, self->options, false, find_alpha_delta, self,
                    error);
}

// FLIP and SSIM do not see alpha, so the tolerance covers it.
static bool choose_for_alpha(calibration *self, const renderings *all, tally *seen,
                             pxi_error *error)
{
    if (seen->options->mode == PXI_MODE_YIQ || rule_stated(&self->rule, OPTION_TOLERANCE))
        return true;
    if (!renderings_visit(all, false, scan_alpha, seen, error))
        return false;
    double largest = seen->max_alpha_delta.value;
    if (largest > 0)
        set_limit(self, OPTION_TOLERANCE, seen->max_alpha_delta,
                  largest >= 1 ? ceil(largest) : rounded_up(largest));
    return true;
}

// The distance is 0 for equal images.
static bool measure_pair(void *context, const pairing *pair, pxi_error *error)
{
    tally *self = context;
    pxi_result *found = pxi_compare(pair->actual, pair->golden, self->options, error);
    if (!found)
        return false;
    self->image = pair->set->name;
    note_area(self, (double)found->compared_pixels);
    if (self->options->mode == PXI_MODE_YIQ)
        note_failing(self, 0, (double)pxi_result_yiq(found)->pixels,
                     (double)found->compared_pixels);
    else
        raise_peak(&self->distance,
                   self->options->mode == PXI_MODE_FLIP ? pxi_result_flip(found)->mean
                                                        : 1 - pxi_result_ssim(found)->lowest,
                   self->image);
    pxi_result_free(found);
    return true;
}

static bool choose_for_metric(calibration *self, const renderings *all, tally *seen,
                              pxi_error *error)
{
    if (!renderings_visit(all, true, measure_pair, seen, error))
        return false;
    peak worst = seen->distance;
    double allowed = rounded_up(with_headroom(self, worst.value));
    if (seen->options->mode == PXI_MODE_FLIP)
        set_limit(self, OPTION_MAX_FLIP, worst, fmin(allowed, 1));
    else if (seen->options->mode == PXI_MODE_SSIM)
        set_limit(self, OPTION_MIN_SSIM, (peak){1 - worst.value, worst.image},
                  fmax(floor((1 - allowed) * 1e9) / 1e9, -1));
    else
        set_max_pixels(self, seen, &seen->failing[0]);
    return choose_for_alpha(self, all, seen, error);
}

bool limits_choose(calibration *self, const renderings *all, pxi_error *error)
{
    comparer so_far;
    tally seen = {.options = &so_far.options};
    bool ok = comparer_open(&so_far, &self->rule, error);
    so_far.options.no_causes = true;
    if (ok && so_far.options.mode != PXI_MODE_DRIVER && so_far.options.mode != PXI_MODE_AUTO)
        ok = (so_far.options.mode == PXI_MODE_PIXEL ? choose_for_pixels
                                                    : choose_for_metric)(self, all, &seen, error);
    comparer_close(&so_far);
    return ok;
}
