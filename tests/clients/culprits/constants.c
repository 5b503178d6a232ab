// Scenes whose state holds constants of many kinds, for the tests of their names.
#include "tests/clients/culprits/culprits.h"

static void draw_from_texture(const char *label, GLenum format)
{
    make_texture(label, format, 4, 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRROR_CLAMP_TO_EDGE);
    IN_GROUP(label, draw_square());
}

// Each draw adds to the red channel, so that each one changes the pixel.
void draw_constants(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    GLuint program = make_program("sized", "uniform sampler2D image; out vec4 colour;\n"
                                           "void main() {\n"
                                           "    colour = vec4(textureSize(image, 0).x / 255.0);\n"
                                           "}\n");
    place(program, 0, 0, 1, 1, 0);
    draw_from_texture("unsigned", GL_RGB8UI);
    draw_from_texture("signed", GL_RG16I);
    draw_from_texture("normalised", GL_R8_SNORM);
    draw_from_texture("packed", GL_RGB10_A2UI);
    draw_from_texture("float", GL_R11F_G11F_B10F);
    draw_from_texture("depth", GL_DEPTH32F_STENCIL8);
    draw_from_texture("compressed", GL_COMPRESSED_RG_RGTC2);
    draw_from_texture("extension", GL_COMPRESSED_RGBA_S3TC_DXT5_EXT);
}

// The formats are numbers of channels, as in GL 1.0.
void draw_legacy_formats(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    for (int channels = 1; channels <= 4; channels++) {
        const GLubyte texel[] = {(GLubyte)(50 * channels), 0, 0, 255};
        glTexImage2D(GL_TEXTURE_2D, 0, channels, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);
        IN_GROUP("square", glRectf(-1, -1, 1, 1));
    }
    glDisable(GL_TEXTURE_2D);
    IN_GROUP("pixels", glDrawPixels(WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_SHORT_5_6_5,
                                    (GLushort[WIDTH * HEIGHT]){0}));
}
