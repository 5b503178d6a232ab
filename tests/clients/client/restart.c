// The client starts itself again after every `exec_every` frames, in the way that `exec_how` says.
#include "tests/clients/client/client.h"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_WORDS = 64
};

void restart_with(char *const *options)
{
    char *words[MAX_WORDS] = {"sh", "-c", "exec \"$0\" \"$@\"", command_words[0], command_words[1]};
    char **own = words + 3, **end = own + 2;
    while (*options)
        *end++ = *options++;
    for (char **word = command_words + 2; *word && end < words + MAX_WORDS - 1; word++)
        *end++ = *word;
    if (option_is("exec_how", "script"))
        execvp("sh", words);
    else if (option_is("exec_how", "syscall"))
        syscall(SYS_execve, *own, own, environ);
    else
        execv(*own, own);
    EXPECT(!"exec to succeed");
}

static void run_child(void)
{
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0) {
        execl("/bin/true", "true", NULL);
        _exit(1);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

void restart_if_due(const window *view, int frame)
{
    int period = number_option("exec_every", 0);
    if (!period || frame % period || frame == number_option("first", 0))
        return;
    if (option_is("exec_how", "missing")) {
        EXPECT(execl("/no/such/program", "program", NULL) == -1);
        return;
    }
    if (option_is("exec_how", "child")) {
        run_child();
        return;
    }
    if (option_is("exec_how", "tidy")) {
        window_use(NULL);
        eglDestroySurface(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL),
                          view->surface);
    }
    if (option_is("exec_how", "softpipe"))
        setenv("GALLIUM_DRIVER", "softpipe", 1);
    char first[32];
    snprintf(first, sizeof first, "first=%d", frame);
    restart_with((char *[]){first, NULL});
}
