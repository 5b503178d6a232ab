// Draws three frames of the pattern with OSMesa. With an argument, the second has a GL error.
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

#include "tests/clients/pattern.h"

#include <stddef.h>

int main(int count, char **words)
{
    (void)words;
    static unsigned char pixels[17][33][4];
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_RGBA, 24, 0, 0, NULL);
    if (!context || !OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, 33, 17))
        return 1;
    for (int frame = 0; frame < 3; frame++) {
        draw_pattern(17, frame, 0);
        if (count > 1 && frame == 1)
            glEnable(0);
        glFinish();
        if (pixels[0][0][0] != frame)
            return 1;
    }
    OSMesaDestroyContext(context);
    return 0;
}
