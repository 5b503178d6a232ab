// Programs that would notice a hook. The tests run them without one too, so what they expect is
// what the driver does.
#include "tests/clients/client/client.h"

#include <string.h>

enum {
    FRAMES = 4
};

static GLint integer(GLenum name)
{
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

static void set_awkward_state(GLuint buffer, const GLuint framebuffers[2], bool desktop)
{
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPixelStorei(GL_PACK_ROW_LENGTH, 500);
    glPixelStorei(GL_PACK_SKIP_ROWS, 3);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 5);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    if (desktop) {
        glPixelStorei(GL_PACK_SWAP_BYTES, 1);
        glPixelStorei(GL_PACK_INVERT_MESA, 1);
        glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    }
    if (option_is("api", "compat")) {
        glPixelTransferf(GL_BLUE_SCALE, 0.5f);
        glPixelTransferf(GL_DEPTH_BIAS, 0.5f);
    }
}

void scenario_state(void)
{
    window view = window_open(NULL);
    bool desktop = !option_is("api", "es3");
    GLuint buffer, framebuffers[2];
    glGenBuffers(1, &buffer);
    glGenFramebuffers(2, framebuffers);
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_pattern(view.height, frame, 0);
        set_awkward_state(buffer, framebuffers, desktop);
        if (frame == 1)
            glLineWidth(-1);
        window_swap(&view);
        if (frame == 1)
            glEnable(0); // comes second, so GL forgets it
        EXPECT(glGetError() == (frame == 1 ? GL_INVALID_VALUE : GL_NO_ERROR));
        EXPECT(glGetError() == GL_NO_ERROR);
        EXPECT(integer(GL_PACK_ALIGNMENT) == 8 && integer(GL_PACK_ROW_LENGTH) == 500);
        EXPECT(integer(GL_PACK_SKIP_ROWS) == 3 && integer(GL_PACK_SKIP_PIXELS) == 5);
        EXPECT(integer(GL_PIXEL_PACK_BUFFER_BINDING) == (GLint)buffer);
        EXPECT(integer(GL_READ_FRAMEBUFFER_BINDING) == (GLint)framebuffers[0]);
        EXPECT(integer(GL_DRAW_FRAMEBUFFER_BINDING) == (GLint)framebuffers[1]);
        EXPECT(!desktop || (integer(GL_PACK_SWAP_BYTES) && integer(GL_PACK_INVERT_MESA) &&
                            integer(GL_CLAMP_READ_COLOR) == GL_TRUE));
        GLfloat scale = 0.5f;
        if (option_is("api", "compat"))
            glGetFloatv(GL_BLUE_SCALE, &scale);
        EXPECT(scale == 0.5f);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        EXPECT(integer(GL_READ_BUFFER) == GL_NONE);
    }
}

// Takes the very names that glGenBuffers would have given the hook.
void scenario_names(void)
{
    enum {
        PER_FRAME = 3
    };
    window view = window_open(NULL);
    for (GLuint frame = 0, used = 0; frame < FRAMES; frame++) {
        draw_pattern(view.height, (int)frame, 0);
        window_swap(&view);
        for (int i = 0; i < PER_FRAME; i++) {
            GLuint name = ++used;
            if (frame == 1)
                glDeleteBuffers(1, &name);
            EXPECT(frame != 2 || !glIsBuffer(name));
            glBindBuffer(GL_ARRAY_BUFFER, name);
            GLint size;
            glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
            EXPECT(size == 0);
            glBufferData(GL_ARRAY_BUFFER, sizeof name, &name, GL_DYNAMIC_DRAW);
        }
        for (GLuint name = 1, held = 0; name <= used; name++) {
            glBindBuffer(GL_ARRAY_BUFFER, name);
            glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof held, &held);
            EXPECT(held == name);
        }
    }
}

static void GLAPIENTRY count_error(GLenum source, GLenum type, GLuint id, GLenum severity,
                                   GLsizei length, const GLchar *text, const void *count)
{
    (void)source, (void)id, (void)severity, (void)length, (void)text;
    *(int *)count += type == GL_DEBUG_TYPE_ERROR;
}

static void expect_log_works(void)
{
    char text[256];
    GLenum type;
    GLsizei length;
    glLineWidth(-1);
    EXPECT(integer(GL_DEBUG_LOGGED_MESSAGES) == 1);
    GLint announced = integer(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH);
    EXPECT(glGetDebugMessageLog(4, 2, NULL, &type, NULL, NULL, &length, text) == 0);
    EXPECT(glGetDebugMessageLog(4, sizeof text, NULL, &type, NULL, NULL, &length, text) == 1);
    EXPECT(type == GL_DEBUG_TYPE_ERROR && strstr(text, "glLineWidth") && length == announced);
    EXPECT(length == (GLsizei)strlen(text) + 1 && integer(GL_DEBUG_LOGGED_MESSAGES) == 0);
}

// Makes six errors, of which its own callback hears two.
void scenario_debug(void)
{
    window view = window_open(NULL);
    int heard = 0;
    void *pointer = &heard;
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &pointer);
    EXPECT(!pointer && glIsEnabled(GL_DEBUG_OUTPUT) == number_option("debug", 0));
    EXPECT(!integer(GL_DEBUG_OUTPUT_SYNCHRONOUS) && !integer(GL_DEBUG_LOGGED_MESSAGES));
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    expect_log_works();

    glDebugMessageCallback(count_error, &heard);
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &pointer);
    glLineWidth(-1);
    EXPECT(heard == 1 && pointer == &heard);

    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "muted");
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glLineWidth(-1);
    glPopDebugGroup();
    glLineWidth(-1);
    EXPECT(heard == 2);

    glDisable(GL_DEBUG_OUTPUT);
    glLineWidth(-1);
    glEnable(GL_DEBUG_OUTPUT);
    draw_pattern(view.height, 0, 0);
    window_swap(&view);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glLineWidth(-1);
    EXPECT(heard == 2);
}
