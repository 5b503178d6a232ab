#include "inspector/cli/diff_pair.h"

#include "inspector/compare/pair.h"
#include "inspector/compare/pixel_list.h"
#include "inspector/compare/text.h"
#include "inspector/report/report.h"

static bool check_output(const invocation *call, const image_pair *pair, const rule *rule_used,
                         option_id id, pxi_error *error)
{
    const char *output = settings_text(&call->options, id);
    if (output && (pxi_same_file(output, pair->actual) || pxi_same_file(output, pair->golden) ||
                   rule_has_mask(rule_used, output)))
        return pxi_fail(error, "--%s %s would overwrite an input", option_table[id].name, output);
    return true;
}

// Whether two outputs would overwrite each other. Several may go to a device such as /dev/null.
static bool is_one_output(const char *first, const char *second)
{
    struct stat status;
    if (!first || !second || (stat(first, &status) == 0 && S_ISCHR(status.st_mode)))
        return false;
    char *one = path_resolve(first), *other = path_resolve(second);
    bool same = strcmp(one, other) == 0;
    free(one);
    free(other);
    return same;
}

static bool check_outputs_differ(const settings *given, pxi_error *error)
{
    static const option_id outputs[] = {OPTION_DIFF_OUTPUT, OPTION_DIFF_REPORT, OPTION_FLIP_MAP,
                                        OPTION_SSIM_MAP, OPTION_YIQ_MAP};
    for (const option_id *a = outputs; a < outputs + PXI_COUNT(outputs); a++)
        for (const option_id *b = outputs; b < a; b++)
            if (is_one_output(settings_text(given, *a), settings_text(given, *b)))
                return pxi_fail(error, "--%s and --%s would both write %s; give each its own file",
                                option_table[*b].name, option_table[*a].name,
                                settings_text(given, *a));
    return true;
}

static void print_pair(FILE *stream, const settings *given, const image_pair *pair,
                       const comparison *found)
{
    const char *picture = settings_text(given, OPTION_DIFF_OUTPUT),
               *page = settings_text(given, OPTION_DIFF_REPORT);
    if (pair->heading)
        fprintf(stream, "%s%s", pair->heading,
                found->status == STATUS_TOLERATED ? "tolerated: " : "");
    else
        fprintf(stream,
                "%s%s%s %s: ", terminal_style(stream, found->passed ? STYLE_GOOD : STYLE_BAD),
                found->passed ? "PASS" : "FAIL", terminal_style(stream, STYLE_PLAIN),
                status_name(found->status));
    comparison_print_summary(stream, found);
    fputc('\n', stream);
    if (!settings_flag(given, OPTION_QUIET))
        comparison_print_details(stream, found);
    if (picture)
        fprintf(stream, LABEL "%s\n", "picture", picture);
    if (page)
        fprintf(stream, LABEL "%s\n", "report", page);
}

static exit_status diff_images(const invocation *call, const image_pair *pair, comparer *with,
                               const pxi_image *actual, const pxi_image *golden, json_t *document,
                               pxi_error *error)
{
    const char *page = settings_text(&call->options, OPTION_DIFF_REPORT);
    bool list = settings_flag(&call->options, OPTION_DIFF_LIST);
    with->options.threads = (unsigned)settings_number(&call->options, OPTION_JOBS);
    with->options.picture_path = settings_text(&call->options, OPTION_DIFF_OUTPUT);
    with->options.triage = !with->options.no_causes;
    comparison found;
    if (!pair_compare(with, actual, golden, &found, error))
        return EXIT_ERROR;
    // The list takes a second pass, so that none of it is printed for a damaged file.
    bool written =
        (!list || pixel_list_print(stdout, actual, golden, &with->options, error)) &&
        (!page || report_write_images(page, &found, actual, golden, &with->options, error));
    found.passed &= written;
    bool as_text = command_present(call, &comparison_schema, &found, document);
    FOR_EACH (char *const, warning, found.warnings)
        terminal_warn("%s", *warning);
    if (as_text)
        print_pair(list ? stderr : stdout, &call->options, pair, &found);
    exit_status status = written ? status_table[found.status].exit : EXIT_ERROR;
    RELEASE(comparison, &found);
    return status;
}

exit_status diff_pair(const invocation *call, const image_pair *pair, json_t *document,
                      pxi_error *error)
{
    if (settings_flag(&call->options, OPTION_DIFF_LIST) && call->json)
        return cannot_check(error, "--list and --json both need standard output; choose one");
    rule rule_used;
    comparer with = {0};
    pxi_image *actual = NULL, *golden = NULL;
    bool opened = rule_resolve(&rule_used, &call->options, NULL, error) &&
                  comparer_open(&with, &rule_used, error) &&
                  check_outputs_differ(&call->options, error) &&
                  check_output(call, pair, &rule_used, OPTION_DIFF_OUTPUT, error) &&
                  check_output(call, pair, &rule_used, OPTION_DIFF_REPORT, error) &&
                  (actual = pxi_image_open_layer(pair->actual, rule_used.layer, error)) &&
                  (golden = pxi_image_open_layer(pair->golden, rule_used.layer, error));
    exit_status status =
        opened ? diff_images(call, pair, &with, actual, golden, document, error) : EXIT_ERROR;
    pxi_image_close(actual);
    pxi_image_close(golden);
    comparer_close(&with);
    RELEASE(rule, &rule_used);
    return status;
}
