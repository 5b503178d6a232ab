// Private to this folder.
// Turns the hook's account of a call into an entry of the result.
#pragma once

#include "inspector/blame/history.h"

// A new entry of "writes" for one point of a call. `point` may be NULL.
json_t *history_describe(const history *past, const json_t *call, const json_t *point);
// A new description of the image that a sample, a read or the frame names.
json_t *history_describe_image(const history *past, const json_t *owner);
// "texture 3 "albedo"", for the caller to free.
char *blame_image_name(const json_t *image);
