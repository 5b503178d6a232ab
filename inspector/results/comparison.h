// What comparing two images found. docs/diff.md describes its JSON.
#pragma once

#include "diff/comparison.h"
#include "inspector/options/rule.h"
#include "inspector/results/status.h"

typedef struct image_size {
    uint32_t width, height;
} image_size;

// The first pixel with the largest delta. Samples are RGBA, at the depth of the comparison.
typedef struct worst_pixel {
    uint32_t x, y;
    double actual[4], golden[4], difference[4];
} worst_pixel;

// Something that the two files declare differently about how they are shown.
typedef struct metadata_difference {
    pxi_metadata_kind kind;
    char *actual, *golden;
} metadata_difference;

// A pxi_cause. The flags say which of the figures its kind has.
typedef struct cause {
    char *text;
    char *order;     // of swapped channels
    char *direction; // of an sRGB or alpha conversion
    double explained, gain[3], offset[3], colour[4], golden_colour[4];
    pxi_rectangle box;
    pxi_cause_kind kind;
    int32_t dx, dy;
    bool has_shift, has_gain, has_colour, has_golden_colour, has_box;
} cause;

// Structure that driver mode's analysis found.
typedef struct driver_finding {
    pxi_finding_kind kind;
    pxi_rectangle box;
    char *text;
    double score; // as a multiple of the limit
} driver_finding;

typedef struct flip_figures {
    pxi_flip flip;
    bool is_hdr;
} flip_figures;

typedef struct yiq_figures {
    pxi_yiq yiq;
    double threshold;
} yiq_figures;

// pxi_result explains the counts. A pointer is NULL for what was not measured, or not found.
typedef struct comparison {
    result_status status;
    pxi_mode mode;     // that judged it, which is never auto
    char *mode_reason; // if the rule's mode is auto: what that chose, and why
    rule rule;
    uint32_t width, height, depth;
    uint64_t compared_pixels, differing_pixels, failing_pixels, allowed_pixels, hidden_pixels,
        failing_hidden_pixels, hard_limit_pixels, non_finite_pixels, alpha_pixels, region_count;
    image_size *actual_size, *golden_size; // if they differ
    double max_delta, rmse, psnr;
    worst_pixel *worst;
    LIST_OF(pxi_region) regions;
    LIST_OF(metadata_difference) metadata;
    LIST_OF(cause) causes;
    LIST_OF(driver_finding) findings;
    pxi_triage triage;
    driver_finding *structure; // that decided the triage
    double driver_scores[PXI_FINDING_KINDS];
    flip_figures *flip;
    pxi_ssim *ssim;
    yiq_figures *yiq;
    pxi_non_finite *actual_non_finite, *golden_non_finite;
    char *mismatch; // how two EXR files differ beyond the four compared channels
    string_list warnings;
    char *renderer, *golden_renderer;
    bool passed, identical_files, other_channels_differ, has_alpha_pixels, has_driver_scores;
    bool fully_explained; // by its causes
    bool has_metadata;    // false in a stored result whose files' metadata was not compared
} comparison;

extern const schema comparison_schema;

// Takes the figures from the library's result.
comparison comparison_of(const pxi_result *found, const rule *rule_used, const pxi_image *actual,
                         const pxi_image *golden);
// Whether auto mode chose driver mode. `self` may be NULL.
bool comparison_is_across_renderers(const comparison *self);
// The highest of driver mode's scores, and its kind. 0 in any other mode.
double comparison_driver_score(const comparison *self, pxi_finding_kind *kind);
