#include "inspector/goldens/git.h"

#include "inspector/process/environment.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>

// Git tells its hooks and tools where their repository is, but we may be asking about another, such
// as a submodule. Without optional locks, git does not even refresh its index.
static char *const git_environment[] = {"GIT_DIR",
                                        "GIT_WORK_TREE",
                                        "GIT_COMMON_DIR",
                                        "GIT_INDEX_FILE",
                                        "GIT_GLOB_PATHSPECS",
                                        "GIT_NOGLOB_PATHSPECS",
                                        "GIT_ICASE_PATHSPECS",
                                        "GIT_LITERAL_PATHSPECS=1",
                                        "GIT_OPTIONAL_LOCKS=0",
                                        NULL};

static bool start_git(process *child, process_request request, pxi_error *error)
{
    string_list words = {0}, environment = environment_with(git_environment);
    string_list_add(&words, "git");
    string_list_add_all(&words, request.words);
    request.words = words.items;
    request.environment = environment.items;
    bool started = process_start(child, &request, error);
    string_list_release(&environment);
    string_list_release(&words);
    return started;
}

// Git puts the cause after "fatal: ", and may go on with advice.
static bool fail_as_git_did(const process_result *result, pxi_error *error)
{
    const char *fatal = strstr(result->output_tail, "fatal: ");
    char *said = must_copy(fatal ? fatal + strlen("fatal: ") : result->output_tail);
    size_t length = 0;
    for (const char *at = said; *at; at++)
        if (!isspace((unsigned char)*at))
            said[length++] = *at;
        else if (at[1] && !isspace((unsigned char)at[1]))
            said[length++] = ' ';
    char *ending = process_describe(result);
    if (length)
        pxi_error_set(error, "git: %.*s", (int)length, said);
    else
        pxi_error_set(error, "git %s", ending);
    free(ending);
    free(said);
    return false;
}

static bool read_records(FILE *output, char *const *words, string_list *records, pxi_error *error)
{
    char ending = '\n', *record = NULL;
    for (; *words; words++)
        ending = strcmp(*words, "-z") == 0 ? '\0' : ending;
    rewind(output);
    size_t room = 0;
    for (ssize_t length; (length = getdelim(&record, &room, ending, output)) > 0;)
        string_list_take(
            records, must_have(strndup(record, (size_t)length - (record[length - 1] == ending))));
    free(record);
    return feof(output) || pxi_fail_errno(error, "cannot read git's output");
}

bool git_ask(const char *folder, char *const *words, string_list *records, pxi_error *error)
{
    int file = memfd_create("git", MFD_CLOEXEC);
    if (file < 0)
        return pxi_fail_errno(error, "cannot run git");
    FILE *output = must_have(fdopen(file, "r"));
    const process_request request = {.words = words, .directory = folder, .standard_output = file};
    process child;
    process_result result = {0};
    bool answered =
        start_git(&child, request, error) && process_wait(&child, 0) &&
        process_finish(&child, &result, error) &&
        (process_succeeded(&result) || (result.exit_code == 1 && !*result.output_tail) ||
         fail_as_git_did(&result, error)) &&
        read_records(output, words, records, error);
    process_result_release(&result);
    fclose(output);
    return answered;
}

char *git_line(const char *folder, char *const *words, pxi_error *error)
{
    string_list lines = {0};
    char *line =
        git_ask(folder, words, &lines, error) ? must_copy(lines.count ? *lines.items : "") : NULL;
    string_list_release(&lines);
    return line;
}

git_repository *git_open(const char *folder, pxi_error *error)
{
    enum {
        IS_SHALLOW,
        TOP,
        GIT_FOLDER,
        SUPERPROJECT // has a line only in a submodule
    };
    string_list lines = {0};
    git_repository *self = NULL;
    if (git_ask(folder,
                (char *[]){"rev-parse", "--is-shallow-repository", "--show-toplevel",
                           "--git-common-dir", "--show-superproject-working-tree", NULL},
                &lines, error) &&
        (lines.count > GIT_FOLDER || pxi_fail(error, "git names no working tree for it"))) {
        char *real = path_resolve(folder);
        self = DUPLICATE(
            &(git_repository){.is_shallow = text_equals(lines.items[IS_SHALLOW], "true"),
                              .top = path_resolve(lines.items[TOP]),
                              .git_folder = path_join(real, lines.items[GIT_FOLDER]),
                              .superproject = text_unless_empty(lines.items[SUPERPROJECT])});
        free(real);
    }
    string_list_release(&lines);
    return self;
}

// Takes git's messages too, or it could stall on them while we wait for its reply.
static ssize_t read_reply(void *context, char *buffer, size_t size)
{
    git_repository *self = context;
    for (;;) {
        struct pollfd files[] = {{self->reader_socket, POLLIN, 0},
                                 {self->reader.output_file, POLLIN, 0}};
        if (poll(files, PXI_COUNT(files), -1) < 0 && errno != EINTR)
            return -1;
        if (files[0].revents)
            return read(self->reader_socket, buffer, size);
        process_read_output(&self->reader);
    }
}

static bool start_reader(git_repository *self, pxi_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return pxi_fail_errno(error, "cannot run git");
    bool started = start_git(&self->reader,
                             (process_request){.words = (char *[]){"cat-file", "--batch", NULL},
                                               .directory = self->top,
                                               .standard_input = ends[1],
                                               .standard_output = ends[1]},
                             error);
    close(ends[1]);
    self->reader_socket = ends[0];
    if (started)
        self->replies =
            must_have(fopencookie(self, "r", (cookie_io_functions_t){.read = read_reply}));
    else
        close(ends[0]);
    return started;
}

// The error gets what git had to say.
static void stop_reader(git_repository *self, pxi_error *error)
{
    fclose(self->replies);
    self->replies = NULL;
    close(self->reader_socket);
    process_result result;
    process_wait(&self->reader, 0);
    process_finish(&self->reader, &result, NULL);
    fail_as_git_did(&result, error);
    process_result_release(&result);
}

// The reply is "NAME missing", or else "ID TYPE SIZE" and the content, each with a line end.
bool git_read(git_repository *self, const char *name, git_bytes *content, pxi_error *error)
{
    *content = (git_bytes){0};
    if (!self->replies && !start_reader(self, error))
        return false;
    char header[256];
    if (dprintf(self->reader_socket, "%s\n", name) > 0 &&
        fgets(header, sizeof header, self->replies)) {
        const char *size = strrchr(header, ' ');
        if (!size || !isdigit((unsigned char)size[1]))
            return true;
        content->size = strtoull(size, NULL, 10);
        content->data = must_allocate(content->size + 1, 1);
        if (fread(content->data, 1, content->size, self->replies) == content->size &&
            fgetc(self->replies) == '\n')
            return true;
    }
    text_set(&content->data, NULL);
    stop_reader(self, error);
    return false;
}

void git_close(git_repository *self)
{
    if (!self)
        return;
    if (self->replies)
        stop_reader(self, &(pxi_error){""});
    free(self->top);
    free(self->git_folder);
    free(self->superproject);
    free(self->lfs_objects);
    free(self->remote);
    free(self);
}
