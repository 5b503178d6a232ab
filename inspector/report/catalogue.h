// What the page is told about a results folder: a short line for every result up front, and the
// rest, as an entry, when a result is opened.
#pragma once

#include "inspector/report/scene.h"

// `review` is what the server tells the page about itself, or NULL.
void catalogue_print_page(FILE *stream, const json_t *document, const json_t *review);

bool catalogue_has_entry(const json_t *result);
bool catalogue_has_images(const json_t *result);

// Loads the result's images from the folder.
void catalogue_load_scene(scene *loaded, const char *folder, const json_t *result);
// As scene_print_entry(), with the result's log.
void catalogue_print_entry(FILE *stream, const scene *loaded, const char *folder, size_t index,
                           const json_t *result);

// The page for one pair, with its entry inside.
void catalogue_print_pair(FILE *stream, const scene *loaded, const json_t *result);
