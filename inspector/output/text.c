#include "inspector/output/text.h"

#include "inspector/output/labels.h"
#include "inspector/output/rows.h"
#include "inspector/output/wording.h"
#include "inspector/report/report.h"
#include "inspector/results/remarks.h"

enum {
    MOST_PASSES_LISTED = 200,
    MOST_DETAILED = 10,
    // With these, the account of any run fits one screen.
    MOST_WARNINGS = 3,
    WORST_ROWS = 8,
};

static void print_line(FILE *stream, const test_result *result, const char *headline)
{
    result_status status = result_status_of(result);
    text_style style = result->change && status != STATUS_ERROR ? STYLE_BOLD
                       : result_matches(result)                 ? STYLE_GOOD
                       : result_passes(result)                  ? STYLE_CAUTION
                                                                : STYLE_BAD;
    fprintf(stream, "%s%s%s %s", terminal_style(stream, style),
            result->change ? golden_change_name(result->change) : status_table[status].tag,
            terminal_style(stream, STYLE_PLAIN), result->name);
    if (!result->change)
        fprintf(stream, "  %s", result_status_word(result));
    fputs(!*headline ? "" : result->change ? "  " : ": ", stream);
    print_plainly(stream, headline, SIZE_MAX);
    fputc('\n', stream);
}

static void print_result(FILE *stream, const test_result *result, bool with_kinds)
{
    char *headline = with_kinds ? result_headline_with_kinds(result) : result_headline(result);
    print_line(stream, result, headline);
    free(headline);
}

static void print_row(FILE *stream, const row *shown, bool in_full)
{
    print_result(stream, shown->first, !in_full);
    char *frames = row_frames(shown);
    print_field(stream, "animation", frames);
    free(frames);
    if (in_full)
        result_print_details(stream, shown->first);
}

// The images of one program share its warnings, so these are not repeated.
static void print_warnings(const run_results *run, size_t most)
{
    size_t count = 0;
    FOR_EACH (const test_result, result, run->results)
        if (result == run->results.items ||
            !string_list_equals(&result->verdict.warnings, &result[-1].verdict.warnings))
            FOR_EACH (char *const, warning, result->verdict.warnings)
                if (count++ < most)
                    terminal_warn("%s: %s", result->name, *warning);
    if (count > most)
        terminal_warn("%s more like these; --verbose prints them all",
                      format_count(count - most).text);
}

static void print_passes(FILE *stream, const run_results *run, bool all)
{
    FOR_EACH (const test_result, result, run->results) {
        if (result_is_listed(result) || result_was_left_out(result) ||
            !(all || result->verdict.reason || result_has_caveat(result)))
            continue;
        print_result(stream, result, false);
        print_field(stream, "pin it", result->approve_known_wrong);
        print_field(stream, "confirm", result->confirm);
    }
}

static void print_labels(FILE *stream, const run_results *run)
{
    label_lines lines = label_lines_of(run);
    fputs(run->kind == RUN_OF_CHANGES ? "Changes by kind:\n" : "Failures by kind:\n", stream);
    FOR_EACH (const label_line, line, lines)
        fprintf(stream, "  %7s %s%-*s%s%s\n", format_count(line->count).text,
                terminal_style(stream, STYLE_BOLD), line->remark ? 15 : 0, line->label,
                terminal_style(stream, STYLE_PLAIN), or_empty(line->remark));
    label_lines_release(&lines);
}

static void print_worst(FILE *stream, row_list *rows)
{
    rows_sort_worst_first(rows);
    fputs("The worst:\n", stream);
    size_t others = 0;
    FOR_EACH (const row, each, *rows) {
        if (each < rows->items + WORST_ROWS)
            print_row(stream, each, false);
        else
            others += each->count;
    }
    fprintf(stream, "and %s more; --verbose prints them all\n", format_count(others).text);
}

static void print_ending(FILE *stream, const run_results *run, const char *folder)
{
    bool of_changes = run->kind == RUN_OF_CHANGES;
    fprintf(stream, "%s%s%s",
            terminal_style(stream, !run->passed ? STYLE_BAD
                                   : of_changes ? STYLE_BOLD
                                                : STYLE_GOOD),
            !run->passed                 ? "FAILED"
            : of_changes                 ? "CHANGES"
            : run->kind == RUN_OF_RENDER ? "DONE"
                                         : "PASSED",
            terminal_style(stream, STYLE_PLAIN));
    if (run->shard)
        fprintf(stream, " shard %u/%u", run->shard->index, run->shard->count);
    char *span = run_span(run);
    print_plainly(stream, span, SIZE_MAX);
    free(span);
    fputs(": ", stream);
    print_counts(stream, run);
    fprintf(stream, ", in %.2f s\n", run->seconds);
    remark_list remarks = run_remarks(run);
    FOR_EACH (const remark, each, remarks)
        print_field(stream, each->label, each->text);
    RELEASE_LIST(remark, &remarks);
    if (run->is_unwritten || run->kind == RUN_OF_RENDER)
        return;
    size_t approvable = 0, listed = 0;
    FOR_EACH (const test_result, result, run->results) {
        listed += result_is_listed(result);
        approvable += result_is_listed(result) && result->approve;
    }
    char *page = path_join(folder, REPORT_PAGE);
    print_field(stream, "report", !run->passed || listed || run->earlier.count ? page : NULL);
    print_field(stream, "only noise", approvable > 1 ? run->approve_noise : NULL);
    print_field(stream, "approve all", approvable > 1 ? run->approve_all : NULL);
    free(page);
}

// Failures come last, because people read a log from its end.
static void print_results(FILE *stream, const run_results *run, row_list *rows, text_length length)
{
    bool are_many = rows->count > MOST_DETAILED && length != TEXT_EVERYTHING;
    if (!are_many)
        print_passes(stream, run,
                     run->results.count <= MOST_PASSES_LISTED || length == TEXT_EVERYTHING);
    if (rows->count > 1 || (rows->count && rows->items->count > 1))
        print_labels(stream, run);
    if (are_many)
        print_worst(stream, rows);
    else
        FOR_EACH (const row, each, *rows)
            print_row(stream, each, run->kind != RUN_OF_CHANGES || length == TEXT_EVERYTHING);
}

void write_text(FILE *stream, const run_results *run, const char *folder, text_length length)
{
    row_list rows = rows_of(run, length != TEXT_EVERYTHING);
    bool is_brief =
        length == TEXT_ENDING_ONLY || (length == TEXT_USUAL && rows.count > MOST_DETAILED);
    print_warnings(run, is_brief ? MOST_WARNINGS : SIZE_MAX);
    if (length != TEXT_ENDING_ONLY)
        print_results(stream, run, &rows, length);
    print_ending(stream, run, folder);
    free(rows.items);
}
