// Separate programs, transform feedback, conditional rendering, a layered
// framebuffer and a storage buffer.
#include "tests/clients/culprits/culprits.h"

#include <stddef.h>

static GLuint make_stage(GLenum stage, const char *body)
{
    return glCreateShaderProgramv(stage, 2, (const char *[]){"#version 430\n", body});
}

static GLuint make_pipeline(const char *geometry, const char *fragment)
{
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                       make_stage(GL_VERTEX_SHADER,
                                  "layout(location = 0) in vec2 corner;\n"
                                  "out gl_PerVertex { vec4 gl_Position; };\n"
                                  "void main() { gl_Position = vec4(corner * 2 - 1, 0, 1); }\n"));
    if (geometry)
        glUseProgramStages(pipeline, GL_GEOMETRY_SHADER_BIT,
                           make_stage(GL_GEOMETRY_SHADER, geometry));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, make_stage(GL_FRAGMENT_SHADER, fragment));
    return pipeline;
}

static void paint_second_layer(void)
{
    GLuint texture, query;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, texture);
    glTexStorage3DMultisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 4, GL_RGBA8, WIDTH, HEIGHT, 2, 1);
    make_framebuffer("layered", 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glBindProgramPipeline(make_pipeline(
        "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;\n"
        "in gl_PerVertex { vec4 gl_Position; } gl_in[]; out gl_PerVertex { vec4 gl_Position; };\n"
        "void main() { for (int i = 0; i < 3; i++) {\n"
        "    gl_Layer = 1; gl_Position = gl_in[i].gl_Position; EmitVertex(); } }\n",
        "out vec4 colour; void main() { colour = vec4(0.2, 0, 0, 1); }\n"));
    IN_GROUP("clear", glClear(GL_COLOR_BUFFER_BIT));
    IN_GROUP("layer", draw_square());
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    IN_GROUP("skipped", glClear(GL_COLOR_BUFFER_BIT), draw_square());
    IN_GROUP("still-skipped", glClear(GL_COLOR_BUFFER_BIT));
    glEndConditionalRender();
}

static void draw_fed_back(void)
{
    GLuint program = plain_program(), feedback, buffer;
    GLuint recorder = make_stage(GL_VERTEX_SHADER, "#extension GL_ARB_enhanced_layouts : require\n"
                                                   "layout(xfb_offset = 0) out vec2 kept;\n"
                                                   "void main() { kept = vec2(1); }\n");
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 32, NULL, GL_STREAM_COPY);
    glUseProgram(recorder);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 4);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    place(program, 0, 0, 1, 1, 0);
    tint(program, 1, 2, 3, 255);
    IN_GROUP("feedback", glDrawTransformFeedback(GL_TRIANGLE_STRIP, feedback));
    glUseProgram(0);
}

void draw_modern(void)
{
    GLuint counter, count = 0;
    draw_fed_back();
    paint_second_layer();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glGenBuffers(1, &counter);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, counter);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof count, &count, GL_STREAM_READ);
    glBindProgramPipeline(make_pipeline(
        NULL, "uniform sampler2DMSArray all; buffer Counter { uint count; }; out vec4 colour;\n"
              "void main() {\n"
              "    if (ivec2(gl_FragCoord.xy) == ivec2(20, 37)) atomicAdd(count, 1u);\n"
              "    colour = texelFetch(all, ivec3(gl_FragCoord.xy, 1), 0);\n"
              "}\n"));
    IN_GROUP("show", draw_square());
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof count, &count);
    require(count == 1, "the shader ran once for the pixel");
}
