// The fixed-function pipeline.
#include "tests/clients/culprits/culprits.h"

#include <EGL/egl.h>
#include <stddef.h>

static void corners(void)
{
    for (int i = 0; i < 4; i++) {
        float u = i == 1 || i == 2, v = i >= 2;
        glTexCoord2f(u, v);
        glVertex2f(2 * u - 1, 2 * v - 1);
    }
}

static void immediate(GLubyte red)
{
    glColor3ub(red, 0, 0);
    glBegin(GL_QUADS); // the line that is blamed
    corners();
    glEnd();
}

enum {
    WHOLE = 1,
    CORNERS,
    BEGIN_ALONE,
    END_ALONE,
    EXECUTED
};

// Each step paints the pixel 20,10 with a red of its own: 1, 2, 3 and so on.
void draw_legacy(void)
{
    IN_GROUP("compile", COMPILE(WHOLE, GL_COMPILE, immediate(2)));
    COMPILE(CORNERS, GL_COMPILE, corners());
    COMPILE(BEGIN_ALONE, GL_COMPILE, glBegin(GL_QUADS));
    COMPILE(END_ALONE, GL_COMPILE, glEnd());
    IN_GROUP("immediate", immediate(1));
    IN_GROUP("list", glCallList(WHOLE));
    IN_GROUP("execute", COMPILE(EXECUTED, GL_COMPILE_AND_EXECUTE, immediate(3)));
    glColor3ub(4, 0, 0);
    IN_GROUP("inner-list", glBegin(GL_QUADS), glCallList(CORNERS), glEnd());
    glColor3ub(5, 0, 0);
    IN_GROUP("halves", glCallList(BEGIN_ALONE), corners(), glCallList(END_ALONE));
    glColor3ub(6, 0, 0);
    IN_GROUP("rect", glRectf(-1, -1, 1, 1));
    glColor3ub(8, 0, 0);
    glWindowPos2i(20, HEIGHT - 1 - 10);
    IN_GROUP("pixels", glDrawPixels(1, 1, GL_RGB, GL_UNSIGNED_BYTE, (GLubyte[4]){7}));
    IN_GROUP("bitmap", glBitmap(1, 1, 0, 0, 0, 0, (GLubyte[4]){0xFF}));
    IN_GROUP("lists", glCallLists(1, GL_UNSIGNED_BYTE, &(GLubyte){EXECUTED}));
    if (given("copy")) {
        glColor3ub(9, 0, 0);
        IN_GROUP("corner", glRectf(-1, -1, -0.5f, -0.5f));
        IN_GROUP("copy", glCopyPixels(1, 1, 1, 1, GL_COLOR));
    }
}

// Render to a texture, the old way.
void draw_legacy_texture(void)
{
    glBindTexture(GL_TEXTURE_2D, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, make_framebuffer("scene", 0));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, WIDTH, HEIGHT, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
    IN_GROUP("clear", glClear(GL_COLOR_BUFFER_BIT));
    IN_GROUP("scene", immediate(50));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (given("unwatched"))
        ((PFNGLTEXTURESUBIMAGE2DEXTPROC)eglGetProcAddress("glTextureSubImage2DEXT"))(
            1, GL_TEXTURE_2D, 0, 20, HEIGHT - 1 - 10, 1, 1, GL_RGB, GL_UNSIGNED_BYTE,
            (GLubyte[4]){60});
    glEnable(GL_TEXTURE_2D);
    IN_GROUP("show", immediate(255));
    glDisable(GL_TEXTURE_2D);
}
