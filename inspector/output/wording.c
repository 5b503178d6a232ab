#include "inspector/output/wording.h"

#include "inspector/blame/text.h"
#include "inspector/compare/text.h"
#include "inspector/results/kinds.h"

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

static void describe_size(FILE *stream, const new_image *image)
{
    fprintf(stream, "%ux%u%s", image->width, image->height,
            image->is_blank ? ", all one colour" : "");
}

static void describe_change(FILE *stream, const test_result *result)
{
    if (result->renamed_from)
        fprintf(stream, "from %s%s", result->renamed_from, result_differs(result) ? "; " : "");
    if (result_differs(result) && result->compared)
        comparison_print_summary(stream, result->compared);
    else if (result->uncompared)
        describe_size(stream, result->uncompared);
    else if (result->change == CHANGE_CHANGED && result_matches(result))
        fputs("the file changed, but not its picture", stream);
}

static void describe_pixels(FILE *stream, const test_result *result)
{
    const comparison *compared = result->compared;
    const new_image *image = result->uncompared;
    if (result->change) {
        describe_change(stream, result);
    } else if (result->renamed_from) {
        fprintf(stream, "it has the pixels of %s, which is missing", result->renamed_from);
    } else if (result->repeat) {
        fprintf(stream, "between runs 1 and %u, ", result->repeat->run);
        comparison_print_summary(stream, &result->repeat->compared);
    } else if (result_was_left_out(result)) {
        fputs("--fail-fast ended the run before it", stream);
    } else if (image && (result->reference || !result_has(result, STATUS_NEW))) {
        describe_size(stream, image);
    } else if (image) {
        fprintf(stream, "there is no golden for this %ux%u image%s", image->width, image->height,
                image->is_blank ? ", which is all one colour" : "");
    } else if (compared && (compared->differing_pixels || compared->mode_reason ||
                            result_differs(result) || result_is_expected_wrong(result))) {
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
    if (result->renamed_to)
        return must_format("its golden has the pixels of %s, which is new", result->renamed_to);
    text_builder builder;
    describe_pixels(text_builder_open(&builder), result);
    if (result_matches(result) && !result->change)
        describe_match(builder.stream, result);
    if (result_status_of(result) == STATUS_RENDERED && !result->golden)
        fputs("; a reference without a golden", builder.stream);
    if (result->reference && result->compared)
        fprintf(builder.stream, "%sheld to %s", ftell(builder.stream) ? "; " : "",
                result->reference);
    char *pixels = text_builder_finish(&builder);
    const char *error = or_empty(result->verdict.error), *reason = or_empty(result->verdict.reason);
    char *line = must_format(
        "%s%s%s%s%s%s", error, *error && (*reason || *pixels) ? "; " : "",
        result_has(result, STATUS_UNEXPECTED_PASS) ? "it matches, though marked expect-fail: " : "",
        reason, *reason && *pixels ? "; " : "", pixels);
    free(pixels);
    return line;
}

char *result_headline_with_kinds(const test_result *result)
{
    char *line = result_headline(result);
    if (result_triage(result))
        text_append(&line, "; %s", pxi_triage_name(result_triage(result)));
    char *causes = result_causes(result);
    if (causes)
        text_append(&line, "; likely cause: %s%s", causes,
                    result->compared->fully_explained ? "" : ", in part");
    free(causes);
    return line;
}

const char *result_status_word(const test_result *result)
{
    return result->renamed_from || result->renamed_to ? result_label(result)
                                                      : status_name(result_status_of(result));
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

const char *result_rerun_to_offer(const test_result *result)
{
    return result_passes(result) || result->remove || result->renamed_to ? NULL : result->rerun;
}

static void print_commands(FILE *stream, const test_result *result)
{
    // An orphan's reason says it already.
    if (result->remove && !result->verdict.reason)
        print_field(stream, "what to do",
                    "if the image is gone on purpose, remove its golden; if not, fix its test");
    print_field(stream, "rerun", result_rerun_to_offer(result));
    print_field(stream, "approve", result->approve);
    print_field(stream, "pin it", result->approve_known_wrong);
    print_field(stream, "remove it", result->remove);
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
    print_commands(stream, result);
}

static void print_count(FILE *stream, size_t count, const char *name, const char **separator)
{
    if (count == 0)
        return;
    fprintf(stream, "%s%s %s", *separator, format_count(count).text, name);
    *separator = ", ";
}

void print_counts(FILE *stream, const run_results *run)
{
    bool of_changes = run->kind == RUN_OF_CHANGES;
    const char *separator = "";
    size_t changes[CHANGE_COUNT] = {0};
    FOR_EACH (const test_result, result, run->results)
        changes[result->change]++;
    for (golden_change change = CHANGE_CHANGED; change < CHANGE_COUNT; change++)
        print_count(stream, changes[change], golden_change_name(change), &separator);
    for (result_status status = 0; !of_changes && status < STATUS_COUNT; status++)
        print_count(stream, run_count(run, status), status_name(status), &separator);
    fputs(run->results.count ? "" : of_changes ? "no golden differs" : "no results", stream);
}

char *run_span(const run_results *run)
{
    const char *folder = run_goldens_folder(run);
    if (run->kind == RUN_OF_CHANGES)
        return must_format(" from %s to %s", or_empty(run->before), or_empty(run->after));
    if (run->kind == RUN_OF_RENDER)
        return must_format(" rendering into %s", folder);
    return run->kind == RUN_OF_SUITE && folder ? must_format(" against %s", folder) : must_copy("");
}
