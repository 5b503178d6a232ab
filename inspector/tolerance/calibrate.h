// Works out the tightest rule that accepts several good renderings. docs/tolerances.md describes
// the JSON.
#pragma once

#include "inspector/results/comparison.h"
#include "inspector/tolerance/audit.h"

// The golden and the renderings are all images of one picture, or all folders of pictures.
typedef struct calibration_request {
    const char *golden;      // what each rendering is compared with; if NULL, every other rendering
    char *const *renderings; // ends with NULL
    const char *mask_output; // NULL leaves out unstable regions as rectangles
    double headroom_percent;
    bool no_mask;
} calibration_request;

typedef struct chosen_limit {
    option_id option;
    double needed, allowed;
    char *image; // that needs most, by its path below the folders; NULL if files were given
    bool is_percent;
} chosen_limit;

// A pair that even the chosen rule fails.
typedef struct rejected_pair {
    comparison compared;
    char *actual, *golden;
} rejected_pair;

// The flags say how far the work got.
typedef struct calibration {
    rule rule; // starts as what was given, and gains what is worked out
    uint64_t image_count, unstable_region_count;
    LIST_OF(pxi_region) unstable_regions; // the largest, if there are very many
    double unstable_share, headroom_percent, driver_score;
    char *mask; // the file that was written
    LIST_OF(chosen_limit) limits;
    LIST_OF(rejected_pair) rejected;
    audit_findings *audit;
    // Only for folders.
    uint64_t picture_count;
    string_list unpaired, structural; // paths below the folders
    char *audited;                    // the picture in which the rule misses most
    char *problem;                    // why there is no rule
    bool has_regions, has_limits, has_rejected, has_rule;
} calibration;

extern const schema calibration_schema;

// `self` starts as zero, but for its rule.
exit_status calibrate(calibration *self, const calibration_request *request, pxi_error *error);
