// Programs that read their picture back: `client reads ways=WAY,WAY...` draws the pattern once for
// each way, with its number as red, and reads it in that way.
#include "tests/clients/client/client.h"

#include <signal.h>
#include <string.h>

enum {
    WIDTH = 21,
    HEIGHT = 13
};

static GLuint framebuffer, texture;
static unsigned char pixels[WIDTH * HEIGHT * 16 * 6];
static int pictures_drawn;

static void read_area(int x, int y, int width, int height)
{
    glReadPixels(x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void whole(void)
{
    read_area(0, 0, WIDTH, HEIGHT);
    EXPECT(pixels[0] == pictures_drawn - 1);
}

static void packed(void)
{
    GLint length;
    glPixelStorei(GL_PACK_ROW_LENGTH, WIDTH + 3);
    glPixelStorei(GL_PACK_SKIP_ROWS, 1);
    glReadnPixels(0, 0, WIDTH, HEIGHT, GL_BGR, GL_UNSIGNED_SHORT, sizeof pixels, pixels);
    glGetIntegerv(GL_PACK_ROW_LENGTH, &length);
    EXPECT(length == WIDTH + 3);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
}

static void into_buffer(void)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glBufferData(GL_PIXEL_PACK_BUFFER, sizeof pixels, NULL, GL_STREAM_READ);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    const unsigned char *mapped = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, 4, GL_MAP_READ_BIT);
    EXPECT(mapped && mapped[0] == pictures_drawn - 1);
    glDeleteBuffers(1, &buffer);
}

static void while_drawing_elsewhere(void)
{
    GLint drawn, read;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    whole();
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read);
    EXPECT(drawn == 0 && read == (GLint)framebuffer);
}

// The top left 6x4 pixels but for the first column. The rest lies outside the image.
static void rectangle(void)
{
    read_area(1, HEIGHT - 4, 5, 9);
}

static void rows(void)
{
    for (int y = 0; y < HEIGHT; y++)
        read_area(0, y, WIDTH, 1);
}

static void probes(void)
{
    read_area(3, 3, 1, 1);
    read_area(7, 5, 1, 1);
}

static void no_colours(void)
{
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, pixels);
    read_area(WIDTH, 0, 2, 2);
}

static void refused(void)
{
    glReadnPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, 1, pixels);
    EXPECT(glGetError() == GL_INVALID_OPERATION);
}

static void bound_texture(void)
{
    glGetTexImage(GL_TEXTURE_2D, 1, GL_RGB, GL_FLOAT, pixels);
}

static void robust_texture(void)
{
    glGetnTexImageARB(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
}

static void named_texture(void)
{
    glGetTextureImage(texture, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
}

static void old_named_texture(void)
{
    glGetTextureImageEXT(texture, GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void texture_part(void)
{
    glGetTextureSubImage(texture, 1, 1, HEIGHT - 4, 0, 5, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                         sizeof pixels, pixels);
}

// Its six faces are the pattern's top left 4x4 pixels.
static void cube_map(void)
{
    GLuint cube;
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &cube);
    glTextureStorage2D(cube, 1, GL_RGBA8, 4, 4);
    for (int face = 0; face < 6; face++)
        glCopyTextureSubImage3D(cube, 0, 0, 0, face, 0, HEIGHT - 4, 4, 4);
    glGetTextureImage(cube, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
}

static void from_window(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_pattern(17, pictures_drawn - 1, 0);
    read_area(0, 0, 33, 17);
}

static void nothing(void)
{
}

static void make_target(void)
{
    GLuint depth;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 2, (GLenum)number_option("format", GL_RGBA8), 2 * WIDTH,
                   2 * HEIGHT);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, WIDTH, HEIGHT);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    glViewport(0, 0, WIDTH, HEIGHT);
}

static void show_black(const window *view)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_SCISSOR_TEST);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    window_swap(view);
}

// With black=first it presents one black frame before it draws, as GLFW does. With black=each it
// presents one after every picture.
void scenario_reads(void)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {
        {"whole", whole},           {"packed", packed},
        {"buffer", into_buffer},    {"elsewhere", while_drawing_elsewhere},
        {"rectangle", rectangle},   {"rows", rows},
        {"probes", probes},         {"depth", no_colours},
        {"refused", refused},       {"texture", bound_texture},
        {"robust", robust_texture}, {"named", named_texture},
        {"old", old_named_texture}, {"part", texture_part},
        {"cube", cube_map},         {"window", from_window},
        {"nothing", nothing},
    };
    static char list[256];
    window view = window_open(NULL);
    if (option_is("black", "first"))
        show_black(&view);
    make_target();
    snprintf(list, sizeof list, "%s", text_option("ways", "whole"));
    for (char *rest = list; rest;) {
        const char *name = strsep(&rest, ",");
        size_t i = 0;
        while (strcmp(ways[i].name, name) != 0)
            EXPECT(++i < sizeof ways / sizeof *ways);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        draw_pattern(HEIGHT, pictures_drawn++, 0);
        ways[i].run();
        EXPECT(glGetError() == GL_NO_ERROR);
        if (option_is("black", "each"))
            show_black(&view);
    }
    if (number_option("signal", 0))
        raise(number_option("signal", 0));
}
