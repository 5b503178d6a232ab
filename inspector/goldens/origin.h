// Private to this folder.
// Whether a result is of a test and an asset that the suite still has. After a switch of branches
// it may not be, and its image would then be the wrong golden.
#pragma once

#include "inspector/suite/file/image_set.h"
#include "inspector/suite/file/stamps.h"

// Only the tests that are asked about are expanded, so that the others may lack their files.
typedef struct origin_checker {
    plan whole;
    const suite_test *test; // whose cases the plan holds
    size_t place;           // of the case that was asked about last
    const char *variant;    // that the two stamps of that case are for; NULL before the first
    digest test_stamp, assets_stamp;
    image_set images; // of that case, if they have been needed
} origin_checker;

// Release the checker whatever this returns.
bool origin_checker_open(origin_checker *self, const char *suite_file, pxi_error *error);
// `variant` is that of the result's run. Results of one case are best given together.
bool origin_check(origin_checker *self, const test_result *result, const char *variant,
                  pxi_error *error);
// For a result that has passed origin_check(): the image of an `images` test must be the file that
// ran. Such files are often built, so this holds only where another branch may have replaced them.
bool origin_check_image(origin_checker *self, const test_result *result, pxi_error *error);
void origin_checker_release(origin_checker *self);
