// Images, each with its name below its case.
#pragma once

#include "inspector/suite/file/recipe.h"

typedef struct image_set {
    pxi_paths paths, names; // in step, by name
    pxi_paths left_out;     // the paths of the files that are no images
} image_set;

// The images of an `images` test, or those in a folder. Names that collide are an error.
bool image_set_of_patterns(image_set *set, const suite *source, const recipe *made,
                           pxi_error *error);
bool image_set_of_folder(image_set *set, const char *folder, pxi_error *error);
// Fails for an image among the goldens, which would pass against itself or be pruned.
bool image_set_check_apart(const image_set *set, const char *goldens, pxi_error *error);
// The path of the image with this name, or NULL.
const char *image_set_find(const image_set *set, const char *name);
void image_set_release(image_set *set);
