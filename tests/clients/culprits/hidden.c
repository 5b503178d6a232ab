// Scenes whose draws cover the pixel 20,10 and are kept from writing it.
#include "tests/clients/culprits/culprits.h"

#include <math.h>

#define WITH(capability, ...) (glEnable(capability), __VA_ARGS__, glDisable(capability))

static void draw_at(const char *group, float z)
{
    place(plain_program(), 0, 0, 1, 1, z);
    tint(plain_program(), 0, 200, 0, 255);
    IN_GROUP(group, draw_unnoticed());
}

static void draw_wall(void)
{
    glClearColor(0, 0, 0.2f, 1);
    IN_GROUP("clear", glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT));
    glEnable(GL_DEPTH_TEST);
    glStencilFunc(GL_ALWAYS, 7, 0xFF);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    WITH(GL_STENCIL_TEST, draw_at("wall", given("nan") ? NAN : 0.5f));
}

// Two instances, of which the second is mirrored and further away, as a closed mesh's back is. The
// position comes through a block, a matrix and an integer, which a twin must be given too.
static void draw_mesh(const char *group, float z, bool discards)
{
    static GLuint mesh, buffer;
    if (!mesh) {
        mesh = make_stages(
            "layout(location = 0) in vec2 corner; uniform mat2 turn; uniform int sides;\n"
            "layout(std140) uniform Placing { float z; };\n"
            "void main() {\n"
            "    vec2 at = turn * (corner * 2.0 - 1.0) * float(sides - 1);\n"
            "    at.x *= gl_InstanceID == 0 ? 1.0 : -1.0;\n"
            "    gl_Position = vec4(at, (z + 0.125 * float(gl_InstanceID)) * 2.0 - 1.0, 1);\n"
            "}\n",
            "uniform bool discards; out vec4 colour;\n"
            "void main() { if (discards) discard; colour = vec4(1); }\n");
        glUniformBlockBinding(mesh, 0, 3);
        glGenBuffers(1, &buffer);
    }
    glUseProgram(mesh);
    glBindBufferBase(GL_UNIFORM_BUFFER, 3, buffer);
    glBufferData(GL_UNIFORM_BUFFER, 16, (float[4]){z}, GL_STREAM_DRAW);
    float size = z < 0.125f ? 0.125f : 1; // the nearest is too small to reach the pixel
    glUniformMatrix2fv(glGetUniformLocation(mesh, "turn"), 1, GL_FALSE,
                       (float[]){size, 0, 0, size});
    glUniform1i(glGetUniformLocation(mesh, "sides"), 2);
    glUniform1i(glGetUniformLocation(mesh, "discards"), discards);
    IN_GROUP(group, glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2));
}

static void draw_counted(void)
{
    GLenum kind = given("gles") ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
    GLuint query, passed = 1;
    glGenQueries(1, &query);
    glBeginQuery(kind, query);
    draw_at("counted", 0.75f);
    draw_mesh("counted-discard", 0.25f, true);
    draw_mesh("counted-elsewhere", 0.0625f, true);
    glDepthMask(GL_FALSE);
    draw_at("counted-proxy", 0.75f);
    glDepthMask(GL_TRUE);
    glEndQuery(kind);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    require(passed == 0 || given("nan"), "the query counts no sample of a hidden draw");
    if (!given("gles")) {
        glBeginConditionalRender(query, GL_QUERY_WAIT);
        draw_at("skipped", 0.25f);
        glEndConditionalRender();
    }
    glDeleteQueries(1, &query);
}

void draw_hidden(void)
{
    draw_wall();
    draw_at("behind", 0.75f);
    draw_at("coplanar", 0.5f);
    glDepthFunc(GL_GREATER);
    draw_at("reversed", 0.25f);
    glDepthFunc(GL_LEQUAL);
    draw_at("same", 0.5f);
    glDepthFunc(GL_LESS);

    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glStencilFuncSeparate(GL_FRONT, GL_EQUAL, 1, 3);
    glStencilFuncSeparate(GL_BACK, GL_GREATER, 2, 15);
    WITH(GL_STENCIL_TEST, draw_at("stencil", 0.75f));
    glFrontFace(GL_CW);
    WITH(GL_STENCIL_TEST, draw_at("stencil-back", 0.25f));
    if (!given("unculled"))
        glEnable(GL_CULL_FACE);
    draw_at("culled", 0.25f);
    glFrontFace(GL_CCW);

    glEnable(GL_CULL_FACE);
    draw_mesh("mesh", 0.625f, false);
    draw_mesh("discard", 0.25f, true);
    draw_mesh("elsewhere", 0.0625f, true);
    glScissor(30, 0, 10, 10);
    WITH(GL_SCISSOR_TEST, draw_mesh("scissored-discard", 0.25f, true));
    glDisable(GL_CULL_FACE);
    WITH(GL_SCISSOR_TEST, draw_at("scissor", 0.25f));
    place(plain_program(), 0.5f, 0, 1, 1, 0.75f);
    WITH(GL_SCISSOR_TEST, draw_square());
    if (given("samples")) {
        place(plain_program(), 0, 0, 1, 1, 0.25f);
        tint(plain_program(), 9, 9, 9, 0);
        IN_GROUP("thin", WITH(GL_SAMPLE_ALPHA_TO_COVERAGE, draw_unnoticed()));
    }
    draw_counted();

    glColorMask(0, 0, 0, 0);
    draw_at("masked", 0.125f);
    glColorMask(1, 1, 1, 1);
}

