// Replaying and recording with apitrace's own programs and libraries.
#include "inspector/launch/capture/run.h"

#include "base/file.h"
#include "inspector/support/memory.h"

#include <endian.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char *find_program(const capture *run, const char *name, const char *directory)
{
    return process_find(name, environment_get(&run->environment, "PATH"), directory, NULL);
}

// The replayer judges the rest: one of its compressed formats has no signature.
static bool check_trace(const char *path, pxi_error *error)
{
    static const char lfs[] = "version https://git-lfs";
    char start[sizeof lfs] = "";
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(start, 1, sizeof start - 1, file) : 0;
    bool readable = (file && !ferror(file)) || pxi_fail_errno(error, "%s", path);
    if (file)
        fclose(file);
    if (!readable)
        return false;
    if (size == 0)
        return pxi_fail(error, "%s: the file is empty", path);
    if (strcmp(start, lfs) == 0)
        return pxi_fail(error, "%s: a Git LFS pointer, not a recording; run `git lfs pull`", path);
    if (strncmp(start, "\177ELF", 4) == 0 || strncmp(start, "#!", 2) == 0)
        return pxi_fail(error, "%s is a program, not a recording; put -- before it", path);
    return true;
}

// The replayer takes a cut for the end. The usual format is "at", then blocks that each start with
// their size; the repacked formats cannot be checked without inflating them.
void apitrace_check_whole(capture *run)
{
    int file = open(run->request->trace, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    char signature[2];
    struct stat status;
    if (fstat(file, &status) == 0 && read(file, signature, 2) == 2 &&
        memcmp(signature, "at", 2) == 0) {
        off_t at = 2;
        for (uint32_t size; pread(file, &size, sizeof size, at) == sizeof size && size > 0;)
            at += (off_t)sizeof size + le32toh(size);
        if (at != status.st_size)
            (void)capture_break(run, "%s: the recording is cut short", run->request->trace);
    }
    close(file);
}

bool apitrace_prepare_replay(capture *run, bool on_display)
{
    if (!check_trace(run->request->trace, run->error))
        return false;
    char *replayer = find_program(run, "eglretrace", run->request->directory);
    if (!replayer)
        return pxi_fail(run->error, "replaying a recording needs eglretrace; install apitrace");
    char *path = must_have(realpath(run->request->trace, NULL));
    // Without --benchmark the replayer asks for errors after every call.
    string_list_add_all(&run->words, (char *[]){replayer, "--benchmark", path, NULL});
    if (!environment_get(&run->environment, "WAFFLE_PLATFORM"))
        environment_set(&run->environment, "WAFFLE_PLATFORM",
                        on_display ? "x11_egl" : "surfaceless_egl");
    free(path);
    free(replayer);
    return true;
}

// A program that links or loads one of the libraries has its name among its strings.
static bool names_only_egl(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    bool egl = memmem(bytes, size, "eglMakeCurrent", strlen("eglMakeCurrent")) &&
               !memmem(bytes, size, "glXMake", strlen("glXMake"));
    munmap(bytes, size);
    return egl;
}

static const char *choose_tracer(const capture *run)
{
    if (settings_has(run->options, OPTION_RECORD_API))
        return settings_text(run->options, OPTION_RECORD_API);
    const char *directory = run->request->directory;
    char *found = find_program(run, run->request->program[0], directory);
    char *path =
        found && found[0] != '/' && directory ? must_format("%s/%s", directory, found) : NULL;
    bool egl = found && names_only_egl(path ? path : found);
    free(path);
    free(found);
    return egl ? "egl" : "glx";
}

static char *find_tracer(const capture *run)
{
    char *apitrace = find_program(run, "apitrace", NULL);
    if (!apitrace)
        return NULL;
    *strrchr(apitrace, '/') = '\0';
    // Debian's layout, the plain one, and a build tree. "*64*" passes over a 32-bit twin.
    char *pattern = must_format(
        "%s/{../lib/*64*/apitrace,../lib64/apitrace,../lib/*/apitrace,../lib/apitrace,.}"
        "/wrappers/%strace.so",
        apitrace, run->tracer);
    glob_t found;
    char *path = glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? must_copy(found.gl_pathv[0]) : NULL;
    globfree(&found);
    free(pattern);
    free(apitrace);
    return path;
}

// The tracer goes in front of the hook, so that the recording holds the program's calls alone.
bool apitrace_prepare_recording(capture *run)
{
    const char *path = settings_text(run->options, OPTION_RECORD);
    run->tracer = choose_tracer(run);
    char *tracer = find_tracer(run);
    if (!tracer)
        return pxi_fail(run->error, "--record needs %strace.so; install apitrace", run->tracer);
    environment_prepend(&run->environment, "LD_PRELOAD", tracer);
    free(tracer);
    // Emptied now, so that an earlier recording is never taken for this run's.
    if (!pxi_make_parent_directories(path, run->error) || !pxi_write_file(path, "", 0, run->error))
        return false;
    char *absolute = must_have(realpath(path, NULL));
    environment_set(&run->environment, "TRACE_FILE", absolute);
    free(absolute);
    return true;
}

bool apitrace_check_recording(capture *run)
{
    const char *path = settings_text(run->options, OPTION_RECORD);
    const char *used = json_get_text(run->context, "window_system");
    struct stat status;
    if (!run->context)
        return true;
    if (strcmp(json_get_text(run->context, "api"), "vulkan") == 0)
        return capture_break(run, "--record covers GL only, and the program uses Vulkan");
    if (strcmp(used, run->tracer) != 0)
        return capture_break(run,
                             "the program uses %s, but was recorded as %s; add --record-api %s",
                             used, run->tracer, used);
    if (stat(path, &status) != 0 || status.st_size == 0)
        return capture_break(run, "%s: apitrace recorded nothing", path);
    return true;
}
