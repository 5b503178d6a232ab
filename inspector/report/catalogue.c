#include "inspector/report/catalogue.h"

#include "diff/picture.h"
#include "inspector/report/page.h"
#include "inspector/results/offers.h"
#include "inspector/results/remarks.h"

#include "report_page.inc"

enum {
    MOST_LOG_BYTES = 256 << 10
};

bool catalogue_has_images(const test_result *result)
{
    return result->files[scene_actual_role(result)] || result->files[FILE_GOLDEN];
}

bool catalogue_has_entry(const test_result *result)
{
    const program_run *run = &result->run;
    for (file_role role = 0; role < FILE_ROLE_COUNT; role++)
        if (result->files[role])
            return true;
    return !result_passes(result) || result->change || result->predates_common ||
           result->verdict.warnings.count || result->explanation || run->messages.count ||
           run->memory.count || run->budget.count || run->profile || run->steps.count ||
           *or_empty(run->output);
}

// The first thing besides pixels that failed the result, which the overview shows and groups by.
static const char *first_complaint(const test_result *result)
{
    if (result->run.memory.count)
        return result->run.memory.items->summary;
    FOR_EACH (const api_message, message, result->run.messages)
        if (result_has(result, STATUS_API_ERROR) && message->fails)
            return message->text;
    return NULL;
}

#define KEYS(...)         \
    (const char *[])      \
    {                     \
        __VA_ARGS__, NULL \
    }

static json_t *summarise(const test_result *result)
{
    json_t *summary = json_object();
    schema_write_keys(&test_result_schema, result,
                      KEYS("name", "status", "passed", "matrix", "renderer", "seconds", "command",
                           "reason", "width", "height", "mode", "mode_reason", "rule", "earlier",
                           "variant", "identical_files", "approve_known_wrong", "animation",
                           "change", "renamed_from", "renamed_to", "reference", "actual_sha256"),
                      summary);
    if (!result_passes(result) || (result->compared && result->compared->differing_pixels))
        schema_write_keys(&test_result_schema, result,
                          KEYS("failures", "error", "compared_pixels", "differing_pixels",
                               "failing_pixels", "max_delta", "metrics", "causes",
                               "fully_explained", "findings", "driver", "actual_size",
                               "golden_size", "approve", "mismatch", "metadata", "triage",
                               "structure", "remove"),
                          summary);
    if (result_has_caveat(result))
        schema_write_keys(&test_result_schema, result,
                          KEYS("golden", "alternative", "golden_variant", "predates_common"),
                          summary);
    if (catalogue_has_entry(result))
        json_object_set_new(summary, "has_entry", json_true());
    if (catalogue_has_images(result))
        json_object_set_new(summary, "has_images", json_true());
    if (first_complaint(result))
        json_set_text(summary, "complaint", first_complaint(result));
    return summary;
}

// The tables that the page shares with the tool.
static json_t *describe_tables(void)
{
    json_t *statuses = json_array(), *scale = json_array(), *other_mode_keys = json_array();
    for (result_status status = 0; status < STATUS_COUNT; status++) {
        const status_row *row = &status_table[status];
        json_array_append_new(statuses,
                              json_pack("{s:s, s:s, s:s, s:s, s:b}", "name", row->name, "label",
                                        row->label, "tone", row->tone, "meaning", row->meaning,
                                        "matches", status_is_match(status)));
    }
    for (size_t level = 0; level < PXI_DELTA_COLOURS; level++) {
        const uint8_t *rgb = pxi_delta_colours[level];
        json_array_append_new(scale, json_pack("[i, i, i]", rgb[0], rgb[1], rgb[2]));
    }
    // `diff` refuses these beside `--mode pixel`, which the page suggests.
    for (const option *each = option_table; each < option_table + OPTION_TOTAL; each++)
        if (each->modes && !(each->modes & MODE_BIT(PXI_MODE_PIXEL)))
            json_array_append_new(other_mode_keys, json_string(each->name));
    return json_pack("{s:s, s:o, s:o, s:o}", "version", pxi_version(), "statuses", statuses,
                     "scale", scale, "other_mode_keys", other_mode_keys);
}

