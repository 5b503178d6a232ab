// The one table of options, which serves the command line, the suite file and --help.
// Its rows are the OPTION(ID, fields...) lines of the .def files in this folder.
#pragma once

#include "inspector/support/support.h"

typedef enum option_type {
    TYPE_FLAG, // "true" or "false"; on the command line its presence says "true"
    TYPE_TEXT,
    TYPE_PATH,      // text that a suite file gives relative to itself
    TYPE_CHOICE,    // one of the words in value_name, such as "fast|slow"
    TYPE_INTEGER,   // from minimum to maximum
    TYPE_NUMBER,    // likewise, and finite
    TYPE_AMOUNT,    // a count, or a percentage such as "0.5%"
    TYPE_POINT,     // "X,Y"
    TYPE_RECTANGLE, // "X,Y,W,H"
} option_type;

// A command takes the options of the groups that it names.
enum option_group {
    GROUP_APPROVE = 1 << 0,
    GROUP_AT = 1 << 1,
    GROUP_AUDIT = 1 << 2,
    GROUP_BLAME = 1 << 3,
    GROUP_CALIBRATE = 1 << 4,
    GROUP_CAPTURE = 1 << 5,
    GROUP_CHANGES = 1 << 6,
    GROUP_CHECKS = 1 << 7,
    GROUP_DIFF = 1 << 8,
    GROUP_DOCTOR = 1 << 9,
    GROUP_FROM = 1 << 10,
    GROUP_GENERAL = 1 << 11,
    GROUP_GOLDENS = 1 << 12,
    GROUP_INSPECT = 1 << 13,
    GROUP_JOBS = 1 << 14,
    GROUP_LAUNCH = 1 << 15,
    GROUP_LISTING = 1 << 16,
    GROUP_PROFILE = 1 << 17,
    GROUP_PRUNE = 1 << 18,
    GROUP_RENDER = 1 << 19,
    GROUP_RESULTS = 1 << 20,
    GROUP_REVIEW = 1 << 21,
    GROUP_SUITE = 1 << 22,
    GROUP_TEST = 1 << 23,
    GROUP_VARIANT = 1 << 24,
    GROUP_VERDICT = 1 << 25,
    GROUP_WAITS = 1 << 26,
};

#define MODE_BIT(mode) (1u << (mode))

// A further check of an option's value. The message need not name the option.
typedef bool option_check(const char *value, pxi_error *error);

typedef struct option {
    const char *name;
    const char *key; // in the suite file, if that is not the name
    const char *value_name;
    const char *help;
    const char *fallback; // the value when none is given
    const char *keyword;  // of a path: the one value that is not a path
    double minimum;
    double maximum; // 0 for none
    option_check *check;
    unsigned groups; // of enum option_group
    unsigned modes;  // MODE_BIT() of each mode that uses it; 0 for all
    option_type type;
    char letter;
    bool repeatable;
    // It changes neither the images nor how they are judged, so the shards of a run may differ in
    // it. Every other option must be the same in all of them.
    bool incidental;
    bool suite_key; // also a key of a test, and of `defaults`, in the suite file
} option;

typedef enum option_id {
#define OPTION(id, ...) OPTION_##id,
#include "options.inc"
#undef OPTION
    OPTION_TOTAL
} option_id;

extern const option option_table[OPTION_TOTAL];

static inline const char *option_key(const option *row)
{
    return row->key ? row->key : row->name;
}

// The option that a key of the suite file stands for, or OPTION_TOTAL.
option_id option_of_key(const char *key);

// A checked value, in the forms that its type has.
typedef struct option_value {
    char *text;
    double number;           // also 0 or 1 for a flag, and the place of a choice among the words
    pxi_rectangle rectangle; // a point is its x and y
    option_id id;
    bool percent;
    bool inherited; // not written for this test alone, so no error where it does not apply
} option_value;

// The value points to the text. The message says what was expected, without the option's name.
bool option_parse(option_id id, const char *text, option_value *value, pxi_error *error);
