#include "inspector/results/run.h"

enum {
    MOST_LEFT_OUT_NAMED = 100
};

static const char *run_kind_name(unsigned kind)
{
    return NAME_AT(kind, "suite", "trees", "changes", "assertions", "pair", "render");
}

result_pointers run_with_earlier(const run_results *self)
{
    result_pointers all = {0};
    for (int earlier = 0; earlier < 2; earlier++)
        FOR_EACH (test_result, result, earlier ? self->earlier : self->results)
            LIST_ADD(all, result);
    return all;
}

size_t run_count(const run_results *self, result_status status)
{
    size_t count = 0;
    FOR_EACH (const test_result, result, self->results)
        count += result_status_of(result) == status;
    return count;
}

static json_t *write_counts(const void *self)
{
    json_t *counts = json_object();
    for (result_status status = 0; status < STATUS_COUNT; status++) {
        size_t count = run_count(self, status);
        if (count)
            json_set_number(counts, status_name(status), (double)count);
    }
    return counts;
}

static ENUM_SCHEMA(run_kind, run_kind_name);
static SCHEMA(unused_override, {VALUE(unused_override, place)},
              {NESTED(unused_override, error, test_result)});
static SCHEMA(sharing_suite, {"suite", VALUE(sharing_suite, file)},
              {"count", VALUE(sharing_suite, golden_count)});

SCHEMA(run_results, {"passed", VALUE(run_results, passed), MAY_BE_ABSENT},
       {"kind", NESTED(run_results, kind, run_kind), ONLY_IF(run_results, has_begun)},
       {"suite", VALUE(run_results, suite_stamp), IF_SET},
       {"suite_parts", MAP(run_results, suite_parts, named_text), IF_SET},
       {"suite_file", VALUE(run_results, file_stamp), IF_SET},
       {"variant", VALUE(run_results, variant), IF_SET},
       {"before", VALUE(run_results, before), IF_SET}, {"after", VALUE(run_results, after), IF_SET},
       {"checkout", POINTER(run_results, checkout, checkout), IF_SET},
       {"exact_rerun", VALUE(run_results, exact_rerun), IF_SET},
       {"shard", POINTER(run_results, shard, shard), IF_SET},
       {"approve_options", LIST(run_results, approve_options, string),
        ONLY_IF(run_results, has_results)},
       {"unused_overrides", MAP(run_results, unused_overrides, unused_override), IF_SET},
       {"results", LIST(run_results, results, test_result), ONLY_IF(run_results, has_results)},
       {"left_out",
        GROUP({"count", VALUE(run_results, left_out_count)},
              {"files", LIST(run_results, left_out_files, string)}),
        ONLY_IF(run_results, has_left_out)},
       {"shared_goldens", LIST(run_results, shared_goldens, sharing_suite), IF_SET},
       {"unportable_goldens", VALUE(run_results, unportable_goldens), IF_SET},
       {"older_images", VALUE(run_results, older_images), IF_SET},
       {"unclaimed", LIST(run_results, unclaimed, test_result),
        ONLY_IF(run_results, has_unclaimed)},
       {"counts", .type = &(const schema){.write = write_counts},
        ONLY_IF(run_results, is_finished)},
       {"error", VALUE(run_results, error), IF_SET},
       {"seconds", VALUE(run_results, seconds), ONLY_IF(run_results, is_finished)},
       {"earlier", LIST(run_results, earlier, test_result), IF_SET},
       {"approve_all", VALUE(run_results, approve_all), IF_SET},
       {"approve_noise", VALUE(run_results, approve_noise), IF_SET},
       {"approve_prefix", VALUE(run_results, approve_prefix), IF_SET},
       {"approve_move", VALUE(run_results, approve_move), IF_SET},
       {"unwritten", VALUE(run_results, is_unwritten), IF_SET});

void run_write(const run_results *self, json_t *document)
{
    run_results rest = *self;
    rest.results.count = 0;
    schema_write_fields(&run_results_schema, &rest, document);
    if (self->is_finished)
        json_object_set_new(document, "counts", write_counts(self));
    json_t *results = json_object_get(document, "results");
    for (size_t index = 0; results && index < self->results.count; index++)
        json_array_append_new(
            results, json_freeze(schema_write(&test_result_schema, &self->results.items[index])));
}

