// Reads a scene's images, once, for all that the page needs of them.
#pragma once

#include "inspector/report/thumbnails.h"

// Prints the script that hands the page a result and its samples, as entries[index]. Unless `drawn`
// is NULL, it gets the thumbnails, for the caller to free.
void entry_print(FILE *stream, scene *shown, size_t index, const json_t *result,
                 thumbnails **drawn);
// The thumbnails alone.
thumbnails *entry_draw_thumbnails(scene *shown);
