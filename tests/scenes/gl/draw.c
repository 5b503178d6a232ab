#include "tests/scenes/gl/draw.h"

#include <stddef.h>

enum {
    MAX_OBJECTS = 8
};

typedef struct {
    GLuint names[MAX_OBJECTS];
    int count;
} object_list;

static object_list programs, buffers, textures_made, framebuffers, renderbuffers;
static GLuint scene_target, plain_program, textured_program, vertex_array, vertex_buffer;
static GLuint scene_renderbuffers[2];

_Static_assert(SCENE_WIDTH == 192 && SCENE_HEIGHT == 128, "the vertex shader knows the size");
static const char vertex_prelude[] =
    "#version 330 core\n"
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec4 tint_in;\n"
    "layout(location = 2) in vec2 uv_in;\n"
    "out vec4 tint;\n"
    "out vec2 uv;\n"
    "void place(vec2 xy) {\n"
    "    gl_Position = vec4(xy / vec2(96, 64) - 1.0, position.z, 1) * position.w;\n"
    "    tint = tint_in;\n"
    "    uv = uv_in;\n"
    "}\n";
static const char fragment_prelude[] = "#version 330 core\n"
                                       "in vec4 tint;\n"
                                       "in vec2 uv;\n"
                                       "layout(location = 0) out vec4 result;\n";

static GLuint keep(object_list *list, GLuint name)
{
    if (list->count == MAX_OBJECTS)
        scenes_abort("a scene made more than %d objects of one kind", MAX_OBJECTS);
    return list->names[list->count++] = name;
}

static void attach_shader(GLuint program, GLenum stage, const char *prelude, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){prelude, source}, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1024];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        scenes_abort("a shader does not compile: %s", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link_and_use(GLuint program)
{
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        scenes_abort("a program does not link: %s", log);
    }
    glUseProgram(program);
    return program;
}

static GLuint build_program(const char *vertex_source, const char *fragment_source)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_prelude,
                  vertex_source ? vertex_source : "void main() { place(position.xy); }");
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_prelude,
                  fragment_source ? fragment_source : "void main() { result = tint; }");
    return link_and_use(program);
}

GLuint use_program(const char *vertex_source, const char *fragment_source)
{
    return keep(&programs, build_program(vertex_source, fragment_source));
}

void use_plain_program(void)
{
    glUseProgram(plain_program);
}

void use_textured_program(void)
{
    if (!textured_program)
        textured_program = build_program(
            NULL, "uniform sampler2D image; void main() { result = tint * texture(image, uv); }");
    glUseProgram(textured_program);
}

void use_compute_program(const char *source)
{
    GLuint program = keep(&programs, glCreateProgram());
    attach_shader(program, GL_COMPUTE_SHADER, "#version 430 core\n", source);
    link_and_use(program);
}

void upload_vertices(const vertex *vertices, int count)
{
    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *vertices, vertices, GL_STREAM_DRAW);
}

void draw_vertices(GLenum mode, const vertex *vertices, int count)
{
    upload_vertices(vertices, count);
    glDrawArrays(mode, 0, count);
}

void draw_shapes(shape *figures, int count)
{
    for (int i = 0; i < count; i++) {
        vertex vertices[SHAPE_MAX_VERTICES];
        draw_vertices(GL_TRIANGLES, vertices, shape_triangles(&figures[i], vertices));
    }
}

GLuint make_buffer(GLenum target, const void *data, size_t size)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return keep(&buffers, buffer);
}

GLuint make_texture(GLenum format, int width, int height, const color *texels)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_FLOAT, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return keep(&textures_made, texture);
}

