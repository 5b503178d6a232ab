// The part of a rule and of a result that concerns FLIP, SSIM, YIQ and float images.
#pragma once

#include "inspector/compare/rule.h"

// Whether the option tunes a metric that is measured, whatever the mode.
bool metrics_use_option(const settings *given, option_id id);
// Refuses a mode that lacks its limit.
bool metrics_check(const settings *given, pxi_error *error);
// For a command that compares many pairs, where a map's one path cannot serve.
bool metrics_refuse_maps(const settings *given, pxi_error *error);
void metrics_set_options(const settings *given, pxi_options *options);

// pxi_compare(), and writes the maps that were asked for.
pxi_result *metrics_compare(const pxi_image *actual, const pxi_image *golden, const rule *held_to,
                            pxi_error *error);
// Adds to a result that already has its "metrics" object.
void metrics_describe(const pxi_result *found, const rule *held_to, json_t *result);

// The start of the summary line, and lines for the details. Either may print nothing.
void metrics_print_summary(FILE *stream, const json_t *result);
void metrics_print_details(FILE *stream, const json_t *result);
