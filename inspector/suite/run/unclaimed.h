// The goldens that lie in the folder of none of a suite's cases.
#pragma once

#include "inspector/compare/judge.h"
#include "inspector/suite/file/plan.h"

// A "missing" result for each, except those of another suite file, which the document's
// "shared_goldens" counts by that file. `with_images` copies the goldens into the results.
json_t *unclaimed_results(const plan *whole, const judge *judging, const char *rerun,
                          bool with_images, json_t *document);
