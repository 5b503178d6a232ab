// A profile's heap allocations, and its time blocked on locks. docs/memory.md explains the figures.
#pragma once

#include "inspector/profile/keyed_list.h"

// All figures are for the mean frame.
typedef struct tally_row {
    double count, amount; // in bytes or in milliseconds
    string_list stack;    // of a caller
    bool in_bytes, in_ms;
} tally_row;

typedef struct tally_figures {
    tally_row program, driver;
    KEYED_LIST_OF(tally_row) callers;
} tally_figures;

extern const schema tally_figures_schema;

// Makes the runs that the options or the budget ask for, and adds their figures to the profile. The
// two are apart, because finding an allocation's caller would keep the program's locks held.
struct measurement;
struct budget;
bool tallies_measure(struct measurement *taken, const struct budget *allowance, pxi_error *error);
