#include "inspector/process/helpers.h"

#include "base/optional.h"

#include <pthread.h>

static char folder[PATH_MAX];

static void find_folder(void)
{
    char program[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);
    if (length <= 0)
        return;
    program[length] = '\0';
    *strrchr(program, '/') = '\0';
    char *beside = must_format("%s/" HELPER_HOOK, program);
    char *installed = must_format("%s/../lib/pixinspect", program);
    if (!realpath(access(beside, F_OK) == 0 ? program : installed, folder))
        snprintf(folder, sizeof folder, "%s", installed);
    free(beside);
    free(installed);

    // LD_PRELOAD has no quoting, so an awkward folder is named through a descriptor that stays
    // open.
    int descriptor = strpbrk(folder, " :$") ? open(folder, O_PATH | O_CLOEXEC) : -1;
    if (descriptor >= 0)
        snprintf(folder, sizeof folder, "/proc/%d/fd/%d", (int)getpid(), descriptor);
}

char *helper_path(const char *name, pxi_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!PXI_HAVE_CAPTURE) {
        pxi_error_set(error, "programs cannot be captured or checked: " PXI_WITHOUT_CAPTURE);
        return NULL;
    }
    pthread_once(&once, find_folder);
    char *path = must_format("%s/%s", folder, name);
    if (access(path, R_OK) == 0)
        return path;
    pxi_error_set_errno(error, "this installation is incomplete: %s", path);
    free(path);
    return NULL;
}
