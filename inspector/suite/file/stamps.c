#include "inspector/suite/file/stamps.h"

#include "golden/portable.h"
#include "inspector/suite/file/conditions.h"
#include "inspector/suite/file/yaml.h"

typedef struct sha256_ctx checksum;

static checksum checksum_start(void)
{
    checksum state;
    sha256_init(&state);
    return state;
}

static void add_text(checksum *state, const char *text)
{
    sha256_update(state, strlen(text) + 1, (const uint8_t *)text);
}

// Hashes the parsed YAML, so that comments and line endings do not count.
static void add_node(checksum *state, const node *value)
{
    add_text(state, value ? value->text : "");
    for (size_t index = 0; value && index < value->count; index++) {
        if (value->keys)
            add_text(state, value->keys[index]->text);
        add_node(state, value->values[index]);
    }
    add_text(state, "\n");
}

static bool add_file(checksum *state, const char *path, pxi_error *error)
{
    digest sum = {""};
    bool read = file_digest(path, &sum, error);
    add_text(state, sum.text);
    return read;
}

static bool is_visible_file(const char *path)
{
    return *basename(path) != '.' && path_is_plain_file(path);
}

// Hashes a file, or a folder with all that is in it. A pipe or a device is left unread.
static bool add_content(checksum *state, const char *folder, const char *name, pxi_error *error)
{
    char *path = path_join(folder, name);
    pxi_paths files = {0};
    struct stat status;
    bool ok = stat(path, &status) == 0 || pxi_fail_errno(error, "%s: cannot open", path);
    if (ok && S_ISDIR(status.st_mode))
        ok = pxi_list_files(path, &(pxi_listing){.wanted = is_visible_file}, &files, error);
    else if (ok && S_ISREG(status.st_mode))
        ok = add_file(state, path, error);
    for (size_t index = 0; ok && index < files.count; index++) {
        add_text(state, files.items[index]);
        ok = add_content(state, path, files.items[index], error);
    }
    pxi_paths_release(&files);
    free(path);
    return ok;
}

digest stamp_goldens(const plan *whole, const planned_case *chosen)
{
    checksum state = checksum_start();
    pxi_goldens goldens = plan_goldens(whole, chosen);
    for (const pxi_golden *each = goldens.items; each < goldens.items + goldens.count; each++) {
        char *path = path_join(whole->store.folder, each->file);
        struct stat status;
        if (stat(path, &status) != 0)
            status = (struct stat){0};
        free(path);
        sha256_update(&state, sizeof status.st_size, (const uint8_t *)&status.st_size);
        sha256_update(&state, sizeof status.st_mtim, (const uint8_t *)&status.st_mtim);
    }
    return digest_finish(&state);
}

digest stamp_suite(const plan *whole)
{
    checksum state = checksum_start();
    add_node(&state, whole->source.defaults);
    for (size_t index = 0; index < whole->source.test_count; index++)
        add_node(&state, whole->source.tests[index].keys);
    if (whole->source.overrides)
        add_node(&state, whole->source.overrides);
    return digest_finish(&state);
}

// The keys that affect a test's images. Those of a later layer replace those of an earlier one.
typedef struct shaping_keys {
    const node *options[OPTION_TOTAL];
    checksum environment;
} shaping_keys;

static void take_keys(shaping_keys *self, const node *keys)
{
    for (size_t index = 0; index < keys->count; index++) {
        option_id id = option_of_key(keys->keys[index]->text);
        if (id < OPTION_TOTAL && option_table[id].groups & (GROUP_LAUNCH | GROUP_CAPTURE) &&
            !option_table[id].incidental)
            self->options[id] = keys->values[index];
    }
    if (node_get(keys, "env"))
        add_node(&self->environment, node_get(keys, "env"));
}

static void take_layer(shaping_keys *self, const node *keys, const placeholders *values)
{
    const node *overrides = node_get(keys, "overrides");
    if (keys)
        take_keys(self, keys);
    for (size_t index = 0; overrides && index < overrides->count; index++)
        if (override_applies(overrides->values[index], values))
            take_keys(self, overrides->values[index]);
}

// The keys count as they are written, so the stamp is the same on every machine and holds no
// value from the environment.
digest stamp_test(const suite *source, const test_case *chosen, const char *variant)
{
    const placeholders values = {.chosen = chosen, .variant = variant};
    shaping_keys made = {.environment = checksum_start()};
    if (chosen->test->kind != KIND_IMAGES) {
        take_layer(&made, source->defaults, &values);
        take_layer(&made, chosen->test->keys, &values);
    }
    checksum state = made.environment;
    add_text(&state, test_kind_keys[chosen->test->kind]);
    add_node(&state, chosen->test->subject);
    // By name, so that a later release with more options gives the same stamp.
    pxi_paths names = {0};
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (made.options[id])
            must_add_path(&names, option_key(&option_table[id]));
    pxi_paths_sort(&names);
    for (size_t index = 0; index < names.count; index++) {
        add_text(&state, names.items[index]);
        add_node(&state, made.options[option_of_key(names.items[index])]);
    }
    pxi_paths_release(&names);
    return digest_finish(&state);
}

