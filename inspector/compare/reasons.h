// Why an image failed: driver mode's findings, and the causes.
#pragma once

#include "inspector/support/json.h"

// Adds "causes" and "findings", and in driver mode "driver".
void reasons_describe(const pxi_result *found, json_t *result);
void reasons_print(FILE *stream, const json_t *result);
// The key in a result's "driver" with the highest score, or NULL.
const char *reasons_highest_score(const json_t *result, double *score);
