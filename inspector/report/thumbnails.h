// The overview's small pictures.
#pragma once

#include "inspector/report/scene.h"

// A PNG of three pictures in a row: the golden (or the other run), the actual image, and where they
// differ.
bool thumbnails_print(FILE *stream, const scene *shown, pxi_error *error);
