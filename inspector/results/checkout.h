// The git checkout that a suite lies in. It is only looked at, and git is not needed.
#pragma once

#include "inspector/support/support.h"

typedef struct checkout {
    char *id;   // tells which checkout on which machine it is
    char *head; // its branch, as the file HEAD gives it
} checkout;

extern const schema checkout_schema;

// The top of the checkout that holds the folder, or NULL. The caller frees it.
char *checkout_top(const char *folder);
// NULL outside a checkout.
checkout *checkout_describe(const char *folder);
// Whether a run was made in the checkout that `now` describes, but on another branch. That is never
// so for a CI artifact. Either may be NULL.
bool checkout_has_switched(const checkout *of_run, const checkout *now);
