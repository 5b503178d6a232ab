// results.json, which may come from another machine, and all that is written from it.
#include "base/size.h"
#include "inspector/output/junit.h"
#include "inspector/output/markdown.h"
#include "inspector/output/text.h"
#include "inspector/report/catalogue.h"
#include "inspector/results/stored.h"
#include "tests/fuzz/support.h"

#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

// Replaces or removes one value, somewhere within.
static void mutate_value(json_t *container, unsigned *seed)
{
    static const char *const oddities[] = {"null",    "true",
                                           "false",   "[]",
                                           "{}",      "[[]]",
                                           "[{}]",    "0",
                                           "-1",      "0.5",
                                           "1e308",   "-1e308",
                                           "5e-324",  "9223372036854775807",
                                           "\"nan\"", "\"inf\"",
                                           "\"\"",    "\"../x\"",
                                           "\"/x\"",  "\"<planted>&]]>\\u001b\\n%n\""};
    size_t size = json_array_size(container) + json_object_size(container);
    if (size == 0)
        return;
    size_t index = (size_t)rand_r(seed) % size,
           choice = (size_t)rand_r(seed) % (PXI_COUNT(oddities) + 2);
    void *member = json_object_iter(container);
    for (size_t skipped = 0; member && skipped < index; skipped++)
        member = json_object_iter_next(container, member);
    json_t *value = member ? json_object_iter_value(member) : json_array_get(container, index);
    if (json_array_size(value) + json_object_size(value) && rand_r(seed) % 8)
        mutate_value(value, seed);
    else if (choice >= PXI_COUNT(oddities))
        (void)(member ? json_object_del(container, json_object_iter_key(member))
                      : json_array_remove(container, index));
    else if (member)
        json_object_iter_set_new(container, member,
                                 json_loads(oddities[choice], JSON_DECODE_ANY, NULL));
    else
        json_array_set_new(container, index, json_loads(oddities[choice], JSON_DECODE_ANY, NULL));
}

// Changing bytes alone would seldom leave valid JSON.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    json_t *document = seed % 4 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    if (!document)
        return LLVMFuzzerMutate(data, size, capacity);
    json_t *results = json_object_get(document, "results");
    mutate_value(results && seed % 4 > 1 ? results : document, &seed);
    size = json_dumpb(document, (char *)data, capacity, JSON_COMPACT);
    json_decref(document);
    return PXI_MIN(size, capacity);
}

static void write_page(FILE *stream, const run_results *run)
{
    catalogue_print_page(stream, run, &(page_commands){.options = run->approve_options}, "stamp",
                         NULL);
}

static void write_for_terminal(FILE *stream, const run_results *run)
{
    write_text(stream, run, "out", TEXT_USUAL);
    write_text(stream, run, "out", TEXT_EVERYTHING);
}

// The caller frees the text.
static char *written(void (*writer)(FILE *, const run_results *), const run_results *run)
{
    text_builder builder;
    writer(text_builder_open(&builder), run);
    return text_builder_finish(&builder);
}

static json_t *as_json(const run_results *run)
{
    json_t *document = schema_write(&run_results_schema, run);
    json_object_set_new(document, "schema", json_integer(1));
    return document;
}

// What was accepted can be written and read again, and then stays the same.
static void check_round_trip(const run_results *run)
{
    json_t *first = as_json(run);
    char *text = json_dumps(first, 0);
    run_results again;
    REQUIRE(results_parse(&again, text, strlen(text), &(pxi_error){""}));
    json_t *second = as_json(&again);
    REQUIRE(json_equal(first, second));
    json_decref(second);
    json_decref(first);
    RELEASE(run_results, &again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pxi_error error = {""};
    run_results run;
    bool parsed = results_parse(&run, (const char *)data, size, &error);
    REQUIRE(parsed || *error.message);
    if (!parsed)
        return 0;
    char *junit = written(write_junit, &run), *page = written(write_page, &run);
    REQUIRE(!strstr(junit, "<planted>") && !strpbrk(junit, "\x01\x08\x0b\x1b"));
    REQUIRE(!strstr(page, "<planted>"));
    free(junit);
    free(page);
    free(written(write_markdown, &run));
    free(written(write_for_terminal, &run));
    check_round_trip(&run);
    RELEASE(run_results, &run);
    return 0;
}
