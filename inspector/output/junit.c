#include "inspector/output/writers.h"

#include "inspector/results/result.h"
#include "inspector/support/memory.h"

#include <stdlib.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

// XML cannot hold most control characters, nor U+FFFE and U+FFFF, even as references.
static void put_text(FILE *stream, const char *raw, bool in_attribute)
{
    json_t *valid = json_text(raw);
    for (const char *at = json_string_value(valid); *at; at++) {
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
    json_decref(valid);
}

static void put_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    put_text(stream, value, true);
    fputc('"', stream);
}

// The element inside the testcase, or NULL for a pass. An expected failure is shown as skipped,
// as pytest shows one.
static const char *element_of(const json_t *result)
{
    const char *status = json_get_text(result, "status");
    if (!json_get_flag(result, "passed"))
        return result_has(result, "error") ? "error" : "failure";
    return strcmp(status, "skipped") == 0 || strcmp(status, "expected-failure") == 0 ? "skipped"
                                                                                     : NULL;
}

static void put_verdict(FILE *stream, const json_t *result, const char *element)
{
    char *headline = result_headline(result), *details = NULL;
    const char *pin =
        json_get_flag(result, "passed") ? json_get_text(result, "approve_known_wrong") : "";
    char *message = must_format("%s: %s%s%s", json_get_text(result, "status"), headline,
                                *pin ? "; to pin this picture: " : "", pin);
    fprintf(stream, "   <%s", element);
    put_attribute(stream, "message", message);
    if (json_get_flag(result, "passed")) {
        fputs("/>\n", stream);
    } else {
        size_t size;
        FILE *memory = must_have(open_memstream(&details, &size));
        fprintf(memory, "%s\n", message);
        result_print_all(memory, result);
        fclose(memory);
        put_attribute(stream, "type", json_get_text(result, "status"));
        fputc('>', stream);
        put_text(stream, must_have(details), false);
        fprintf(stream, "</%s>\n", element);
    }
    free(details);
    free(message);
    free(headline);
}

// A run's time goes to the first of its images, so that the times add up.
static void put_case(FILE *stream, const json_t *result, const json_t *before)
{
    const char *test = json_get_text(result, "test"), *element = element_of(result);
    bool first = strcmp(json_get_text(result, "case"), json_get_text(before, "case")) != 0;
    fputs("  <testcase", stream);
    put_attribute(stream, "classname", *test ? test : "pixinspect");
    put_attribute(stream, "name", json_get_text(result, "name"));
    fprintf(stream, " time=\"%.3f\"%s>\n", first ? json_get_number(result, "seconds") : 0,
            element || result_has_caveat(result) ? "" : "/");
    if (!element && !result_has_caveat(result))
        return;
    if (element)
        put_verdict(stream, result, element);
    char *said = element ? must_copy(json_get_text(result, "output")) : result_headline(result);
    if (*said) {
        fputs("   <system-out>", stream);
        put_text(stream, said, false);
        fputs("</system-out>\n", stream);
    }
    free(said);
    fputs("  </testcase>\n", stream);
}

static size_t count_elements(const json_t *results, const char *wanted)
{
    size_t index, count = 0;
    const json_t *result;
    json_array_foreach (results, index, result) {
        const char *element = element_of(result);
        count += element && strcmp(element, wanted) == 0;
    }
    return count;
}

void write_junit(FILE *stream, const json_t *document)
{
    const json_t *results = json_object_get(document, "results"), *result;
    size_t index, errors = count_elements(results, "error");
    // A CI system that reads only this file must not see a pass in a run that checked nothing.
    bool run_error = errors == 0 && json_object_get(document, "error");
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    for (int inner = 0; inner < 2; inner++)
        fprintf(stream,
                "%s name=\"pixinspect\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                "skipped=\"%zu\" time=\"%.3f\">\n",
                inner ? " <testsuite" : "<testsuites", json_array_size(results) + run_error,
                count_elements(results, "failure"), errors + run_error,
                count_elements(results, "skipped"), json_get_number(document, "seconds"));
    json_array_foreach (results, index, result)
        put_case(stream, result, index ? json_array_get(results, index - 1) : NULL);
    if (run_error) {
        json_t *whole = result_new("the run");
        result_break(whole, json_get_text(document, "error"));
        put_case(stream, whole, NULL);
        json_decref(whole);
    }
    fputs(" </testsuite>\n</testsuites>\n", stream);
}
