#include "inspector/process/memcheck.h"

#include "capture/keep/forks.h"
#include "inspector/process/environment.h"
#include "inspector/process/helpers.h"
#include "inspector/process/memory_reports.h"
#include "inspector/process/sanitizers.h"

#include <pthread.h>

// Valgrind follows a script into the program that it starts, but not into these.
#define UTILITIES                                                                               \
    "*/bin/basename,*/bin/cat,*/bin/cp,*/bin/cut,*/bin/date,*/bin/dirname,*/bin/grep,*/bin/ln," \
    "*/bin/ls,*/bin/mkdir,*/bin/mktemp,*/bin/mv,*/bin/readlink,*/bin/realpath,*/bin/rm,"        \
    "*/bin/sed,*/bin/sleep,*/bin/sort,*/bin/tr,*/bin/uname,*/bin/Xvfb,*/bin/xauth"

// Without stacks, LeakSanitizer reports nothing.
#define FINDS_LEAKS "detect_leaks=1:malloc_context_size=30"

#define SECONDS_TO_TRY_VALGRIND 60.0

// Valgrind does not start if a file names a kind of report that it does not have. Asking takes a
// second, so the tests of a run share the answer.
static bool valgrind_accepts(char *valgrind, char *flag)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static char asked[PATH_MAX]; // the Valgrind that the answer is for
    static bool answer;
    pthread_mutex_lock(&lock);
    if (strcmp(asked, valgrind) != 0) {
        process_request request = {
            (char *[]){valgrind, "--command-line-only=yes", flag, "true", NULL},
            .timeout = SECONDS_TO_TRY_VALGRIND};
        process_result result;
        answer = process_run(&request, &result, NULL) && process_succeeded(&result);
        process_result_release(&result);
        snprintf(asked, sizeof asked, "%s", valgrind);
    }
    bool accepts = answer;
    pthread_mutex_unlock(&lock);
    return accepts;
}

bool memcheck_add_suppressions(char *valgrind, string_list *options, pxi_error *error)
{
    char *common = helper_path(HELPER_SUPPRESSIONS, error);
    if (!common)
        return false;
    string_list_take(options, must_format("--suppressions=%s", common));
    free(common);
    char *newer = helper_path(HELPER_NEWER_SUPPRESSIONS, error);
    if (!newer)
        return false;
    char *flag = must_format("--suppressions=%s", newer);
    if (valgrind_accepts(valgrind, flag))
        string_list_add(options, flag);
    free(flag);
    free(newer);
    return true;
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
    string_list_take(wrapper, valgrind);
    if (!memcheck_add_suppressions(valgrind, wrapper, error))
        return false;
    string_list_add_all(wrapper, options);
    string_list_add(wrapper, "--trace-children-skip=" UTILITIES);
    string_list_add(wrapper, "--error-markers=" VALGRIND_BEGIN "," VALGRIND_END);
    char *log_option = must_copy("--log-file=");
    for (const char *letter = self->folder; *letter; letter++)
        text_append(&log_option, *letter == '%' ? "%%%c" : "%c", *letter);
    text_append(&log_option, "/report.%%p");
    string_list_take(wrapper, log_option);
    return true;
}

// Our settings come last and so win. The user's other settings, such as suppressions, stay.
static void add_settings(string_list *changes, const char *variable, const char *ours,
                         const char *folder, const char *file)
{
    string_list environment = environment_with(changes->items);
    sanitizers_prepare(&environment);
    const char *theirs = environment_get(&environment, variable);
    char quote = strchr(folder, '"') ? '\'' : '"';
    char *change = must_format("%s=%s:%s:log_path=%c%s/%s%c:log_exe_name=0:color=never:"
                               "print_summary=1:exitcode=0",
                               variable, or_empty(theirs), ours, quote, folder, file, quote);
    string_list_take(changes, change);
    string_list_release(&environment);
}

// The library goes last in LD_PRELOAD, because a preloaded sanitizer runtime must be first.
static bool keep_drivers_loaded(string_list *changes, pxi_error *error)
{
    char *keep = helper_path(HELPER_KEEP, error);
    if (!keep)
        return false;
    string_list environment = environment_with(changes->items);
    const char *theirs = environment_get(&environment, "LD_PRELOAD");
    string_list_take(changes,
                     must_format("LD_PRELOAD=%s%s%s", or_empty(theirs), theirs ? ":" : "", keep));
    string_list_release(&environment);
    free(keep);
    return true;
}