bool stamp_assets(const suite *source, const test_case *chosen, const char *variant, digest *sum,
                  pxi_error *error)
{
    checksum state = checksum_start();
    bool replays = chosen->test->kind == KIND_TRACE;
    bool ok = !chosen->asset || add_content(&state, source->folder, chosen->asset, error);
    if (ok && replays) {
        const placeholders values = {.chosen = chosen, .variant = variant};
        char *trace = placeholders_fill(&values, chosen->test->subject->text, error);
        ok = trace && add_content(&state, source->folder, trace, error);
        free(trace);
    }
    *sum = ok && (chosen->asset || replays) ? digest_finish(&state) : (digest){""};
    return ok;
}

// All that the shards of one run must have in common. What cannot be read counts as empty here,
// and is an error in the shard that needs it.
typedef struct run_parts {
    checksum names, assets, goldens, options[OPTION_TOTAL];
    bool has_option[OPTION_TOTAL];
} run_parts;

// A file counts by its content, since it may lie elsewhere on each machine.
static void add_option(run_parts *self, const planned_case *chosen, option_id id, const char *text)
{
    const option *row = &option_table[id];
    if (row->incidental || text_equals(text, row->fallback))
        return;
    self->has_option[id] = true;
    add_text(&self->options[id], chosen->as.name);
    if (row->type == TYPE_PATH && !text_equals(text, row->keyword))
        add_content(&self->options[id], ".", text, NULL);
    else
        add_text(&self->options[id], text);
}

static void add_options(run_parts *self, const planned_case *chosen, const recipe *made)
{
    FOR_EACH (const option_value, value, made->given)
        add_option(self, chosen, value->id, value->text);
    char *wrapper = made->written.wrapper.count ? case_command_wrapper(made) : NULL;
    if (wrapper)
        add_option(self, chosen, OPTION_WRAPPER, wrapper);
    free(wrapper);
}

static void add_case_options(run_parts *self, const plan *whole, const planned_case *chosen)
{
    add_options(self, chosen, chosen->made);
    pxi_goldens goldens =
        chosen->made->varies_by_image ? plan_goldens(whole, chosen) : (pxi_goldens){0};
    FOR_EACH (const pxi_golden, golden, goldens) {
        recipe own;
        if (plan_recipe(whole, chosen, whole->choice.variant,
                        pxi_path_below(golden->name, chosen->as.name), &own, &(pxi_error){""}))
            add_options(self, chosen, &own);
        recipe_release(&own);
    }
}

static void add_inputs(run_parts *self, const plan *whole)
{
    const test_case *last = NULL;
    FOR_EACH (const planned_case, each, whole->cases) {
        if (!each->selected)
            continue;
        add_case_options(self, whole, each);
        // The combinations of a matrix share their file from `each`, which is read once.
        if (last && last->test == each->as.test && last->test->kind != KIND_TRACE &&
            each->as.asset && strcmp(last->asset, each->as.asset) == 0)
            continue;
        digest sum;
        stamp_assets(&whole->source, last = &each->as, whole->choice.variant, &sum,
                     &(pxi_error){""});
        add_text(&self->assets, sum.text);
    }
    for (size_t index = 0; index < whole->store.count; index++) {
        const char *file = whole->store.goldens[index].file;
        char *plain = must_have(pxi_plain_path(file, NULL));
        add_text(&self->goldens, plain);
        add_content(&self->goldens, whole->store.folder, file, NULL);
        free(plain);
    }
}

static void add_part(named_texts *parts, checksum *all, const char *name, digest sum)
{
    named_texts_add(parts, name, sum.text);
    add_text(all, name);
    add_text(all, sum.text);
}

void stamp_run(const plan *whole, bool sharded, run_results *run)
{
    run_parts *found = must_allocate(1, sizeof *found);
    checksum all = found->names = found->assets = found->goldens = checksum_start();
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        found->options[id] = checksum_start();
    FOR_EACH (const planned_case, each, whole->cases) {
        add_text(&found->names, each->selected ? each->as.name : "");
        for (size_t index = 0; index < each->only.count; index++)
            add_text(&found->names, each->only.items[index]);
    }
    // A whole run is merged with nothing, so it need not read every file.
    if (sharded)
        add_inputs(found, whole);

    named_texts *parts = &run->suite_parts;
    add_part(parts, &all, "the suite file", stamp_suite(whole));
    add_part(parts, &all, "the names of the tests that were run", digest_finish(&found->names));
    add_part(parts, &all, "the content of the assets", digest_finish(&found->assets));
    add_part(parts, &all, "the content of the goldens", digest_finish(&found->goldens));
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        char *name = must_format("--%s", option_table[id].name);
        if (found->has_option[id])
            add_part(parts, &all, name, digest_finish(&found->options[id]));
        free(name);
    }
    run->suite_stamp = must_copy(digest_finish(&all).text);
    if (!sharded)
        RELEASE_LIST(named_text, parts);
    free(found);
}
