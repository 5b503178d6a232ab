// The one table of options, which serves the command line, the suite file and --help.
// Its rows are the OPTION(ID, fields...) lines of the .def files in this folder.
#pragma once

#include "base/error.h"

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

// A further check of an option's value. The message need not name the option.
typedef bool option_check(const char *value, pxi_error *error);

typedef struct option {
    const char *name;
    const char *value_name;
    const char *help;
    const char *groups;   // a command takes the option if it names one of these words
    const char *modes;    // the verdict modes that use it; NULL for all
    const char *fallback; // the value when none is given
    double minimum;
    double maximum; // 0 for none
    option_check *check;
    option_type type;
    char letter;
    bool repeatable;
    // It changes neither the images nor what they are held to, so the shards of a run may differ in
    // it. Every other option must be the same in all of them.
    bool incidental;
    bool suite_key; // also a key of a test, and of `defaults`, in the suite file
} option;

typedef enum option_id {
#define OPTION(id, ...) OPTION_##id,
#define OPTION_CHECK(function)
#include "options.inc"
#undef OPTION
#undef OPTION_CHECK
    OPTION_TOTAL
} option_id;

// A .def file declares each check function that its rows name with OPTION_CHECK(function).
#define OPTION(id, ...)
#define OPTION_CHECK(function) bool function(const char *value, pxi_error *error);
#include "options.inc"
#undef OPTION
#undef OPTION_CHECK

extern const option option_table[OPTION_TOTAL];

bool option_in_groups(option_id id, const char *groups);

// A checked value, in the forms that its type has.
typedef struct option_value {
    char *text;
    double number; // also 0 or 1 for a flag, and the place of a choice among the words
    bool percent;
    pxi_rectangle rectangle; // a point is its x and y
} option_value;

// Fills in all but value->text. The message says what was expected, without the option's name.
bool option_parse(option_id id, const char *text, option_value *value, pxi_error *error);
