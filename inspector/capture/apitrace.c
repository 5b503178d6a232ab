#include "inspector/capture/apitrace.h"

#include "inspector/capture/trace_file.h"
#include "inspector/process/environment.h"
#include "inspector/process/interrupt.h"

#include <glob.h>
#include <sys/mman.h>

static char *find_program(const capture *run, const char *name, const char *directory)
{
    return process_find(name, environment_get(&run->environment, "PATH"), directory, NULL);
}

bool apitrace_prepare_replay(capture *run, bool on_display)
{
    if (!trace_check_start(run->request->trace, run->error))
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

// Whether the program's file names EGL's functions and not GLX's, as it must to link or load them.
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
    if (run->options->tracer != TRACER_DETECTED)
        return run->options->tracer == TRACER_EGL ? "egl" : "glx";
    const char *directory = run->request->directory;
    char *found = find_program(run, run->request->program[0], directory);
    char *path = found ? path_join(directory ? directory : ".", found) : NULL;
    bool egl = path && names_only_egl(path);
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
    const char *path = run->options->record;
    run->tracer = choose_tracer(run);
    char *tracer = find_tracer(run);
    if (!tracer)
        return pxi_fail(run->error, "--record needs %strace.so; install apitrace", run->tracer);
    environment_prepend(&run->environment, "LD_PRELOAD", tracer);
    free(tracer);
    // An earlier recording stays until there is a new one.
    pxi_output *output = &run->recording;
    if (!pxi_make_parent_directories(path, run->error) ||
        !pxi_output_open(output, path, run->error))
        return false;
    interrupt_remove(output->temporary_path);
    char *absolute =
        must_have(realpath(output->temporary_path ? output->temporary_path : path, NULL));
    environment_set(&run->environment, "TRACE_FILE", absolute);
    free(absolute);
    return true;
}

bool apitrace_keep_recording(capture *run)
{
    const char *path = run->options->record;
    const char *used = run->result->context.window_system;
    struct stat status;
    if (!run_has_context(run))
        return true;
    if (run->result->context.is_vulkan)
        return run_give_up(run, "--record covers GL only, and the program uses Vulkan");
    if (strcmp(used, "osmesa") == 0)
        return run_give_up(run, "--record covers GLX and EGL only, and the program uses OSMesa");
    if (strcmp(used, run->tracer) != 0)
        return run_give_up(run, "the program uses %s, but was recorded as %s; add --record-api %s",
                           used, run->tracer, used);
    if (fstat(fileno(run->recording.stream), &status) != 0 || status.st_size == 0)
        return run_give_up(run, "%s: apitrace recorded nothing", path);
    interrupt_remove(NULL);
    if (pxi_output_commit(&run->recording, run->broken ? NULL : run->error))
        run->result->recording = must_copy(path);
    else
        run->broken = true;
    return !run->broken;
}
