// Keeps the hook in the programs that a process starts, and in front of other preloaded libraries.
// A script that sets LD_PRELOAD, or clears the environment, would otherwise switch a watched
// program's checks off without a sign.
//
// These functions are called after vfork, so a changed environment is built on the stack.
#include "capture/preload/handover.h"
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/shell.h"

#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>

#pragma GCC visibility push(default)
#include <spawn.h>
#include <unistd.h>
#pragma GCC visibility pop

// What an unset XDG_DATA_DIRS stands for.
#define USUAL_DATA_FOLDERS "/usr/local/share:/usr/share"

enum {
    MAX_SETTINGS = 32
};

// Copies of the tool's variables, as "NAME=VALUE".
static char *settings[MAX_SETTINGS + 1];
static char settings_text[16384];

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

__attribute__((constructor)) static void remember_settings(void)
{
    char *end = settings_text;
    size_t count = 0;
    for (char **variable = environ; variable && *variable && count < MAX_SETTINGS; variable++) {
        size_t room = (size_t)(settings_text + sizeof settings_text - end);
        if (starts_with(*variable, CAPTURE_ENV_PREFIX) && strlen(*variable) < room) {
            settings[count++] = end;
            end = stpcpy(end, *variable) + 1;
        }
    }
}

// Returns the slot of the variable that `assignment` sets, or else the list's closing NULL.
static char **find_slot(char **list, const char *assignment)
{
    size_t length = strcspn(assignment, "=") + 1;
    while (*list && strncmp(*list, assignment, length) != 0)
        list++;
    return list;
}

// For a setting that names an entry of a list, gives "NAME=ENTRY". Otherwise gives NULL.
static const char *entry_in(const char *setting)
{
    return starts_with(setting, CAPTURE_ENV_KEEP)    ? setting + strlen(CAPTURE_ENV_KEEP)
           : starts_with(setting, CAPTURE_ENV_FIRST) ? setting + strlen(CAPTURE_ENV_FIRST)
                                                     : NULL;
}

// Writes "NAME=ENTRY:OLD" to `text` unless the list is as the setting asks, and returns the next
// free byte.
static char *restore_entry(char **list, const char *setting, char *text)
{
    const char *assignment = entry_in(setting), *entry = strchr(assignment, '=') + 1;
    char **slot = find_slot(list, assignment);
    const char *old = *slot ? strchr(*slot, '=') + 1 : "";
    if (starts_with(setting, CAPTURE_ENV_KEEP) ? strstr(old, entry) != NULL
                                               : !*old || starts_with(old, entry))
        return text;
    if (!*old && starts_with(assignment, "XDG_DATA_DIRS="))
        old = USUAL_DATA_FOLDERS;
    *slot = text;
    return stpcpy(stpcpy(stpcpy(text, assignment), *old ? ":" : ""), old) + 1;
}

