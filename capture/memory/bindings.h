// Asks GL which object a call works on.
#pragma once

#include "capture/gl/api.h"

// GL_TEXTURE_CUBE_MAP for one of its faces, and any other target as it is.
GLenum bindings_whole_target(GLenum target);
// False for a proxy, and for what is no target at all.
bool bindings_has_object(GLenum target);
// What is bound to a target of any type of object, or 0. `unit` is 0 for the active texture unit.
GLuint bindings_object(const struct gl_api *gl, GLenum target, GLenum unit);
// Of the texture that is bound to `target`, or with GL_NONE of the one with that name.
GLint bindings_parameter(const struct gl_api *gl, GLuint name, GLenum target, GLenum parameter,
                         GLint otherwise);
