// The overview's small pictures.
#pragma once

#include "inspector/report/scene.h"

typedef struct thumbnails thumbnails;

// They are then shown each of the scene's rows.
thumbnails *thumbnails_begin(const scene *shown);
void thumbnails_see_rows(thumbnails *self, const scene_rows *rows);
// A PNG of three pictures in a row: the golden (or the other run), the actual image, and where they
// differ.
bool thumbnails_print(FILE *stream, thumbnails *self, pxi_error *error);
// Takes NULL too.
void thumbnails_free(thumbnails *self);
