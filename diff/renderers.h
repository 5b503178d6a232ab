// Tells from the names that images carry whether one renderer drew both.
#pragma once

#include <stdbool.h>

// Whether both texts name a renderer, and not the same one. Auto mode is exact unless this holds,
// so it overlooks what an update or another API changes in a name.
bool pxi_renderers_differ(const char *first, const char *second);
// Whether the text has anything to tell a renderer by.
bool pxi_names_renderer(const char *text);
