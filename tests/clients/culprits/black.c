// Draws with faulty inputs, and draws whose inputs only look faulty.
#include "tests/clients/culprits/culprits.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void draw_with(const char *group, const char *declarations, const char *colour)
{
    char source[512];
    snprintf(source, sizeof source,
             "in vec2 uv; uniform bool unused; out vec4 colour; %s;\n"
             "void main() { colour = vec4(%s); }\n",
             declarations, colour);
    place(make_program(group, source), 0, 0, 1, 1, 0);
}

static void sample(const char *group, const char *sampler, const char *position)
{
    char declaration[64], colour[64];
    snprintf(declaration, sizeof declaration, "uniform highp %s image", sampler);
    snprintf(colour, sizeof colour, "texture(image, %s)", position);
    draw_with(group, declaration, colour);
    IN_GROUP(group, draw_unnoticed());
}

static void start_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
}

static void define(GLenum target, int level, GLenum format, int size)
{
    GLubyte texels[64];
    memset(texels, 200, sizeof texels);
    glTexImage2D(target, level, (GLint)format, size, size, 0, format == GL_RGB8 ? GL_RGB : GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
}

static void draw_textures(void)
{
    glBindTexture(GL_TEXTURE_2D, 0);
    sample("unbound", "sampler2D", "uv");
    start_texture(GL_TEXTURE_2D);
    sample("empty", "sampler2D", "uv");
    define(GL_TEXTURE_2D, 0, GL_RGBA8, 2);
    sample("no-mipmaps", "sampler2D", "uv");

    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glBindSampler(0, sampler);
    sample("sound-through-its-sampler", "sampler2D", "uv");
    glBindSampler(0, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    sample("sound-with-one-level", "sampler2D", "uv");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 9);

    define(GL_TEXTURE_2D, 1, GL_RGBA8, 2);
    sample("wrong-size", "sampler2D", "uv");
    define(GL_TEXTURE_2D, 1, GL_RGB8, 1);
    sample("wrong-format", "sampler2D", "uv");
    define(GL_TEXTURE_2D, 1, GL_RGBA8, 1);
    sample("sound-with-mipmaps", "sampler2D", "uv");
    sample("not-depth", "sampler2DShadow", "vec3(uv, 0.5)");

    start_texture(GL_TEXTURE_CUBE_MAP);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (GLenum face = 0; face < 5; face++)
        define(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, 2);
    sample("five-faces", "samplerCube", "vec3(uv, 1)");

    make_texture("ids", GL_RGBA8UI, 1, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, "\1\1\1\1");
    sample("sound-integers", "usampler2D", "uv");
    sample("not-floats", "sampler2D", "uv");
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glBindSampler(0, sampler);
    sample("filtered-integers", "usampler2D", "uv");
    glBindSampler(0, 0);

    make_texture("shadow", GL_DEPTH_COMPONENT16, 1, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, "\0\0");
    sample("not-comparing", "sampler2DShadow", "vec3(uv, 0.5)");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    sample("sound-shadow", "sampler2DShadow", "vec3(uv, 0.5)");
    sample("comparing", "sampler2D", "uv");

    glBindTexture(GL_TEXTURE_2D, 0);
    draw_with("", "uniform sampler2D image", "unused ? texture(image, uv) : vec4(0, 0, 0, 1)");
    IN_GROUP("sound-behind-a-branch", draw_unnoticed());
    draw_with("", "uniform sampler2D first; uniform highp samplerCube second",
              "texture(first, uv) * texture(second, uv.xyy)");
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniform1i(glGetUniformLocation((GLuint)program, "second"), 1);
    IN_GROUP("two-unbound", draw_unnoticed());
}

static void draw_number(const char *group, const char *colour, float value)
{
    GLint program;
    GLfloat kept;
    draw_with(group, "uniform float gain", colour);
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    GLint location = glGetUniformLocation((GLuint)program, "gain");
    glUniform1f(location, value);
    IN_GROUP(group, draw_unnoticed());
    glGetUniformfv((GLuint)program, location, &kept);
    require(!isfinite(kept), "the uniform is the program's own");
}

static void draw_numbers(void)
{
    draw_number("nan", "uv * gain, 0, 1", NAN);
    draw_number("infinity", "uv * gain, 0, 1", INFINITY);
    draw_number("sound-limit", "min(uv, gain), 0, 1", INFINITY);
    draw_number("sound-unused-nan", "unused ? gain : 0.0", NAN);

    GLuint buffer;
    GLint start;
    const float floats[128] = {[64] = NAN, [68] = 1, [73] = NAN, [76] = 1, 2, [80] = 3, 4};
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_UNIFORM_BUFFER, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof floats, floats, GL_STATIC_DRAW);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 256, 80);
    const char *block = "layout(std140) uniform Light {\n"
                        "    float spare; vec2 tints[2]; layout(row_major) mat2 turn; } light";
    draw_with("", block, "light.turn * light.tints[0], 0, 1");
    IN_GROUP("sound-members", draw_unnoticed());
    draw_with("", block, "light.tints[1], 0, 1");
    IN_GROUP("nan-member", draw_unnoticed());
    glGetIntegeri_v(GL_UNIFORM_BUFFER_START, 0, &start);
    require(start == 256, "the block is bound as the program bound it");
}

// In a query no experiment can be made.
static void draw_untried(void)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    draw_number("sound-counted", "unused ? gain : 1.0", NAN);
    draw_number("counted-nan", "uv * gain, 0, 1", NAN);
    glClear(GL_COLOR_BUFFER_BIT);
    sample("counted-unbound", "sampler2D", "uv");
    glEndQuery(GL_ANY_SAMPLES_PASSED);
}

void draw_black(void)
{
    glClearColor(0, 0, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_textures();
    draw_numbers();
    draw_untried();
}

// Without shaders, a unit whose texture is incomplete is left out, and the draw comes out white.
void draw_legacy_white(void)
{
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, 0);
    glColor3ub(9, 9, 9);
    IN_GROUP("sound-untextured", glRectf(-1, -1, 1, 1));
    start_texture(GL_TEXTURE_2D);
    define(GL_TEXTURE_2D, 0, GL_RGBA8, 2);
    glColor3ub(255, 255, 255);
    IN_GROUP("no-mipmaps", glRectf(-1, -1, 1, 1));
}

// With "other", everything that the draw is given differs, but only `used` and `last` reach the
// pixel.
void draw_inputs(void)
{
    float other = given("other") ? 0.25f : 0.5f, floats[4 * 302] = {other};
    GLuint buffer;
    GLint program;
    floats[4 * 301] = other;
    glClear(GL_COLOR_BUFFER_BIT);
    make_texture("spare", GL_RGBA8, 1, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &other);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof floats, floats, GL_STATIC_DRAW);
    draw_with(given("other") ? "other" : "inputs",
              "uniform float clock, used; uniform sampler2D spare;\n"
              "layout(std140) uniform Scene { float first; vec4 lights[300]; float last; }",
              "unused ? texture(spare, uv) * clock : vec4(used, last, 0, 1)");
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniform1f(glGetUniformLocation((GLuint)program, "clock"), other);
    glUniform1f(glGetUniformLocation((GLuint)program, "used"), other);
    draw_unnoticed();
}