static void add_prefix(json_t *index, const char *key, const char *start, const char *first_flag,
                       const char *second_flag)
{
    char *prefix = must_format("%s%s%s", start, first_flag, second_flag);
    json_set_text(index, key, prefix);
    free(prefix);
}

// A page outlives its run, and its commands must not approve the images of a later one.
static void add_commands(json_t *index, const run_results *run, const page_commands *commands)
{
    const run_id id = run_identify(run);
    char *start = approve_command_line(&commands->options, &id);
    const char *blank = commands->allow_blank ? " --allow-blank" : "";
    add_prefix(index, "approve_prefix", start, blank, commands->add ? " --add" : "");
    add_prefix(index, "pin_prefix", start, blank, " --known-wrong");
    add_prefix(index, "remove_prefix", start, "", " --remove");
    free(start);
}

// The summaries are printed one at a time, since all together they would take much memory.
static void add_index(FILE *stream, const json_t *index, const result_list *results)
{
    fputs("<script type=\"application/json\" id=\"index\">{", stream);
    page_print_members(stream, index);
    fputs(",\"results\":[", stream);
    FOR_EACH (const test_result, result, *results) {
        json_t *summary = summarise(result);
        fputs(result > results->items ? "," : "", stream);
        page_print_json(stream, summary);
        json_decref(summary);
    }
    fputs("]}</script>\n", stream);
}

static void begin_page(FILE *stream, const run_results *run, const page_commands *commands,
                       const char *stamp, const json_t *decisions)
{
    json_t *index = describe_tables();
    schema_write_keys(
        &run_results_schema, run,
        KEYS("passed", "kind", "variant", "seconds", "shard", "error", "before", "after"), index);
    json_set_text(index, "stamp", stamp);
    if (commands && run->kind != RUN_OF_CHANGES)
        add_commands(index, run, commands);
    remark_list remarks = run_remarks(run);
    json_object_set_new(index, "remarks", schema_write(LIST_SCHEMA(remark), &remarks));
    RELEASE_LIST(remark, &remarks);
    page_begin(stream, &report_page, "pixinspect");
    add_index(stream, index, &run->results);
    page_add_json(stream, "decisions", decisions ? decisions : json_null());
    json_decref(index);
}

void catalogue_print_page(FILE *stream, const run_results *run, const page_commands *commands,
                          const char *stamp, const json_t *decisions)
{
    begin_page(stream, run, commands, stamp, decisions);
    page_end(stream, &report_page);
}

void catalogue_print_pair(FILE *stream, scene *loaded, const test_result *result)
{
    const run_results run = {.kind = RUN_OF_PAIR,
                             .has_begun = true,
                             .passed = result_passes(result),
                             .results = {(test_result *)result, 1}};
    begin_page(stream, &run, NULL, "", NULL);
    fputs("<script>\n", stream);
    catalogue_print_entry(stream, loaded, ".", 0, result, NULL);
    fputs("</script>\n", stream);
    page_end(stream, &report_page);
}

// A long log loses its start, since the end is where a program says why it stopped.
static void add_log(json_t *entry, const char *path)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return;
    char *text = must_allocate(MOST_LOG_BYTES + 1, 1);
    bool cut = fseek(stream, -MOST_LOG_BYTES, SEEK_END) == 0 && ftell(stream) > 0;
    size_t size = fread(text, 1, MOST_LOG_BYTES, stream);
    for (char *zero = text; (zero = memchr(zero, 0, size - (size_t)(zero - text)));)
        *zero = ' ';
    json_set_text(entry, "output", text);
    json_object_set_new(entry, "output_cut", json_boolean(cut));
    free(text);
    fclose(stream);
}

void catalogue_print_entry(FILE *stream, scene *loaded, const char *folder, size_t index,
                           const test_result *result, thumbnails **drawn)
{
    json_t *entry = schema_write(&test_result_schema, result);
    char *log = scene_find_file(loaded, folder, result, FILE_LOG);
    if (log)
        add_log(entry, log);
    entry_print(stream, loaded, index, entry, drawn);
    free(log);
    json_decref(entry);
}