// The depth that wins is laid down in another target, and copied into this one.
void draw_prepass(void)
{
    static GLuint framebuffers[2];
    for (int i = 0; i < 2 && frame == 0; i++) {
        GLuint depth = make_texture("depth", GL_DEPTH_COMPONENT32F, WIDTH, HEIGHT);
        framebuffers[i] = make_framebuffer("pass", make_texture("colour", GL_RGBA8, WIDTH, HEIGHT));
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(frame == 0 || !given("uncleared"));
    IN_GROUP("clear", glClear(GL_DEPTH_BUFFER_BIT));
    glDepthMask(GL_TRUE);
    glColorMask(0, 0, 0, 0);
    draw_at("prepass", frame == 0 ? 0.25f : 0.5f);
    glColorMask(1, 1, 1, 1);
    glDepthMask(GL_FALSE);
    draw_at("unrelated", 0.75f);
    glDepthMask(GL_TRUE);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    glClear(GL_COLOR_BUFFER_BIT);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    draw_at("behind", 0.75f);
    glColorMask(0, 0, 0, 0);
    draw_at("own-prepass", 0.375f);
    glColorMask(1, 1, 1, 1);
    draw_at("shaded", 0.375f);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void draw_stored(void)
{
    GLuint buffer, count = 0;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof count, &count, GL_STREAM_READ);
    draw_wall();
    place(make_program("",
                       "layout(std430) readonly buffer Counter { uint count; }; out vec4 colour;\n"
                       "void main() { colour = vec4(count); }\n"),
          0, 0, 1, 1, 0.75f);
    IN_GROUP("reading", draw_unnoticed());
    place(make_program("", "layout(std430) buffer Counter { uint count; }; out vec4 colour;\n"
                           "void main() { colour = vec4(atomicAdd(count, 1u)); }\n"),
          0, 0, 1, 1, 0.75f);
    IN_GROUP("writing", draw_unnoticed());
    // Two kinds of sampler on one unit make the draw an error, but not that of its twin.
    place(make_program("", "uniform sampler2D a; uniform samplerCube b; out vec4 colour;\n"
                           "void main() { colour = texture(a, vec2(0)) + texture(b, vec3(1));\n"
                           "    if (colour.a > 0.0) discard; }\n"),
          0, 0, 1, 1, 0.25f);
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniform1i(glGetUniformLocation((GLuint)program, "a"), 1);
    glUniform1i(glGetUniformLocation((GLuint)program, "b"), 1);
    glDisable(GL_DEBUG_OUTPUT);
    IN_GROUP("refused", draw_square());
    require(glGetError() == GL_INVALID_OPERATION, "the draw is refused");
}

static void quad(float z)
{
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++)
        glVertex3f(i == 1 || i == 2 ? 1 : -1, i >= 2 ? 1 : -1, 2 * z - 1);
    glEnd();
}

void draw_legacy_hidden(void)
{
    enum {
        PLAIN = 1,
        MOVING,
        SWITCHING
    };
    // Were the first drawn again into the window, its masks would let it write there.
    COMPILE(PLAIN, GL_COMPILE, glColorMask(1, 1, 1, 1), glColor3ub(0, 0, 200), quad(0.75f));
    COMPILE(MOVING, GL_COMPILE, quad(0.75f), glTranslatef(0.25f, 0, 0));
    COMPILE(SWITCHING, GL_COMPILE, WITH(GL_CULL_FACE, quad(0.75f)));
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glColor3ub(200, 0, 0);
    IN_GROUP("wall", quad(0.625f));
    IN_GROUP("immediate", quad(0.75f));
    IN_GROUP("list", glCallList(PLAIN));
    IN_GROUP("switching", glCallList(SWITCHING));
    glColor4ub(0, 200, 0, 51);
    glAlphaFunc(GL_GREATER, 0.5f);
    IN_GROUP("alpha", WITH(GL_ALPHA_TEST, glRectf(-1, -1, 1, 1)));
    IN_GROUP("moving", glCallList(MOVING));
    GLfloat matrix[16];
    glGetFloatv(GL_MODELVIEW_MATRIX, matrix);
    require(matrix[12] == 0.25f, "the list ran once");
    glLoadIdentity();
    glDisable(GL_DEPTH_TEST);
    glBegin(GL_POINTS); // nothing could reject it
    glEnd();
}