void run_set_left_out(run_results *self, size_t count, const pxi_paths *paths)
{
    self->left_out_count = count;
    self->has_left_out = count > 0;
    for (size_t index = 0; index < PXI_MIN(paths->count, MOST_LEFT_OUT_NAMED); index++)
        string_list_take(&self->left_out_files, secrets_hidden(paths->items[index]));
}

static exit_status judge_run(const run_results *self, bool may_be_idle, pxi_error *error)
{
    exit_status status = EXIT_PASSED;
    FOR_EACH (const test_result, result, self->results) {
        status = PXI_MAX(status, status_table[result_status_of(result)].exit);
        if (status == EXIT_ERROR)
            return cannot_check(error, "%s: %s%s", result->name, or_empty(result->verdict.error),
                                run_count(self, STATUS_ERROR) > 1 ? " (the first of several)" : "");
    }
    if (self->kind == RUN_OF_CHANGES)
        return EXIT_PASSED;
    bool renders = self->kind == RUN_OF_RENDER;
    size_t references = renders ? 0 : run_count(self, STATUS_RENDERED);
    if (may_be_idle || run_count(self, STATUS_SKIPPED) + references < self->results.count)
        return status;
    return cannot_check(error, "%s, so nothing was %s",
                        references            ? "only references without goldens were made"
                        : self->results.count ? "every test was skipped"
                                              : "there are no images",
                        renders ? "rendered" : "compared");
}

exit_status run_conclude(run_results *self, bool may_be_idle, pxi_error *error)
{
    FOR_EACH (test_result, result, self->results)
        if (result_status_of(result) == STATUS_ERROR)
            verdict_add_error(&result->verdict, "nothing was compared");
    exit_status status = judge_run(self, may_be_idle, error);
    self->has_results = self->is_finished = true;
    self->passed = status == EXIT_PASSED;
    text_set(&self->error, status == EXIT_ERROR ? error->message : NULL);
    return status;
}

static const char *approve_option(const run_results *self, const char *flag)
{
    for (size_t index = 1; index < self->approve_options.count; index += 2)
        if (strcmp(self->approve_options.items[index - 1], flag) == 0)
            return self->approve_options.items[index];
    return NULL;
}

const char *run_suite_file(const run_results *self)
{
    const char *named = approve_option(self, "-c");
    return named ? named : option_table[OPTION_CONFIG].fallback;
}

const char *run_goldens_folder(const run_results *self)
{
    return approve_option(self, "--goldens");
}

const char *run_variant(const run_results *self, const test_result *result)
{
    return or_empty(result && result->is_earlier ? result->variant : self->variant);
}

const checkout *run_checkout(const run_results *self, const test_result *result)
{
    return result && result->is_earlier ? result->checkout : self->checkout;
}

run_id run_identify(const run_results *self)
{
    struct sha256_ctx state;
    sha256_init(&state);
    FOR_EACH (const test_result, result, self->results) {
        const char *sum = or_empty(result->actual_sha256);
        sha256_update(&state, *sum ? strlen(result->name) + 1 : 0, (const uint8_t *)result->name);
        sha256_update(&state, strlen(sum), (const uint8_t *)sum);
        // The variant counts, as it decides which golden is written. It is left out for results
        // without test_sha256, because their stored reports show an id that was made without it.
        const char *variant = result->test_sha256 ? run_variant(self, result) : "";
        sha256_update(&state, strlen(variant), (const uint8_t *)variant);
        // So does the triage, or a page's `--only noise` could take what it showed as structure.
        const char *triage = result_triage(result) ? pxi_triage_name(result_triage(result)) : "";
        sha256_update(&state, strlen(triage), (const uint8_t *)triage);
    }
    run_id id = {""};
    memcpy(id.text, digest_finish(&state).text, sizeof id.text - 1);
    return id;
}
