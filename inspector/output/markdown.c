// summary.md, for a CI job's summary page or a comment on a change.
#include "inspector/output/writers.h"

#include "inspector/results/result.h"

#include <stdlib.h>
#include <string.h>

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

static void put_row(FILE *stream, const json_t *result)
{
    const json_t *failures = json_object_get(result, "failures");
    const json_t *cause = json_array_get(json_object_get(result, "causes"), 0);
    char *headline = result_headline(result);
    fputs("| ", stream);
    put_text(stream, json_get_text(result, "name"));
    fprintf(stream, " | %s", json_get_text(result, "status"));
    for (size_t index = 1; index < json_array_size(failures); index++)
        fprintf(stream, ", %s", json_string_value(json_array_get(failures, index)));
    fputs(" | ", stream);
    put_text(stream, headline);
    if (cause) {
        fputs("; likely cause: ", stream);
        put_text(stream, json_get_text(cause, "kind"));
    }
    const char *theirs = json_get_text(result, "golden_renderer");
    const char *ours = json_get_text(result, "renderer");
    if (result_differs(result) && *theirs && *ours && strcmp(theirs, ours) != 0) {
        fputs("; the golden was made by another renderer: ", stream);
        put_text(stream, theirs);
    }
    fputs(" |\n", stream);
    free(headline);
}

static bool has_failed(const json_t *result)
{
    return !json_get_flag(result, "passed");
}

static bool is_excused(const json_t *result)
{
    return json_get_flag(result, "passed") && json_object_get(result, "reason");
}

static size_t put_table(FILE *stream, const json_t *results, bool (*belongs)(const json_t *),
                        const char *title)
{
    size_t index, rows = 0;
    const json_t *result;
    json_array_foreach (results, index, result) {
        if (!belongs(result))
            continue;
        if (rows == 0)
            fprintf(stream, "\n### %s\n\n| Name | Result | Details |\n|---|---|---|\n", title);
        if (rows++ < MOST_ROWS)
            put_row(stream, result);
    }
    if (rows > MOST_ROWS)
        fprintf(stream, "\nAnd %zu more, in report.html.\n", rows - MOST_ROWS);
    return rows;
}

// Indented code has no closing fence for a name to imitate.
static void put_commands(FILE *stream, const json_t *results, const char *key, const char *lead)
{
    size_t index, shown = 0;
    const json_t *result;
    const char *last = "";
    json_array_foreach (results, index, result) {
        const char *line = json_get_text(result, key);
        if ((!has_failed(result) && strcmp(key, "rerun") == 0) || !*line ||
            strcmp(line, last) == 0 || shown == MOST_ROWS)
            continue;
        if (shown++ == 0)
            fprintf(stream, "\n%s\n\n", lead);
        fputs("    ", stream);
        print_plainly(stream, last = line, SIZE_MAX);
        fputc('\n', stream);
    }
}

void write_markdown(FILE *stream, const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    const json_t *shard = json_object_get(document, "shard");
    char *counts = counts_text(document);
    fprintf(stream, "## pixinspect: %s", json_get_flag(document, "passed") ? "passed" : "failed");
    if (shard)
        fprintf(stream, " (shard %.0f/%.0f)", json_get_number(shard, "index"),
                json_get_number(shard, "count"));
    fprintf(stream, "\n\n%s.\n", counts);
    free(counts);
    if (json_object_get(document, "error")) {
        fputs("\n**The check could not be made:** ", stream);
        put_text(stream, json_get_text(document, "error"));
        fputc('\n', stream);
    }
    json_t *remarks = run_remarks(document), *remark;
    size_t index;
    json_array_foreach (remarks, index, remark) {
        fprintf(stream, "\n**%s:** ", json_get_text(remark, "label"));
        put_text(stream, json_get_text(remark, "text"));
        fputc('\n', stream);
    }
    json_decref(remarks);
    put_table(stream, results, has_failed, "Failures");
    put_commands(stream, results, "rerun", "To run them again:");
    put_commands(stream, results, "approve",
                 "To approve an image, once you have seen report.html:");
    put_table(stream, results, is_excused, "Skipped, or expected to fail");
    put_commands(stream, results, "approve_known_wrong",
                 "To pin a picture that is known to be wrong, so that any other fails:");
    put_table(stream, results, result_has_caveat, "Passed against an alternative or a variant");
    put_commands(stream, results, "confirm", "To confirm that a variant's golden is still right:");
}
