#include "inspector/output/text.h"

#include "inspector/output/wording.h"
#include "inspector/report/report.h"
#include "inspector/results/remarks.h"

enum {
    MOST_PASSES_LISTED = 200,
    MOST_DETAILED = 20,
};

static void print_line(FILE *stream, const test_result *result)
{
    const status_row *status = &status_table[result_status_of(result)];
    text_style style = result_matches(result)  ? STYLE_GOOD
                       : result_passes(result) ? STYLE_CAUTION
                                               : STYLE_BAD;
    char *headline = result_headline(result);
    fprintf(stream, "%s%s%s %s  %s%s", terminal_style(stream, style), status->tag,
            terminal_style(stream, STYLE_PLAIN), result->name, status->name, *headline ? ": " : "");
    print_plainly(stream, headline, SIZE_MAX);
    fputc('\n', stream);
    free(headline);
}

static void print_ending(FILE *stream, const run_results *run, const char *folder,
                         size_t approvable)
{
    fprintf(stream, "%s%s%s", terminal_style(stream, run->passed ? STYLE_GOOD : STYLE_BAD),
            run->passed ? "PASSED" : "FAILED", terminal_style(stream, STYLE_PLAIN));
    if (run->shard)
        fprintf(stream, " shard %u/%u", run->shard->index, run->shard->count);
    fputs(": ", stream);
    print_counts(stream, run);
    fprintf(stream, ", in %.2f s\n", run->seconds);
    remark_list remarks = run_remarks(run);
    FOR_EACH (const remark, each, remarks)
        print_field(stream, each->label, each->text);
    RELEASE_LIST(remark, &remarks);
    char *page = path_join(folder, REPORT_PAGE);
    if ((!run->passed || run->earlier.count) && !run->is_unwritten)
        print_field(stream, "report", page);
    if (approvable > 1 && !run->is_unwritten)
        print_field(stream, "approve all", run->approve_all);
    free(page);
}

void write_text(FILE *stream, const run_results *run, const char *folder)
{
    FOR_EACH (const test_result, result, run->results) {
        // The images of one program share its warnings, so these are not repeated.
        if (result == run->results.items ||
            !string_list_equals(&result->verdict.warnings, &result[-1].verdict.warnings))
            FOR_EACH (char *const, warning, result->verdict.warnings)
                terminal_warn("%s: %s", result->name, *warning);
        if (result_passes(result) && (run->results.count <= MOST_PASSES_LISTED ||
                                      result->verdict.reason || result_has_caveat(result))) {
            print_line(stream, result);
            print_field(stream, "pin it", result->approve_known_wrong);
            print_field(stream, "confirm", result->confirm);
        }
    }
    // Failures come last, because people read a log from its end.
    size_t failed = 0, approvable = 0;
    FOR_EACH (const test_result, result, run->results) {
        if (result_passes(result))
            continue;
        print_line(stream, result);
        (failed++ < MOST_DETAILED ? result_print_details : result_print_commands)(stream, result);
        approvable += result->approve != NULL;
    }
    print_ending(stream, run, folder, approvable);
}
