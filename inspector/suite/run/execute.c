#include "inspector/suite/run/execute.h"

#include "base/file.h"
#include "inspector/capture/capture.h"
#include "inspector/process/memcheck.h"
#include "inspector/suite/run/commands.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_TIMEOUT = 60,
    VALGRIND_SLOWDOWN = 20,
    LONGEST_REASON = 300,
};

typedef struct launch {
    execution *run;
    const plan *whole;
    const planned_case *chosen;
    recipe made;
    string_list wrapper;
    memcheck checker;
} launch;

static void note_skip(execution *self, const char *output)
{
    const char *end = output + strlen(output);
    while (end > output && strchr(" \t\r\n", end[-1]))
        end--;
    const char *newline = memrchr(output, '\n', (size_t)(end - output));
    const char *line = newline ? newline + 1 : output;
    char *reason = must_format("%.*s", (int)fmin((double)(end - line), LONGEST_REASON), line);
    result_add_reason(self->outcome, *reason ? reason : "the program exited with status 77");
    free(reason);
    self->skipped = true;
}

void execution_request(capture_request *request, capture_options *options, const plan *whole,
                       const planned_case *chosen, const recipe *made, char **trace_path)
{
    bool replays = chosen->as.test->kind == KIND_TRACE;
    *trace_path = replays ? path_join(whole->source.folder, made->subject.items[0]) : NULL;
    capture_options_resolve(options, &made->options);
    *request = (capture_request){
        .options = options,
        .program = replays ? NULL : made->subject.items,
        .trace = *trace_path,
        .directory = replays ? NULL : whole->source.folder,
        .environment = made->environment.items,
        .output = OUTPUT_TO_LOG,
    };
}

static void adopt_findings(execution *self, const json_t *captured, bool watched)
{
    const json_t *program = json_object_get(captured, "program"), *failure;
    json_t *messages = json_object_get(captured, "messages");
    if (json_array_size(messages))
        json_object_set(self->outcome, "messages", messages);
    // A `run` test's images are its own work, and each names its own renderer.
    if (!watched && json_is_string(json_object_get(captured, "renderer")))
        json_object_set(self->outcome, "renderer", json_object_get(captured, "renderer"));
    if (!watched)
        self->frames = json_incref(json_object_get(captured, "frames"));
    result_add_warnings(self->outcome, json_object_get(captured, "warnings"));
    json_object_set(self->outcome, "seconds", json_object_get(program, "seconds"));
    json_object_set(self->outcome, "output", json_object_get(program, "output"));
    size_t index;
    json_array_foreach (json_object_get(captured, "failures"), index, failure) {
        result_fail(self->outcome, json_string_value(failure));
        result_add_reason(self->outcome, json_string_value(json_array_get(
                                             json_object_get(captured, "reasons"), index)));
    }
    if (json_get_number(program, "exit_code") == EXIT_CODE_SKIP)
        note_skip(self, json_get_text(program, "output"));
}

static bool run_program(launch *self, pxi_error *error)
{
    bool watched = self->chosen->as.test->kind == KIND_RUN;
    char *out_variable = must_format("PIXINSPECT_OUT=%s", self->run->out);
    if (watched)
        string_list_add(&self->made.environment, out_variable);
    free(out_variable);
    capture_request request;
    char *trace;
    capture_options options;
    execution_request(&request, &options, self->whole, self->chosen, &self->made, &trace);
    request.watch_only = watched;
    request.may_skip = true;
    request.folder = watched ? NULL : self->run->out;
    request.log_path = self->run->log;
    request.scratch = self->run->folder;
    string_list_add_all(&options.wrapper, self->wrapper.items);
    request.killed = &self->checker.killed;
    capture_result result;
    exit_status status = capture_run(&request, &result, error);
    json_t *captured = schema_write(&capture_result_schema, &result);
    RELEASE(capture_result, &result);
    capture_options_release(&options);
    adopt_findings(self->run, captured, watched);
    self->checker.drawing_process =
        (pid_t)json_get_number(json_object_get(captured, "program"), "process_id");
    json_decref(captured);
    free(trace);
    return status != EXIT_ERROR;
}

