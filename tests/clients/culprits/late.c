// Scenes for --fast-forward: culprits late [always] [WORD...]. A square moves over a
// target, which the window shows. Each word adds a way for a later frame to depend on an earlier
// one, from frame 10 on or, with "always", from the start.
#include "tests/clients/culprits/culprits.h"

#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdio.h>

enum {
    TURNING_FRAME = 10
};

static GLuint texture, target, other_texture, other_target, shower, buffer, query;
// What the program has learnt from GL. It sets the colour of a corner of the window.
static unsigned learnt;

bool given_now(const char *word)
{
    return given(word) && (given("always") || frame >= TURNING_FRAME);
}

static bool is_the_time_for(const char *word)
{
    return given(word) && (given("always") || frame == TURNING_FRAME);
}

static void learn(const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        learnt = learnt * 31 + ((const unsigned char *)data)[i];
}

static GLuint make_depth(int width, int height)
{
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    return depth;
}

static void set_up(void)
{
    make_square();
    other_texture = make_texture("other", GL_RGBA8, WIDTH, HEIGHT);
    other_target = make_framebuffer("other", other_texture);
    glClear(GL_COLOR_BUFFER_BIT);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, WIDTH, HEIGHT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    target = make_framebuffer("target", texture);
    make_depth(WIDTH, HEIGHT);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    shower = make_program("shower", "uniform sampler2D picture;\n"
                                    "in vec2 uv;\n"
                                    "out vec4 colour;\n"
                                    "void main() { colour = texture(picture, uv); }\n");
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, WIDTH * HEIGHT * 4, (char[WIDTH * HEIGHT * 4]){0},
                 GL_DYNAMIC_READ);
    glGenQueries(1, &query);
}

static void place_moving(GLuint program)
{
    float left = (float)frame / 40;
    place(program, left, left, left + 0.3f, left + 0.3f, 0.1f + left);
    tint(program, 255 - frame * 7, frame * 9, 50 + frame * 5, 255);
}

static void paint(void)
{
    place_moving(plain_program());
    draw_square();
}

static void show(GLuint picture, float left, float bottom, float right, float top)
{
    glBindTexture(GL_TEXTURE_2D, picture);
    place(shower, left, bottom, right, top, 0);
    draw_square();
}

static void learn_buffer(void)
{
    unsigned char bytes[WIDTH * HEIGHT * 4];
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, sizeof bytes, bytes);
    learn(bytes, sizeof bytes);
}

// Each of these looks like a clear, and leaves something behind.
static void clear_target(void)
{
    if (given_now("scissor"))
        glEnable(GL_SCISSOR_TEST), glScissor(0, 0, WIDTH, 4);
    if (given_now("discard"))
        glEnable(GL_RASTERIZER_DISCARD);
    if (given_now("condition")) {
        glBeginQuery(GL_SAMPLES_PASSED, query);
        glEndQuery(GL_SAMPLES_PASSED);
        glBeginConditionalRender(query, GL_QUERY_WAIT);
    }
    if (given_now("small-attachment")) {
        GLuint small = make_texture("small", GL_RGBA8, 4, 4);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, small, 0);
    }
    glColorMask(GL_TRUE, !given_now("colour-mask"), GL_TRUE, GL_TRUE);
    glDepthMask(!given_now("depth-mask"));
    glStencilMask(given_now("stencil-mask") ? 0xF0 : 0xFF);
    if (given_now("short-blit")) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, other_target);
        glBlitFramebuffer(0, HEIGHT - 4, WIDTH, 2 * HEIGHT - 4, 0, 0, WIDTH, HEIGHT,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
    } else if (!given_now("accumulation")) {
        glClear(GL_COLOR_BUFFER_BIT);
    }
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (given_now("condition"))
        glEndConditionalRender();
    if (given_now("small-attachment"))
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, 0, 0);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_RASTERIZER_DISCARD);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(0xFF);
}

