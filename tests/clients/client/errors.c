// A program that misuses GL from frame 1 on, as fault=error|performance|varied|inserted says.
#include "tests/clients/client/client.h"

__attribute__((noinline)) static void make_mistake(void)
{
    glBindTexture(0x1234, 0); // the faulty call
    if (number_option("consume", 0))
        EXPECT(glGetError() == GL_INVALID_ENUM);
}

static void update_static_buffer(void)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof buffer, NULL, GL_STATIC_DRAW);
    for (int i = 0; i < 4; i++)
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof buffer, &buffer);
}

static void misbehave(void)
{
    int count = number_option("count", 1);
    bool varied = option_is("fault", "varied");
    if (option_is("fault", "performance"))
        update_static_buffer();
    else if (option_is("fault", "inserted"))
        glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_PORTABILITY, 1,
                             GL_DEBUG_SEVERITY_LOW, 8, "<odd> \xff\"and more");
    else
        for (int i = 0; i < count; i++)
            varied ? glEnable(0x100000 + (GLenum)i) : make_mistake();
}

void scenario_errors(void)
{
    if (number_option("setenv", 0))
        setenv("MESA_NO_ERROR", "1", 1);
    window view = window_open(NULL);
    for (int frame = 0; frame < 5; frame++) {
        draw_pattern(view.height, frame, 0);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "scene");
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "shadows");
        if (frame > 0)
            misbehave();
        glPopDebugGroup();
        glPopDebugGroup();
        window_swap(&view);
    }
}
