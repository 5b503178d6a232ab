// The images of one result, decoded at the depth at which they were compared.
#pragma once

#include "image/image.h"
#include "inspector/compare/rule.h"

typedef enum scene_side {
    SIDE_GOLDEN,
    SIDE_ACTUAL,
    SIDE_OTHER, // another run of an unstable test
    SIDE_TOTAL,
} scene_side;

typedef struct scene {
    pxi_pixels sides[SIDE_TOTAL]; // RGBA; no data where there is no such image
    pxi_pixels excluded;          // a byte for each pixel of the overlap, if the rule excludes any
    rule held_to;
    json_t *problems; // why something is left out, for the page to show
} scene;

// Any path may be NULL.
void scene_load(scene *self, const char *const paths[SIDE_TOTAL], const settings *given);
// What the options point to must outlive the scene.
void scene_load_pair(scene *self, const pxi_image *actual, const pxi_image *golden,
                     const pxi_options *options);
void scene_release(scene *self);

// One of its sides as an image, which the caller closes.
pxi_image *scene_wrap(const pxi_pixels *side);

// Prints the script that hands the page this result and its samples, as entries[index].
void scene_print_entry(FILE *stream, const scene *self, size_t index, const json_t *result);

// A PNG of three small pictures in a row: the golden (or the other run), the actual and where
// they differ.
bool scene_print_thumbnails(FILE *stream, const scene *self, pxi_error *error);
