// Preloaded behind the hook, this makes the driver behave like a GPU that runs two frames behind.
//
// A triangle takes it 1 ms. A blended one takes 9 ms more for its pixels, unless the scissor leaves
// it only one. Its 36-bit clock is about to wrap, and otherwise moves only while the program
// sleeps, which it sees only under --real-time. Each byte of glBufferSubData takes 1 ms too. It
// prints a line whenever the hook makes it wait.
//
// It sets to work on each command at once. These variables change what it is like:
//
//   BUFFERED=N     it holds commands back until a flush, or until a draw finds N others waiting
//   DEFER_WORK     it is a software renderer, which holds back all, and a blit waits for them
//                  Its work takes real CPU time, on a thread of its own.
//   CROWDED=N      that thread gets no processor for the first N ms of each wait
//   NO_TIMESTAMPS  it has none, and a wait takes real time
//   DISJOINT_AT=N  this frame upsets its clock
//   COUNT_STAMPS   it prints how many timestamps each frame took
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <dlfcn.h>
#include <pthread.h>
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
    MAX_QUERIES = 65536,
    MS = 1000000
};

typedef void (*function)(void);
function eglGetProcAddress(const char *name);
unsigned eglSwapBuffers(void *display, void *surface);

// The program's time, when the GPU will be done with what it has been given, and how much more is
// held back.
static GLuint64 now = (1ull << CLOCK_BITS) - 20500000, done_at, held_ns;
static long frame, held_draws, frames_stamps;
static GLint disjoint;
static struct stamp {
    GLuint64 time; // of a held one, the work that is held before it
    long frame;
} stamps[MAX_QUERIES], *held_stamps[MAX_QUERIES];
static size_t held_stamp_count;

static function next(const char *name)
{
    return ((__typeof__(&eglGetProcAddress))dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

static long setting(const char *name, long otherwise)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : otherwise;
}

static void submit(void)
{
    GLuint64 start = done_at > now ? done_at : now;
    for (; held_stamp_count; held_stamp_count--)
        held_stamps[held_stamp_count - 1]->time += start;
    done_at = start + held_ns;
    held_ns = held_draws = 0;
}

static void submit_unless_held(void)
{
    if (!getenv("DEFER_WORK") && !getenv("BUFFERED"))
        submit();
}

static int really_sleep(const struct timespec *time, struct timespec *left)
{
    return ((__typeof__(&nanosleep))dlsym(RTLD_NEXT, "nanosleep"))(time, left);
}

static void sleep_for(long ms)
{
    really_sleep(&(struct timespec){ms / 1000, ms % 1000 * MS}, NULL);
}

static GLuint64 nanoseconds_of(const struct timespec *time)
{
    return (GLuint64)time->tv_sec * 1000 * MS + (GLuint64)time->tv_nsec;
}

static void *compute(void *nanoseconds)
{
    struct timespec used = {0};
    while (nanoseconds_of(&used) < *(GLuint64 *)nanoseconds)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return NULL;
}

static void pass_time(GLuint64 until)
{
    GLuint64 work = done_at > now ? (done_at < until ? done_at : until) - now : 0;
    pthread_t thread;
    if (work && getenv("DEFER_WORK") && pthread_create(&thread, NULL, compute, &work) == 0)
        pthread_join(thread, NULL);
    now = until;
}

int nanosleep(const struct timespec *time, struct timespec *remaining)
{
    pass_time(now + nanoseconds_of(time));
    return really_sleep(time, remaining);
}

static void wait_for_idle(void)
{
    submit();
    sleep_for(getenv("NO_TIMESTAMPS") ? (long)((done_at - now) / MS) : setting("CROWDED", 0));
    pass_time(done_at);
    fprintf(stderr, "waited after %ld frames\n", frame);
}

unsigned eglSwapBuffers(void *display, void *surface)
{
    submit();
    disjoint |= setting("DISJOINT_AT", -1) == frame;
    if (getenv("COUNT_STAMPS"))
        fprintf(stderr, "%ld stamps\n", frames_stamps);
    frames_stamps = 0;
    frame++;
    return ((__typeof__(&eglSwapBuffers))dlsym(RTLD_NEXT, "eglSwapBuffers"))(display, surface);
}

void glBlitFramebuffer(GLint left, GLint bottom, GLint right, GLint top, GLint to_left,
                       GLint to_bottom, GLint to_right, GLint to_top, GLbitfield mask,
                       GLenum filter)
{
    if (getenv("DEFER_WORK") && (held_ns || done_at > now)) {
        fputs("a blit waited\n", stderr);
        wait_for_idle();
    }
    __typeof__(&glBlitFramebuffer) blit = NEXT(glBlitFramebuffer);
    blit(left, bottom, right, top, to_left, to_bottom, to_right, to_top, mask, filter);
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
    if (held_draws == setting("BUFFERED", -1))
        submit();
    held_ns += (GLuint64)(count / 3) * (has_costly_pixels() ? 10 : 1) * MS;
    held_draws++;
    submit_unless_held();
    NEXT(glDrawArrays)(mode, first, count);
}

void glBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    held_ns += (GLuint64)size * MS;
    submit_unless_held();
    NEXT(glBufferSubData)(target, offset, size, data);
}

// The software renderer takes 20 ms over the vertices of immediate mode, in some later call.
static bool has_vertices;

void glEnd(void)
{
    has_vertices = getenv("DEFER_WORK");
    NEXT(glEnd)();
}

static GLboolean draw_vertices(GLuint list)
{
    if (has_vertices)
        sleep_for(20);
    has_vertices = false;
    return NEXT(glIsList)(list);
}

void glUseProgram(GLuint program)
{
    if (has_vertices)
        draw_vertices(0);
    NEXT(glUseProgram)(program);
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
    struct stamp *stamp = held_stamps[held_stamp_count++] = &stamps[query % MAX_QUERIES];
    *stamp = (struct stamp){held_ns, frame};
    frames_stamps++;
    submit_unless_held();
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

static void get_clock(GLenum name, GLint64 *value)
{
    if (name == GL_TIMESTAMP)
        *value = (GLint64)(now % (1ull << CLOCK_BITS));
    else
        NEXT(glGetInteger64v)(name, value);
}

static void get_stamp(GLuint query, GLenum name, GLuint64 *value)
{
    if (name == GL_QUERY_RESULT && !is_ready(query))
        wait_for_idle();
    *value = stamps[query % MAX_QUERIES].time % (1ull << CLOCK_BITS);
}

function eglGetProcAddress(const char *name)
{
    static const struct {
        const char *name;
        function fake;
    } fakes[] = {
        {"glGetString", (function)get_string},
        {"glGetIntegerv", (function)glGetIntegerv},
        {"glGetInteger64v", (function)get_clock},
        {"glIsList", (function)draw_vertices},
        {"glFlush", submit},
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
