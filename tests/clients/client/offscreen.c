// Programs that never swap.
#include "tests/clients/client/client.h"

#include <math.h>
#include <pixinspect/capture.h>
#include <string.h>

enum {
    WIDTH = 21,
    HEIGHT = 13
};

static void attach_renderbuffer(GLenum attachment, GLenum format)
{
    GLuint name;
    int samples = number_option("target_samples", 0);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    if (samples)
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, WIDTH, HEIGHT);
    else
        glRenderbufferStorage(GL_RENDERBUFFER, format, WIDTH, HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
}

static void attach_texture(GLenum format)
{
    GLuint name;
    glGenTextures(1, &name);
    if (option_is("texture", "array")) {
        glBindTexture(GL_TEXTURE_2D_ARRAY, name);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, format, WIDTH, HEIGHT, 2);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, 0, 1);
    } else if (option_is("texture", "multisample")) {
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, name);
        glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, format, WIDTH, HEIGHT, GL_TRUE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE,
                               name, 0);
    } else {
        glBindTexture(GL_TEXTURE_2D, name);
        glTexStorage2D(GL_TEXTURE_2D, 2, format, 2 * WIDTH, 2 * HEIGHT);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, 1);
    }
}

static GLint bind_target(void)
{
    GLuint framebuffer;
    GLenum format = (GLenum)number_option("format", GL_RGBA8);
    window_open(NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (text_option("texture", NULL))
        attach_texture(format);
    else
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, format);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT,
                        (GLenum)number_option("depth_format", GL_DEPTH24_STENCIL8));
    EXPECT(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
    glViewport(0, 0, WIDTH, HEIGHT);
    return (GLint)framebuffer;
}

static void draw_wild_values(void)
{
    glScissor(WIDTH - 1, 0, 1, 1);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){1000.5f, -2, INFINITY, 1});
}

void scenario_offscreen(void)
{
    GLint framebuffer = bind_target(), bound;
    for (int frame = 0; frame < number_option("frames", 3); frame++) {
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "frame");
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, 5, "scenery");
        draw_pattern(HEIGHT, frame, 1);
        glPopDebugGroup();
        draw_pattern(HEIGHT, frame, 2);
        glFlush();
        draw_pattern(HEIGHT, frame, 3);
        if (number_option("wild", 0))
            draw_wild_values();
        glFinish();
        draw_pattern(HEIGHT, frame, 4);
        char name[64];
        snprintf(name, sizeof name, "%s %d", text_option("mark", ""),
                 frame / number_option("twice", 1));
        if (text_option("mark", NULL))
            EXPECT(pxi_capture_mark(name) == pxi_capture_attached());
        glPopDebugGroup();

        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
        EXPECT(bound == framebuffer && glIsEnabled(GL_SCISSOR_TEST));
    }
}

static void check_frame(const pxi_capture_frame *frame, void *delivered)
{
    const uint8_t *top = frame->top_row, *bottom = top + (HEIGHT - 1) * frame->stride;
    EXPECT(frame->width == WIDTH && frame->height == HEIGHT && frame->buffered);
    if (frame->format == PXI_CAPTURE_DEPTH16) {
        EXPECT(abs(*(const uint16_t *)top - 16384) <= 1 && *(const uint16_t *)bottom == 65535);
        return;
    }
    int expected = (*(int *)delivered)++;
    EXPECT(frame->format == PXI_CAPTURE_RGBA8 && frame->tag == 100u + expected);
    EXPECT(memcmp(top, (uint8_t[]){255, 255, 0, 255}, 4) == 0);
    EXPECT(memcmp(bottom, (uint8_t[]){expected, 7, 128, 102}, 4) == 0);
}

void scenario_library(void)
{
    int delivered = 0;
    pxi_capture_options options =
        PXI_CAPTURE_OPTIONS(.get_proc_address = eglGetProcAddress, .on_frame = check_frame,
                            .user = &delivered, .depth = true);
    EXPECT(!pxi_capture_create(&options)); // there is no context yet
    bind_target();
    EXPECT(!pxi_capture_create(NULL) && !pxi_capture_create(&(pxi_capture_options){0}));
    EXPECT(!pxi_capture_read(NULL, 1, 1, 0) && !pxi_capture_drain(NULL) && pxi_capture_error(NULL));
    pxi_capture_destroy(NULL);

    pxi_capture *reader = pxi_capture_create(&options);
    EXPECT(pxi_capture_drain(reader) && !pxi_capture_read(reader, 0, 1, 0));
    EXPECT(pxi_capture_error(reader) && !pxi_capture_read(reader, WIDTH + 1, HEIGHT, 0));
    struct {
        pxi_capture_options known;
        int later;
    } grown = {options, 1};
    grown.known.struct_size = sizeof grown;
    EXPECT(!pxi_capture_create(&grown.known));
    glEnable(0); // an error of the program's, which must stay pending
    for (int frame = 0; frame < 5; frame++) {
        draw_pattern(HEIGHT, frame, 7);
        EXPECT(pxi_capture_read(reader, WIDTH, HEIGHT, 100u + frame) && !pxi_capture_error(reader));
        EXPECT(delivered == frame);
    }
    EXPECT(pxi_capture_drain(reader) && delivered == 5);
    draw_pattern(HEIGHT, 5, 7);
    EXPECT(pxi_capture_read(reader, WIDTH, HEIGHT, 105));
    pxi_capture_destroy(reader);
    EXPECT(delivered == 6 && glGetError() == GL_INVALID_ENUM && glGetError() == GL_NO_ERROR);
    EXPECT(!pxi_capture_attached() && !pxi_capture_mark("nobody listens"));
}
