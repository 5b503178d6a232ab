#include "inspector/report/catalogue.h"

#include "base/size.h"
#include "diff/picture.h"
#include "inspector/report/page.h"
#include "inspector/results/results.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>

#include "inspector/output/writers.h"
#include "inspector/results/result.h"
#include "report_page.inc"

enum {
    MOST_LOG_BYTES = 256 << 10
};

static const char *const image_keys[SIDE_TOTAL] = {"golden", "actual", "repeat"};

static const json_t *file_of(const json_t *result, const char *key)
{
    return json_object_get(json_object_get(result, "files"), key);
}

bool catalogue_has_images(const json_t *result)
{
    return file_of(result, "actual") || file_of(result, "golden");
}

static bool has_content(const json_t *value)
{
    return json_array_size(value) || json_object_size(value) || json_string_length(value);
}

bool catalogue_has_entry(const json_t *result)
{
    static const char *const lengthy[] = {"files",   "messages", "memory",      "output",
                                          "profile", "warnings", "explanation", "budget"};
    for (size_t index = 0; index < PXI_COUNT(lengthy); index++)
        if (has_content(json_object_get(result, lengthy[index])))
            return true;
    return !json_get_flag(result, "passed") || json_get_flag(result, "predates_common");
}

static void copy_keys(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys; keys++) {
        json_t *value = json_object_get(from, *keys);
        if (value && (!json_is_array(value) || json_array_size(value)))
            json_object_set_nocheck(to, *keys, value);
    }
}

// The first thing besides pixels that failed the result, which the overview shows and groups by.
static json_t *first_complaint(const json_t *result)
{
    json_t *memory =
        json_object_get(json_array_get(json_object_get(result, "memory"), 0), "summary");
    size_t index;
    const json_t *message;
    json_array_foreach (json_object_get(result, "messages"), index, message)
        if (!memory && result_has(result, "api-error") && json_get_flag(message, "fails"))
            return json_object_get(message, "text");
    return memory;
}

static json_t *summarise(const json_t *result)
{
    json_t *summary = json_object();
    copy_keys(summary, result,
              (const char *[]){"name", "status", "passed", "matrix", "renderer", "seconds",
                               "command", "reason", "width", "height", "mode", "rule", "earlier",
                               "variant", "identical_files", "approve_known_wrong", NULL});
    if (json_get_number(result, "differing_pixels") > 0 || !json_get_flag(result, "passed"))
        copy_keys(summary, result,
                  (const char *[]){"failures", "error", "compared_pixels", "differing_pixels",
                                   "failing_pixels", "max_delta", "metrics", "causes", "findings",
                                   "driver", "actual_size", "golden_size", "approve", "mismatch",
                                   "metadata", "actual_sha256", NULL});
    if (result_has_caveat(result))
        copy_keys(
            summary, result,
            (const char *[]){"golden", "alternative", "golden_variant", "predates_common", NULL});
    if (catalogue_has_entry(result))
        json_object_set_new(summary, "has_entry", json_true());
    if (catalogue_has_images(result))
        json_object_set_new(summary, "has_images", json_true());
    if (first_complaint(result))
        json_object_set(summary, "complaint", first_complaint(result));
    return summary;
}

// `diff` refuses these beside `--mode pixel`, which the page suggests.
static json_t *keys_of_other_modes(void)
{
    json_t *keys = json_array();
    for (const option *each = option_table; each < option_table + OPTION_TOTAL; each++)
        if (each->modes && !words_contain(each->modes, "pixel"))
            json_array_append_new(keys, json_string(each->name));
    return keys;
}

// A page outlives its run, and its command must not approve the images of a later one.
static void add_approval(json_t *index, const json_t *document)
{
    static const char start[] = "pixinspect approve";
    const char *given = json_get_text(document, "approve_prefix");
    if (strncmp(given, start, strlen(start)) != 0)
        return;
    const run_id id = results_id(document);
    for (int pins = 0; pins < 2; pins++) {
        char *prefix = must_format("%s%s --run %s%s", start, pins ? " --known-wrong" : "", id.text,
                                   given + strlen(start));
        json_set_text(index, pins ? "pin_prefix" : "approve_prefix", prefix);
        free(prefix);
    }
}

static json_t *describe_statuses(void)
{
    static const char *const rows[][4] = {
        {"error", "Error", "bad", "The check could not be made"},
        {"crashed", "Crashed", "bad", "The program crashed"},
        {"timed-out", "Timed out", "bad", "The program did not finish in time"},
        {"memory-error", "Memory error", "bad", "The memory check found a fault"},
        {"api-error", "API error", "bad", "The program made a GL or Vulkan error"},
        {"size-mismatch", "Wrong size", "bad", "The images differ in size"},
        {"different", "Different", "bad", "The images differ"},
        {"unstable", "Unstable", "warn", "Two runs of the same test gave different pixels"},
        {"over-budget", "Over budget", "warn", "The test went over its performance budget"},
        {"missing", "Missing", "warn", "There is a golden, but nothing produced this image"},
        {"new", "New", "new", "There is no golden yet"},
        {"unexpected-pass", "Unexpected pass", "warn", "Expected to fail, but it matches"},
        {"expected-failure", "Expected failure", "quiet", "It differs, as the suite file expects"},
        {"skipped", "Skipped", "quiet", "The test was not run"},
        {"tolerated", "Tolerated", "good", "It differs, but within its rule"},
        {"identical", "Identical", "good", "Every compared pixel is equal"},
    };
    json_t *statuses = json_array();
    for (size_t rank = 0; status_at(rank); rank++)
        for (size_t row = 0; row < PXI_COUNT(rows); row++)
            if (strcmp(rows[row][0], status_at(rank)) == 0)
                json_array_append_new(
                    statuses,
                    json_pack("{s:s, s:s, s:s, s:s, s:b}", "name", rows[row][0], "label",
                              rows[row][1], "tone", rows[row][2], "meaning", rows[row][3],
                              "matches", words_contain("identical tolerated", rows[row][0])));
    return statuses;
}

