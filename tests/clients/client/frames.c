// Windows that show the pattern, with the frame number as red and the window's number as green.
#include "tests/clients/client/client.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static _Atomic int frames_shown;

__attribute__((noinline)) static void leak_memory(void)
{
    for (int i = 0; i < 10; i++) {
        char *volatile lost = malloc(12345);
        (void)lost; // NOLINT(clang-analyzer-unix.Malloc)
    }
}

static void GLAPIENTRY leak_on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                       GLsizei length, const GLchar *text, const void *user)
{
    (void)source, (void)type, (void)id, (void)severity, (void)length, (void)text, (void)user;
    leak_memory();
}

static void leak_while_the_driver_calls(void)
{
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(leak_on_message, NULL);
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 0,
                         GL_DEBUG_SEVERITY_NOTIFICATION, -1, "marker");
}

// Keeps a second thread inside the driver's compiler, as a game's loading thread does.
static void *compile_in_background(void *started)
{
    window_open(NULL);
    for (int number = 0; number < 1000000; number++) {
        char text[96];
        snprintf(text, sizeof text, "void main() { gl_Position = sin(gl_Vertex * %d.0); }", number);
        glDeleteProgram(glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &(const char *){text}));
        if (number == 1)
            sem_post(started);
    }
    return NULL;
}

static void start_loading_thread(void)
{
    static sem_t started;
    pthread_t thread;
    sem_init(&started, 0, 0);
    EXPECT(!pthread_create(&thread, NULL, compile_in_background, &started) && !sem_wait(&started));
}

static void finish_with_and_without_a_window(const window *view)
{
    window_use(&(window){.context = view->context});
    glFinish();
    window_use(view);
    glFinish();
}

static void end_as_told(const window *view)
{
    if (option_is("end", "crash"))
        raise(SIGSEGV);
    while (option_is("end", "hang"))
        pause();
    if (option_is("end", "_exit"))
        _exit(0);
    if (option_is("end", "destroy"))
        window_destroy_context(view);
    if (option_is("end", "destroy") || option_is("end", "release"))
        window_use(NULL);
    if (option_is("end", "close"))
        window_close_display();
    if (number_option("status", 0))
        exit(number_option("status", 0));
}

static void *show_pattern(void *unused)
{
    window view = window_open(NULL);
    if (number_option("leak", 0))
        leak_memory();
    if (option_is("leak", "in-callback"))
        leak_while_the_driver_calls();
    if (number_option("loading", 0))
        start_loading_thread();
    if (number_option("srgb", 0) && !option_is("api", "es3"))
        glEnable(GL_FRAMEBUFFER_SRGB);
    if (number_option("compositor", 0))
        window_pose_as_compositor(&view);
    for (int frame = number_option("first", 0); frame < number_option("frames", 1000000); frame++) {
        restart_if_due(&view, frame);
        if (frame == number_option("cover", -1))
            window_cover();
        if (frame == number_option("resize", -1))
            window_resize(&view, 51, 40);
        if (frame == number_option("lose", -1))
            eglDestroySurface(eglGetCurrentDisplay(), view.surface);
        if (number_option("stray_swap", 0))
            eglSwapBuffers(eglGetCurrentDisplay(), EGL_NO_SURFACE);
        if (number_option("upload", 0))
            finish_with_and_without_a_window(&view);
        draw_pattern(view.height, frame, number_option("green", 0));
        if (frame == number_option("resized", -1))
            window_resize_unnoticed(&view, number_option("to", 0), number_option("to", 0));
        if (frame == number_option("shown", -1))
            window_show(&view);
        if (frame == number_option("vanish", -1))
            window_vanish(&view);
        if (number_option("inset", 0))
            glViewport(1, 1, 5, 5);
        if (number_option("redraw", 0))
            draw_pattern(view.height, frame, 0);
        window_swap(&view);
        frames_shown++;
    }
    end_as_told(&view);
    return unused;
}

void scenario_pattern(void)
{
    pthread_t thread;
    if (option_is("thread", "until-exec")) {
        EXPECT(!pthread_create(&thread, NULL, show_pattern, NULL));
        while (frames_shown < 3)
            sched_yield();
        restart_with((char *[]){"thread=0", "frames=1", "green=9", NULL});
    }
    if (number_option("thread", 0))
        EXPECT(!pthread_create(&thread, NULL, show_pattern, NULL) && !pthread_join(thread, NULL));
    else
        show_pattern(NULL);
}

static void *show_second_window(void *view)
{
    eglBindAPI(EGL_OPENGL_API);
    window_use(view);
    for (int frame = 0; frame < 1000000; frame++) {
        draw_pattern(((window *)view)->height, frame, 1);
        window_swap(view);
    }
    return NULL;
}

// how=contexts|one-context|late-swap|read-other|threads|idle
void scenario_windows(void)
{
    window views[2] = {window_open(NULL)};
    views[1] = window_open(number_option("share", 0) ? &views[0] : NULL);
    if (number_option("leak", 0))
        leak_memory();
    if (option_is("how", "one-context")) {
        views[1].context = views[0].context;
        views[1].glx_context = views[0].glx_context;
    }
    int count = option_is("how", "threads") || option_is("how", "idle") ? 1 : 2;
    for (int frame = number_option("first", 0); frame < number_option("frames", 1000000); frame++) {
        restart_if_due(&views[0], frame);
        for (int i = 0; i < count; i++) {
            window_use_pair(&views[i], &views[option_is("how", "read-other") ? !i : i]);
            draw_pattern(views[i].height, frame, i);
            if (!option_is("how", "late-swap"))
                window_swap(&views[i]);
        }
        for (int i = 0; i < count && option_is("how", "late-swap"); i++)
            window_swap(&views[i]);
        pthread_t thread;
        if (frame == 0 && option_is("how", "threads"))
            EXPECT(!pthread_create(&thread, NULL, show_second_window, &views[1]));
    }
    end_as_told(&views[0]);
}
