// What the page is told about a run: a short summary of every result up front, and the rest, as an
// entry, when a result is opened.
#pragma once

#include "inspector/report/scene.h"
#include "inspector/results/run.h"

// `approve_options` are those of the commands that the page offers. `review` is what the server
// tells the page about itself, or NULL.
void catalogue_print_page(FILE *stream, const run_results *run, const string_list *approve_options,
                          const json_t *review);
// The page for one pair, with its entry inside.
void catalogue_print_pair(FILE *stream, scene *loaded, const test_result *result);

bool catalogue_has_entry(const test_result *result);
bool catalogue_has_images(const test_result *result);
// As scene_print_entry(), with the result's log from the folder.
void catalogue_print_entry(FILE *stream, scene *loaded, const char *folder, size_t index,
                           const test_result *result);
