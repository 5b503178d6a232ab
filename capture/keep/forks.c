#include "capture/keep/forks.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char path[PATH_MAX];
static size_t folder_length;

static const char *own_file(void)
{
    snprintf(path + folder_length, sizeof path - folder_length, "/%d", (int)getpid());
    return path;
}

static void note_fork(void)
{
    int file = open(own_file(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0)
        close(file);
}

__attribute__((constructor)) static void watch_forks(void)
{
    const char *folder = getenv(KEEP_ENV_FORKS), *preloaded = getenv("LD_PRELOAD");
    if (!folder || strlen(folder) >= sizeof path)
        return;
    folder_length = (size_t)snprintf(path, sizeof path, "%s", folder);
    unlink(own_file());
    if (dlsym(RTLD_DEFAULT, "__lsan_do_leak_check") ||
        (preloaded && strstr(preloaded, "vgpreload")))
        pthread_atfork(NULL, NULL, note_fork);
    dlerror(); // A failed lookup is not the program's error to find.
}
