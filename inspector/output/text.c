#include "inspector/compare/text.h"
#include "base/size.h"
#include "inspector/blame/blame.h"
#include "inspector/capture/capture.h"
#include "inspector/output/writers.h"
#include "inspector/report/report.h"
#include "inspector/results/result.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/terminal.h"
#include "inspector/support/text.h"

#include <stdlib.h>
#include <string.h>

#define LABEL "  %-12s "

enum {
    MOST_PASSES_LISTED = 200,
    MOST_DETAILED = 20,
    FINDINGS_SHOWN = 3,
    FINDING_LINES = 24,
    OUTPUT_LINES = 12,
    NAMES_SHOWN = 3,
};

void print_plainly(FILE *stream, const char *text, size_t length)
{
    for (size_t at = 0; at < length && text[at]; at++)
        fputc((unsigned char)text[at] < ' ' || text[at] == '\x7f' ? ' ' : text[at], stream);
}

static void print_field(FILE *stream, const char *label, const char *text)
{
    if (!*text)
        return;
    fprintf(stream, LABEL, label);
    print_plainly(stream, text, SIZE_MAX);
    fputc('\n', stream);
}

// The bar also keeps a CI system from reading a program's line as a command to itself.
static void print_quoted(FILE *stream, const char *text, size_t skipped, size_t most)
{
    for (size_t line = 0; *text && line < skipped + most; line++) {
        size_t length = strcspn(text, "\n");
        if (line >= skipped) {
            fputs("    | ", stream);
            print_plainly(stream, text, PXI_MIN(length, 400));
            fputc('\n', stream);
        }
        text += length + (text[length] == '\n');
    }
}

static void print_output(FILE *stream, const char *output)
{
    size_t lines = 0;
    for (const char *at = output; *at; at++)
        lines += *at == '\n' || !at[1];
    if (lines)
        print_field(stream, "output", lines > OUTPUT_LINES ? "its last lines:" : "all of it:");
    print_quoted(stream, output, lines - PXI_MIN(lines, OUTPUT_LINES), OUTPUT_LINES);
}

static void describe_pixels(FILE *stream, const json_t *result)
{
    const json_t *repeat = json_object_get(result, "repeat");
    if (repeat) {
        fprintf(stream, "between runs 1 and %.0f, ", json_get_number(repeat, "run"));
        result_print_summary(stream, repeat);
    } else if (result_has(result, "new")) {
        fprintf(stream, "there is no golden for this %.0fx%.0f image%s",
                json_get_number(result, "width"), json_get_number(result, "height"),
                json_get_flag(result, "blank") ? ", which is all one colour" : "");
    } else if (json_get_number(result, "differing_pixels") > 0 || result_differs(result) ||
               result_is_expected_wrong(result)) {
        result_print_summary(stream, result);
    } else if (result_has(result, "missing") && !*json_get_text(result, "reason")) {
        fputs("it has a golden, but no image was made", stream);
    }
}

// What a pass rests on, where that is not simply the pixels of the common golden.
static void describe_match(FILE *stream, const json_t *result, bool follows)
{
    bool is_alternative = json_object_get(result, "alternative") != NULL;
    if (!result_matches(result))
        return;
    if (json_get_flag(result, "identical_files")) {
        fprintf(stream, "%sidentical files", follows ? "; " : "");
        follows = true;
    }
    if (is_alternative || json_object_get(result, "golden_variant"))
        fprintf(stream, "%smatches the %s %s", follows ? "; " : "",
                is_alternative ? "alternative" : "variant",
                basename(json_get_text(result, "golden")));
    if (json_get_flag(result, "predates_common"))
        fprintf(stream, ", %s predates its common golden",
                is_alternative ? "of a variant that" : "which");
}

bool result_has_caveat(const json_t *result)
{
    return result_matches(result) &&
           (json_object_get(result, "alternative") || json_object_get(result, "golden_variant"));
}

char *result_headline(const json_t *result)
{
    char *pixels = NULL;
    size_t size;
    FILE *stream = must_have(open_memstream(&pixels, &size));
    describe_pixels(stream, result);
    describe_match(stream, result, ftell(stream) > 0);
    fclose(stream);
    const char *error = json_get_text(result, "error"), *reason = json_get_text(result, "reason");
    char *line = must_format(
        "%s%s%s%s%s%s", error, *error && (*reason || size) ? "; " : "",
        result_has(result, "unexpected-pass") ? "it matches, though marked expect-fail: " : "",
        reason, *reason && size ? "; " : "", pixels);
    free(pixels);
    return line;
}

