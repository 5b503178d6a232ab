#include "tests/clients/workload/workload.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define GPU_DISJOINT 0x8FBB

static GLuint plain, slow_vertices, slow_fragments, indices, buffer;

#define SLOW_LOOP "for (int i = 0; i < rounds; i++) v = sin(v * 1.7 + v.yzwx);"
// Each three vertices are a triangle that covers the surface.
#define COVER \
    "vec4(float(gl_VertexID % 3 == 1) * 4. - 1., float(gl_VertexID % 3 == 2) * 4. - 1., 0, 1)"

static GLuint build(const char *vertex_main, const char *fragment_main)
{
    const char *version =
        es ? "#version 300 es\nprecision highp float; precision highp int;\n" : "#version 330\n";
    const char *sources[2][4] = {
        {version, "uniform int rounds; void main() {", vertex_main, "}"},
        {version, "uniform int rounds; out vec4 colour; void main() {", fragment_main, "}"}};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 4, sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "rounds"), 100);
    return program;
}

void prepare_steps(void)
{
    plain = build("gl_Position = " COVER " * vec4(0.01, 0.01, 1, 1);", "colour = vec4(1);");
    slow_vertices =
        build("vec4 v = vec4(gl_VertexID);" SLOW_LOOP "gl_Position = vec4(v.xy + 9., 0, 1);",
              "colour = vec4(1);");
    slow_fragments =
        build("gl_Position = " COVER ";", "vec4 v = gl_FragCoord;" SLOW_LOOP "colour = v;");
    static const GLubyte two_strips[] = {0, 1, 2, 3, 255, 4, 5, 6};
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof two_strips, two_strips, GL_STATIC_DRAW);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 64, NULL, GL_STREAM_READ);
    glViewport(0, 0, SIDE, SIDE);
}

static void draw_with(GLuint program, int triangles)
{
    glUseProgram(program);
    glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
}

static void step_triangles(int count)
{
    draw_with(plain, count);
}

static void step_draws(int count)
{
    while (count-- > 0)
        draw_with(plain, 1);
}

static void step_vertices(int thousands)
{
    draw_with(slow_vertices, 1000 * thousands);
}

// Blending keeps a driver from skipping the layers that are covered.
static void step_fragments(int layers)
{
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_with(slow_fragments, layers);
    glDisable(GL_BLEND);
}

static void step_clear(int times)
{
    while (times-- > 0)
        glClear(GL_COLOR_BUFFER_BIT);
}

// Two triangles each.
static void step_instances(int count)
{
    glUseProgram(plain);
    glDrawElementsInstanced(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, NULL, count);
}

// Two draws, of two and three lines.
static void step_multi(int unused)
{
    glUseProgram(plain);
    glMultiDrawArrays(GL_LINES, (GLint[]){0, unused}, (GLsizei[]){4, 6}, 2);
}

// Three triangles from eight indices.
static void step_restart(int instances)
{
    glUseProgram(plain);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElementsInstanced(GL_TRIANGLE_STRIP, 8, GL_UNSIGNED_BYTE, NULL, instances);
}

static void step_immediate(int triangles)
{
    glUseProgram(0);
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 3 * triangles; i++)
        glVertex2f(i % 3 == 1 ? 0.1f : 0, i % 3 == 2 ? 0.1f : 0);
    glEnd();
}

// Compiled anew each time, and drawn once.
static void step_list(int triangles)
{
    glNewList(1, GL_COMPILE);
    step_immediate(triangles);
    glEndList();
    glCallList(1);
}

static void step_error(int times)
{
    while (times-- > 0)
        expect(glGetError() == GL_NO_ERROR, "no GL error");
}

static void step_mistake(int capability)
{
    glEnable((GLenum)capability);
}

static void step_finish(int times)
{
    while (times-- > 0)
        glFinish();
}