static void print_index(FILE *stream, const json_t *document)
{
    json_t *index = json_pack("{s:s, s:[], s:[], s:o}", "version", pxi_version(), "results",
                              "scale", "other_mode_keys", keys_of_other_modes());
    copy_keys(index, document,
              (const char *[]){"passed", "kind", "variant", "seconds", "shard", "error", NULL});
    add_approval(index, document);
    json_object_set_new(index, "statuses", describe_statuses());
    json_object_set_new(index, "remarks", run_remarks(document));
    for (size_t step = 0; step < PXI_DELTA_COLOURS; step++) {
        const uint8_t *rgb = pxi_delta_colours[step];
        json_array_append_new(json_object_get(index, "scale"),
                              json_pack("[i, i, i]", rgb[0], rgb[1], rgb[2]));
    }
    size_t place;
    const json_t *result;
    json_array_foreach (json_object_get(document, "results"), place, result)
        json_array_append_new(json_object_get(index, "results"), summarise(result));
    page_add_json(stream, "index", index);
    json_decref(index);
}

void catalogue_print_page(FILE *stream, const json_t *document, const json_t *review)
{
    page_begin(stream, &report_page, "pixinspect");
    print_index(stream, document);
    page_add_json(stream, "review", review ? review : json_null());
    page_end(stream, &report_page);
}

void catalogue_print_pair(FILE *stream, const scene *loaded, const json_t *result)
{
    json_t *document = json_pack("{s:s, s:b, s:[O]}", "kind", "pair", "passed",
                                 json_get_flag(result, "passed"), "results", result);
    page_begin(stream, &report_page, "pixinspect");
    print_index(stream, document);
    page_add_json(stream, "review", json_null());
    fputs("<script>\n", stream);
    scene_print_entry(stream, loaded, 0, result);
    fputs("</script>\n", stream);
    page_end(stream, &report_page);
    json_decref(document);
}

// NULL if the result has no such file, or it cannot be had, which is then added to `problems`.
static char *path_of(const char *folder, const json_t *result, const char *key, json_t *problems)
{
    const char *relative = json_string_value(file_of(result, key));
    pxi_error error;
    char *path = relative ? results_file(folder, relative, &error) : NULL;
    if (relative && !path)
        json_array_append_new(problems, json_text(error.message));
    return path;
}

// The result's rule as options again. Its mask is the copy in the folder.
static void recall_rule(settings *given, const json_t *result, const char *mask)
{
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        const json_t *value =
            json_object_get(json_object_get(result, "rule"), option_table[id].name);
        if (!value || id == OPTION_MASK || !option_in_groups(id, "verdict"))
            continue;
        for (size_t index = 0; index < PXI_MAX(json_array_size(value), 1); index++) {
            const json_t *one = json_is_array(value) ? json_array_get(value, index) : value;
            if (json_is_string(one))
                settings_set(given, id, json_string_value(one), NULL);
        }
    }
    if (mask)
        settings_set(given, OPTION_MASK, mask, NULL);
}

void catalogue_load_scene(scene *loaded, const char *folder, const json_t *result)
{
    json_t *problems = json_array();
    char *paths[SIDE_TOTAL], *mask = path_of(folder, result, "mask", problems);
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        paths[side] = path_of(folder, result, image_keys[side], problems);
    settings given = {0};
    recall_rule(&given, result, mask);
    scene_load(loaded, (const char *const *)paths, &given);
    json_array_extend(loaded->problems, problems);
    json_decref(problems);
    settings_release(&given);
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        free(paths[side]);
    free(mask);
}

// A long log loses its start, since the end is where a program says why it stopped.
static void add_log(json_t *result, const char *path)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return;
    char *text = must_allocate(MOST_LOG_BYTES + 1, 1);
    bool cut = fseek(stream, -MOST_LOG_BYTES, SEEK_END) == 0 && ftell(stream) > 0;
    size_t size = fread(text, 1, MOST_LOG_BYTES, stream);
    for (char *zero = text; (zero = memchr(zero, 0, size - (size_t)(zero - text)));)
        *zero = ' ';
    json_set_text(result, "output", text);
    json_object_set_new(result, "output_cut", json_boolean(cut));
    free(text);
    fclose(stream);
}

void catalogue_print_entry(FILE *stream, const scene *loaded, const char *folder, size_t index,
                           const json_t *result)
{
    json_t *whole = json_copy((json_t *)result);
    char *log = path_of(folder, result, "log", loaded->problems);
    if (log)
        add_log(whole, log);
    scene_print_entry(stream, loaded, index, whole);
    free(log);
    json_decref(whole);
}