bool memcheck_prepare(memcheck *self, memory_tool tool, const char *scratch, string_list *wrapper,
                      string_list *changes, pxi_error *error)
{
    *self = (memcheck){tool, path_join(scratch, "memory"), .forks = path_join(scratch, "forks")};
    if (!pxi_make_directories(self->folder, error) || !pxi_make_directories(self->forks, error) ||
        !keep_drivers_loaded(changes, error))
        return false;
    string_list_take(changes, must_format(KEEP_ENV_FORKS "=%s", self->forks));
    if (self->tool == MEMORY_VALGRIND)
        return prepare_valgrind(self, wrapper, error);
    // verbosity and log_threads make a clean run prove that ASan started and the leak check ran. A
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
    if (self->tool == MEMORY_VALGRIND)
        memory_read_valgrind(found, stream);
    else
        memory_read_sanitizer(found, stream, is_output);
    fclose(stream);
    return true;
}

// A fork that still has its parent's command may go on to exec a utility, which is not checked.
static bool is_only_forked(const memory_reports *found, const reported_process *child)
{
    const reported_process *parent = memory_find_process(found, child->parent);
    return parent && parent->command && text_equals(parent->command, child->command);
}

static bool was_checked(const memory_reports *found, pid_t id)
{
    const reported_process *reported = memory_find_process(found, id);
    return reported && reported->checked;
}

// Returns the number of a checked program's fork that was killed before its own check, or 0.
static long find_killed_fork(const memcheck *self, const memory_reports *found)
{
    FOR_EACH (const pid_t, killed, self->killed) {
        char name[24];
        snprintf(name, sizeof name, "%ld", (long)*killed);
        if (path_exists(self->forks, name) && !was_checked(found, *killed))
            return *killed;
    }
    return 0;
}

static bool check_finished(const memcheck *self, const memory_reports *found, pxi_error *error)
{
    bool any = false, all = true;
    FOR_EACH (const reported_process, each, found->processes) {
        any |= each->started;
        all &= !each->started || is_only_forked(found, each) || (each->checked && !each->failed);
    }
    // The program that drew must have been checked itself. A report on some other process is not
    // enough.
    if (self->drawing_process) {
        any &= memory_find_process(found, self->drawing_process) != NULL;
        all &= was_checked(found, self->drawing_process);
    }
    if (!any)
        return pxi_fail(error, self->tool == MEMORY_VALGRIND
                                   ? "Valgrind gave no report; the program's output says why"
                                   : "the program was not built with AddressSanitizer; compile and "
                                     "link it with -fsanitize=address,undefined");
    // A finding fails the test anyway, and may be the reason why the program ended early.
    if (found->findings.count > 0)
        return true;
    long lost = find_killed_fork(self, found);
    if (all && lost)
        return pxi_fail(error,
                        "a fork of the program, process %ld, was killed before its leak "
                        "check; have it exit, and wait for it",
                        lost);
    return all ||
           pxi_fail(error, self->tool == MEMORY_VALGRIND
                               ? "Valgrind's report is unfinished: it or the program was killed"
                               : "LeakSanitizer's check never ran: the program was killed, left "
                                 "through _exit, or is being traced");
}

bool memcheck_collect(const memcheck *self, const char *program_log, memory_list *findings,
                      pxi_error *error)
{
    memory_reports found = {0};
    pxi_paths files = {0};
    bool ok =
        pxi_list_files(self->folder, &(pxi_listing){.wanted = is_any_file}, &files, error) &&
        (self->tool == MEMORY_VALGRIND || read_report(self, program_log, true, &found, error));
    for (size_t index = 0; ok && index < files.count; index++) {
        char *path = path_join(self->folder, files.items[index]);
        ok = read_report(self, path, false, &found, error);
        free(path);
    }
    pxi_paths_release(&files);
    ok = ok && check_finished(self, &found, error);
    *findings = found.findings;
    FOR_EACH (reported_process, each, found.processes)
        free(each->command);
    free(found.processes.items);
    return ok;
}

void memcheck_release(memcheck *self)
{
    free(self->folder);
    free(self->forks);
    free(self->killed.items);
    *self = (memcheck){0};
}
