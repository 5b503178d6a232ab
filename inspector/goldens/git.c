#include "inspector/goldens/git.h"

#include "inspector/process/environment.h"
#include "inspector/results/checkout.h"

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

char *git_nearest_folder(const char *path)
{
    char *folder = path_resolve(path);
    while (access(folder, F_OK) != 0 || path_is_plain_file(folder)) {
        char *parent = path_parent(folder);
        free(folder);
        folder = parent;
    }
    return folder;
}

git_repository *git_open(const char *folder, pxi_error *error)
{
    enum {
        IS_SHALLOW,
        TOP,
        COMMON_FOLDER,
        SUPERPROJECT // has a line only in a submodule
    };
    string_list lines = {0};
    git_repository *self = NULL;
    char *storage = NULL;
    if (git_ask(folder,
                (char *[]){"rev-parse", "--is-shallow-repository", "--show-toplevel",
                           "--git-common-dir", "--show-superproject-working-tree", NULL},
                &lines, error) &&
        (lines.count > COMMON_FOLDER || pxi_fail(error, "git names no working tree for it")) &&
        (storage =
             git_line(folder, (char *[]){"config", "--default=lfs", "lfs.storage", NULL}, error))) {
        char *common = path_join(folder, lines.items[COMMON_FOLDER]);
        char *lfs = path_join(common, storage);
        self = DUPLICATE(
            &(git_repository){.is_shallow = text_equals(lines.items[IS_SHALLOW], "true"),
                              .top = path_resolve(lines.items[TOP]),
                              .lfs_objects = path_join(lfs, "objects"),
                              .superproject = text_unless_empty(lines.items[SUPERPROJECT])});
        free(lfs);
        free(common);
    }
    free(storage);
    string_list_release(&lines);
    return self;
}

void git_close(git_repository *self)
{
    if (!self)
        return;
    if (self->replies) {
        fclose(self->replies);
        process_result result;
        process_wait(&self->reader, 0);
        process_finish(&self->reader, &result, NULL);
        process_result_release(&result);
    }
    free(self->top);
    free(self->lfs_objects);
    free(self->superproject);
    free(self);
}

char *git_command_for(const git_repository *self)
{
    char *line = must_copy("git"), *here = checkout_top(".");
    if (!text_equals(here, self->top)) {
        command_line_add(&line, "-C");
        command_line_add(&line, self->top);
    }
    free(here);
    return line;
}

static bool start_reader(git_repository *self, pxi_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return pxi_fail_errno(error, "cannot run git");
    const process_request request = {
        .words = (char *[]){"cat-file", "--batch", "--follow-symlinks", NULL},
        .directory = self->top,
        .output = OUTPUT_TO_STDERR,
        .standard_input = ends[1],
        .standard_output = ends[1]};
    bool started = start_git(&self->reader, request, error);
    close(ends[1]);
    if (started)
        self->replies = must_have(fdopen(ends[0], "r"));
    else
        close(ends[0]);
    return started;
}

// The reply is the line "NAME missing", or else content that follows the line "ID TYPE SIZE". For a
// path that git cannot follow, that line is "WHY SIZE".
static bool read_reply(FILE *replies, const char *header, git_object *found)
{
    const char *size = strrchr(header, ' ');
    if (!size || !isdigit((unsigned char)size[1]))
        return true;
    found->kind = strstr(header, " blob ")   ? GIT_FILE
                  : strstr(header, " tree ") ? GIT_FOLDER
                                             : GIT_BROKEN_LINK;
    snprintf(found->id.text, sizeof found->id.text, "%.*s", (int)strcspn(header, " "), header);
    found->size = strtoull(size, NULL, 10);
    found->data = must_allocate(found->size + 1, 1);
    return fread(found->data, 1, found->size, replies) == found->size && fgetc(replies) == '\n';
}

bool git_read(git_repository *self, const git_id *id, const char *path, git_object *found,
              pxi_error *error)
{
    *found = (git_object){.kind = GIT_ABSENT};
    if (strpbrk(or_empty(path), "\r\n"))
        return pxi_fail(error, "git cannot look up a path that has a line end in it: %s", path);
    if (!self->replies && !start_reader(self, error))
        return false;
    char *header = NULL;
    bool read =
        dprintf(fileno(self->replies), "%s%s%s\n", id->text, path ? ":" : "", or_empty(path)) > 0 &&
        getline(&header, &(size_t){0}, self->replies) > 0 &&
        read_reply(self->replies, header, found);
    free(header);
    return read || pxi_fail(error, "git could not read the object %s", id->text);
}
