// The names of GL's constants, without GL_. Each function returns NULL for a value that is not in
// its part of enum_names.txt.
#pragma once

#include <GL/gl.h>

// Formats, types, targets and the values of state. 0 and 1 are ZERO and ONE.
const char *gl_enum_name(GLenum value);
const char *gl_primitive_name(GLenum value);
const char *gl_error_name(GLenum value);
