// Private to this folder.
// Finds the image that --image names.
#pragma once

#include "inspector/blame/history.h"

// Puts that image's pixel in the place of the frame's. Fails unless the name means one image.
bool blame_choose_image(history *past, pxi_error *error);
// The names of the images that the frame uses, as a new array.
json_t *blame_list_images(const history *past);
