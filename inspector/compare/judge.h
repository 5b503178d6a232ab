// Compares one image with its goldens. Whatever goes wrong becomes the result's error.
#pragma once

#include "golden/store.h"
#include "inspector/results/result.h"

typedef struct judge {
    const char *results_folder;
    const char *goldens_folder;
    unsigned threads; // for each comparison
} judge;

// Compares the image with one golden. Without a golden, the image is new.
void judge_image(const judge *self, test_result *result, const char *actual,
                 const pxi_golden *golden, const rule *rule_used);
// The image passes if it matches any of `accepted`; otherwise the result describes the closest.
// `common` is the goldens of no variant, which a variant's golden may predate.
void judge_image_among(const judge *self, test_result *result, const char *actual,
                       pxi_goldens accepted, pxi_goldens common, const rule *rule_used);
// Whether an image that differs from its golden matches the known-wrong picture. If it does not,
// the result's reason says how they differ.
bool judge_known_wrong(const judge *self, test_result *result, const char *actual,
                       const pxi_golden *pinned, const rule *rule_used);
// For a golden whose image was not made. It is an error if the golden cannot be read.
void judge_missing(const judge *self, test_result *result, const char *file);
// Fails if a link makes the image and a golden one file, which would be compared with itself.
bool judge_check_apart(const judge *self, const char *actual, pxi_goldens goldens,
                       pxi_error *error);

// False if the file's format cannot be read. A damaged file of a known format counts as readable.
bool golden_type_is_readable(const char *folder, const char *file, pxi_error *error);
