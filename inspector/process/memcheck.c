#include "inspector/process/memcheck.h"

#include "base/file.h"
#include "base/size.h"
#include "capture/keep/forks.h"
#include "inspector/process/environment.h"
#include "inspector/process/helpers.h"
#include "inspector/process/process.h"
#include "inspector/process/sanitizers.h"
#include "inspector/results/result.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Valgrind follows a script into the program that it starts, but not into these.
#define UTILITIES                                                                               \
    "*/bin/basename,*/bin/cat,*/bin/cp,*/bin/cut,*/bin/date,*/bin/dirname,*/bin/grep,*/bin/ln," \
    "*/bin/ls,*/bin/mkdir,*/bin/mktemp,*/bin/mv,*/bin/readlink,*/bin/realpath,*/bin/rm,"        \
    "*/bin/sed,*/bin/sleep,*/bin/sort,*/bin/tr,*/bin/uname,*/bin/Xvfb,*/bin/xauth"

// Without stacks, LeakSanitizer reports nothing.
#define FINDS_LEAKS "detect_leaks=1:malloc_context_size=30"

static void add_option(string_list *words, const char *name, const char *value)
{
    char *word = must_format("%s%s", name, value);
    string_list_add(words, word);
    free(word);
}

static bool prepare_valgrind(const memcheck *self, string_list *wrapper, pxi_error *error)
{
    static char *const options[] = {"--tool=memcheck",
                                    "--leak-check=full",
                                    "--show-leak-kinds=definite",
                                    "--errors-for-leak-kinds=definite",

                                    "--error-exitcode=0",
                                    "--num-callers=24",
                                    "--keep-debuginfo=yes",
                                    "--trace-children=yes",
                                    "--vgdb=no",
                                    "--show-error-list=yes",
                                    NULL};
    char *valgrind = process_find("valgrind", getenv("PATH"), NULL, NULL);
    if (!valgrind)
        return pxi_fail(error, "--memcheck valgrind needs Valgrind; install the package valgrind");
    string_list_add(wrapper, valgrind);
    free(valgrind);
    char *suppressions = helper_path(HELPER_SUPPRESSIONS, error);
    if (!suppressions)
        return false;
    string_list_add_all(wrapper, options);
    add_option(wrapper, "--trace-children-skip=", UTILITIES);
    add_option(wrapper, "--error-markers=", VALGRIND_BEGIN "," VALGRIND_END);
    add_option(wrapper, "--suppressions=", suppressions);
    free(suppressions);
    char *pattern = must_allocate(2 * strlen(self->folder) + sizeof "/report.%p", 1),
         *end = pattern;
    for (const char *letter = self->folder; *letter; letter++)
        end = *letter == '%' ? stpcpy(end, "%%") : mempcpy(end, letter, 1);
    stpcpy(end, "/report.%p");
    add_option(wrapper, "--log-file=", pattern);
    free(pattern);
    return true;
}

// Ours come last and so win, but the user's others, such as suppressions, stay.
static void add_settings(string_list *changes, const char *variable, const char *ours,
                         const char *folder, const char *file)
{
    string_list environment = environment_with(changes->items);
    sanitizers_prepare(&environment);
    const char *theirs = environment_get(&environment, variable);
    char quote = strchr(folder, '"') ? '\'' : '"';
    char *change = must_format("%s=%s:%s:log_path=%c%s/%s%c:log_exe_name=0:color=never:"
                               "print_summary=1:exitcode=0",
                               variable, theirs ? theirs : "", ours, quote, folder, file, quote);
    string_list_add(changes, change);
    free(change);
    string_list_release(&environment);
}

// Last in the list, because a sanitizer's runtime that the user preloads wants to be first.
static bool keep_drivers_loaded(string_list *changes, pxi_error *error)
{
    char *keep = helper_path(HELPER_KEEP, error);
    if (!keep)
        return false;
    string_list environment = environment_with(changes->items);
    const char *theirs = environment_get(&environment, "LD_PRELOAD");
    char *change = must_format("LD_PRELOAD=%s%s%s", theirs ? theirs : "", theirs ? ":" : "", keep);
    string_list_add(changes, change);
    free(change);
    string_list_release(&environment);
    free(keep);
    return true;
}

