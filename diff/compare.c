#include "diff/comparison.h"

#include "diff/exclusion.h"
#include "diff/modes.h"
#include "image/png/chunks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const pxi_observer *const observers[] = {
    &pxi_tally_observer,    &pxi_metrics_observer, &pxi_float_observer,
    &pxi_metadata_observer, &pxi_levels_observer,  &pxi_other_channels_observer,
    &pxi_driver_observer,   &pxi_verdict_observer, &pxi_triage_observer,
    &pxi_causes_observer,   &pxi_picture_observer,
};
#define OBSERVERS PXI_COUNT(observers)

static bool is_a_limit(double value)
{
    return isfinite(value) && value >= 0;
}

// It would be a check that is silently off.
static const char *find_unused_limit(const pxi_options *options)
{
    pxi_mode mode = options->mode;
    if (options->tolerance > 0 &&
        (mode == PXI_MODE_DRIVER || mode == PXI_MODE_YIQ || mode == PXI_MODE_AUTO))
        return "tolerance";
    if ((options->max_pixels || options->max_pixels_percent > 0) && mode != PXI_MODE_PIXEL &&
        mode != PXI_MODE_YIQ)
        return "max_pixels";
    if (options->max_flip > 0 && mode != PXI_MODE_FLIP)
        return "max_flip";
    return (options->has_min_ssim || options->min_ssim != 0) && mode != PXI_MODE_SSIM ? "min_ssim"
                                                                                      : NULL;
}

static bool check_options(const pxi_options *options, pxi_error *error)
{
    if (!pxi_mode_at(options->mode))
        return pxi_fail(error, "unknown mode %d", (int)options->mode);
    if (!is_a_limit(options->tolerance) || !is_a_limit(options->hard_limit))
        return pxi_fail(error, "the tolerance and the hard limit must be finite and not negative");
    if (options->hard_limit > 0 && !options->has_hard_limit)
        return pxi_fail(error, "hard_limit is set, but has_hard_limit is not");
    if (!is_a_limit(options->max_pixels_percent) || options->max_pixels_percent > 100)
        return pxi_fail(error, "max_pixels_percent must be from 0 to 100");
    if (options->max_pixels && options->max_pixels_percent > 0)
        return pxi_fail(error, "set max_pixels or max_pixels_percent, not both");
    const char *unused = find_unused_limit(options);
    if (unused)
        return pxi_fail(error, "%s mode takes no %s", pxi_mode_at(options->mode)->name, unused);
    if (options->ignore_count && !options->ignore)
        return pxi_fail(error, "ignore_count is set, but ignore is NULL");
    return pxi_metrics_check_options(options, error);
}

// An older caller's struct is shorter. A newer one's is longer, and is fine while it leaves the
// fields that this release lacks at zero.
static bool copy_options(pxi_options *to, const pxi_options *from, pxi_error *error)
{
    if (!from)
        return true;
    if (from->struct_size < offsetof(pxi_options, picture_path))
        return pxi_fail(error, "the options' struct_size is not set; make them with PXI_OPTIONS()");
    for (size_t at = sizeof *to; at < from->struct_size; at++)
        if (((const uint8_t *)from)[at])
            return pxi_fail(error, "an option needs a later libpixinspect than " PXI_VERSION);
    memcpy(to, from, PXI_MIN(from->struct_size, sizeof *to));
    return check_options(to, error);
}

static bool show_row(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    void **states = context;
    for (size_t index = 0; index < OBSERVERS; index++)
        if (states[index] && observers[index]->see_row)
            observers[index]->see_row(states[index], row);
    return true;
}

bool pxi_may_skip_decoding(pxi_comparison *self)
{
    return self->result.identical_files =
               self->result.identical_files || (self->options.trust_identical_files &&
                                                pxi_image_same_bytes(self->actual, self->golden));
}

static bool read_images(pxi_comparison *self, void **states, pxi_error *error)
{
    // A float row that does not differ may still hold NaN.
    bool every_row = self->result.depth == 32, surroundings = false;
    for (size_t index = 0; index < OBSERVERS; index++) {
        every_row |= states[index] && observers[index]->needs_every_row;
        surroundings |= states[index] && observers[index]->needs_surroundings;
    }
    if (!every_row && !pxi_options_exclude(&self->options) &&
        self->golden->codec == &pxi_png_codec && pxi_may_skip_decoding(self))
        return pxi_png_check_structure(self->actual, error);
    return pxi_scan(self->actual, self->golden, &self->options, every_row || surroundings, show_row,
                    states, error);
}

static bool run_observers(pxi_comparison *self, pxi_error *error)
{
    void *states[OBSERVERS] = {0};
    bool sound = true;
    for (size_t index = 0; sound && index < OBSERVERS; index++) {
        const pxi_observer *observer = observers[index];
        if (!observer->wanted || observer->wanted(&self->options))
            sound = (states[index] = pxi_allocate(1, observer->state_size, error)) &&
                    (!observer->begin || observer->begin(states[index], self, error));
    }
    sound = sound && read_images(self, states, error);
    for (size_t index = 0; sound && index < OBSERVERS; index++)
        if (states[index] && observers[index]->finish)
            sound = observers[index]->finish(states[index], self, error);
    for (size_t index = 0; index < OBSERVERS; index++) {
        if (states[index] && observers[index]->release)
            observers[index]->release(states[index]);
        free(states[index]);
    }
    return sound;
}

pxi_result *pxi_compare(const pxi_image *actual, const pxi_image *golden,
                        const pxi_options *options, pxi_error *error)
{
    if (!actual || !golden) {
        pxi_fail(error, "the %s image is NULL", actual ? "golden" : "actual");
        return NULL;
    }
    pxi_comparison *self = pxi_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->actual = actual;
    self->golden = golden;
    self->result.width = PXI_MIN(actual->width, golden->width);
    self->result.height = PXI_MIN(actual->height, golden->height);
    self->result.depth = pxi_format_depth(pxi_format_common(actual->format, golden->format));
    bool sound = copy_options(&self->options, options, error);
    self->result.mode = self->options.mode = pxi_mode_for(self->options.mode, actual, golden);
    if (sound && run_observers(self, error))
        return &self->result;
    pxi_result_free(&self->result);
    return NULL;
}
