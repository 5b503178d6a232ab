#include "inspector/suite/run/execution.h"

#include "inspector/process/memcheck.h"

#include <sys/mman.h>

enum {
    DEFAULT_TIMEOUT = 60,
    VALGRIND_SLOWDOWN = 20,
    LONGEST_REASON = 300,
};

launch launch_of(const plan *whole, const planned_case *chosen, const char *out)
{
    launch self = {case_command_of(chosen->made, out), chosen->made->capture, whole->source.folder,
                   .name = chosen->as.name};
    if (chosen->as.test->kind == KIND_TRACE)
        self.trace = path_join(self.directory, self.command.subject.items[0]);
    return self;
}

capture_request launch_request(launch *self)
{
    self->options.wrapper = self->command.wrapper;
    return (capture_request){
        .options = &self->options,
        .program = self->trace ? NULL : self->command.subject.items,
        .trace = self->trace,
        .name = self->name,
        .directory = self->trace ? NULL : self->directory,
        .environment = self->command.environment.items,
        .output = OUTPUT_TO_LOG,
    };
}

void launch_release(launch *self)
{
    case_command_release(&self->command);
    free(self->trace);
}

// The reason for a skip is the last line that the program printed.
static void note_skip(execution *self, const char *output)
{
    int length;
    const char *line = text_last_line(output, &length);
    if (length > 0)
        verdict_add_reason(&self->outcome.verdict, "%.*s", PXI_MIN(length, LONGEST_REASON), line);
    else
        verdict_add_reason(&self->outcome.verdict, "the program exited with status 77");
    self->skipped = true;
}

static void take_findings(execution *self, capture_result *captured, bool writes_own_images)
{
    verdict *outcome = &self->outcome.verdict;
    program_run *run = &self->outcome.run;
    COPY_LIST(api_message, &run->messages, &captured->messages);
    COPY(thread_report, &run->threads, &captured->threads);
    run->variation = captured->variation;
    run->fast_forward = captured->fast_forward;
    captured->fast_forward = NULL;
    COPY_LIST(played_step, &run->steps, &captured->steps);
    // Each image of a `run` test names its own renderer.
    if (!writes_own_images) {
        text_set(&run->renderer, captured->context.renderer);
        COPY_LIST(captured_frame, &self->frames, &captured->frames);
    }
    text_set(&run->output, captured->program.output);
    run->seconds = captured->program.seconds;
    run->has_seconds = captured->was_started;
    string_list_add_all(&outcome->warnings, captured->warnings.items);
    for (size_t index = 0; index < captured->failures.count; index++) {
        verdict_add(outcome, captured->failures.items[index]);
        verdict_add_reason(outcome, "%s", captured->reasons.items[index]);
    }
    if (captured->program.exit_code == EXIT_CODE_SKIP)
        note_skip(self, or_empty(run->output));
}

// Moves a file out of `out`, where it would count as an image. `*kept` gets its new path.
static bool set_aside(const execution *self, const char *folder, const char *file, char **kept,
                      pxi_error *error)
{
    if (!file)
        return true;
    char *from = path_join(folder, basename(file)), *to = path_join(self->folder, basename(file));
    bool moved = rename(from, to) == 0 || pxi_fail_errno(error, "%s: cannot move", from);
    text_set(kept, moved ? to : NULL);
    free(to);
    free(from);
    return moved;
}

void execution_adopt_pictures(execution *self, const execution *other)
{
    pxi_error error;
    if (!set_aside(self, other->folder, other->last_picture, &self->last_picture, &error) ||
        !set_aside(self, other->folder, other->still_changing, &self->still_changing, &error))
        verdict_add_error(&self->outcome.verdict, error.message);
}

static char *find_golden(void *context, const char *file)
{
    const execution *self = context;
    const pxi_store *store = &self->whole->store;
    char *stem = path_stem(file), *name = path_join(self->chosen->as.name, stem);
    pxi_goldens accepted = pxi_store_lookup(store, name, self->whole->choice.variant);
    free(name);
    free(stem);
    return accepted.count ? path_join(store->folder, accepted.items->file) : NULL;
}

static bool run_program(execution *self, launch *start, test_kind kind, memcheck *checker,
                        pxi_error *error)
{
    if (kind == KIND_RUN)
        string_list_take(&start->command.environment, must_format(OUT_VARIABLE "=%s", self->out));
    capture_request request = launch_request(start);
    request.watch_only = kind == KIND_RUN;
    request.may_skip = true;
    request.folder = kind == KIND_RUN ? NULL : self->out;
    request.log_path = self->log;
    request.scratch = self->folder;
    request.find_golden = self->has_goldens ? find_golden : NULL;
    request.context = self;
    request.killed = &checker->killed;
    capture_result captured;
    exit_status status = capture_run(&request, &captured, error);
    take_findings(self, &captured, kind == KIND_RUN);
    checker->drawing_process = captured.program.process_id;
    bool checked =
        status != EXIT_ERROR &&
        set_aside(self, self->out, captured.last_picture, &self->last_picture, error) &&
        set_aside(self, self->out, captured.still_changing, &self->still_changing, error);
    RELEASE(capture_result, &captured);
    return checked;
}

