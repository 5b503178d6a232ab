// Scenes that draw straight into the window.
#include "tests/clients/culprits/culprits.h"

#include <stdio.h>
#include <string.h>

static void clear_window(void)
{
    glClearColor(0, 0, 0.2f, 1);
    IN_GROUP("clear", glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT));
}

static GLuint make_glass(void)
{
    char source[256];
    snprintf(source, sizeof source,
             "in vec2 uv;\n"
             "uniform sampler2D pane;\n"
             "layout(std140) uniform Light { vec4 strength; };\n"
             "out vec4 colour;\n"
             "void main() {\n"
             "    colour = texture(pane, uv) * strength%s;\n"
             "}\n",
             given("shader") ? ".wwwx * 0.5" : "");
    // The label has a quote, an escape sequence and a byte that is not UTF-8.
    make_texture(given("label") ? "caf\xc3\xa9 \"\033[2J\xff" : "pane", GL_RGBA8, 1, 2);
    const GLubyte texels[] = {0, 0, 90, 255, 0, given("texture") ? 100 : 200, 0, 255};
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, 16, (float[]){1, given("block") ? 0.5f : 1, 1, 1},
                 GL_STATIC_DRAW);
    return make_program("glass", source);
}

static void draw_glass(GLuint glass)
{
    glEnable(given("blend") ? GL_DITHER : GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDepthMask(GL_FALSE);
    glEnable(GL_SCISSOR_TEST);
    glScissor(4, 4, given("scissor") ? 10 : 56, 40);
    place(glass, 0, 0, 1, 1, 0.25f);
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT, NULL); // the culprit
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

// The pixel 20,10 is on the wall, behind the glass.
void draw_forward(void)
{
    static GLuint glass;
    if (!glass && given("renamed"))
        make_program("spare", "void main() {}\n"), make_texture("spare", GL_R8, 1, 1);
    if (!glass)
        glass = make_glass();
    GLuint plain = plain_program();
    clear_window();
    glEnable(GL_DEPTH_TEST);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "scene");
    place(plain, 0, 0, 1, 0.25f, 0.5f);
    tint(plain, 9, 9, 9, 255);
    if (!given("floorless"))
        IN_GROUP("floor", draw_square());
    place(plain, 0, 0.5f, 0.5f, 1, 0.5f);
    tint(plain, given("uniform") ? 51 : 102, 0, 0, 255);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 7, 0xFF);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    if (!given("skip"))
        IN_GROUP("wall", draw_square());
    glDisable(GL_STENCIL_TEST);
    place(plain, 0, 0, 1, 1, 0.75f);
    tint(plain, 0, 0, 255, 255);
    glDepthFunc(given("depth") ? GL_ALWAYS : GL_LESS);
    IN_GROUP("sky", draw_square());
    glDepthFunc(GL_LESS);
    if (given("ghost")) { // writes depth alone, and so hides the glass
        glColorMask(0, 0, 0, 0);
        place(plain, 0, 0, 1, 1, 0.125f);
        IN_GROUP("ghost", draw_square());
        glColorMask(1, 1, 1, 1);
    }
    IN_GROUP("glass", draw_glass(glass));
    glPopDebugGroup();
}

// Each call paints the whole window with a red of its own: 1, 2, 3 and so on.
void draw_kinds(void)
{
    const GLenum strip = GL_TRIANGLE_STRIP, type = GL_UNSIGNED_SHORT;
    const void *offset = NULL;
    GLuint plain = plain_program(), commands;
    int red = 0;
    glGenBuffers(1, &commands);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands);
    glBufferData(GL_DRAW_INDIRECT_BUFFER, 20, (GLuint[]){4, 1, 0, 0, 0}, GL_STATIC_DRAW);
    place(plain, 0, 0, 1, 1, 0);
    if (!given("gles")) // Mesa's glClearBuffer does nothing to a pbuffer's GL_BACK
        glDrawBuffer(GL_FRONT);
