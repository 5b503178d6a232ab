// The scene of late.c for the fixed-function pipeline.
#include "tests/clients/culprits/culprits.h"

static void draw_corners(void)
{
    glBegin(GL_TRIANGLE_STRIP);
    for (int i = 0; i < 4; i++) {
        glTexCoord2i(i % 2, i / 2);
        glVertex2i(i % 2, i / 2);
    }
    glEnd();
}

// One framebuffer keeps a deleted texture, and the other has a new one of the same name.
static void draw_on_namesakes(void)
{
    enum {
        NAME = 50
    };
    static GLuint targets[2];
    for (int i = 0; frame == 0 && i < 2; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDeleteTextures(1, &(GLuint){NAME});
        glBindTexture(GL_TEXTURE_2D, NAME);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     (char[WIDTH * HEIGHT * 4]){0});
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        targets[i] = make_framebuffer("namesake", NAME);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, targets[0]);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, targets[1]);
    glRectf((float)frame / 20, 0, (float)frame / 20 + 0.1f, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

// The colour that one frame leaves is that of the next one's square.
// The mipmaps keep the last copy, though the level that they were made from is cleared.
static void use_automatic_mipmaps(void)
{
    static GLuint texture, framebuffer;
    GLint bound;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    if (frame == 0) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, 1);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     (char[WIDTH * HEIGHT * 4]){0});
        framebuffer = make_framebuffer("automatic", texture);
    }
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearColor((float)frame / 30, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glClearColor(0, 0, 0, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!given_now("automatic") && given("upload"))
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "\0\0\0");
    else if (!given_now("automatic"))
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
    if (given_now("automatic")) {
        glLoadIdentity();
        glTranslatef(-1, -1, 0);
        glEnable(GL_TEXTURE_2D);
        draw_corners();
        glDisable(GL_TEXTURE_2D);
    }
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
}

void draw_legacy_late(void)
{
    enum {
        SQUARE = 1,
        TEXTURED
    };
    if (frame == 0) {
        make_texture("history", GL_RGBA8, WIDTH, HEIGHT);
        COMPILE(SQUARE, GL_COMPILE, draw_corners());
        COMPILE(TEXTURED, GL_COMPILE, glEnable(GL_TEXTURE_2D), draw_corners(),
                glDisable(GL_TEXTURE_2D));
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
        glClear(GL_COLOR_BUFFER_BIT);
        if (!given("list"))
            glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
    }
    glClear(GL_COLOR_BUFFER_BIT);
    glLoadIdentity();
    glTranslatef(-1, -1, 0);
    if (given("namesakes"))
        draw_on_namesakes();
    if (given_now("textured-list"))
        glCallList(TEXTURED);
    if (given_now("textured")) {
        glEnable(GL_TEXTURE_2D);
        draw_corners();
        glDisable(GL_TEXTURE_2D);
    }
    glTranslatef((float)frame / 20, 0.8f, 0);
    if (given("list"))
        glCallList(SQUARE);
    else
        draw_corners();
    glBegin(GL_POINTS);
    glColor3ub(frame * 9, 255 - frame * 7, 99);
    glEnd();
    if (given("automatic"))
        use_automatic_mipmaps();
    else if (!given("list") && !given("namesakes"))
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
}
