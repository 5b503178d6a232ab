// What the page is told about a run: a short summary of every result up front, and the rest, as an
// entry, when a result is opened.
#pragma once

#include "inspector/report/entry.h"
#include "inspector/results/run.h"

// How the commands that the page offers find the results and the goldens.
typedef struct page_commands {
    string_list options;
    bool add, allow_blank; // each is given only to the commands that take it
} page_commands;

// `stamp` tells this run's pictures from those of any other, and is part of their addresses.
// `decisions` is what `review` has found in the goldens, and NULL for a page on disk.
void catalogue_print_page(FILE *stream, const run_results *run, const page_commands *commands,
                          const char *stamp, const json_t *decisions);
// The page for one pair, with its entry inside.
void catalogue_print_pair(FILE *stream, scene *loaded, const test_result *result);

bool catalogue_has_entry(const test_result *result);
bool catalogue_has_images(const test_result *result);
// As entry_print(), with the result's log from the folder.
void catalogue_print_entry(FILE *stream, scene *loaded, const char *folder, size_t index,
                           const test_result *result, thumbnails **drawn);
