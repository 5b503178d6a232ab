#include "tests/clients/culprits/culprits.h"

#include <string.h>

// Programs keep no shaders, as in most engines.
static GLuint link_program(const GLenum *stages, const char *const *sources, int count)
{
    const char *header = given("gles")
                             ? "#version 310 es\nprecision highp float;\nprecision highp int;\n"
                         : count == 1 ? "#version 430\n"
                                      : "#version 330\n";
    if (given("es30"))
        header = "#version 300 es\nprecision highp float;\nprecision highp int;\n";
    GLuint program = glCreateProgram(), shaders[2];
    for (int i = 0; i < count; i++) {
        shaders[i] = glCreateShader(stages[i]);
        glShaderSource(shaders[i], 2, (const char *[]){header, sources[i]}, NULL);
        glCompileShader(shaders[i]);
        glAttachShader(program, shaders[i]);
    }
    glLinkProgram(program);
    for (int i = 0; i < count; i++) {
        glDetachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    glUseProgram(program);
    return program;
}

GLuint make_stages(const char *vertex, const char *fragment)
{
    return link_program((GLenum[]){GL_VERTEX_SHADER, GL_FRAGMENT_SHADER},
                        (const char *[]){vertex, fragment}, 2);
}

GLuint make_program(const char *label, const char *fragment)
{
    const char *vertex = "layout(location = 0) in vec2 corner;\n"
                         "uniform vec4 area;\n"
                         "uniform float z;\n"
                         "out vec2 uv;\n"
                         "void main() {\n"
                         "    uv = corner;\n"
                         "    vec3 position = vec3(mix(area.xy, area.zw, corner), z);\n"
                         "    gl_Position = vec4(position * 2.0 - 1.0, 1);\n"
                         "}\n";
    GLuint program = make_stages(vertex, fragment);
    glObjectLabel(GL_PROGRAM, program, -1, label);
    return program;
}

GLuint make_compute(const char *source)
{
    return link_program(&(GLenum){GL_COMPUTE_SHADER}, &source, 1);
}

GLuint plain_program(void)
{
    static GLuint program;
    if (!program)
        program = make_program("plain", "uniform vec4 tint;\n"
                                        "out vec4 colour;\n"
                                        "void main() { colour = tint; }\n");
    return program;
}

GLuint make_texture(const char *label, GLenum format, int width, int height)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glObjectLabel(GL_TEXTURE, texture, -1, label);
    return texture;
}

GLuint make_framebuffer(const char *label, GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, label);
    return framebuffer;
}

void make_square(void)
{
    float far = given("vertices") ? 0.25f : 1;
    const float corners[] = {0, 0, far, 0, 0, 1, far, 1};
    const GLushort indices[] = {0, 1, 2, 3};
    GLuint array, buffers[2];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

void place(GLuint program, float left, float bottom, float right, float top, float z)
{
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "area"), left, bottom, right, top);
    glUniform1f(glGetUniformLocation(program, "z"), z);
}

void tint(GLuint program, int red, int green, int blue, int alpha)
{
    glUniform4f(glGetUniformLocation(program, "tint"), red / 255.f, green / 255.f, blue / 255.f,
                alpha / 255.f);
}

void draw_square(void)
{
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void take_snapshot(GLint values[][4])
{
    static const GLenum names[] = {GL_READ_FRAMEBUFFER_BINDING,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_RENDERBUFFER_BINDING,
                                   GL_PIXEL_PACK_BUFFER_BINDING,
                                   GL_COPY_READ_BUFFER_BINDING,
                                   GL_PACK_ROW_LENGTH,
                                   GL_PACK_SKIP_PIXELS,
                                   GL_PACK_ALIGNMENT,
                                   GL_ACTIVE_TEXTURE,
                                   GL_TEXTURE_BINDING_2D,
                                   GL_READ_BUFFER,
                                   GL_DRAW_BUFFER0,
                                   GL_SCISSOR_BOX,
                                   GL_SCISSOR_TEST,
                                   GL_COLOR_WRITEMASK,
                                   GL_DEPTH_WRITEMASK,
                                   GL_STENCIL_WRITEMASK,
                                   GL_STENCIL_BACK_WRITEMASK,
                                   GL_CURRENT_PROGRAM,
                                   GL_VIEWPORT,
                                   GL_DEBUG_OUTPUT,
                                   GL_DEPTH_TEST,
                                   GL_DEPTH_FUNC,
                                   GL_STENCIL_TEST,
                                   GL_STENCIL_FUNC,
                                   GL_STENCIL_BACK_REF,
                                   GL_STENCIL_FAIL,
                                   GL_CULL_FACE,
                                   GL_CULL_FACE_MODE,
                                   GL_SAMPLER_BINDING,
                                   GL_UNIFORM_BUFFER_BINDING};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        glGetIntegerv(names[i], values[i]);
}

void draw_unnoticed(void)
{
    GLint before[32][4] = {{0}}, after[32][4] = {{0}};
    take_snapshot(before);
    if (given("mistake"))
        glEnable(0xFFFF);
    draw_square();
    require(glGetError() == (given("mistake") ? GL_INVALID_ENUM : GL_NO_ERROR),
            "the error is the program's own");
    take_snapshot(after);
    require(memcmp(before, after, sizeof before) == 0, "a draw changes no state");
}
