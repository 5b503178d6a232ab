// A calibration as text. All but the rule is comment, so the whole can be pasted into a test.
#include "inspector/tolerance/calibration.h"

#include "inspector/compare/text.h"

#include <math.h>
#include <string.h>

#define INDENT "    "

static void print_rejected(FILE *stream, const json_t *document)
{
    fprintf(stream, "FAIL %s\n", json_get_text(document, "problem"));
    const json_t *rejected = json_object_get(document, "rejected");
    const json_t *first = json_array_get(rejected, 0);
    if (!first)
        return;
    fprintf(stream, "%s against %s: ", json_get_text(first, "actual"),
            json_get_text(first, "golden"));
    result_print_summary(stream, first);
    fputc('\n', stream);
    result_print_details(stream, first);
    if (json_array_size(rejected) > 1)
        fprintf(stream, "and %zu more\n", json_array_size(rejected) - 1);
}

// A JSON string or list is also YAML, and keeps any path in one piece.
static void print_line(FILE *stream, const char *key, const json_t *value, const json_t *limits)
{
    fprintf(stream, INDENT "%s: ", key);
    if (json_is_number(value))
        fprintf(stream, "%.12g", json_number_value(value));
    else if (strcmp(key, "mode") == 0)
        fputs(json_string_value(value), stream);
    else
        json_dumpf(value, stream, JSON_ENCODE_ANY);
    size_t index;
    const json_t *limit;
    json_array_foreach (limits, index, limit)
        if (strcmp(json_get_text(limit, "key"), key) == 0 &&
            json_get_number(limit, "needed") != json_get_number(limit, "allowed"))
            fprintf(stream, "  # the worst pair needs %.7g", json_get_number(limit, "needed"));
    fputc('\n', stream);
}

static void print_audit(FILE *stream, const json_t *audit)
{
    const json_t *missed = json_object_get(audit, "missed"), *kind;
    size_t index;
    fputs(json_array_size(missed) ? INDENT "# Beware: this rule would pass these kinds of damage:"
                                  : INDENT "# It catches every damage that 'audit' tries.",
          stream);
    json_array_foreach (missed, index, kind)
        fprintf(stream, "%s %s", index ? "," : "", json_string_value(kind));
    fputc('\n', stream);
}

// Names only what has not been tried.
static void print_advice(FILE *stream, const json_t *document)
{
    const char *mode = json_get_text(json_object_get(document, "rule"), "mode");
    bool tried_driver = strcmp(mode, "driver") == 0;
    bool left_out = json_array_size(json_object_get(document, "unstable_regions")) > 0;
    fprintf(stream, INDENT "# Try %s%s%sa golden for each kind of rendering.\n",
            tried_driver ? "" : "--mode driver, ", left_out ? "--no-mask, " : "",
            tried_driver && !left_out ? "" : "or ");
}

void calibration_print(FILE *stream, const json_t *document)
{
    if (json_object_get(document, "problem"))
        print_rejected(stream, document);
    json_t *chosen = json_object_get(document, "rule"), *value;
    if (!chosen)
        return;
    const json_t *limits = json_object_get(document, "limits");
    double headroom = json_array_size(limits)
                          ? json_get_number(document, "headroom_percent")
                          : floor(100 * (1 - json_get_number(document, "driver_score")));
    fprintf(stream, INDENT "# Accepts all %.0f images, with %.4g%% headroom.\n",
            json_get_number(document, "images"), headroom);
    const char *key;
    json_object_foreach (chosen, key, value)
        print_line(stream, key, value, limits);
    size_t regions = json_array_size(json_object_get(document, "unstable_regions"));
    size_t found = (size_t)json_get_number(document, "unstable_region_count");
    if (json_object_get(document, "mask"))
        regions = found;
    else if (found > regions)
        fprintf(stream, INDENT "# There are %zu unstable regions, too many for rectangles.\n",
                found);
    if (regions)
        fprintf(stream, INDENT "# Leaves out %zu unstable region%s, %.2g%% of the picture.%s\n",
                regions, regions == 1 ? "" : "s", 100 * json_get_number(document, "unstable_share"),
                json_object_get(document, "mask") ? "" : " -o FILE writes a mask instead.");
    const json_t *audit = json_object_get(document, "audit");
    print_audit(stream, audit);
    if (json_array_size(json_object_get(audit, "missed")))
        print_advice(stream, document);
}
