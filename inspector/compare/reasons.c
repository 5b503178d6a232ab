#include "inspector/compare/reasons.h"

#include "inspector/compare/pair.h"

#include <math.h>

static json_t *describe_three(const double values[3])
{
    return json_pack("[o, o, o]", json_measure(values[0]), json_measure(values[1]),
                     json_measure(values[2]));
}

static json_t *describe_cause(const pxi_cause *cause)
{
    json_t *entry = json_pack("{s:s, s:o, s:s}", "kind", pxi_cause_name(cause->kind), "explained",
                              json_measure(cause->explained), "text", cause->text);
    if (cause->variant)
        json_set_text(entry, cause->kind == PXI_CAUSE_CHANNELS_SWAPPED ? "order" : "direction",
                      cause->variant);
    if (cause->kind == PXI_CAUSE_SHIFTED) {
        json_set_number(entry, "dx", cause->dx);
        json_set_number(entry, "dy", cause->dy);
    } else if (cause->kind == PXI_CAUSE_BRIGHTNESS) {
        json_object_set_new(entry, "gain", describe_three(cause->gain));
        json_object_set_new(entry, "offset", describe_three(cause->offset));
    } else if (cause->kind == PXI_CAUSE_BLANK)
        json_object_set_new(entry, "colour", pair_describe_pixel(cause->colour));
    return entry;
}

void reasons_describe(const pxi_result *found, json_t *result)
{
    json_t *causes = json_array(), *findings = json_array(), *scores = json_object();
    const pxi_cause *cause;
    for (size_t index = 0; (cause = pxi_result_cause(found, index)); index++)
        json_array_append_new(causes, describe_cause(cause));
    const pxi_finding *finding;
    for (size_t index = 0; (finding = pxi_result_finding(found, index)); index++) {
        const char *kind = pxi_finding_name(finding->kind);
        double score = ceil(finding->score * 1000) / 1000;
        json_set_number(scores, kind, score);
        if (finding->failed)
            json_array_append_new(findings,
                                  json_pack("{s:s, s:s, s:o, s:i, s:i, s:i, s:i}", "kind", kind,
                                            "text", finding->text, "score", json_measure(score),
                                            "x", finding->box.x, "y", finding->box.y, "width",
                                            finding->box.width, "height", finding->box.height));
    }
    json_object_set_new(result, "causes", causes);
    json_object_set_new(result, "findings", findings);
    if (json_object_size(scores))
        json_object_set(result, "driver", scores);
    json_decref(scores);
}

const char *reasons_highest_score(const json_t *result, double *score)
{
    const char *kind, *highest = NULL;
    json_t *value;
    *score = 0;
    json_object_foreach (json_object_get(result, "driver"), kind, value)
        if (json_measure_value(value) > *score) {
            *score = json_measure_value(value);
            highest = kind;
        }
    return highest;
}

void reasons_print(FILE *stream, const json_t *result)
{
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(result, "causes"), index, entry) {
        double percent = floor(100 * json_get_number(entry, "explained"));
        fprintf(stream, "  %-12s %s: %s; explains %s%.0f%% of the difference\n", "cause",
                json_get_text(entry, "kind"), json_get_text(entry, "text"),
                percent < 1 ? "under " : "", fmax(percent, 1));
    }
    json_array_foreach (json_object_get(result, "findings"), index, entry)
        fprintf(stream, "  %-12s %s at %.0f,%.0f,%.0f,%.0f: %s\n", "not noise",
                json_get_text(entry, "kind"), json_get_number(entry, "x"),
                json_get_number(entry, "y"), json_get_number(entry, "width"),
                json_get_number(entry, "height"), json_get_text(entry, "text"));
    double score;
    const char *nearest = reasons_highest_score(result, &score);
    if (nearest && score <= 1)
        fprintf(stream,
                "  %-12s looks like rasteriser noise; the nearest limit is %s (%.0f%% used)\n",
                "driver", nearest, ceil(100 * score));
}
