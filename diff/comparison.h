// A comparison in progress, and the observers that take part in its one pass over the images.
#pragma once

#include "diff/metrics/findings.h"
#include "diff/regions.h"

#define PXI_MOST_WARNINGS 8
#define PXI_FINDING_KINDS (PXI_FINDING_DETAIL + 1)
#define PXI_CAUSE_KINDS (PXI_CAUSE_EDGES_ONLY + 1)
#define PXI_MOST_CAUSES 24

typedef struct pxi_comparison {
    pxi_result result; // first, so that a result leads back to its comparison
    pxi_region_list regions;
    pxi_error warnings[PXI_MOST_WARNINGS];
    size_t warning_count;
    pxi_metric_findings metrics;
    pxi_non_finite actual_non_finite, golden_non_finite;
    pxi_error mismatch; // why the images fail whatever their pixels, or ""
    pxi_metadata_difference metadata[PXI_METADATA_KINDS];
    size_t metadata_count;
    pxi_finding findings[PXI_FINDING_KINDS];
    pxi_finding structure; // that decided the triage, if it has failed
    pxi_cause causes[PXI_MOST_CAUSES];
    size_t finding_count, cause_count;

    // Valid only while pxi_compare() runs.
    const pxi_image *actual, *golden;
    pxi_options options;
} pxi_comparison;

// Observers finish in the order of the list in compare.c, so each sees the findings of those
// before it.
typedef struct pxi_observer {
    // NULL: always.
    bool (*wanted)(const pxi_options *options);
    // Whether it needs the pixels of rows that do not differ. If no observer does, two PNGs with
    // the same bytes may go undecoded, and then no row is seen.
    bool needs_every_row;
    // Whether it needs them only as the surroundings of differences, so not for two such PNGs.
    bool needs_surroundings;
    size_t state_size; // of the zeroed memory that the calls below are given

    // Each may be NULL. release() is called even if begin() failed or was never reached.
    bool (*begin)(void *state, pxi_comparison *comparison, pxi_error *error);
    void (*see_row)(void *state, const pxi_row *row);
    bool (*finish)(void *state, pxi_comparison *comparison, pxi_error *error);
    void (*release)(void *state);
} pxi_observer;

// Fills in the counts, the worst pixel and the regions.
extern const pxi_observer pxi_tally_observer;
// Measures FLIP, SSIM and YIQ, and in their modes says which pixels fail.
extern const pxi_observer pxi_metrics_observer;
// Finds NaN and infinity, and EXR files whose channels or windows differ.
extern const pxi_observer pxi_float_observer;
// Finds what the files declare differently about how they are shown.
extern const pxi_observer pxi_metadata_observer;
// Compares the smaller levels of EXR mip maps and rip maps.
extern const pxi_observer pxi_levels_observer;
// Holds the channels of EXR files that are not among the four compared to the tolerance.
extern const pxi_observer pxi_other_channels_observer;
// Sets the findings, and in driver mode says which pixels fail.
extern const pxi_observer pxi_driver_observer;
// Sets `passed` and `status`.
extern const pxi_observer pxi_verdict_observer;
extern const pxi_observer pxi_triage_observer;
extern const pxi_observer pxi_causes_observer;
extern const pxi_observer pxi_picture_observer;

// The delta over which a pixel fails. Outside pixel mode every differing pixel does, until the
// mode's own observer says otherwise.
double pxi_failing_limit(const pxi_options *options);
// Only the first difference of each kind is kept.
void pxi_add_metadata_difference(pxi_comparison *comparison, pxi_metadata_kind kind,
                                 const char *actual, const char *golden);
// Whether the files have the same bytes and the options trust that. If so, the result says it.
bool pxi_may_skip_decoding(pxi_comparison *comparison);

#define pxi_warn(comparison, ...)                                              \
    pxi_error_set((comparison)->warning_count < PXI_MOST_WARNINGS              \
                      ? &(comparison)->warnings[(comparison)->warning_count++] \
                      : NULL,                                                  \
                  __VA_ARGS__)
