// The results of a suite or of two trees, for CI systems and for people.
#pragma once

#include "inspector/support/json.h"

void write_junit(FILE *stream, const json_t *document);
void write_markdown(FILE *stream, const json_t *document);
// For the terminal. Warnings go to standard error.
void write_text(FILE *stream, const json_t *document, const char *folder);

// What the three share. The caller frees the text.

// One line that says why the result is what it is; may be empty.
char *result_headline(const json_t *result);
// All that there is to say after the headline, as indented lines.
void result_print_all(FILE *stream, const json_t *result);
// Whether it passed against an alternative or a variant's golden, which its headline then names.
bool result_has_caveat(const json_t *result);
// What the counts do not say about a run, as [{"label", "text"}].
json_t *run_remarks(const json_t *document);
// "2 different, 1 new, 40 identical"
char *counts_text(const json_t *document);
// Users' text on one line, with no control character that a terminal would obey.
void print_plainly(FILE *stream, const char *text, size_t length);
