// Private to this folder.
// Changes a rule in its limits and in its wording together.
#pragma once

#include "inspector/options/rule.h"

void rule_state_mode(rule *self);
void rule_set_limit(rule *self, option_id id, double value);
void rule_set_max_percent(rule *self, double percent);
void rule_add_ignored(rule *self, pxi_rectangle box);
void rule_replace_masks(rule *self, const char *path);

// The value of an option that is a number.
double rule_number(const rule *self, option_id id);
// An option's value with its type, as a suite file would give it; or NULL if the rule has none.
json_t *rule_typed_value(const rule *self, option_id id);
