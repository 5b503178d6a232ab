#include "inspector/output/markdown.h"

#include "inspector/output/wording.h"
#include "inspector/results/remarks.h"

// GitHub takes 1 MiB for a job's summary, and 64 KiB for a comment.
enum {
    MOST_ROWS = 50,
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

static void put_row(FILE *stream, const test_result *result)
{
    const comparison *compared = result->compared;
    char *headline = result_headline(result);
    fputs("| ", stream);
    put_text(stream, result->name);
    fprintf(stream, " | %s", status_name(result_status_of(result)));
    for (result_status other = result_status_of(result) + 1; other < STATUS_COUNT; other++)
        if (result_has(result, other))
            fprintf(stream, ", %s", status_name(other));
    fputs(" | ", stream);
    put_text(stream, headline);
    if (compared && compared->causes.count)
        fprintf(stream, "; likely cause: %s", pxi_cause_name(compared->causes.items->kind));
    if (compared && result_differs(result) && compared->golden_renderer &&
        *result_renderer(result) &&
        strcmp(compared->golden_renderer, result_renderer(result)) != 0) {
        fputs("; the golden was made by another renderer: ", stream);
        put_text(stream, compared->golden_renderer);
    }
    fputs(" |\n", stream);
    free(headline);
}

static bool has_failed(const test_result *result)
{
    return !result_passes(result);
}

static bool is_excused(const test_result *result)
{
    return result_passes(result) && result->verdict.reason;
}

static void put_table(FILE *stream, const run_results *run, bool (*belongs)(const test_result *),
                      const char *title)
{
    size_t rows = 0;
    FOR_EACH (const test_result, result, run->results) {
        if (!belongs(result))
            continue;
        if (rows == 0)
            fprintf(stream, "\n### %s\n\n| Name | Result | Details |\n|---|---|---|\n", title);
        if (rows++ < MOST_ROWS)
            put_row(stream, result);
    }
    if (rows > MOST_ROWS)
        fprintf(stream, "\nAnd %zu more, in report.html.\n", rows - MOST_ROWS);
}

typedef enum offer {
    OFFER_RERUN,
    OFFER_APPROVE,
    OFFER_PIN,
    OFFER_CONFIRM,
} offer;

// Indented code has no closing fence for a name to imitate.
static void put_commands(FILE *stream, const run_results *run, offer which, const char *lead)
{
    size_t shown = 0;
    const char *last = NULL;
    FOR_EACH (const test_result, result, run->results) {
        const char *lines[] = {has_failed(result) ? result->rerun : NULL, result->approve,
                               result->approve_known_wrong, result->confirm};
        if (!lines[which] || text_equals(lines[which], last) || shown == MOST_ROWS)
            continue;
        if (shown++ == 0)
            fprintf(stream, "\n%s\n\n", lead);
        fputs("    ", stream);
        print_plainly(stream, last = lines[which], SIZE_MAX);
        fputc('\n', stream);
    }
}

static void put_remark(FILE *stream, const char *label, const char *text)
{
    fprintf(stream, "\n**%s:** ", label);
    put_text(stream, text);
    fputc('\n', stream);
}

void write_markdown(FILE *stream, const run_results *run)
{
    fprintf(stream, "## pixinspect: %s", run->passed ? "passed" : "failed");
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
    put_table(stream, run, has_failed, "Failures");
    put_commands(stream, run, OFFER_RERUN, "To run them again:");
    put_commands(stream, run, OFFER_APPROVE,
                 "To approve an image, once you have seen report.html:");
    put_table(stream, run, is_excused, "Skipped, or expected to fail");
    put_commands(stream, run, OFFER_PIN,
                 "To pin a picture that is known to be wrong, so that any other fails:");
    put_table(stream, run, result_has_caveat, "Passed against an alternative or a variant");
    put_commands(stream, run, OFFER_CONFIRM, "To confirm that a variant's golden is still right:");
}
