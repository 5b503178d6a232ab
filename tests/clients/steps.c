// A headless GLES program that takes its arguments as steps, in order. A step is WORD or
// WORD=VALUE.
#include <EGL/egl.h>
#include <GLES2/gl2.h>

#include "tests/clients/headless.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char *volatile block;

// Returns the step's value, or NULL if it is another step.
static const char *step_is(const char *step, const char *name)
{
    size_t length = strcspn(step, "=");
    if (length != strlen(name) || strncmp(step, name, length) != 0)
        return NULL;
    return step[length] ? step + length + 1 : "";
}

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void write_image(void)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/image.pgm", getenv("PIXINSPECT_OUT"));
    FILE *image = fopen(path, "w");
    require(image && fputs("P2 2 1 255 0 255\n", image) >= 0 && fclose(image) == 0);
}

static void crash(void)
{
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

// The freed numbers go to sockets of the program's own, which would swallow what the hook sends.
static void close_files(void)
{
    for (int file = 3; file < 256; file++)
        close(file);
    for (int i = 0; i < 16; i++)
        require(socketpair(AF_UNIX, SOCK_STREAM, 0, (int[2]){0}) == 0);
}

// The child is running by the time that this returns.
static pid_t fork_idle_child(void)
{
    int ready[2];
    char byte = 0;
    require(pipe(ready) == 0);
    pid_t child = fork();
    if (child == 0) {
        require(write(ready[1], &byte, 1) == 1);
        for (;;)
            pause();
    }
    require(child > 0 && read(ready[0], &byte, 1) == 1);
    return child;
}

static void draw_step(const char *step, int number)
{
    unsigned char pixel[4];
    if (step_is(step, "context"))
        require(open_headless());
    if (step_is(step, "mistake"))
        glBindTexture(0x1234, 0);
    for (int i = 0; step_is(step, "mistakes") && i < number; i++)
        glEnable(0x100000 + (GLenum)i);
    if (step_is(step, "read"))
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    if (step_is(step, "swap")) {
        glClear(GL_COLOR_BUFFER_BIT);
        eglSwapBuffers(display, surface);
    }
}

static void process_step(const char *step, int number)
{
    if (step_is(step, "image"))
        write_image();
    for (int i = 0; step_is(step, "leak") && i < 5; i++)
        block = i < 4 ? malloc(24) : NULL;
    if (step_is(step, "close-files"))
        close_files();
    if (step_is(step, "leave-fork"))
        fork_idle_child();
    if (step_is(step, "kill-fork")) {
        pid_t child = fork_idle_child();
        require(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
    }
    if (step_is(step, "crash-at-exit"))
        atexit(crash);
    if (step_is(step, "crash"))
        crash();
    if (step_is(step, "exit"))
        exit(number);
    if (step_is(step, "_exit"))
        _exit(number);
    if (step_is(step, "quick_exit"))
        quick_exit(number);
    if (step_is(step, "raw-exit")) // as Go programs do
        syscall(SYS_exit_group, number);
    while (step_is(step, "hang"))
        pause();
}

int main(int count, char **steps)
{
    for (int i = 1; i < count; i++) {
        const char *value = strchr(steps[i], '=');
        int number = value ? (int)strtol(value + 1, NULL, 10) : 0;
        if (step_is(steps[i], "return"))
            return number;
        if (step_is(steps[i], "exec"))
            require(execlp(step_is(steps[i], "exec"), "program", (char *)NULL) == 0);
        draw_step(steps[i], number);
        process_step(steps[i], number);
    }
    return 0;
}
