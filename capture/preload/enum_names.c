#include "capture/preload/enum_names.h"

#include <stddef.h>

// The build writes the functions, from gl.xml and enum_names.txt.
#include "gl_enum_names.inc"