static GLuint bind_new_framebuffer(void)
{
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static GLuint attach_renderbuffer(GLenum attachment, GLenum format, int samples)
{
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SCENE_WIDTH, SCENE_HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

GLuint make_target(GLenum format, int count, GLuint *textures)
{
    GLuint framebuffer = keep(&framebuffers, bind_new_framebuffer());
    GLenum attachments[MAX_OBJECTS];
    for (int i = 0; i < count; i++) {
        textures[i] = make_texture(format, SCENE_WIDTH, SCENE_HEIGHT, NULL);
        attachments[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, textures[i], 0);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
    glDrawBuffers(count, attachments);
    glClear(GL_COLOR_BUFFER_BIT);
    return framebuffer;
}

GLuint make_multisampled_target(int samples)
{
    GLuint framebuffer = keep(&framebuffers, bind_new_framebuffer());
    keep(&renderbuffers, attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples));
    glClear(GL_COLOR_BUFFER_BIT);
    return framebuffer;
}

void bind_scene_target(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, scene_target);
}

void draw_texture(GLuint texture)
{
    static shape whole = {BACKDROP(0xffffffff, 0xffffffff)};
    bind_scene_target();
    glBindTexture(GL_TEXTURE_2D, texture);
    draw_shapes(&whole, 1);
}

static void enable_attribute(GLuint location, int size, size_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes buffer offsets as pointers */
    glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offset);
    glEnableVertexAttribArray(location);
}

void draw_open(void)
{
    scene_target = bind_new_framebuffer();
    scene_renderbuffers[0] = attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    scene_renderbuffers[1] =
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    plain_program = build_program(NULL, NULL);
    glGenBuffers(1, &vertex_buffer);
    glDisable(GL_DITHER);
}

/* One context serves every scene, because a new one would compile every shader again. */
static void restore_default_state(void)
{
    static const GLenum switches[] = {GL_BLEND,
                                      GL_CLIP_DISTANCE0,
                                      GL_CLIP_DISTANCE1,
                                      GL_COLOR_LOGIC_OP,
                                      GL_CULL_FACE,
                                      GL_DEPTH_CLAMP,
                                      GL_DEPTH_TEST,
                                      GL_FRAMEBUFFER_SRGB,
                                      GL_SCISSOR_TEST,
                                      GL_PRIMITIVE_RESTART,
                                      GL_POLYGON_OFFSET_FILL,
                                      GL_STENCIL_TEST,
                                      GL_PROGRAM_POINT_SIZE};
    for (int i = 0; i < COUNT(switches); i++)
        glDisable(switches[i]);
    glEnable(GL_MULTISAMPLE);
    glViewport(0, 0, SCENE_WIDTH, SCENE_HEIGHT);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_ONE, GL_ZERO);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthFunc(GL_LESS);
    glFrontFace(GL_CCW);
    glProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    glStencilFunc(GL_ALWAYS, 0, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glActiveTexture(GL_TEXTURE0);
}

void draw_begin_scene(void)
{
    restore_default_state();
    bind_scene_target();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    use_plain_program();
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer);
    enable_attribute(0, 4, offsetof(vertex, x));
    enable_attribute(1, 4, offsetof(vertex, tint));
    enable_attribute(2, 2, offsetof(vertex, u));
}

void draw_end_scene(void)
{
    bind_scene_target();
    glUseProgram(0);
    glDeleteVertexArrays(1, &vertex_array);
    for (int i = 0; i < programs.count; i++)
        glDeleteProgram(programs.names[i]);
    glDeleteBuffers(buffers.count, buffers.names);
    glDeleteFramebuffers(framebuffers.count, framebuffers.names);
    glDeleteRenderbuffers(renderbuffers.count, renderbuffers.names);
    glDeleteTextures(textures_made.count, textures_made.names);
    programs = buffers = framebuffers = renderbuffers = textures_made = (object_list){0};
}

void draw_close(void)
{
    glDeleteProgram(plain_program);
    glDeleteProgram(textured_program);
    glDeleteBuffers(1, &vertex_buffer);
    glDeleteFramebuffers(1, &scene_target);
    glDeleteRenderbuffers(COUNT(scene_renderbuffers), scene_renderbuffers);
}
