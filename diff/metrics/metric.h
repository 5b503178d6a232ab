// What each metric gives the observer that runs them.
#pragma once

#include "diff/comparison.h"
#include "diff/metrics/strip.h"

// What a metric works with. It lasts from begin() to release().
typedef struct pxi_metric_job {
    pxi_comparison *comparison;
    const pxi_strip *strip;
    unsigned workers;
    // Zeros for the strip's ready rows, packed, to be given each compared pixel's error.
    float *errors;
    // NULL, or empty sets for those rows, for a metric that counts pixels to add them to.
    uint64_t *counted;
} pxi_metric_job;

typedef struct pxi_metric_method {
    const char *name;
    pxi_mode mode; // that judges by it
    // How far from a pixel its error can depend on the images.
    uint32_t (*reach)(const pxi_options *options);
    size_t state_size; // of the zeroed memory that the calls below are given

    // All but see_strip() may be NULL. release() is called even if begin() failed.
    bool (*begin)(void *state, const pxi_metric_job *job, pxi_error *error);
    // Is given every strip in order, or none if the files have the same bytes.
    void (*see_strip)(void *state, const pxi_metric_job *job);
    void (*finish)(void *state, pxi_comparison *comparison);
    void (*release)(void *state);
} pxi_metric_method;

extern const pxi_metric_method pxi_flip_method, pxi_ssim_method, pxi_yiq_method;
extern const pxi_metric_method *const pxi_metric_methods[PXI_METRICS];

static inline float *pxi_job_errors(const pxi_metric_job *job, uint32_t y)
{
    return job->errors + (size_t)(y - job->strip->top) * job->strip->width;
}

static inline uint64_t *pxi_job_counted(const pxi_metric_job *job, uint32_t y)
{
    return job->counted + (y - job->strip->top) * pxi_set_words(job->strip->width);
}

static inline bool pxi_row_excludes(const pxi_row *row, size_t x)
{
    return row->excluded && pxi_set_has(row->excluded, x);
}

// One sample of an RGBA row, in 8-bit steps.
static inline double pxi_sample_in_steps(const uint8_t *row, pxi_format format, size_t index)
{
    if (format == PXI_FORMAT_RGBA8)
        return row[index];
    if (format == PXI_FORMAT_RGBA16)
        return ((const uint16_t *)row)[index] / 257.0;
    return ((const float *)row)[index] * 255.0;
}