// Without a limit of its own, a capture may take 60 s for each frame, and any other run 60 s in
// all.
static bool prepare_checks(execution *self, launch *start, test_kind kind, memcheck_choice check,
                           memcheck *checker, pxi_error *error)
{
    if (check != MEMCHECK_NONE && kind == KIND_TRACE) {
        string_list_add(&self->outcome.verdict.warnings,
                        "a replay runs none of your code, so it gets no memory check");
        return true;
    }
    capture_options *options = &start->options;
    if (check != MEMCHECK_NONE && kind == KIND_CAPTURE && options->fast_forward) {
        string_list_add(&self->outcome.verdict.warnings,
                        "--fast-forward dropped nothing: a memory check needs every draw");
        options->fast_forward = false;
    }
    if (check == MEMCHECK_VALGRIND || kind == KIND_RUN) {
        options->timeout = (options->has_timeout ? options->timeout : DEFAULT_TIMEOUT) *
                           (check == MEMCHECK_VALGRIND ? VALGRIND_SLOWDOWN : 1);
        options->has_timeout = true;
    }
    return check == MEMCHECK_NONE ||
           memcheck_prepare(checker, check == MEMCHECK_VALGRIND ? MEMORY_VALGRIND : MEMORY_ASAN,
                            self->folder, &start->command.wrapper, &start->command.environment,
                            error);
}

static void collect_memory_findings(execution *self, const memcheck *checker)
{
    memory_list *found = &self->outcome.run.memory;
    pxi_error error;
    bool finished = memcheck_collect(checker, self->log, found, &error);
    self->outcome.run.has_memory_check = true;
    if (found->count) {
        verdict_add(&self->outcome.verdict, STATUS_MEMORY_ERROR);
        verdict_add_reason(&self->outcome.verdict, "%s", found->items->summary);
    }
    // A script may skip its test before it starts the program, so a skip needs no memory report.
    if (!finished && !self->skipped)
        verdict_add_error(&self->outcome.verdict, error.message);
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
                   memcheck_choice check, bool has_goldens, const char *folder)
{
    *self = (execution){whole, chosen, has_goldens, .folder = must_copy(folder),
                        .out = path_join(folder, "out")};
    self->outcome.run.command = case_command_line(chosen->made, whole->source.folder);
    launch start = launch_of(whole, chosen, self->out);
    test_kind kind = chosen->as.test->kind;
    memcheck checker = {0};
    pxi_error error;
    if (!open_log(self, &error) || !pxi_make_directories(self->out, &error) ||
        !prepare_checks(self, &start, kind, check, &checker, &error) ||
        !run_program(self, &start, kind, &checker, &error) ||
        !image_set_of_folder(&self->images, self->out, &error)) {
        verdict_add_error(&self->outcome.verdict, error.message);
        image_set_release(&self->images);
    } else if (checker.folder) {
        collect_memory_findings(self, &checker);
    }
    memcheck_release(&checker);
    launch_release(&start);
}

static bool is_skip_file(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot && dot > basename(path) && strcmp(dot, SKIP_EXTENSION) == 0 &&
           path_is_plain_file(path);
}

void execution_read_skips(execution *self)
{
    pxi_paths files = {0};
    pxi_error error;
    if (!pxi_list_files(self->out, &(pxi_listing){.wanted = is_skip_file}, &files, &error))
        verdict_add_error(&self->outcome.verdict, error.message);
    FOR_EACH (char *, file, files) {
        char *reason = file_first_line(self->out, *file, LONGEST_REASON);
        *strrchr(*file, '.') = '\0';
        named_texts_add(&self->skips, *file, *reason ? reason : "the program gave no reason");
        free(reason);
    }
    pxi_paths_release(&files);
}

void execution_release(execution *self)
{
    if (self->folder)
        remove_tree(self->folder, NULL);
    image_set_release(&self->images);
    RELEASE_LIST(named_text, &self->skips);
    RELEASE_LIST(captured_frame, &self->frames);
    RELEASE(run_outcome, &self->outcome);
    free(self->folder);
    free(self->out);
    free(self->last_picture);
    free(self->still_changing);
    if (self->log)
        close(self->log_file);
    free(self->log);
}
