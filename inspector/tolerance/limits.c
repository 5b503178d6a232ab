#include "inspector/tolerance/limits.h"

#include "inspector/compare/pair.h"
#include "inspector/tolerance/rule_edits.h"

// The tolerances to choose from: 0, halvings of a step for deep images, whole steps, and doublings
// for float images.
#define HALVINGS 8
#define STEPS 254
#define DOUBLINGS 24
#define TOLERANCES (1 + HALVINGS + STEPS + DOUBLINGS)

typedef struct tally {
    bool ignore_hidden;
    double tolerances[TOLERANCES];
    size_t count;
    uint64_t first_within[TOLERANCES + 1]; // pixels, by the first tolerance that forgives them
    uint64_t excluded;
    double max_delta;
} tally;

static bool tally_row(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    tally *self = context;
    if (row->excluded)
        self->excluded += pxi_set_count(row->excluded, row->width);
    if (!row->differs)
        return true;
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        if (self->ignore_hidden && pxi_set_has(row->hidden, x))
            continue;
        double delta = pxi_row_delta(row, x);
        size_t index = 0;
        while (index < self->count && delta > self->tolerances[index])
            index++;
        self->first_within[index]++;
        self->max_delta = isfinite(delta) ? fmax(self->max_delta, delta) : self->max_delta;
    }
    return true;
}

static void set_limit(calibration *self, option_id id, double needed, double allowed)
{
    rule_set_limit(&self->rule, id, allowed);
    LIST_ADD(self->limits, (chosen_limit){id, needed, allowed});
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

static void set_count(calibration *self, double needed)
{
    set_limit(self, OPTION_MAX_PIXELS, needed, ceil(with_headroom(self, needed)));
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
static bool choose_for_pixels(calibration *self, const renderings *all, const pxi_options *options,
                              pxi_error *error)
{
    tally seen = {.ignore_hidden = options->ignore_hidden};
    list_tolerances(self, &seen);
    double failing[TOLERANCES] = {0};
    for (pairing pair = {0}; renderings_next_pair(all, false, &pair);) {
        seen.excluded = 0;
        for (size_t index = 0; index <= seen.count; index++)
            seen.first_within[index] = 0;
        if (!pxi_scan(pair.actual, pair.golden, options, false, tally_row, &seen, error))
            return false;
        uint64_t over = 0;
        for (size_t index = seen.count; index-- > 0;) {
            over += seen.first_within[index + 1];
            failing[index] = fmax(failing[index], (double)over);
        }
    }
    double compared =
        (double)all->images.items[0]->width * all->images.items[0]->height - (double)seen.excluded;
    size_t best = 0;
    for (size_t index = 1; index < seen.count; index++)
        if ((seen.tolerances[index] - seen.tolerances[best]) * compared <
            (failing[best] - failing[index]) * fmax(255, seen.max_delta))
            best = index;
    set_limit(self, OPTION_TOLERANCE, seen.tolerances[best], seen.tolerances[best]);
    set_count(self, failing[best]);
    double ceiling = with_headroom(self, seen.max_delta);
    if (failing[best] > 0 && (ceiling < 255 || seen.max_delta > 255))
        set_limit(self, OPTION_HARD_LIMIT, seen.max_delta,
                  ceiling >= 1 ? ceil(ceiling) : rounded_up(ceiling));
    return true;
}

// In each mode, 0 for equal images.
static double distance(const pxi_result *found, pxi_mode mode)
{
    if (mode == PXI_MODE_FLIP)
        return pxi_result_flip(found)->mean;
    return mode == PXI_MODE_SSIM ? 1 - pxi_result_ssim(found)->lowest
                                 : (double)pxi_result_yiq(found)->pixels;
}

static bool find_alpha_delta(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    double *largest = context;
    if (!row->differs || row->alpha_squares == 0)
        return true;
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        double actual[4], golden[4];
        pxi_read_pixel(row->actual, row->format, x, actual);
        pxi_read_pixel(row->golden, row->format, x, golden);
        double delta = pxi_pixel_delta((double[4]){actual[3]}, (double[4]){golden[3]}, row->format,
                                       row->copy_scale);
        *largest = isfinite(delta) ? fmax(*largest, delta) : *largest;
    }
    return true;
}

// FLIP and SSIM do not see alpha, so the tolerance covers it.
static bool choose_for_alpha(calibration *self, const renderings *all, const pxi_options *options,
                             pxi_error *error)
{
    if (options->mode == PXI_MODE_YIQ || rule_stated(&self->rule, OPTION_TOLERANCE))
        return true;
    double largest = 0;
    for (pairing pair = {0}; renderings_next_pair(all, false, &pair);)
        if (!pxi_scan(pair.actual, pair.golden, options, false, find_alpha_delta, &largest, error))
            return false;
    if (largest > 0)
        set_limit(self, OPTION_TOLERANCE, largest,
                  largest >= 1 ? ceil(largest) : rounded_up(largest));
    return true;
}

static bool choose_for_metric(calibration *self, const renderings *all, const pxi_options *options,
                              pxi_error *error)
{
    double worst = 0;
    for (pairing pair = {0}; renderings_next_pair(all, true, &pair);) {
        pxi_result *found = pxi_compare(pair.actual, pair.golden, options, error);
        if (!found)
            return false;
        worst = fmax(worst, distance(found, options->mode));
        pxi_result_free(found);
    }
    double allowed = rounded_up(with_headroom(self, worst));
    if (options->mode == PXI_MODE_FLIP)
        set_limit(self, OPTION_MAX_FLIP, worst, fmin(allowed, 1));
    else if (options->mode == PXI_MODE_SSIM)
        set_limit(self, OPTION_MIN_SSIM, 1 - worst, fmax(floor((1 - allowed) * 1e9) / 1e9, -1));
    else
        set_count(self, worst);
    return choose_for_alpha(self, all, options, error);
}

bool limits_choose(calibration *self, const renderings *all, pxi_error *error)
{
    comparer so_far;
    bool ok = comparer_open(&so_far, &self->rule, error);
    so_far.options.no_causes = true;
    if (ok && so_far.options.mode != PXI_MODE_DRIVER)
        ok = (so_far.options.mode == PXI_MODE_PIXEL ? choose_for_pixels : choose_for_metric)(
            self, all, &so_far.options, error);
    comparer_close(&so_far);
    return ok;
}