static void print_findings(FILE *stream, const json_t *result)
{
    json_t *copy = json_deep_copy(json_object_get(result, "messages"));
    message_list messages = {0};
    (void)schema_read(LIST_SCHEMA(api_message), &messages, copy, &(pxi_error){""});
    messages_print(stream, &messages, false);
    RELEASE_LIST(api_message, &messages);
    json_decref(copy);
    const json_t *memory = json_object_get(result, "memory");
    for (size_t index = 0; index < PXI_MIN(json_array_size(memory), FINDINGS_SHOWN); index++) {
        print_field(stream, "memory", json_get_text(json_array_get(memory, index), "kind"));
        print_quoted(stream, json_get_text(json_array_get(memory, index), "text"), 0,
                     FINDING_LINES);
    }
    if (json_array_size(memory) > FINDINGS_SHOWN)
        fprintf(stream, LABEL "%zu more in the report\n", "memory",
                json_array_size(memory) - FINDINGS_SHOWN);
}

static void print_commands(FILE *stream, const json_t *result)
{
    print_field(stream, "rerun", json_get_text(result, "rerun"));
    print_field(stream, "approve", json_get_text(result, "approve"));
    print_field(stream, "pin it", json_get_text(result, "approve_known_wrong"));
}

void result_print_all(FILE *stream, const json_t *result)
{
    const json_t *failures = json_object_get(result, "failures");
    for (size_t index = 1; index < json_array_size(failures); index++)
        print_field(stream, "also", json_string_value(json_array_get(failures, index)));
    if (json_object_get(result, "repeat")) {
        print_field(stream, "compared",
                    "run 1 as the actual image, and the later run as its golden");
        result_print_details(stream, json_object_get(result, "repeat"));
    } else if (result_differs(result)) {
        result_print_details(stream, result);
    }
    if (json_object_get(result, "explanation")) {
        print_field(stream, "history", "of the worst pixel");
        blame_print(json_object_get(result, "explanation"), stream, "    ", true);
    }
    print_findings(stream, result);
    if (result_has(result, "crashed") || result_has(result, "timed-out") ||
        result_has(result, "error") || result_has(result, "missing")) {
        print_field(stream, "command", json_get_text(result, "command"));
        print_output(stream, json_get_text(result, "output"));
    }
    print_commands(stream, result);
}

char *counts_text(const json_t *document)
{
    char *text = must_copy("");
    const char *status;
    for (size_t rank = 0; (status = status_at(rank)); rank++) {
        double count = json_get_number(json_object_get(document, "counts"), status);
        if (count == 0)
            continue;
        char *longer =
            must_format("%s%s%s %s", text, *text ? ", " : "", format_count(count).text, status);
        free(text);
        text = longer;
    }
    if (*text)
        return text;
    free(text);
    return must_copy("no results");
}

static void print_first_few(FILE *stream, const json_t *texts, double total)
{
    size_t shown = PXI_MIN(json_array_size(texts), NAMES_SHOWN);
    for (size_t index = 0; index < shown; index++) {
        const char *text = json_string_value(json_array_get(texts, index));
        fprintf(stream, "%s%s", index ? ", " : ": ", text ? text : "");
    }
    if (total > (double)shown)
        fprintf(stream, " and %s more", format_count(total - (double)shown).text);
}

static void add_remark(json_t *remarks, const char *label, double count, const char *one,
                       const char *several, const json_t *names)
{
    if (count == 0)
        return;
    char *text = NULL;
    size_t size;
    FILE *stream = must_have(open_memstream(&text, &size));
    fprintf(stream, "%s %s", format_count(count).text, count == 1 ? one : several);
    print_first_few(stream, names, names ? count : 0);
    fclose(stream);
    json_array_append_new(
        remarks, json_pack("{s:s, s:o}", "label", label, "text", json_text(must_have(text))));
    free(text);
}

