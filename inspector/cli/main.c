// Runs one command, and keeps the promises that all commands share: the exit status, exactly one
// JSON document under --json, and no success unless the output was written.
#include "inspector/cli/arguments.h"
#include "inspector/cli/help.h"

#include <signal.h>

enum {
    EXIT_CANNOT_TEST = 125 // for `git bisect run`, which takes 2 to mean a bad revision
};

// Some flags are looked for before parsing, so that they hold for a usage error too.
static bool has_flag(char **words, const char *spellings)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (words_contain(spellings, *words))
            return true;
    return false;
}

// As an exit handler, this also sees the exit of a process that ran out of memory.
static void exit_for_bisect(int status, void *unused)
{
    (void)unused;
    if (status != EXIT_ERROR)
        return;
    fflush(NULL);
    _exit(EXIT_CANNOT_TEST);
}

// A handler, unlike SIG_IGN, is not inherited by the programs that we start.
static void let_the_write_fail(int signal_number)
{
    (void)signal_number;
}

static exit_status run_command(const command *chosen, char **words, json_t *document, bool *json,
                               pxi_error *error)
{
    invocation call;
    exit_status status = EXIT_ERROR;
    if (!invocation_parse(&call, chosen, words, error))
        goto done;
    *json = call.json = settings_flag(&call.options, OPTION_JSON);
    if (settings_flag(&call.options, OPTION_HELP)) {
        *json = false;
        help_print_command(stdout, chosen);
        status = EXIT_PASSED;
        goto done;
    }
    status = chosen->run(&call, document, error);
    json_object_set_new(document, "passed", json_boolean(status == EXIT_PASSED));
done:
    invocation_release(&call);
    return status;
}

static exit_status dispatch(char **words, json_t *document, bool *json, pxi_error *error)
{
    if (!words[0]) {
        help_print_overview(stderr);
        return cannot_check(error, "name a command");
    }
    bool help = words_contain("help --help -h", words[0]);
    if (help && words[1] && words[1][0] != '-') {
        const command *topic = command_find(words[1], error);
        return topic ? run_command(topic, (char *[]){"--help", NULL}, document, json, error)
                     : EXIT_ERROR;
    }
    if (help || strcmp(words[0], "--version") == 0) {
        *json = false;
        if (help)
            help_print_overview(stdout);
        else
            help_print_version();
        return EXIT_PASSED;
    }
    const command *chosen = command_find(words[0], error);
    return chosen ? run_command(chosen, words + 1, document, json, error) : EXIT_ERROR;
}

int main(int argc, char **argv)
{
    (void)argc;
    const struct sigaction carry_on = {.sa_handler = let_the_write_fail};
    sigaction(SIGPIPE, &carry_on, NULL);
    sigaction(SIGXFSZ, &carry_on, NULL);

    if (argv[1] && strcmp(argv[1], test_command.name) == 0 &&
        has_flag(argv + 2, "--bisect --bisect=true"))
        on_exit(exit_for_bisect, NULL);
    bool json = has_flag(argv + 1, "--json --json=true");
    memory_set_up(json);
    json_t *document = json_pack("{s:i, s:b}", "schema", 1, "passed", false);
    pxi_error error = {"the check could not be made"};
    exit_status status = dispatch(argv + 1, document, &json, &error);
    if (status == EXIT_ERROR) {
        char *hidden = secrets_hidden(error.message);
        pxi_error_set(&error, "%s", hidden);
        free(hidden);
        json_set_text(document, "status", "error");
        json_set_text(document, "error", error.message);
    }
    if (json)
        json_print(document, stdout);
    json_decref(document);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != EXIT_ERROR) {
        pxi_fail_errno(&error, "cannot write to standard output");
        status = EXIT_ERROR;
    }
    if (status == EXIT_ERROR)
        fprintf(stderr, "pixinspect: %s\n", error.message);
    return (int)status;
}
