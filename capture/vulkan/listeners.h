/* Stands between validation and the program's own callbacks, which must not hear the mistakes that
 * proof.c makes on purpose. */
#ifndef CAPTURE_VULKAN_LISTENERS_H
#define CAPTURE_VULKAN_LISTENERS_H

#include "capture/vulkan/layer.h"

/* Frees a list of them, once its instance has gone. */
void listeners_release(struct listener *listeners);

#endif