static size_t count_of(char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

static size_t list_size(char *const *given)
{
    return (count_of(given) + MAX_SETTINGS + 2) * sizeof *given;
}

static size_t space_needed(char *const *given)
{
    size_t size = list_size(given) + sizeof USUAL_DATA_FOLDERS;
    for (char **setting = settings; *setting; setting++) {
        if (!entry_in(*setting))
            continue;
        // Two settings may lengthen one list, the second from where the first left it.
        const char *old = given ? *find_slot((char **)given, entry_in(*setting)) : NULL;
        size += 2 * strlen(*setting) + (old ? strlen(old) : 0);
    }
    return size;
}

// `handover` is one more variable to set, or NULL.
static char *const *restore(char *const *given, const char *handover, void *space)
{
    const char *our_socket = *find_slot(settings, CAPTURE_ENV_SOCKET "=");
    char **list = memset(space, 0, list_size(given)), *text = (char *)space + list_size(given);
    for (size_t i = 0; given && given[i]; i++)
        list[i] = given[i];
    // Another socket means that this process is a pixinspect, and the program is that one's.
    const char *given_socket = *find_slot(list, CAPTURE_ENV_SOCKET "=");
    bool hook_is_kept = *find_slot(settings, CAPTURE_ENV_KEEP "LD_PRELOAD=") != NULL;
    if (!our_socket || (given_socket ? strcmp(given_socket, our_socket) != 0 : !hook_is_kept))
        return given;
    for (char **setting = settings; *setting; setting++) {
        if (!given_socket)
            *find_slot(list, *setting) = *setting;
        if (entry_in(*setting))
            text = restore_entry(list, *setting, text);
    }
    if (handover)
        *find_slot(list, handover) = (char *)handover;
    return list;
}

#define RESTORED(given, handover) restore(given, handover, alloca(space_needed(given)))

// The body of a function that replaces the program. `call` passes on `environment`.
#define REPLACE_PROGRAM(given, call)                      \
    const char *handover = handover_prepare();            \
    char *const *environment = RESTORED(given, handover); \
    int result = call;                                    \
    handover_cancel(handover);                            \
    return result

int execve(const char *path, char *const words[], char *const given[])
{
    REPLACE_PROGRAM(given, LIBC_REAL(execve)(path, words, environment));
}

int execvpe(const char *name, char *const words[], char *const given[])
{
    REPLACE_PROGRAM(given, LIBC_REAL(execvpe)(name, words, environment));
}

int fexecve(int file, char *const words[], char *const given[])
{
    REPLACE_PROGRAM(given, LIBC_REAL(fexecve)(file, words, environment));
}

#if __GLIBC_PREREQ(2, 34)
int execveat(int folder, const char *path, char *const words[], char *const given[], int flags)
{
    REPLACE_PROGRAM(given, LIBC_REAL(execveat)(folder, path, words, environment, flags));
}
#endif

int execv(const char *path, char *const words[])
{
    return execve(path, words, environ);
}

int execvp(const char *name, char *const words[])
{
    return execvpe(name, words, environ);
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const words[], char *const given[])
{
    char *const *environment = RESTORED(given, NULL);
    return LIBC_REAL(posix_spawn)(pid, path, actions, attributes, words, environment);
}

int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const words[], char *const given[])
{
    char *const *environment = RESTORED(given, NULL);
    return LIBC_REAL(posix_spawnp)(pid, name, actions, attributes, words, environment);
}

// system and popen pass on `environ` from inside the C library, so the shell is told to set what is
// missing from it. Returns a command to free, or NULL if the given one will do.
static char *with_exports(const char *command)
{
    char *const *restored = RESTORED(environ, NULL);
    char *text = NULL;
    size_t given = count_of(environ), size;
    FILE *stream = NULL;
    for (size_t i = 0; command && restored && restored[i]; i++) {
        if ((i < given && restored[i] == environ[i]) ||
            !(stream || (stream = open_memstream(&text, &size))))
            continue;
        fputs("export ", stream);
        capture_put_quoted(stream, restored[i]);
        fputs("; ", stream);
    }
    if (stream) {
        fputs(command, stream);
        fclose(stream);
    }
    return text;
}

HOOK_EXPORT int system(const char *command)
{
    char *changed = with_exports(command);
    int status = LIBC_REAL(system)(changed ? changed : command);
    free(changed);
    return status;
}

HOOK_EXPORT FILE *popen(const char *command, const char *mode)
{
    char *changed = with_exports(command);
    FILE *stream = LIBC_REAL(popen)(changed ? changed : command, mode);
    free(changed);
    return stream;
}

// The execl family takes its words as arguments, which execle follows with an environment.
static int exec_listed(__typeof__(&execve) exec, const char *path, const char *first, va_list rest,
                       bool has_environment)
{
    va_list counting;
    va_copy(counting, rest);
    size_t count = 0;
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);
    char **words = alloca((count + 1) * sizeof *words);
    words[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        words[i] = va_arg(rest, char *);
    return exec(path, words, has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_LISTED(name, exec, has_environment)                            \
    int name(const char *path, const char *first, ...)                      \
    {                                                                       \
        va_list rest;                                                       \
        va_start(rest, first);                                              \
        int result = exec_listed(exec, path, first, rest, has_environment); \
        va_end(rest);                                                       \
        return result;                                                      \
    }
EXEC_LISTED(execl, execve, false)
EXEC_LISTED(execle, execve, true)
EXEC_LISTED(execlp, execvpe, false)
