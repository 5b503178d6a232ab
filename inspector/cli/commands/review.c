#include "inspector/cli/results_command.h"
#include "inspector/review/server.h"

#include <signal.h>

static bool serve(review_site *site, const invocation *call, pxi_error *error)
{
    // Blocked before the server's thread starts, so that no signal cuts an approval short.
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    unsigned port = (unsigned)settings_number(&call->options, OPTION_REVIEW_PORT);
    http_server *server = http_start(port, review_site_handle, site, error);
    if (!server)
        return false;
    FILE *stream = call->json ? stderr : stdout;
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
    if (call->operand_count > 0)
        return cannot_check(error, "review takes no names; choose the results with --from DIR");
    approval request;
    char *goldens = approval_from(&request, &call->options, error);
    if (!goldens)
        return EXIT_ERROR;
    page_commands commands = {.add = request.add, .allow_blank = request.allow_blank};
    settings_add_words(&call->options, GROUP_SUITE | GROUP_GOLDENS | GROUP_FROM, false,
                       &commands.options);
    if (settings_flag(&call->options, OPTION_APPROVE_COMMON))
        string_list_add(&commands.options, "--common");
    review_site site;
    bool served = review_site_open(&site, &request, &commands, error) && serve(&site, call, error);
    if (served)
        json_object_set_new(document, "approved",
                            schema_write(LIST_SCHEMA(approval_entry), &site.approved));
    for (size_t index = 0; served && !call->json && index < site.approved.count; index++)
        printf("%-9s %s\n", golden_action_name(site.approved.items[index].action),
               site.approved.items[index].golden);
    review_site_close(&site);
    string_list_release(&commands.options);
    free(goldens);
    return served ? EXIT_PASSED : EXIT_ERROR;
}

const command review_command = {
    .name = "review",
    .summary = "serve the report on this machine only, with an Approve button",
    .usage = "[OPTION...]",
    .example = "pixinspect review\npixinspect review --from ~/Downloads/pixinspect-out",
    .option_groups = GROUP_SUITE | GROUP_GOLDENS | GROUP_FROM | GROUP_REVIEW,
    .rank = 55,
    .run = run,
};
