// The images of one result, read a row at a time at the depth at which they were compared.
#pragma once

#include "diff/exclusion.h"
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
    const pxi_image *sides[SIDE_TOTAL]; // NULL where there is no such image, or it cannot be shown
    pxi_image *opened[SIDE_TOTAL];      // those that the scene closes
    pxi_format format;                  // RGBA
    pxi_options options; // those of the comparison, with the metrics that it measured
    joined_mask mask;
    string_list problems; // why something is left out, for the page to show
} scene;

// The result, the images, and what `options` points to, must outlive the scene.
void scene_open(scene *self, const char *folder, const test_result *result);
void scene_open_pair(scene *self, const pxi_image *actual, const pxi_image *golden,
                     const pxi_options *options, const comparison *compared);
void scene_close(scene *self);

// The file that the page shows as the result's own picture, if the result has it.
file_role scene_actual_role(const test_result *result);
// The path of one of the result's files, for the caller to free. NULL if the result has none, or if
// it cannot be had, which is then among the problems.
char *scene_find_file(scene *self, const char *folder, const test_result *result, file_role role);

// The side that the page first shows beside the actual image.
scene_side scene_counterpart(const scene *self);
// Of those two: see diff/float_copies.h.
unsigned scene_copy_scale(const scene *self);

// Goes down all the sides together.
typedef struct scene_rows {
    uint32_t y;
    const uint8_t *of[SIDE_TOTAL]; // padded to whole blocks; NULL below a side's last row
    const uint64_t *excluded;      // NULL where the rule excludes nothing
    uint32_t excluded_width, excluded_height;

    scene *shown;
    bool has_failed;
    uint32_t next_row;
    pxi_exclusion exclusion;
    struct side_reader {
        pxi_reader *reader;
        pxi_pixels band;
        uint8_t *converted;
    } readers[SIDE_TOTAL];
} scene_rows;

void scene_rows_open(scene_rows *self, scene *shown);
// False after the last row, or if something could not be read.
bool scene_rows_next(scene_rows *self);
// False if something could not be read. It is then among the problems and no longer in the scene,
// and the rows must be read again.
bool scene_rows_close(scene_rows *self);