// Without a limit of its own, a capture may take 60 s for each frame, and any other run 60 s in
// all.
static bool choose_timeout(launch *self, bool under_valgrind, pxi_error *error)
{
    settings *options = &self->made.options;
    if (!under_valgrind && self->chosen->as.test->kind != KIND_RUN)
        return true;
    double limit = settings_has(options, OPTION_TIMEOUT) ? settings_number(options, OPTION_TIMEOUT)
                                                         : DEFAULT_TIMEOUT;
    char text[32];
    snprintf(text, sizeof text, "%.9g", under_valgrind ? VALGRIND_SLOWDOWN * limit : limit);
    return settings_set(options, OPTION_TIMEOUT, text, error);
}

static bool prepare(launch *self, pxi_error *error)
{
    const char *tool = settings_text(self->whole->given, OPTION_MEMCHECK);
    if (!tool)
        return choose_timeout(self, false, error);
    if (self->chosen->as.test->kind == KIND_TRACE) {
        json_object_set_new(
            self->run->outcome, "warnings",
            json_pack("[s]", "a replay runs none of your code, so it gets no memory check"));
        return true;
    }
    return choose_timeout(self, strcmp(tool, "valgrind") == 0, error) &&
           memcheck_prepare(&self->checker,
                            strcmp(tool, "valgrind") == 0 ? MEMORY_VALGRIND : MEMORY_ASAN,
                            self->run->folder, &self->wrapper, &self->made.environment, error);
}

static bool collect_memory(launch *self, pxi_error *error)
{
    memory_list found;
    bool finished = memcheck_collect(&self->checker, self->run->log, &found, error);
    if (found.count) {
        result_fail(self->run->outcome, "memory-error");
        result_add_reason(self->run->outcome, found.items[0].summary);
    }
    json_object_set_new(self->run->outcome, "memory",
                        schema_write(LIST_SCHEMA(memory_finding), &found));
    RELEASE_LIST(memory_finding, &found);
    return finished;
}

static bool open_log(execution *self, pxi_error *error)
{
    self->log_file = memfd_create("log", MFD_CLOEXEC);
    if (self->log_file < 0)
        return pxi_fail_errno(error, "cannot make a file for the program's output");
    self->log = must_format("/proc/self/fd/%d", self->log_file);
    return true;
}

void execution_run(execution *self, const plan *whole, const planned_case *chosen,
                   const char *folder)
{
    *self = (execution){.folder = must_copy(folder),
                        .out = path_join(folder, "out"),

                        .outcome = result_new(chosen->as.name)};
    launch steps = {.run = self, .whole = whole, .chosen = chosen};
    pxi_error error;
    bool ran = plan_recipe(whole, chosen, self->out, NULL, &steps.made, &error);
    if (ran) {
        char *line = command_of_case(whole, chosen, self->out);
        json_set_text(self->outcome, "command", line);
        free(line);
    }
    ran = ran && open_log(self, &error) && pxi_make_directories(self->out, &error) &&
          prepare(&steps, &error) && run_program(&steps, &error);
    if (!ran || !image_set_of_folder(&self->images, self->out, &error)) {
        result_break(self->outcome, error.message);
        image_set_release(&self->images);
    } else if (steps.checker.folder && !collect_memory(&steps, &error) &&
               !self->skipped) { // a script may decline before it starts the checked program
        result_break(self->outcome, error.message);
    }
    memcheck_release(&steps.checker);
    string_list_release(&steps.wrapper);
    recipe_release(&steps.made);
}

static bool is_skip_file(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    struct stat status;
    return dot && dot > basename(path) && strcmp(dot, SKIP_EXTENSION) == 0 &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

void execution_read_skips(execution *self, json_t *skips)
{
    pxi_paths files = {0};
    pxi_error error;
    if (!pxi_list_files(self->out, &(pxi_listing){.wanted = is_skip_file}, &files, &error))
        result_break(self->outcome, error.message);
    for (size_t index = 0; index < files.count; index++) {
        char *path = path_join(self->out, files.items[index]), reason[LONGEST_REASON] = "";
        FILE *stream = fopen(path, "rbe");
        if (stream && fgets(reason, sizeof reason, stream))
            reason[strcspn(reason, "\r\n")] = '\0';
        if (stream)
            fclose(stream);
        *strrchr(files.items[index], '.') = '\0';
        json_set_text(skips, files.items[index], *reason ? reason : "the program gave no reason");
        free(path);
    }
    pxi_paths_release(&files);
}

void execution_release(execution *self)
{
    if (self->folder)
        remove_tree(self->folder, NULL);
    image_set_release(&self->images);
    json_decref(self->outcome);
    json_decref(self->frames);
    free(self->folder);
    free(self->out);
    if (self->log)
        close(self->log_file);
    free(self->log);
    *self = (execution){0};
}
