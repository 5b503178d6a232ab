#pragma once

#include "base/error.h"

#include <stdio.h>

typedef enum text_style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_CAUTION,
} text_style;

// True on a terminal, unless $NO_COLOR is set.
bool terminal_has_colour(FILE *stream);
// The escape sequence that starts a style, or "" where there is no colour.
const char *terminal_style(FILE *stream, text_style style);

// Prints a block in this colour and a space, or nothing where there is no colour.
void terminal_swatch(FILE *stream, const double rgba[4], unsigned depth);

// Starts a line of details in printf(), and takes its label.
#define LABEL "  %-12s "

// Users' text on one line, with no control character that a terminal would obey.
void print_plainly(FILE *stream, const char *text, size_t length);

// "pixinspect: warning: ..." on standard error.
void terminal_warn(const char *format, ...) PXI_PRINTF(1);
