#include "inspector/output/markdown.h"

#include "inspector/output/labels.h"
#include "inspector/output/rows.h"
#include "inspector/output/wording.h"
#include "inspector/results/remarks.h"

// GitHub takes 1 MiB for a job's summary, and 64 KiB for a comment.
enum {
    MOST_ROWS = 50,
    OPEN_ROWS = 10, // any more failures are folded away, so that the start fits one screen
    LONGEST_CELL = 400
};

// The empty comment keeps a forge from reading "@name" as a person or "#12" as a link.
static void put_text(FILE *stream, const char *text)
{
    size_t at = 0;
    for (; text[at] && (at < LONGEST_CELL || (text[at] & 0xc0) == 0x80); at++) {
        if (strchr("<>&", text[at])) {
            fputs(text[at] == '<' ? "&lt;" : text[at] == '>' ? "&gt;" : "&amp;", stream);
            continue;
        }
        if (strchr("\\`*_[]|~$", text[at]))
            fputc('\\', stream);
        print_plainly(stream, text + at, 1);
        if (strchr("@#", text[at]) || strncmp(text + at, "://", 3) == 0)
            fputs("<!---->", stream);
    }
    fputs(text[at] ? "..." : "", stream);
}

static void put_row(FILE *stream, const row *shown)
{
    const test_result *result = shown->first;
    const comparison *compared = result->compared;
    char *headline = result_headline_with_kinds(result), *frames = row_frames(shown);
    fputs("| ", stream);
    put_text(stream, result->name);
    fprintf(stream, " | %s",
            result->change ? golden_change_name(result->change) : result_status_word(result));
    for (result_status other = result_status_of(result) + 1; other < STATUS_COUNT; other++)
        if (result_has(result, other))
            fprintf(stream, ", %s", status_name(other));
    fputs(" | ", stream);
    put_text(stream, headline);
    if (compared && result_differs(result) && compared->golden_renderer &&
        *result_renderer(result) &&
        strcmp(compared->golden_renderer, result_renderer(result)) != 0) {
        fputs("; the golden was made by another renderer: ", stream);
        put_text(stream, compared->golden_renderer);
    }
    fputs(frames ? "; " : "", stream);
    put_text(stream, or_empty(frames));
    fputs(" |\n", stream);
    free(frames);
    free(headline);
}

static void put_rows(FILE *stream, const row_list *rows, size_t start, size_t end)
{
    fputs("\n| Name | Result | Details |\n|---|---|---|\n", stream);
    for (size_t index = start; index < PXI_MIN(end, rows->count); index++)
        put_row(stream, &rows->items[index]);
}

static void put_rest(FILE *stream, const row_list *rows)
{
    size_t others = 0;
    for (size_t index = MOST_ROWS; index < rows->count; index++)
        others += rows->items[index].count;
    if (others)
        fprintf(stream, "\nAnd %s more, in report.html.\n", format_count(others).text);
}

static void put_labels(FILE *stream, const run_results *run)
{
    label_lines lines = label_lines_of(run);
    fputs("\n| Count | Kind | Causes |\n|--:|---|---|\n", stream);
    FOR_EACH (const label_line, line, lines)
        fprintf(stream, "| %s | %s | %s |\n", format_count(line->count).text, line->label,
                or_empty(line->remark));
    label_lines_release(&lines);
}

static bool is_excused(const test_result *result)
{
    return !result_is_listed(result) && result->verdict.reason;
}

static void put_table(FILE *stream, const run_results *run, bool (*belongs)(const test_result *),
                      const char *title)
{
    row_list rows = {0};
    FOR_EACH (const test_result, result, run->results)
        if (belongs(result))
            LIST_ADD(rows, (row){result, result, 1, 0});
    if (rows.count) {
        fprintf(stream, "\n### %s\n", title);
        put_rows(stream, &rows, 0, MOST_ROWS);
        put_rest(stream, &rows);
    }
    free(rows.items);
}

typedef enum offer {
    OFFER_RERUN,
    OFFER_APPROVE,
    OFFER_PIN,
    OFFER_CONFIRM,
    OFFER_REMOVE,
} offer;

// Indented code has no closing fence for a name to imitate.
static void put_command(FILE *stream, const char *lead, const char *command)
{
    if (lead)
        fprintf(stream, "\n%s\n\n", lead);
    fputs("    ", stream);
    print_plainly(stream, command, SIZE_MAX);
    fputc('\n', stream);
}

static void put_commands(FILE *stream, const run_results *run, offer which, const char *lead)
{
    size_t shown = 0;
    const char *last = NULL;
    FOR_EACH (const test_result, result, run->results) {
        const char *lines[] = {result_rerun_to_offer(result), result->approve,
                               result->approve_known_wrong, result->confirm, result->remove};
        if (!lines[which] || text_equals(lines[which], last) || shown == MOST_ROWS)
            continue;
        put_command(stream, shown++ == 0 ? lead : NULL, last = lines[which]);
    }
}

static void put_failures(FILE *stream, const run_results *run, row_list *rows)
{
    bool are_many = rows->count > OPEN_ROWS;
    if (rows->count > 1 || rows->items->count > 1)
        put_labels(stream, run);
    rows_sort_worst_first(rows);
    fprintf(stream, "\n### %s%s\n", run->kind == RUN_OF_CHANGES ? "Changes" : "Failures",
            are_many ? ", worst first" : "");
    put_rows(stream, rows, 0, OPEN_ROWS);
    if (run->approve_noise)
        put_command(stream, "To approve all the noise, once you have seen report.html:",
                    run->approve_noise);
    if (are_many) {
        fputs("\n<details><summary>More</summary>\n", stream);
        put_rows(stream, rows, OPEN_ROWS, MOST_ROWS);
        put_rest(stream, rows);
    }
    put_commands(stream, run, OFFER_REMOVE,
                 "If a missing image is gone on purpose, remove its golden; if not, fix its test:");
    put_commands(stream, run, OFFER_RERUN, "To run them again:");
    put_commands(stream, run, OFFER_APPROVE,
                 "To approve an image, once you have seen report.html:");
    fputs(are_many ? "\n</details>\n" : "", stream);
}

static void put_remark(FILE *stream, const char *label, const char *text)
{
    fprintf(stream, "\n**%s:** ", label);
    put_text(stream, text);
    fputc('\n', stream);
}

void write_markdown(FILE *stream, const run_results *run)
{
    char *span = run_span(run);
    fprintf(stream, "## pixinspect: %s",
            !run->passed                  ? "failed"
            : run->kind == RUN_OF_CHANGES ? "changes"
                                          : "passed");
    put_text(stream, span);
    free(span);
    if (run->shard)
        fprintf(stream, " (shard %u/%u)", run->shard->index, run->shard->count);
    fputs("\n\n", stream);
    print_counts(stream, run);
    fputs(".\n", stream);
    if (run->error)
        put_remark(stream, "The check could not be made", run->error);
    remark_list remarks = run_remarks(run);
    FOR_EACH (const remark, each, remarks)
        put_remark(stream, each->label, each->text);
    RELEASE_LIST(remark, &remarks);
    row_list rows = rows_of(run, true);
    if (rows.count)
        put_failures(stream, run, &rows);
    free(rows.items);
    put_table(stream, run, is_excused, "Skipped, or expected to fail");
    put_commands(stream, run, OFFER_PIN,
                 "To pin a picture that is known to be wrong, so that any other fails:");
    put_table(stream, run, result_has_caveat, "Passed against an alternative or a variant");
    put_commands(stream, run, OFFER_CONFIRM, "To confirm that a variant's golden is still right:");
}