#define NEXT(call) (tint(plain, ++red, 0, 0, 255), call)
    NEXT(glDrawArrays(strip, 0, 4));
    NEXT(glDrawElements(strip, 4, type, NULL));
    NEXT(glDrawRangeElements(strip, 0, 3, 4, type, NULL));
    NEXT(glDrawArraysInstanced(strip, 0, 4, 2));
    NEXT(glDrawElementsInstanced(strip, 4, type, NULL, 2));
    NEXT(glDrawElementsBaseVertex(strip, 4, type, NULL, 0));
    NEXT(glDrawRangeElementsBaseVertex(strip, 0, 3, 4, type, NULL, 0));
    NEXT(glDrawElementsInstancedBaseVertex(strip, 4, type, NULL, 2, 0));
    NEXT(glDrawArraysIndirect(strip, NULL));
    NEXT(glDrawElementsIndirect(strip, type, NULL));
    NEXT(glClearBufferfv(GL_COLOR, 0, (float[]){red / 255.f, 0, 0, 1}));
    if (!given("gles")) {
        NEXT(glMultiDrawArrays(strip, &(GLint){0}, &(GLsizei){4}, 1));
        NEXT(glMultiDrawElements(strip, &(GLsizei){4}, type, &offset, 1));
        NEXT(glMultiDrawElementsBaseVertex(strip, &(GLsizei){4}, type, &offset, 1, &(GLint){0}));
        NEXT(glMultiDrawArraysIndirect(strip, NULL, 1, 0));
        NEXT(glMultiDrawElementsIndirect(strip, type, NULL, 1, 0));
        NEXT(glDrawArraysInstancedBaseInstance(strip, 0, 4, 1, 0));
        NEXT(glDrawElementsInstancedBaseInstance(strip, 4, type, NULL, 1, 0));
        NEXT(glDrawElementsInstancedBaseVertexBaseInstance(strip, 4, type, NULL, 1, 0, 0));
        GLuint other = make_framebuffer("other", make_texture("other", GL_RGBA8, 8, 8));
        NEXT(glClearNamedFramebufferfv(0, GL_COLOR, 0, (float[]){red / 255.f, 0, 0, 1}));
        glDeleteFramebuffers(1, &other);
    }
#undef NEXT
    glDeleteBuffers(1, &commands);
}

// Thousands of draws, of which one in 64 passes over any one pixel.
void draw_crowd(void)
{
    GLuint plain = plain_program();
    clear_window();
    for (int i = 0; i < 2048; i++) {
        place(plain, i % WIDTH / (float)WIDTH, 0, (i % WIDTH + 1) / (float)WIDTH, 1, 0);
        tint(plain, i / WIDTH + 1, 0, 0, 255);
        if (i != 1044 || !given("skip"))
            draw_square();
    }
}

// Every setting that could spoil a read, or that a careless reader would disturb.
void draw_awkward(void)
{
    static GLuint show, texture, framebuffer, buffer, query;
    if (!show) {
        show = make_program("show", "in vec2 uv; uniform sampler2D source; out vec4 colour;\n"
                                    "void main() { colour = texture(source, uv.yx); }\n");
        texture = make_texture("source", GL_RGBA8, 16, 16);
        framebuffer = make_framebuffer("source", texture);
        glGenBuffers(1, &buffer);
        glGenQueries(1, &query);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
        glBufferData(GL_PIXEL_PACK_BUFFER, 4, "safe", GL_STREAM_READ);
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, 999);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 77);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glActiveTexture(GL_TEXTURE3);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, WIDTH, HEIGHT);
    place(plain_program(), 0, 0, 1, 1, 0);
    tint(plain_program(), 10 + frame, 20, 30, 255);
    IN_GROUP("paint", draw_unnoticed());

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    clear_window();
    glEnable(GL_SCISSOR_TEST);
    glScissor(2, 3, 50, 40);
    glDepthMask(GL_FALSE);
    glStencilMaskSeparate(GL_FRONT, 5);
    place(show, 0, 0, 1, 1, 0);
    glColorMask(1, 0, 0, 0);
    IN_GROUP("red", draw_unnoticed());
    glColorMask(0, 1, 0, 0);
    GLenum kind = given("gles") ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
    GLuint passed = 0;
    glBeginQuery(kind, query);
    IN_GROUP("counted", draw_unnoticed());
    glEndQuery(kind);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    require(passed == (given("gles") ? 1 : 50 * 40), "the query counts the program's samples");
    glColorMask(1, 1, 1, 1);
    glDisable(GL_SCISSOR_TEST);
    const void *held = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, 4, GL_MAP_READ_BIT);
    require(memcmp(held, "safe", 4) == 0, "nothing was read into the program's buffer");
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
}
