#include "inspector/output/junit.h"

#include "inspector/output/wording.h"

#define REPLACEMENT "\xef\xbf\xbd"

// What a <testcase> has inside it.
typedef enum element {
    ELEMENT_NONE,
    ELEMENT_SKIPPED, // also for an expected failure, as pytest shows one
    ELEMENT_FAILURE,
    ELEMENT_ERROR,
    ELEMENT_COUNT,
} element;

// XML cannot hold most control characters, nor U+FFFE and U+FFFF, even as references.
static void put_text(FILE *stream, const char *raw, bool in_attribute)
{
    char *valid = text_as_utf8(raw);
    for (const char *at = valid; *at; at++) {
        bool is_space = strchr("\t\n\r", *at) != NULL;
        const char *entity = *at == '<'   ? "&lt;"
                             : *at == '>' ? "&gt;"
                             : *at == '&' ? "&amp;"
                             : *at == '"' ? "&quot;"
                                          : NULL;
        if (entity) {
            fputs(entity, stream);
        } else if (is_space && in_attribute) {
            fprintf(stream, "&#%d;", *at);
        } else if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0) {
            fputs(REPLACEMENT, stream);
            at += 2;
        } else if ((unsigned char)*at < ' ' && !is_space) {
            fputs(REPLACEMENT, stream);
        } else {
            fputc(*at, stream);
        }
    }
    free(valid);
}

static void put_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    put_text(stream, value, true);
    fputc('"', stream);
}

static element element_of(const test_result *result)
{
    if (!result_passes(result) && !result_was_left_out(result))
        return result_has(result, STATUS_ERROR) ? ELEMENT_ERROR : ELEMENT_FAILURE;
    return result_matches(result) ? ELEMENT_NONE : ELEMENT_SKIPPED;
}

static void put_element(FILE *stream, const test_result *result)
{
    const char *tag = NAME_AT(element_of(result), "", "skipped", "failure", "error");
    const char *status = status_name(result_status_of(result));
    char *headline = result_headline(result), *message = must_format("%s: %s", status, headline);
    if (result_passes(result) && result->approve_known_wrong)
        text_append(&message, "; to pin this picture: %s", result->approve_known_wrong);
    fprintf(stream, "   <%s", tag);
    put_attribute(stream, "message", message);
    if (element_of(result) == ELEMENT_SKIPPED) {
        fputs("/>\n", stream);
    } else {
        text_builder builder;
        fprintf(text_builder_open(&builder), "%s\n", message);
        result_print_details(builder.stream, result);
        char *details = text_builder_finish(&builder);
        fprintf(stream, " type=\"%s\">", status);
        put_text(stream, details, false);
        fprintf(stream, "</%s>\n", tag);
        free(details);
    }
    free(message);
    free(headline);
}

// A program's time goes to the first of its images, so that the times add up.
static void put_case(FILE *stream, const test_result *result, const char *previous_case)
{
    bool has_element = element_of(result) != ELEMENT_NONE,
         is_empty = !has_element && !result_has_caveat(result) && !result->has_auto_mode;
    fputs("  <testcase", stream);
    put_attribute(stream, "classname", result->test ? result->test : "pixinspect");
    put_attribute(stream, "name", result->name);
    fprintf(stream, " time=\"%.3f\"%s>\n",
            text_equals(result->case_name, previous_case) ? 0 : result->run.seconds,
            is_empty ? "/" : "");
    if (is_empty)
        return;
    if (has_element)
        put_element(stream, result);
    char *said = has_element ? must_copy(or_empty(result->run.output)) : result_headline(result);
    if (*said) {
        fputs("   <system-out>", stream);
        put_text(stream, said, false);
        fputs("</system-out>\n", stream);
    }
    free(said);
    fputs("  </testcase>\n", stream);
}

void write_junit(FILE *stream, const run_results *run)
{
    size_t counts[ELEMENT_COUNT] = {0};
    FOR_EACH (const test_result, result, run->results)
        counts[element_of(result)]++;
    // A CI system that reads only this file must not see a pass in a run that checked nothing.
    bool run_error = counts[ELEMENT_ERROR] == 0 && run->error;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    for (int inner = 0; inner < 2; inner++)
        fprintf(stream,
                "%s name=\"pixinspect\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                "skipped=\"%zu\" time=\"%.3f\">\n",
                inner ? " <testsuite" : "<testsuites", run->results.count + run_error,
                counts[ELEMENT_FAILURE], counts[ELEMENT_ERROR] + run_error, counts[ELEMENT_SKIPPED],
                run->seconds);
    FOR_EACH (const test_result, result, run->results)
        put_case(stream, result, result > run->results.items ? result[-1].case_name : NULL);
    if (run_error)
        put_case(stream,
                 &(test_result){.name = "the run",
                                .verdict = {STATUS_BIT(STATUS_ERROR), .error = run->error}},
                 NULL);
    fputs(" </testsuite>\n</testsuites>\n", stream);
}
