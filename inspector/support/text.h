// Strings on the heap. In the tool's structs, a string that is absent is NULL.
#pragma once

#include "base/error.h"

#include <math.h>
#include <stdio.h>

static inline const char *or_empty(const char *text)
{
    return text ? text : "";
}

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

// Without the sign of a zero or of a NaN, which printf() would show.
static inline double printable(double value)
{
    return isnan(value) ? NAN : value + 0.0;
}

// NULL counts as "".
bool text_equals(const char *first, const char *second);
bool text_starts_with(const char *text, const char *start);

// A copy for the caller to free, or NULL for NULL and for "".
char *text_unless_empty(const char *text);
// Frees *text and puts a copy of `value`, which may be NULL, in its place.
void text_set(char **text, const char *value);
// *text may start as NULL.
void text_append(char **text, const char *format, ...) PXI_PRINTF(2);

bool text_is_utf8(const char *text);
// A copy in which each byte that is not UTF-8 has become U+FFFD. The caller frees it.
char *text_as_utf8(const char *text);

// Collects what is printed to a stream.
typedef struct text_builder {
    FILE *stream;
    char *text;
    size_t size;
} text_builder;

FILE *text_builder_open(text_builder *self);
// Closes the stream, and returns the text for the caller to free.
char *text_builder_finish(text_builder *self) __attribute__((returns_nonnull));

// The text of these lasts until the end of the statement.
typedef struct short_text {
    char text[48];
} short_text;

// With separators, such as "307,200".
short_text format_count(uint64_t count);
// As "X,Y,W,H".
short_text format_box(pxi_rectangle box);
// The start of the last line that is not blank. `length` gets its length, without trailing blanks.
const char *text_last_line(const char *text, int *length);
