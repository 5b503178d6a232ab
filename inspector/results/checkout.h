// The git checkout that a suite lies in. It is only looked at, and git is not needed.
#pragma once

#include "inspector/support/json.h"

// The top of the checkout that holds the folder, or NULL. The caller frees it.
char *checkout_top(const char *folder);
// {"id", "head"}: which checkout on which machine, and its branch. NULL outside a checkout.
json_t *checkout_describe(const char *folder);
// Whether a run was made in the checkout that `now` describes, but on another branch. That is never
// so for a CI artifact.
bool checkout_has_switched(const json_t *of_run, const json_t *now);
