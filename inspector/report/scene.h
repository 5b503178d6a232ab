// The images of one result, decoded at the depth at which they were compared.
#pragma once

#include "inspector/options/masks.h"
#include "inspector/results/result.h"

typedef enum scene_side {
    SIDE_GOLDEN,
    SIDE_ACTUAL,
    SIDE_OTHER,    // another run of an unstable test
    SIDE_CHANGING, // marks what kept changing during a wait that never ended
    SIDE_TOTAL,
} scene_side;

typedef struct scene {
    pxi_pixels sides[SIDE_TOTAL]; // RGBA; no data where there is no such image
    pxi_pixels excluded;          // a byte for each pixel of the overlap, if the rule excludes any
    pxi_options options;          // those of the comparison, with the metrics that it measured
    unsigned copy_scale;          // of the pair that the page opens on: see diff/float_copies.h
    joined_mask mask;
    string_list problems; // why something is left out, for the page to show
} scene;

// The result, and what `options` points to, must outlive the scene.
void scene_load(scene *self, const char *folder, const test_result *result);
void scene_load_pair(scene *self, const pxi_image *actual, const pxi_image *golden,
                     const pxi_options *options, const comparison *compared);
void scene_release(scene *self);

// The file that the page shows as the result's own picture, if the result has it.
file_role scene_actual_role(const test_result *result);
// The path of one of the result's files, for the caller to free. NULL if the result has none, or if
// it cannot be had, which is then among the problems.
char *scene_find_file(scene *self, const char *folder, const test_result *result, file_role role);

// One of its sides as an image, which the caller closes.
pxi_image *scene_wrap(const pxi_pixels *side);

// Prints the script that hands the page a result and its samples, as entries[index].
void scene_print_entry(FILE *stream, scene *self, size_t index, const json_t *result);