static void draw_target(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    clear_target();
    if (given_now("ping-pong"))
        show(other_texture, 0, 0, 1, 0.9f);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xFF);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    paint();
    if (is_the_time_for("query")) {
        GLuint samples;
        glBeginQuery(GL_SAMPLES_PASSED, query);
        place(plain_program(), 0, 0, 0.4f, 0.4f, 0.99f);
        draw_square();
        glEndQuery(GL_SAMPLES_PASSED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
        learn(&samples, sizeof samples);
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_STENCIL_TEST);
    glBindTexture(GL_TEXTURE_2D, texture);
    if (!given_now("old-mipmaps"))
        glGenerateMipmap(GL_TEXTURE_2D);
}

static void draw_other(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, other_target);
    if (given("ping-pong") || (given("once") && frame == 5) || (given("snapshot") && frame == 5) ||
        (given("every-7th") && frame % 7 == 0)) {
        glClear(GL_COLOR_BUFFER_BIT);
        if (given("ping-pong") || given("snapshot"))
            show(texture, 0, 0, 1, 1);
        else
            paint();
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
    glBindTexture(GL_TEXTURE_2D, other_texture);
    bool copies = given("fresh-copies") || frame == TURNING_FRAME;
    if (given("blit") && copies)
        glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, HEIGHT, WIDTH, 0, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    if (given("copy") && copies)
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
    if (is_the_time_for("copy-image"))
        glCopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, other_texture, GL_TEXTURE_2D, 0, 0,
                           0, 0, WIDTH, HEIGHT, 1);
}

static void read_back(void)
{
    unsigned char bytes[WIDTH * HEIGHT * 4] = {0};
    glBindTexture(GL_TEXTURE_2D, texture);
    if (is_the_time_for("read-pixels"))
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    if (is_the_time_for("read-depth"))
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, bytes);
    if (is_the_time_for("read-mipmap"))
        glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    if (is_the_time_for("pixel-buffer")) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        learn_buffer();
    }
    if (is_the_time_for("view")) {
        GLuint view;
        glGenTextures(1, &view);
        glTextureView(view, GL_TEXTURE_2D, texture, GL_RGBA8, 0, 1, 0, 1);
        glGetTextureImage(view, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof bytes, bytes);
    }
    if (is_the_time_for("deleted")) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDeleteTextures(1, &texture);
        texture = other_texture;
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    }
    if (is_the_time_for("shared")) {
        EGLDisplay display = eglGetCurrentDisplay();
        EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
        EGLContext first = eglGetCurrentContext();
        EGLContext second = eglCreateContext(display, NULL, first, NULL);
        glFinish();
        require(eglMakeCurrent(display, NULL, NULL, second), "there is a second context");
        glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof bytes, bytes);
        eglMakeCurrent(display, surface, surface, first);
        eglDestroyContext(display, second);
    }
    learn(bytes, sizeof bytes);
}

// Two layers are drawn in each frame, until only one of them is.
static void draw_layers_of_array(void)
{
    static GLuint array, framebuffer;
    if (frame == 0) {
        glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &array);
        glTextureStorage3D(array, 1, GL_RGBA8, WIDTH, HEIGHT, 2);
        glGenFramebuffers(1, &framebuffer);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (given_now("layered-blit")) {
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 0);
        glBlitNamedFramebuffer(target, framebuffer, 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    for (int layer = given_now("layers"); layer < 2 && !given_now("layered-blit"); layer++) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 0, layer);
        glClear(GL_COLOR_BUFFER_BIT);
        paint();
    }
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 0,
                              given("layered-blit"));
    glBindTexture(GL_TEXTURE_2D, other_texture);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
}

