// Reaches EGL and GL through libepoxy, and makes one error in frame 2.
#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include "tests/clients/headless.h"
#include "tests/clients/pattern.h"

int main(void)
{
    if (!open_headless())
        return 1;
    glDisable(GL_DEBUG_OUTPUT);
    for (int frame = 0; frame < 100; frame++) {
        if (frame == 2)
            glLineWidth(-1);
        draw_pattern(17, frame, 0);
        eglSwapBuffers(display, surface);
    }
    return 0;
}
