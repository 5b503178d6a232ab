#include "inspector/output/wording.h"

#include "inspector/blame/text.h"
#include "inspector/compare/text.h"

enum {
    FINDINGS_SHOWN = 3,
    FINDING_LINES = 24,
    OUTPUT_LINES = 12,
};

void print_field(FILE *stream, const char *label, const char *text)
{
    if (!text || !*text)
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

static void describe_pixels(FILE *stream, const test_result *result)
{
    const comparison *compared = result->compared;
    const new_image *image = result->uncompared;
    if (result->repeat) {
        fprintf(stream, "between runs 1 and %u, ", result->repeat->run);
        comparison_print_summary(stream, &result->repeat->compared);
    } else if (image) {
        fprintf(stream, "there is no golden for this %ux%u image%s", image->width, image->height,
                image->is_blank ? ", which is all one colour" : "");
    } else if (compared && (compared->differing_pixels || result_differs(result) ||
                            result_is_expected_wrong(result))) {
        comparison_print_summary(stream, compared);
    } else if (result_has(result, STATUS_MISSING) && !result->verdict.reason) {
        fputs("it has a golden, but no image was made", stream);
    }
}

// Says what a pass rests on, where that is not simply the pixels of the common golden.
static void describe_match(FILE *stream, const test_result *result)
{
    if (result->compared && result->compared->identical_files)
        fprintf(stream, "%sidentical files", ftell(stream) ? "; " : "");
    if (result_has_caveat(result))
        fprintf(stream, "%smatches the %s %s", ftell(stream) ? "; " : "",
                result->alternative ? "alternative" : "variant",
                basename(or_empty(result->golden)));
    if (result->predates_common)
        fprintf(stream, ", %s predates its common golden",
                result->alternative ? "of a variant that" : "which");
}

char *result_headline(const test_result *result)
{
    text_builder builder;
    describe_pixels(text_builder_open(&builder), result);
    if (result_matches(result))
        describe_match(builder.stream, result);
    char *pixels = text_builder_finish(&builder);
    const char *error = or_empty(result->verdict.error), *reason = or_empty(result->verdict.reason);
    char *line = must_format(
        "%s%s%s%s%s%s", error, *error && (*reason || *pixels) ? "; " : "",
        result_has(result, STATUS_UNEXPECTED_PASS) ? "it matches, though marked expect-fail: " : "",
        reason, *reason && *pixels ? "; " : "", pixels);
    free(pixels);
    return line;
}

static void print_memory_findings(FILE *stream, const memory_list *memory)
{
    for (size_t index = 0; index < PXI_MIN(memory->count, FINDINGS_SHOWN); index++) {
        print_field(stream, "memory", memory_fault_name(memory->items[index].kind));
        print_quoted(stream, or_empty(memory->items[index].text), 0, FINDING_LINES);
    }
    if (memory->count > FINDINGS_SHOWN)
        fprintf(stream, LABEL "%zu more in the report\n", "memory", memory->count - FINDINGS_SHOWN);
}

void result_print_commands(FILE *stream, const test_result *result)
{
    print_field(stream, "rerun", result->rerun);
    print_field(stream, "approve", result->approve);
    print_field(stream, "pin it", result->approve_known_wrong);
}

// The case then has a result of its own, which tells of that step.
static bool is_shot_before_failed_step(const test_result *result)
{
    FOR_EACH (const played_step, each, result->run.steps)
        if (each->state == STEP_FAILED)
            return !text_equals(result->name, result->case_name);
    return false;
}

void result_print_details(FILE *stream, const test_result *result)
{
    for (result_status other = result_status_of(result) + 1; other < STATUS_COUNT; other++)
        print_field(stream, "also", result_has(result, other) ? status_name(other) : NULL);
    if (result->repeat) {
        print_field(stream, "compared",
                    "run 1 as the actual image, and the later run as its golden");
        comparison_print_details(stream, &result->repeat->compared);
    } else if (result->compared && result_differs(result)) {
        comparison_print_details(stream, result->compared);
    }
    if (result->explanation) {
        print_field(stream, "history", "of the worst pixel");
        blame_print(result->explanation, stream, "    ", true);
    }
    messages_print(stream, &result->run.messages, false);
    print_memory_findings(stream, &result->run.memory);
    if (!is_shot_before_failed_step(result))
        threads_print(stream, &result->run.threads);
    if (result->verdict.failures & (CUT_SHORT | STATUS_BIT(STATUS_MISSING))) {
        print_field(stream, "command", result->run.command);
        print_output(stream, or_empty(result->run.output));
    }
    result_print_commands(stream, result);
}

void print_counts(FILE *stream, const run_results *run)
{
    const char *separator = "";
    for (result_status status = 0; status < STATUS_COUNT; status++) {
        size_t count = run_count(run, status);
        if (count)
            fprintf(stream, "%s%s %s", separator, format_count(count).text, status_name(status));
        separator = count ? ", " : separator;
    }
    fputs(run->results.count ? "" : "no results", stream);
}
