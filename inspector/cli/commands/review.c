#include "inspector/review/server.h"
#include "inspector/suite/run/commands.h"
#include "inspector/support/names.h"
#include "inspector/support/secrets.h"
#include "inspector/support/shell.h"

#include <signal.h>
#include <stdlib.h>

static bool serve(review_site *site, const settings *given, pxi_error *error)
{
    // Blocked before the server's thread starts, so that no signal cuts an approval short.
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    unsigned port = (unsigned)settings_number(given, OPTION_REVIEW_PORT);
    http_server *server = http_start(port, review_site_handle, site, error);
    if (!server)
        return false;
    FILE *stream = settings_flag(given, OPTION_JSON) ? stderr : stdout;
    char *goldens = secrets_hidden(site->request.goldens_folder);
    fprintf(stream, "Reviewing %s; Approve writes into %s. Stop with Ctrl+C.\n",
            site->request.results_folder, goldens);
    free(goldens);
    fprintf(stream, "http://127.0.0.1:%u/%s/\n", http_port(server), site->token);
    bool announced = fflush(stream) == 0 || pxi_fail_errno(error, "cannot print the address");
    if (announced)
        sigwait(&stops, &(int){0});
    http_stop(server);
    return announced;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    if (call->operand_count > 0)
        return cannot_check(error, "review takes no names; choose the results with --from DIR");
    char *goldens = goldens_folder_of(given, error);
    if (!goldens)
        return EXIT_ERROR;
    const approval request = {
        .results_folder = settings_text(given, OPTION_FROM),
        .goldens_folder = goldens,
        .suite_file = suite_file_of(given),
        .variant = settings_flag(given, OPTION_APPROVE_COMMON) ? "" : NULL,
        .add = settings_flag(given, OPTION_APPROVE_ADD),
        .allow_blank = settings_flag(given, OPTION_ALLOW_BLANK),
    };
    char *prefix = command_with_options("pixinspect approve", given, "suite goldens from approve");
    command_line_add(&prefix, "--");
    review_site site;
    bool served = review_site_open(&site, &request, prefix, error) && serve(&site, given, error);
    if (served)
        json_object_set(document, "approved", site.approved);
    review_site_close(&site);
    free(prefix);
    free(goldens);
    return served ? EXIT_PASSED : EXIT_ERROR;
}

static void print(const invocation *call, const json_t *document)
{
    (void)call;
    size_t index;
    const json_t *approved;
    json_array_foreach (json_object_get(document, "approved"), index, approved)
        printf("%-9s %s\n", json_get_text(approved, "action"), json_get_text(approved, "golden"));
}

const command review_command = {
    .name = "review",
    .summary = "serve the report on this machine only, with an Approve button",
    .usage = "[OPTION...]",
    .example = "pixinspect review\npixinspect review --from ~/Downloads/pixinspect-out",
    .option_groups = "suite goldens from review",
    .rank = 55,
    .run = run,
    .print = print,
};
