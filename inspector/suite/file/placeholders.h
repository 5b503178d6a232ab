// Fills in {out}, {file} and the like.
#pragma once

#include "inspector/suite/file/suite.h"

#define BUILT_IN_PLACEHOLDERS "out file stem variant image"
// The variable in which a `run` test finds the folder that {out} stands for.
#define OUT_VARIABLE "PIXINSPECT_OUT"

// One run of a test: a file of its `each`, with one combination of its matrix.
typedef struct test_case {
    const suite_test *test;
    char *name; // TEST[/ASSET-PATH][/KEY=VALUE...], which is its folder among the goldens
    char *asset;
    size_t combination;
} test_case;

typedef struct placeholders {
    const test_case *chosen; // NULL outside any test, where only variables have values
    const char *out;         // NULL where there is no such folder
    const char *variant;     // "" for none
    const char *image;       // the name below the case; only for the `when` of overrides, else NULL
    bool rehearsal;          // only the spelling is being checked, so a variable may be unset
    bool names_variables;    // variables and {out} become marks, for placeholders_quote()
} placeholders;

bool is_placeholder_name(const char *text);
// The value of {name}, or NULL if it has none. The caller frees it.
char *placeholder_value(const placeholders *values, const char *name);
// Text that placeholders_fill() turns back into `text`. The caller frees it.
char *placeholders_escape(const char *text);
// Braces that hold no name, ${NAME}, and {{name}} for {name}, stay text. The caller frees it.
char *placeholders_fill(const placeholders *values, const char *text, pxi_error *error);
// As shell_quote(), for a word that was filled with `names_variables`: the shell expands those.
char *placeholders_quote(const char *word);
