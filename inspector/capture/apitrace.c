#include "inspector/capture/apitrace.h"

#include "inspector/capture/replay_check.h"
#include "inspector/capture/trace_file.h"
#include "inspector/process/environment.h"
#include "inspector/process/interrupt.h"

#include <dirent.h>
#include <glob.h>
#include <signal.h>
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
    char *samples = run->choices.samples ? must_format("%u", run->choices.samples) : NULL;
    environment_set(&run->environment, CAPTURE_ENV_SAMPLES, samples);
    free(samples);
    // A software driver takes its buffers from malloc, which this makes fill them with zeros.
    // Pixels that the program never drew are then black, as they were in its own window.
    if (run->flags & CAPTURE_WANT_PIXELS)
        environment_set(&run->environment, "MALLOC_PERTURB_", "255");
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
        apitrace, run->choices.tracer);
    glob_t found;
    char *path = glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? must_copy(found.gl_pathv[0]) : NULL;
    globfree(&found);
    free(pattern);
    free(apitrace);
    return path;
}

// The folder takes the name that a temporary file for the recording would have, and so is on the
// same file system. An earlier recording stays until there is a new one.
static bool make_trace_folder(capture *run)
{
    const char *path = run->options->record;
    pxi_output trial;
    if (!pxi_make_parent_directories(path, run->error) ||
        !pxi_output_open(&trial, path, run->error))
        return false;
    run->trace_folder = trial.temporary_path ? realpath(trial.temporary_path, NULL) : NULL;
    pxi_output_discard(&trial);
    if (!run->trace_folder)
        return pxi_fail(run->error, "%s: --record needs a regular file", path);
    interrupt_remove(run->trace_folder);
    return pxi_make_directories(run->trace_folder, run->error);
}

// The tracer goes in front of the hook, so that the recording lacks the calls that read frames.
bool apitrace_prepare_recording(capture *run)
{
    if (!run->choices.tracer)
        run->choices.tracer = choose_tracer(run);
    char *tracer = find_tracer(run);
    if (!tracer)
        return pxi_fail(run->error, "--record needs %strace.so; install apitrace",
                        run->choices.tracer);
    environment_prepend(&run->environment, "LD_PRELOAD", tracer);
    free(tracer);
    if (!make_trace_folder(run))
        return false;
    // The hook gives each process a file of its own, except in a program that replaces getenv.
    char *shared = path_join(run->trace_folder, "0");
    environment_set(&run->environment, "TRACE_FILE", shared);
    environment_set(&run->environment, CAPTURE_ENV_TRACES, run->trace_folder);
    free(shared);
    return true;
}

bool apitrace_check_tracer(capture *run)
{
    const char *used = run->result->context.window_system, *tracer = run->choices.tracer;
    if (!(run->flags & CAPTURE_RECORDING) || !run_has_context(run) || text_equals(used, tracer))
        return true;
    bool is_egl = text_equals(used, "egl");
    if (run->result->context.is_vulkan)
        return run_give_up(run, "--record covers GL only, and the program uses Vulkan");
    if (!is_egl && !text_equals(used, "glx"))
        return run_give_up(run, "--record covers GLX and EGL only, and the program uses OSMesa");
    if (run->options->tracer == TRACER_DETECTED && !run->is_second_try && !run->broken)
        run->choices = (apitrace_choices){is_egl ? "egl" : "glx", .were_wrong = true};
    return run_give_up(run, "the program uses %s, but was recorded as %s; give --record-api %s",
                       used, tracer, used);
}

bool apitrace_check_samples(capture *run, const tested_program *replayer,
                            const struct capture_samples_body *window)
{
    if (!run->request->trace || window->samples == run->choices.samples)
        return true;
    if (run->is_second_try || run->has_fed_extension || run->result->frames.count > 0) {
        run_warn(run, "a window had %u samples, which the replayer's lacks", window->samples);
        return true;
    }
    if (replayer->pid > 0)
        kill(replayer->pid, SIGKILL); // at SIGTERM it would print its stack
    run->choices = (apitrace_choices){.samples = window->samples, .were_wrong = true};
    return run_give_up(run, "the replay needs a window with %u samples", window->samples);
}

// The presenter's file. It has another number in a PID namespace, and a program may crash before it
// presents; then this takes the largest. Gives NULL if no file has more than apitrace's signature.
static char *find_recording(const capture *run)
{
    enum {
        SIGNATURE_SIZE = 2
    };
    char *found = NULL;
    off_t largest = SIGNATURE_SIZE;
    DIR *folder = opendir(run->trace_folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat status;
        bool is_presenters =
            run->presenter && strtol(entry->d_name, NULL, 10) == run->presenter->pid;
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode) ||
            status.st_size <= (is_presenters ? SIGNATURE_SIZE : largest))
            continue;
        largest = status.st_size;
        free(found);
        found = path_join(run->trace_folder, entry->d_name);
        if (is_presenters)
            break;
    }
    if (folder)
        closedir(folder);
    return found;
}

static bool check_recording(capture *run, const char *trace)
{
    const char *path = run->options->record;
    pxi_error cause;
    if (run->result->frames.count == 0 && run->result->failures.count == 0)
        return pxi_fail(run->error, "%s: no frame was saved to check the recording against", path);
    if (run->result->frames.count == 0)
        run_warn(run, "%s was not replayed, because no frame was saved to compare it with", path);
    else if (!replay_check(run, trace, run->trace_folder, &cause))
        return pxi_fail(run->error,
                        "%s was not saved, because it does not replay to the same frames: %s", path,
                        cause.message);
    return true;
}

static bool put_in_place(const char *trace, const char *path, pxi_error *error)
{
    char *target = realpath(path, NULL); // a symbolic link stays
    bool moved = rename(trace, target ? target : path) == 0 ||
                 pxi_fail_errno(error, "%s: cannot write", path);
    free(target);
    return moved;
}

bool apitrace_keep_recording(capture *run)
{
    const char *path = run->options->record;
    if (!run_has_context(run))
        return true;
    char *trace = find_recording(run);
    bool kept = trace ? check_recording(run, trace) && put_in_place(trace, path, run->error)
                      : pxi_fail(run->error, "%s: apitrace recorded nothing", path);
    if (kept)
        run->result->recording = must_copy(path);
    free(trace);
    return kept;
}

void apitrace_release(capture *run)
{
    if (run->trace_folder) {
        remove_tree(run->trace_folder, NULL);
        interrupt_remove(NULL);
    }
    free(run->trace_folder);
    free(run->presenting_order.items);
}
