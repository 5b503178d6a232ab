// Java and some games ask the user database for the home folder, and not the variable HOME.
#include "capture/isolate/isolate.h"

#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

// A copy, because programs overwrite their environment.
static char home[PATH_MAX];

__attribute__((constructor)) static void remember_home(void)
{
    const char *given = isolate_variable(ISOLATE_ENV_HOME);
    if (given && !*home)
        snprintf(home, sizeof home, "%s", given);
}

static struct passwd *with_runs_home(struct passwd *user)
{
    remember_home(); // another library's constructor may come before ours
    if (user && *home && user->pw_uid == getuid())
        user->pw_dir = home;
    return user;
}

ISOLATE_EXPORT struct passwd *getpwuid(uid_t id)
{
    return with_runs_home(NEXT(getpwuid)(id));
}

ISOLATE_EXPORT struct passwd *getpwnam(const char *name)
{
    return with_runs_home(NEXT(getpwnam)(name));
}

ISOLATE_EXPORT int getpwuid_r(uid_t id, struct passwd *restrict user, char *restrict buffer,
                              size_t size, struct passwd **restrict found)
{
    int failure = NEXT(getpwuid_r)(id, user, buffer, size, found);
    with_runs_home(failure ? NULL : *found);
    return failure;
}

ISOLATE_EXPORT int getpwnam_r(const char *restrict name, struct passwd *restrict user,
                              char *restrict buffer, size_t size, struct passwd **restrict found)
{
    int failure = NEXT(getpwnam_r)(name, user, buffer, size, found);
    with_runs_home(failure ? NULL : *found);
    return failure;
}
