// What the test clients draw, with nothing but clears, so that it works in every kind of context.
// Include it after the GL declarations.
#pragma once

// The background is (red, green, 128) at alpha 0.4 and depth 1. The top-left 4x2 pixels are opaque
// yellow at depth 0.25.
static inline void draw_pattern(int height, int red, int green)
{
    glDisable(GL_SCISSOR_TEST);
    glClearColor((float)(red % 256) / 255, (float)(green % 256) / 255, 128.0f / 255, 0.4f);
    glClearDepthf(1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, height - 2, 4, 2);
    glClearColor(1, 1, 0, 1);
    glClearDepthf(0.25f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}
