// Preloaded behind the hook, this makes the driver behave like a GPU that runs two frames behind.
//
// Its 36-bit clock is about to wrap, and moves only when triangles are drawn: 1 ms for each. A
// blended triangle takes 9 ms more for its pixels, unless the scissor leaves it only one. It prints
// a line whenever the hook makes it wait. $DISJOINT_AT names a frame that upsets its clock.
//
// With $DEFER_WORK it is a software renderer instead, which does nothing until it is flushed, and
// then sleeps for as long as the work takes.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define GPU_DISJOINT 0x8FBB
#define CLOCK_BITS 36
#define NEXT(function) ((__typeof__(&(function)))next(#function))

enum {
    FRAMES_BEHIND = 2,
    MAX_QUERIES = 4096
};

typedef void (*function)(void);
function eglGetProcAddress(const char *name);
unsigned eglSwapBuffers(void *display, void *surface);

static GLuint64 now = (1ull << CLOCK_BITS) - 20500000;
static long frame, pending_ms;
static GLint disjoint;
static struct stamp {
    GLuint64 time;
    long frame;
} stamps[MAX_QUERIES];

static function next(const char *name)
{
    return ((__typeof__(&eglGetProcAddress))dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

unsigned eglSwapBuffers(void *display, void *surface)
{
    const char *at = getenv("DISJOINT_AT");
    disjoint |= at && strtol(at, NULL, 10) == frame;
    frame++;
    return ((__typeof__(&eglSwapBuffers))dlsym(RTLD_NEXT, "eglSwapBuffers"))(display, surface);
}

static void do_pending_work(void)
{
    now = (now + (GLuint64)pending_ms * 1000000) % (1ull << CLOCK_BITS);
    if (getenv("DEFER_WORK"))
        nanosleep(&(struct timespec){pending_ms / 1000, pending_ms % 1000 * 1000000}, NULL);
    pending_ms = 0;
}

static bool has_costly_pixels(void)
{
    GLint box[4];
    NEXT(glGetIntegerv)(GL_SCISSOR_BOX, box);
    bool one_pixel = NEXT(glIsEnabled)(GL_SCISSOR_TEST) && box[2] * box[3] == 1;
    return NEXT(glIsEnabled)(GL_BLEND) && !one_pixel;
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    pending_ms += count / 3 * (has_costly_pixels() ? 10 : 1);
    if (!getenv("DEFER_WORK"))
        do_pending_work();
    NEXT(glDrawArrays)(mode, first, count);
}

void glGetIntegerv(GLenum pname, GLint *params)
{
    if (pname != GPU_DISJOINT) {
        NEXT(glGetIntegerv)(pname, params);
        return;
    }
    *params = disjoint;
    disjoint = 0;
}

static const GLubyte *get_string(GLenum name)
{
    const char *renderer = getenv("DEFER_WORK") ? "llvmpipe" : "Slow GPU";
    return name == GL_RENDERER ? (const GLubyte *)renderer : NEXT(glGetString)(name);
}

static void get_counter_bits(GLenum target, GLenum name, GLint *value)
{
    NEXT(glGetQueryiv)(target, name, value);
    if (name == GL_QUERY_COUNTER_BITS)
        *value = getenv("NO_TIMESTAMPS") ? 0 : CLOCK_BITS;
}

static void take_stamp(GLuint query, GLenum target)
{
    stamps[query % MAX_QUERIES] = (struct stamp){now, frame};
    NEXT(glQueryCounter)(query, target);
}

static GLuint is_ready(GLuint query)
{
    return frame > stamps[query % MAX_QUERIES].frame + FRAMES_BEHIND;
}

static void get_availability(GLuint query, GLenum name, GLuint *value)
{
    if (name == GL_QUERY_RESULT_AVAILABLE)
        *value = is_ready(query);
    else
        NEXT(glGetQueryObjectuiv)(query, name, value);
}

static void wait_for_idle(void)
{
    do_pending_work();
    fprintf(stderr, "waited after %ld frames\n", frame);
}

static void get_stamp(GLuint query, GLenum name, GLuint64 *value)
{
    if (name == GL_QUERY_RESULT && !is_ready(query))
        wait_for_idle();
    *value = stamps[query % MAX_QUERIES].time;
}

function eglGetProcAddress(const char *name)
{
    static const struct {
        const char *name;
        function fake;
    } fakes[] = {
        {"glGetString", (function)get_string},
        {"glGetIntegerv", (function)glGetIntegerv},
        {"glFlush", do_pending_work},
        {"glFinish", wait_for_idle},
        {"glGetQueryiv", (function)get_counter_bits},
        {"glQueryCounter", (function)take_stamp},
        {"glQueryCounterEXT", (function)take_stamp},
        {"glGetQueryObjectuiv", (function)get_availability},
        {"glGetQueryObjectui64v", (function)get_stamp},
        {"glGetQueryObjectui64vEXT", (function)get_stamp},
    };
    for (size_t i = 0; i < sizeof fakes / sizeof *fakes; i++)
        if (strcmp(name, fakes[i].name) == 0)
            return fakes[i].fake;
    return next(name);
}