bool memcheck_prepare(memcheck *self, const char *tool, const char *scratch, string_list *wrapper,
                      string_list *changes, pxi_error *error)
{
    *self = (memcheck){strcmp(tool, "valgrind") == 0, path_join(scratch, "memory"),
                       .forks = path_join(scratch, "forks"), .killed = json_array()};
    if (!pxi_make_directories(self->folder, error) || !pxi_make_directories(self->forks, error) ||
        !keep_drivers_loaded(changes, error))
        return false;
    add_option(changes, KEEP_ENV_FORKS "=", self->forks);
    if (self->valgrind)
        return prepare_valgrind(self, wrapper, error);
    // With these two, a clean run leaves proof that ASan started and that the leak check ran. A
    // leak leaves the exit status alone; an error that cuts the program short shows as a crash.
    add_settings(changes, "ASAN_OPTIONS", "verbosity=1:abort_on_error=1:" FINDS_LEAKS, self->folder,
                 "report");
    add_settings(changes, "LSAN_OPTIONS", "log_threads=1:" FINDS_LEAKS, self->folder, "report");
    // gcc starts UBSan at its first finding, which would empty a file of the same name.
    add_settings(changes, "UBSAN_OPTIONS", "print_stacktrace=1:abort_on_error=1", self->folder,
                 "undefined");
    return true;
}

static bool is_any_file(const char *path)
{
    return path != NULL;
}

static bool read_report(const memcheck *self, const char *path, bool is_output,
                        memory_reports *found, pxi_error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return pxi_fail_errno(error, "%s: cannot open", path);
    if (self->valgrind)
        memory_read_valgrind(found, stream);
    else
        memory_read_sanitizer(found, stream, is_output);
    fclose(stream);
    return true;
}

// Such a child is checked as far as it goes, but may go on as a utility that is not.
static bool is_only_forked(const memory_reports *found, const json_t *child)
{
    const json_t *parent = json_object_get(found->processes, json_get_text(child, "parent"));
    return parent &&
           json_equal(json_object_get(parent, "command"), json_object_get(child, "command"));
}

// Returns the number of a checked program's fork that was killed before its own check, or 0.
static long find_killed_fork(const memcheck *self, const memory_reports *found)
{
    size_t index;
    const json_t *killed;
    json_array_foreach (self->killed, index, killed) {
        char *path = must_format("%s/%ld", self->forks, (long)json_integer_value(killed));
        bool unchecked =
            access(path, F_OK) == 0 &&
            !json_get_flag(json_object_get(found->processes, basename(path)), "checked");
        free(path);
        if (unchecked)
            return (long)json_integer_value(killed);
    }
    return 0;
}

static bool check_finished(const memcheck *self, const memory_reports *found, pxi_error *error)
{
    bool any = false, all = true;
    const char *number;
    json_t *seen;
    json_object_foreach (found->processes, number, seen) {
        bool started = json_get_flag(seen, "started");
        any |= started;
        all &= !started || is_only_forked(found, seen) ||
               (json_get_flag(seen, "checked") && !json_get_flag(seen, "failed"));
    }
    // Another program's report says nothing about the one that drew.
    if (self->drawing_process) {
        char drawing[24];
        snprintf(drawing, sizeof drawing, "%ld", self->drawing_process);
        seen = json_object_get(found->processes, drawing);
        any &= seen != NULL;
        all &= json_get_flag(seen, "checked");
    }
    if (!any)
        return pxi_fail(error, self->valgrind
                                   ? "Valgrind gave no report; the program's output says why"
                                   : "the program was not built with AddressSanitizer; compile and "
                                     "link it with -fsanitize=address,undefined");
    // A finding may be what ended the program, and fails the test as it is.
    if (json_array_size(found->findings) > 0)
        return true;
    long lost = find_killed_fork(self, found);
    if (all && lost)
        return pxi_fail(error,
                        "a fork of the program, process %ld, was killed before its leak "
                        "check; have it exit, and wait for it",
                        lost);
    return all ||
           pxi_fail(error, self->valgrind
                               ? "Valgrind's report is unfinished: it or the program was killed"
                               : "LeakSanitizer's check never ran: the program was killed, left "
                                 "through _exit, or is being traced");
}

bool memcheck_collect(const memcheck *self, const char *program_log, json_t *result,
                      pxi_error *error)
{
    memory_reports found = {json_array(), json_object()};
    pxi_paths files = {0};
    bool sound =
        pxi_list_files(self->folder, &(pxi_listing){.wanted = is_any_file}, &files, error) &&
        (self->valgrind || read_report(self, program_log, true, &found, error));
    for (size_t index = 0; sound && index < files.count; index++) {
        char *path = path_join(self->folder, files.items[index]);
        sound = read_report(self, path, false, &found, error);
        free(path);
    }
    pxi_paths_release(&files);
    const json_t *first = json_array_get(found.findings, 0);
    if (first) {
        result_fail(result, "memory-error");
        result_add_reason(result, json_get_text(first, "summary"));
    }
    sound = sound && check_finished(self, &found, error);
    json_decref(found.processes);
    json_object_set_new(result, "memory", found.findings);
    return sound;
}

void memcheck_release(memcheck *self)
{
    free(self->folder);
    free(self->forks);
    json_decref(self->killed);
    *self = (memcheck){0};
}
