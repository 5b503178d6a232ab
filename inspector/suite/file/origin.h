// Whether a result is of a test and an asset that the suite still has. After a switch of branches
// it may not be, and its image would then be the wrong golden.
#pragma once

#include "inspector/suite/file/stamps.h"

// What one case was made from.
typedef struct origin {
    digest test, assets;
} origin;

// An asset that cannot be read has no stamp, and approval then goes by its name alone.
origin origin_of(const plan *whole, const planned_case *chosen);
void origin_record(const origin *self, json_t *result);

// Only the tests that are asked about are expanded, so that the others may lack their files.
typedef struct origin_checker {
    plan whole;
    const suite_test *test; // whose cases the plan holds
    size_t place;           // of the case that was asked about last
    const char *variant;    // with `present`, of that case; NULL before the first
    origin present;
    image_set images; // of that case, if they have been needed
} origin_checker;

// Release the checker whatever this returns.
bool origin_checker_open(origin_checker *self, const char *suite_file, pxi_error *error);
// `variant` is that of the result's run. Results of one case are best given together.
bool origin_check(origin_checker *self, const json_t *result, const char *variant,
                  pxi_error *error);
// For a result that has passed origin_check(): the image of an `images` test must be the file that
// ran. Such files are often built, so this holds only where another branch may have replaced them.
bool origin_check_image(origin_checker *self, const json_t *result, pxi_error *error);
void origin_checker_release(origin_checker *self);
