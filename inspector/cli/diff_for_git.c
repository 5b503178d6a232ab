#include "inspector/cli/diff_for_git.h"

#include "base/parallel.h"
#include "golden/store.h"
#include "inspector/cli/diff_pair.h"
#include "inspector/cli/results_command.h"
#include "inspector/goldens/changes.h"
#include "inspector/goldens/git_lfs.h"

// Such as "renamed b.png  from a.png; ", for a description to follow. The caller frees it.
static char *heading_of(const git_call *asked, bool is_continued)
{
    const git_version *before = &asked->before, *after = &asked->after;
    golden_change change = !before->file                            ? CHANGE_ADDED
                           : !after->file                           ? CHANGE_REMOVED
                           : strcmp(before->name, after->name) != 0 ? CHANGE_RENAMED
                                                                    : CHANGE_CHANGED;
    text_builder builder;
    FILE *stream = text_builder_open(&builder);
    fprintf(stream, "%s%s%s ", terminal_style(stdout, STYLE_BOLD),
            before->file || after->file ? golden_change_name(change) : "unmerged",
            terminal_style(stdout, STYLE_PLAIN));
    print_plainly(stream, after->file ? after->name : before->name, SIZE_MAX);
    const char *separator = "  ";
    if (change == CHANGE_RENAMED) {
        fprintf(stream, "%sfrom ", separator);
        print_plainly(stream, before->name, SIZE_MAX);
        separator = "; ";
    }
    if (before->mode && after->mode && strcmp(before->mode, after->mode) != 0) {
        fprintf(stream, "%smode %s, was %s", separator, after->mode, before->mode);
        separator = "; ";
    }
    fputs(is_continued ? separator : "", stream);
    return text_builder_finish(&builder);
}

// For a link or a submodule, git's file holds a line of text.
static bool is_image(const git_version *version)
{
    return !version->file ||
           ((!version->mode || S_ISREG(strtoul(version->mode, NULL, 8))) &&
            (pxi_file_type_by_name(version->name) || pxi_is_image_file(version->file)));
}

// GIT_EXTERNAL_DIFF gives us every file, and none of their changes may go unseen.
static exit_status show_as_text(const git_call *asked, pxi_error *error)
{
    const git_version *before = &asked->before, *after = &asked->after;
    char *labels[] = {path_join("a", before->name), path_join("b", after->name)};
    char *words[] = {"diff",
                     "-u",
                     "-L",
                     before->file ? labels[0] : "/dev/null",
                     "-L",
                     after->file ? labels[1] : "/dev/null",
                     "--",
                     (char *)(before->file ? before->file : "/dev/null"),
                     (char *)(after->file ? after->file : "/dev/null"),
                     NULL};
    fflush(stdout);
    process_result result;
    bool shown =
        process_run(&(process_request){.words = words, .output = OUTPUT_INHERITED}, &result,
                    error) &&
        (result.exit_code == 0 || result.exit_code == 1 || process_check(words, &result, error));
    process_result_release(&result);
    free(labels[0]);
    free(labels[1]);
    return shown ? EXIT_FAILED : EXIT_ERROR;
}

// Git hands over an LFS pointer where its filter is off. *path stays NULL for an absent version.
static bool find_picture(const git_version *version, char **path, pxi_error *error)
{
    digest sum;
    if (!version->file || !lfs_read_pointer(version->file, &sum)) {
        text_set(path, version->file);
        return true;
    }
    git_repository *repository = git_open(".", error);
    *path = repository ? lfs_find_object(repository, &sum, "", error) : NULL;
    git_close(repository);
    return *path != NULL;
}

static exit_status show_lone_image(const char *heading, const char *path, pxi_error *error)
{
    bool is_blank;
    pxi_image *image = pxi_image_open(path, error);
    bool is_whole = image && pxi_image_is_blank(image, &is_blank, error);
    if (is_whole)
        printf("%s%ux%u%s\n", heading, image->width, image->height,
               is_blank ? ", all one colour" : "");
    pxi_image_close(image);
    return is_whole ? EXIT_FAILED : EXIT_ERROR;
}

// The path of git's temporary file means nothing to the reader.
static void name_version_in_error(const char *path, const char *version, pxi_error *error)
{
    if (path && text_starts_with(error->message, path) && error->message[strlen(path)] == ':')
        pxi_error_set(error, "the %s version%s", version, error->message + strlen(path));
}

static exit_status show_as_images(const invocation *call, const git_call *asked, json_t *document,
                                  pxi_error *error)
{
    char *heading = heading_of(asked, true), *before = NULL, *after = NULL;
    exit_status status = EXIT_ERROR;
    if (find_picture(&asked->before, &before, error) && find_picture(&asked->after, &after, error))
        status = before && after
                     ? diff_pair(call, &(image_pair){after, before, heading}, document, error)
                     : show_lone_image(heading, before ? before : after, error);
    if (status == EXIT_ERROR) {
        name_version_in_error(before, "old", error);
        name_version_in_error(after, "new", error);
        printf("%scannot be shown: ", heading);
        print_plainly(stdout, error->message, SIZE_MAX);
        putchar('\n');
    }
    free(after);
    free(before);
    free(heading);
    return status;
}

exit_status diff_git_file(const invocation *call, const git_call *asked, json_t *document,
                          pxi_error *error)
{
    // Its document would say "passed" of an image that differs.
    if (call->json)
        return cannot_check(error, "git's external diff has no --json; `pixinspect changes` has");
    rule rule_used;
    bool is_sound = rule_resolve(&rule_used, &call->options, NULL, error);
    RELEASE(rule, &rule_used);
    if (!is_sound)
        return EXIT_ERROR;
    bool is_unmerged = !asked->before.file && !asked->after.file;
    if (!is_unmerged && is_image(&asked->before) && is_image(&asked->after)) {
        exit_status status = show_as_images(call, asked, document, error);
        return asked->is_external_diff ? EXIT_PASSED : status;
    }
    char *heading = heading_of(asked, false);
    puts(heading);
    free(heading);
    exit_status status = is_unmerged ? EXIT_FAILED : show_as_text(asked, error);
    return asked->is_external_diff && status == EXIT_FAILED ? EXIT_PASSED : status;
}

exit_status diff_git_folders(const invocation *call, const char *before, const char *after,
                             json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    const changes_request request = {
        .results_folder =
            settings_text(given, settings_has(given, OPTION_DIFF_OUTPUT) ? OPTION_DIFF_OUTPUT
                                                                         : OPTION_CHANGES_OUTPUT),
        .jobs = pxi_thread_count((unsigned)settings_number(given, OPTION_JOBS))};
    rule rule_used;
    run_results results = {0};
    exit_status status =
        rule_resolve(&rule_used, given, NULL, error)
            ? changes_between_folders(&request, before, after, &rule_used, &results, error)
            : EXIT_ERROR;
    FOR_EACH (const test_result, result, results.results)
        if (!result_passes(result) || result->renamed_from)
            status = PXI_MAX(status, EXIT_FAILED);
    present_run(call, &results, request.results_folder, document);
    RELEASE(rule, &rule_used);
    return status;
}
