// Private to this folder.
// What the terminal, JUnit and Markdown all say about results.
#pragma once

#include "inspector/results/run.h"

// One line that says why the result is what it is; may be empty. The caller frees it.
char *result_headline(const test_result *result);
// All that there is to say after the headline, as indented lines. They end with the commands.
void result_print_details(FILE *stream, const test_result *result);
void result_print_commands(FILE *stream, const test_result *result);
// A labelled line, or nothing if the text is NULL or empty.
void print_field(FILE *stream, const char *label, const char *text);
// Such as "2 different, 1 new, 40 identical".
void print_counts(FILE *stream, const run_results *run);