static void run_shaders_with_effects(void)
{
    static GLuint summing, storing;
    glBindFramebuffer(GL_FRAMEBUFFER, other_target);
    if (is_the_time_for("compute")) {
        summing = summing ? summing
                          : make_compute("layout(local_size_x = 32) in;\n"
                                         "layout(binding = 0) buffer Sums { vec4 sums[]; };\n"
                                         "uniform sampler2D picture;\n"
                                         "void main() {\n"
                                         "    int i = int(gl_LocalInvocationIndex);\n"
                                         "    sums[i] += texelFetch(picture, ivec2(i), 0);\n"
                                         "}\n");
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
        glUseProgram(summing);
        glDispatchCompute(1, 1, 1);
        learn_buffer();
    }
    if (is_the_time_for("transform-feedback")) {
        static GLuint recording;
        if (!recording) {
            recording = glCreateShaderProgramv(
                GL_VERTEX_SHADER, 1,
                &(const char *){"#version 440\n"
                                "uniform sampler2D picture;\n"
                                "layout(xfb_offset = 0) out vec4 texel;\n"
                                "void main() {\n"
                                "    texel = texelFetch(picture, ivec2(gl_VertexID), 0);\n"
                                "}\n"});
        }
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        glUseProgram(recording);
        glEnable(GL_RASTERIZER_DISCARD);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, 32);
        glEndTransformFeedback();
        glDisable(GL_RASTERIZER_DISCARD);
        learn_buffer();
    }
    if (given("storage")) {
        storing = storing ? storing
                          : make_program("storing",
                                         "#extension GL_ARB_shader_storage_buffer_object : enable\n"
                                         "buffer Counts { uint count; };\n"
                                         "void main() { atomicAdd(count, 1u); }\n");
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
        glClear(GL_COLOR_BUFFER_BIT);
        place_moving(storing);
        draw_square();
        glClear(GL_COLOR_BUFFER_BIT);
        learn_buffer();
    }
}

// The C library's own dlsym finds the driver's function, and not the hook's.
static void print_what_was_drawn(void)
{
    __typeof__(&glReadPixels) read_pixels;
    __typeof__(&dlsym) own_dlsym;
    *(void **)&own_dlsym = dlsym(dlopen("libdl.so.2", RTLD_LAZY), "dlsym");
    *(void **)&read_pixels = own_dlsym(dlopen("libGL.so.1", RTLD_LAZY), "glReadPixels");
    unsigned char pixel[4] = {0};
    require(read_pixels, "the driver has glReadPixels");
    read_pixels(WIDTH - 1, HEIGHT - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    fprintf(stderr, "frame %d shows frame %d\n", frame, pixel[0]);
}

static void make_mistake(void)
{
    if (given("in-blit")) {
        glBlitNamedFramebuffer(target, 0, 0, 0, 4, 4, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_FLOAT);
    } else if (given("in-clear")) {
        glClearBufferfv(GL_DEPTH, 1, &(GLfloat){1});
    } else if (given("in-multiple")) {
        glMultiDrawArrays(GL_FLOAT, &(GLint){0}, &(GLsizei){4}, 1);
    } else if (given("in-copy")) {
        glCopyTextureSubImage2D(texture, 0, 1, 0, 0, 0, WIDTH, HEIGHT);
    } else {
        glDrawArrays(GL_FLOAT, 0, 4);
    }
}

void draw_late(void)
{
    if (frame == 0)
        set_up();
    if (!given_now("frozen"))
        draw_target();
    draw_other();
    if (given("layers") || given("layered-blit"))
        draw_layers_of_array();
    read_back();
    run_shaders_with_effects();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (is_the_time_for("timer"))
        glQueryCounter(query, GL_TIMESTAMP);
    if (!given_now("uncleared") || frame == 0)
        glClear(GL_COLOR_BUFFER_BIT | (given_now("old-depth") ? 0 : GL_DEPTH_BUFFER_BIT));
    glEnable(GL_DEPTH_TEST);
    paint();
    glDisable(GL_DEPTH_TEST);
    show(texture, 0, 0.5f, 0.5f, 1);
    if (frame >= 20 || !given("once"))
        show(other_texture, 0.5f, 0, 1, 0.5f);
    if (given_now("mistake") && frame == TURNING_FRAME) {
        glDisable(GL_DEBUG_OUTPUT);
        make_mistake();
        learn(&(GLenum){glGetError()}, sizeof(GLenum));
    }
    place(plain_program(), 0.9f, 0.9f, 1, 1, 0);
    tint(plain_program(), frame, learnt % 251, learnt % 241, 255);
    draw_square();
    if (given("peek"))
        print_what_was_drawn();
}