json_t *run_remarks(const json_t *document)
{
    json_t *remarks = json_array(), *earlier = json_array();
    const json_t *left_out = json_object_get(document, "left_out"), *each;
    add_remark(remarks, "left out", json_get_number(left_out, "count"), "file that is not an image",
               "files that are not images", json_object_get(left_out, "files"));
    size_t index;
    json_array_foreach (json_object_get(document, "shared_goldens"), index, each) {
        char *one = must_format("golden of the suite %s", json_get_text(each, "suite"));
        char *several = must_format("goldens of the suite %s", json_get_text(each, "suite"));
        add_remark(remarks, "left out", json_get_number(each, "count"), one, several, NULL);
        free(one);
        free(several);
    }
    json_array_foreach (json_object_get(document, "earlier"), index, each)
        if (!json_get_flag(each, "passed"))
            json_array_append(earlier, json_object_get(each, "name"));
    add_remark(remarks, "earlier", (double)json_array_size(earlier),
               "failure of an earlier run is kept to review and approve",
               "failures of an earlier run are kept to review and approve", earlier);
    json_decref(earlier);
    return remarks;
}

static void print_line(FILE *stream, const json_t *result)
{
    const char *status = json_get_text(result, "status");
    bool skipped = strcmp(status, "skipped") == 0, passed = json_get_flag(result, "passed");
    bool expected = strcmp(status, "expected-failure") == 0;
    text_style style = skipped || expected ? STYLE_CAUTION : passed ? STYLE_GOOD : STYLE_BAD;
    fprintf(stream, "%s%s%s %s  %s", terminal_style(stream, style),
            skipped    ? "SKIP"
            : expected ? "XFAIL"
            : passed   ? "PASS"
                       : "FAIL",
            terminal_style(stream, STYLE_PLAIN), json_get_text(result, "name"), status);
    char *headline = result_headline(result);
    fputs(*headline ? ": " : "", stream);
    print_plainly(stream, headline, SIZE_MAX);
    fputc('\n', stream);
    free(headline);
}

// The images of one run share its warnings, so each is given once in a row.
static void warn(const json_t *result, const json_t *before)
{
    const json_t *warnings = json_object_get(result, "warnings"), *warning;
    size_t index;
    if (!json_equal(warnings, json_object_get(before, "warnings")))
        json_array_foreach (warnings, index, warning)
            terminal_warn("%s: %s", json_get_text(result, "name"), json_string_value(warning));
}

static void print_ending(FILE *stream, const json_t *document, const char *folder,
                         size_t approvable)
{
    bool passed = json_get_flag(document, "passed");
    const json_t *shard = json_object_get(document, "shard");
    char *counts = counts_text(document), *page = path_join(folder, REPORT_PAGE);
    fprintf(stream, "%s%s%s", terminal_style(stream, passed ? STYLE_GOOD : STYLE_BAD),
            passed ? "PASSED" : "FAILED", terminal_style(stream, STYLE_PLAIN));
    if (shard)
        fprintf(stream, " shard %.0f/%.0f", json_get_number(shard, "index"),
                json_get_number(shard, "count"));
    fprintf(stream, ": %s, in %.2f s\n", counts, json_get_number(document, "seconds"));
    json_t *remarks = run_remarks(document), *remark;
    size_t index;
    json_array_foreach (remarks, index, remark)
        print_field(stream, json_get_text(remark, "label"), json_get_text(remark, "text"));
    json_decref(remarks);
    if ((!passed || json_object_get(document, "earlier")) && !json_get_flag(document, "unwritten"))
        print_field(stream, "report", page);
    if (approvable > 1 && !json_get_flag(document, "unwritten"))
        print_field(stream, "approve all", json_get_text(document, "approve_all"));
    free(page);
    free(counts);
}

void write_text(FILE *stream, const json_t *document, const char *folder)
{
    const json_t *results = json_object_get(document, "results"), *result;
    size_t index, failed = 0, approvable = 0;
    if (!results)
        return;
    json_array_foreach (results, index, result) {
        warn(result, index ? json_array_get(results, index - 1) : NULL);
        if (json_get_flag(result, "passed") &&
            (json_array_size(results) <= MOST_PASSES_LISTED || json_object_get(result, "reason") ||
             result_has_caveat(result))) {
            print_line(stream, result);
            print_field(stream, "pin it", json_get_text(result, "approve_known_wrong"));
            print_field(stream, "confirm", json_get_text(result, "confirm"));
        }
    }
    // Failures come last, where a log is read first.
    json_array_foreach (results, index, result) {
        if (json_get_flag(result, "passed"))
            continue;
        print_line(stream, result);
        (failed++ < MOST_DETAILED ? result_print_all : print_commands)(stream, result);
        approvable += json_object_get(result, "approve") != NULL;
    }
    print_ending(stream, document, folder, approvable);
}
