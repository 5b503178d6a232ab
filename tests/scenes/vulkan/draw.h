/* What the Vulkan scenes draw with. Window coordinates start at the top left. */
#ifndef SCENES_VULKAN_DRAW_H
#define SCENES_VULKAN_DRAW_H

#include "tests/scenes/shape.h"
#include "tests/scenes/vulkan/gpu.h"

/* The zero value paints every shape over what is there. */
typedef struct {
    bool depth_test; /* less than */
    bool blend;      /* by source alpha */
    VkCullModeFlags cull;
    bool flip_viewport; /* a negative height */
} draw_state;

/* Starts a scene's one render pass, on a four-byte RGBA format. */
void draw_begin(VkFormat format);
void draw_shapes(draw_state state, shape *figures, int count);

void draw_open(void);
/* Ends the pass, runs it and reads the picture back. */
void draw_finish(uint8_t *pixels);
void draw_mark_frame(const char *name);
void draw_close(void);

#endif
