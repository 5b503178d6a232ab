// The steps that make framebuffers and draw to them.
#include "tests/clients/workload/workload.h"

#include <stddef.h>

// Target 0 is the window, and the others below these are plain textures.
enum {
    TURNS = 8, // and 9
    DEPTH = 10,
    LABELLED,
    MULTISAMPLED,
    TARGET_COUNT,
    TARGET_SIDE = 64
};

static GLuint framebuffers[TARGET_COUNT], textures[TARGET_COUNT];

static void attach_renderbuffer(GLenum place, GLenum format, int samples)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, TARGET_SIDE, TARGET_SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, renderbuffer);
}

// Of the texture that is bound.
void step_resize(int side)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

// Gives the bound framebuffer a target's texture.
void step_attach(int target)
{
    if (!textures[target]) {
        glGenTextures(1, &textures[target]);
        glBindTexture(GL_TEXTURE_2D, textures[target]);
        step_resize(TARGET_SIDE);
    }
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[target],
                           0);
}

void step_target(int target)
{
    expect(target >= 0 && target < TARGET_COUNT, "a known target");
    bool is_new = target && !framebuffers[target];
    if (is_new)
        glGenFramebuffers(1, &framebuffers[target]);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[target]);
    if (is_new && target == DEPTH)
        attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0);
    else if (is_new && target == MULTISAMPLED)
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    else if (is_new)
        step_attach(target);
    if (is_new && target == LABELLED)
        glObjectLabel(GL_TEXTURE, textures[target], -1, "light/\"é\" <map>");
}

// Binds one of two targets, and the other one the next time.
void step_turns(int unused)
{
    static int turn;
    (void)unused;
    step_target(TURNS + turn++ % 2);
}

// The target's next use makes it anew.
void step_delete(int target)
{
    glDeleteFramebuffers(1, &framebuffers[target]);
    glDeleteTextures(1, &textures[target]);
    framebuffers[target] = textures[target] = 0;
}

// From this target to the one that is bound, whose bindings the hook must have left alone.
void step_blit(int source)
{
    GLint drawn = 0, read = -1;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[source]);
    glBlitFramebuffer(0, 0, TARGET_SIDE, TARGET_SIDE, 0, 0, TARGET_SIDE, TARGET_SIDE,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read);
    expect((GLuint)read == framebuffers[source] && drawn != read, "its own bindings");
}

// Into the texture that is bound.
void step_upload(int times)
{
    while (times-- > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "rgba");
}

void step_label(int unused)
{
    GLint program = unused;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glObjectLabel(GL_PROGRAM, (GLuint)program, -1, "<b>sky\n\"é\"");
}