static void step_read(int width)
{
    static GLubyte pixels[4 * SIDE];
    glReadPixels(0, 0, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void step_pbo(int width)
{
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glReadPixels(0, 0, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void step_warning(int id)
{
    glDebugMessageInsert(GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_TYPE_PERFORMANCE, (GLuint)id,
                         GL_DEBUG_SEVERITY_MEDIUM, -1, "this is slow");
}

static void GLAPIENTRY note_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                    GLsizei length, const GLchar *text, const void *heard)
{
    (void)source, (void)type, (void)id, (void)severity, (void)length, (void)text;
    *(_Atomic bool *)heard = true;
}

// Makes a mistake, and adds a line to the file "threading" that says whether the driver put the
// call off for its thread.
static void step_threading(int width)
{
    static _Atomic bool heard;
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(note_message, (void *)&heard);
    glLineWidth((float)-width);
    FILE *log = fopen("threading", "a");
    expect(log && fputs(heard ? "direct\n" : "threaded\n", log) >= 0 && !fclose(log), "a log");
}

// Mesa warns of a static buffer that keeps changing.
static void step_rewrite(int times)
{
    while (times-- > 0)
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, 1, "");
}

// Queries of the program's own, around draws that the hook times and would like to count. Their
// names were never generated, and are the ones that the driver would give out next.
static void step_queries(int triangles)
{
    GLuint first, generated = 0;
    glGenQueries(1, &first);
    glDeleteQueries(1, &first);
    GLuint names[] = {first, first + 1, first + 2};
    step_clear(1);
    for (int i = 0; i < 3; i++)
        expect(!glIsQuery(names[i]), "a query name that is free");
    glQueryCounter(names[0], GL_TIMESTAMP);
    glBeginQuery(GL_TIME_ELAPSED, names[1]);
    glBeginQuery(GL_PRIMITIVES_GENERATED, names[2]);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "queried");
    step_immediate(triangles);
    glPopDebugGroup();
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glEndQuery(GL_TIME_ELAPSED);
    glGetQueryObjectuiv(names[2], GL_QUERY_RESULT, &generated);
    expect(generated == (GLuint)triangles, "its own count of primitives");
    glDeleteQueries(3, names);
}

// Leaves a query buffer bound, which nothing may write to.
static void step_querybuffer(int marker)
{
    GLint bound, held[16] = {marker};
    glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
    if (!bound) {
        glBindBuffer(GL_QUERY_BUFFER, buffer);
        glBufferSubData(GL_QUERY_BUFFER, 0, sizeof held, held);
    }
    glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof held, held);
    expect(held[0] == marker, "an untouched query buffer");
}

static void step_disjoint(int stream)
{
    GLint disjoint = 0;
    glGetIntegerv(GPU_DISJOINT, &disjoint);
    if (disjoint)
        dprintf(stream, "the program saw the disjoint flag\n");
}

static void *draw_in_worker(void *count)
{
    static EGLContext own;
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    own = own ? own : create_context();
    EGLSurface target = create_surface();
    expect(eglMakeCurrent(display, target, target, own), "a second context");
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "worker");
    step_clear(*(int *)count);
    glPopDebugGroup();
    glFlush();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroySurface(display, target);
    return NULL;
}

static void step_worker(int clears)
{
    pthread_t thread;
    pthread_create(&thread, NULL, draw_in_worker, &clears);
    pthread_join(thread, NULL);
}

static void step_resurface(int unused)
{
    (void)unused;
    EGLSurface old = surface;
    surface = create_surface();
    eglMakeCurrent(display, surface, surface, context);
    eglDestroySurface(display, old);
}

static void step_sleep(int milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

// Faults a page in again and again.
static void step_faults(int thousands)
{
    char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int count = 0; page != MAP_FAILED && count < 1000 * thousands; count++) {
        *(volatile char *)page = 1;
        madvise(page, 1, MADV_DONTNEED);
    }
    munmap(page, 1);
}

static void burn_cpu(long rounds)
{
    // clang-format off
    for (volatile long i = 0; i < rounds; i++) continue; // the hot line
    // clang-format on
}

static void step_spin(int millions)
{
    burn_cpu(1000000L * millions);
}

static void step_crash(int unused)
{
    (void)unused;
    abort();
}

// clang-format off
#define STEPS(X) \
    X(triangles) X(draws) X(vertices) X(fragments) X(clear) X(instances) X(multi) X(restart) \
    X(immediate) X(list) X(error) X(mistake) X(finish) X(read) X(pbo) X(warning) X(rewrite) \
    X(queries) X(querybuffer) X(disjoint) X(worker) X(resurface) X(sleep) X(spin) X(faults) \
    X(target) X(attach) X(resize) X(turns) X(delete) X(blit) X(upload) X(label) \
    X(threading) X(crash)
// clang-format on

void run_step(const char *name, int size)
{
#define ROW(step) {#step, step_##step},
    static const struct {
        const char *name;
        void (*run)(int size);
    } steps[] = {STEPS(ROW)};
    size_t i = 0;
    while (i < sizeof steps / sizeof *steps && strcmp(steps[i].name, name) != 0)
        i++;
    expect(i < sizeof steps / sizeof *steps, "a known step");
    steps[i].run(size);
}
