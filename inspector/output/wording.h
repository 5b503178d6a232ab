// Private to this folder.
// What the terminal, JUnit and Markdown all say about results.
#pragma once

#include "inspector/results/run.h"

// One line that says why the result is what it is; may be empty. The caller frees it.
char *result_headline(const test_result *result);
// The same with its triage and its causes, for where no details follow.
char *result_headline_with_kinds(const test_result *result);
// Its status, or "renamed".
const char *result_status_word(const test_result *result);
// Its `rerun`, or NULL if it passed, or is only a golden whose image is gone.
const char *result_rerun_to_offer(const test_result *result);
// All that there is to say after the headline, as indented lines. They end with the commands.
void result_print_details(FILE *stream, const test_result *result);
// A labelled line, or nothing if the text is NULL or empty.
void print_field(FILE *stream, const char *label, const char *text);
// Such as "2 different, 1 new, 40 identical".
void print_counts(FILE *stream, const run_results *run);
// Such as " from BEFORE to AFTER" or " against FOLDER", where the suite file does not say what a
// run was about; else "". The caller frees it.
char *run_span(const run_results *run);
