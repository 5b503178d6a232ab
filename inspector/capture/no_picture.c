#include "inspector/capture/no_picture.h"

#include "inspector/capture/programs.h"
#include "inspector/capture/vulkan.h"
#include "inspector/process/environment.h"

#include <link.h>

// Gives NULL for a script, and for a program that can load the hook.
static const char *find_obstacle(int file)
{
    struct stat status;
    ElfW(Ehdr) header;
    if (fstat(file, &status) != 0 || pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return NULL;
    if (status.st_mode & S_ISUID && status.st_uid != getuid())
        return "setuid";
    if (status.st_mode & S_ISGID && status.st_gid != getgid())
        return "setgid";
    if (header.e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
        return "built for another architecture";
    ElfW(Phdr) segment;
    for (size_t i = 0; i < header.e_phnum; i++) {
        off_t at = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, at) != sizeof segment ||
            segment.p_type == PT_INTERP)
            return NULL;
    }
    return "statically linked";
}

static const char *obstacle_in_program(const capture *run)
{
    const char *directory = run->request->directory;
    char *found = process_find(run->request->program[0], environment_get(&run->environment, "PATH"),
                               directory, NULL);
    char *path = found ? path_join(directory ? directory : ".", found) : NULL;
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    const char *obstacle = file >= 0 ? find_obstacle(file) : NULL;
    if (file >= 0)
        close(file);
    free(path);
    free(found);
    return obstacle;
}

// The hook reports each exit of the process that it is in.
static bool exited_without_hook(const capture *run)
{
    bool found = run->child_exited_unhooked;
    FOR_EACH (const process_end, end, run->child_result.ends)
        found |= WIFEXITED(end->status) && !run->child_result.stopped &&
                 !programs_told_of_exit(run, end->pid);
    return found;
}

char *no_picture_explain_context(const capture *run)
{
    const char *obstacle =
        run->request->program && !run->hook_was_heard ? obstacle_in_program(run) : NULL;
    if (obstacle)
        return must_format("and never made a GL or Vulkan context that could be seen: it is %s, "
                           "which keeps the hook out",
                           obstacle);
    if (run->options->process)
        return must_format("and no process named %s made a GL or Vulkan context",
                           run->options->process);
    if (!vulkan_can_be_captured())
        return must_copy("and never made a GL context (this pixinspect was built without Vulkan)");
    return must_format("and never made a GL or Vulkan context%s",
                       exited_without_hook(run)
                           ? " that could be seen: a program that it started ran without the hook, "
                             "as one does that is static, setuid or has its environment cleared"
                           : "");
}

char *no_picture_explain_boundary(const capture *run)
{
    const program_activity *activity = &run->result->activity;
    char *done = activity_describe(activity), *text = must_format("it made %s", done);
    char *boundary = activity_fitting_boundary(activity, run->options->boundary_text);
    if (boundary) {
        char *quoted = shell_quote(boundary);
        text_append(&text, "; use --boundary %s", quoted);
        free(quoted);
    }
    free(boundary);
    free(done);
    return text;
}

void no_picture_judge_black_frames(capture *run)
{
    capture_result *result = run->result;
    const uint32_t *counts = result->activity.counts;
    bool all_black = result->frames.count > 0;
    FOR_EACH (const captured_frame, frame, result->frames)
        all_black &= frame->is_black;
    if (!all_black)
        return;
    const captured_frame *last = &result->frames.items[result->frames.count - 1];
    const char *which = result->frames.count > 1 ? "every frame" : "the frame";
    bool swaps = run->options->boundary == CAPTURE_BOUNDARY_SWAP;
    bool reads = counts[CAPTURE_ACTIVITY_READ] + counts[CAPTURE_ACTIVITY_COPY] > 0;
    bool may_be_elsewhere = (reads && run->options->boundary != CAPTURE_BOUNDARY_READ) ||
                            (counts[CAPTURE_ACTIVITY_SWAP] > 0 && !swaps);
    char *explanation = no_picture_explain_boundary(run);
    if (activity_drew_elsewhere(&result->activity))
        capture_fail(result, STATUS_MISSING,
                     must_format("%s is black, because the program draws off screen and never in "
                                 "its window (%s)",
                                 which, explanation));
    else if (may_be_elsewhere)
        run_warn(run, "%s is black, and the program may have its picture elsewhere (%s)", which,
                 explanation);
    else if (swaps && last->index == 0 && (!last->name || run->player))
        run_warn(run,
                 "frame 0 is black; toolkits such as GLFW present one before the program "
                 "draws, so try a later one with %s",
                 run->player ? "a longer wait" : "--frames");
    free(explanation);
}
