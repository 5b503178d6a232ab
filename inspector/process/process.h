// Runs other programs. Each has a supervisor, so that none of its descendants outlives the run or
// the tool. Several threads may run programs at once, but each must finish those that it started.
#pragma once

#include "inspector/process/output_log.h"
#include "inspector/process/supervisor.h"

#include <dirent.h>

typedef enum process_output {
    OUTPUT_TO_LOG,    // both streams go to log_path, within a limit, and to output_tail
    OUTPUT_INHERITED, // to the tool's own two streams
    OUTPUT_TO_STDERR, // both to the tool's standard error
} process_output;

typedef struct output_watcher {
    void (*read)(void *context, const char *bytes, size_t size);
    void *context;
} output_watcher;

typedef struct process_request {
    char *const *words;       // no shell sees them; the first is looked for in the child's PATH
    char *const *environment; // the whole of it (see environment_with); NULL for the tool's
    const char *directory;    // NULL for the current one
    double timeout;           // in seconds, for process_run; 0 for none
    process_output output;
    // If set, this sees both streams as they come. They are then one terminal, so that the program
    // does not keep its lines in a buffer.
    output_watcher watcher;
    const char *log_path; // may be NULL
    bool interactive;     // shares the terminal and standard input, which is otherwise empty
    int keep_file;        // a descriptor above 2 for the child to inherit, or 0
    int standard_input;   // a descriptor above 2 for it to read, or 0
    int standard_output;  // a descriptor above 2 that takes that stream alone, or 0
    // If set, this is removed once the program and its descendants have ended, even if the tool has
    // been killed.
    private_folder temporary_folder;
    bool fixed_addresses; // switches address randomisation off, where the system allows that
} process_request;

typedef LIST_OF(process_end) process_end_list;
typedef LIST_OF(pid_t) pid_list;

typedef struct process_result {
    bool timed_out;
    bool stopped;  // still running when the caller finished it; the next two then mean nothing
    int exit_code; // -1 after a signal
    int signal_number;
    double seconds;
    char *output_tail; // never NULL once the program has run
    // The program, and those of its descendants that outlived their parents, in order of ending.
    process_end_list ends;
} process_result;

// False if the program could not be started, or its log not written. Release the result either way.
bool process_run(const process_request *request, process_result *result, pxi_error *error);
void process_result_release(process_result *result);
static inline bool process_succeeded(const process_result *result)
{
    return result->exit_code == 0 && !result->stopped;
}
// The result of a process that ended with this status, as waitpid gives it.
process_result process_result_of(int status);
// Such as "SEGV". NULL for a signal that seldom ends a program, or for a number that is none.
const char *process_signal_name(int number);
// "exited with status 3", "was killed by SIGSEGV (Segmentation fault)"... The caller frees it.
char *process_describe(const process_result *result);
// False unless the program succeeded. The error has its first two words, and the end of its output.
bool process_check(char *const *words, const process_result *result, pxi_error *error);

// Where exec would find a program, or NULL with the error set. `search_path` and `directory` may
// be NULL. The caller frees it.
char *process_find(const char *name, const char *search_path, const char *directory,
                   pxi_error *error);

// The next process or thread that a folder of /proc lists, or 0. Takes NULL for one that is gone.
pid_t process_next_id(DIR *folder);

// For a caller with a poll loop of its own.
typedef struct process {
    pid_t pid, supervisor;
    int output_file; // poll this, and call process_read_output; -1 when there is no more
    int ends_file;   // poll this, and call process_read_ends; -1 when no process is left
    bool exited;     // the program itself has ended
    int status;      // the program's, as waitpid gives it
    process_end_list ends;
    int socket_file; // to the supervisor
    double started;
    bool interactive;
    output_log log;
    output_watcher watcher;
    FILE *echo; // where watched output goes on to, or NULL
} process;

bool process_start(process *child, const process_request *request, pxi_error *error);
// Moves waiting output to the log, and returns whether there was any.
bool process_read_output(process *child);
// Reads the supervisor's reports of ended processes, and returns whether the program has exited.
bool process_read_ends(process *child);
// Waits for the exit, reading output meanwhile. 0 waits for ever.
bool process_wait(process *child, double timeout);
// Ends whatever still runs: SIGTERM, then SIGKILL.
bool process_finish(process *child, process_result *result, pxi_error *error);
