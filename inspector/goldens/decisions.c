#include "inspector/goldens/decisions.h"

#include "base/parallel.h"
#include "golden/closest.h"
#include "inspector/compare/evidence.h"
#include "inspector/results/stored.h"

typedef struct watcher {
    decision_list *decisions;
    const run_results *run;
    const approval *request;
    pxi_store store; // of a suite only; in a tree, each result names its one file
    bool is_readable;
} watcher;

const char *decision_name(unsigned decided)
{
    return NAME_AT(decided, "none", "approved", "pinned", "removed");
}

static decision awaited_decision(const test_result *result)
{
    if (!result_approval_obstacle(result))
        return DECISION_APPROVED;
    if (result->approve_known_wrong && !result_pinning_obstacle(result))
        return DECISION_PINNED;
    return result_removal_obstacle(result) ? DECISION_NONE : DECISION_REMOVED;
}

// The files that keep a result missing. An orphan has a result for each of its files.
static pxi_goldens left_over_goldens(const pxi_store *store, const test_result *result,
                                     const pxi_golden *missing)
{
    if (result->case_name)
        return pxi_store_find(store, missing->name, missing->variant);
    pxi_goldens named = pxi_store_named(store, missing->name);
    FOR_EACH (const pxi_golden, golden, named)
        if (golden_files_are_same(golden->file, result->golden))
            return (pxi_goldens){golden, 1};
    return (pxi_goldens){0};
}

// The goldens that the next run would look at. False if the result names no possible golden.
static bool find_in_store(const watcher *self, const test_result *result, decision awaited,
                          pxi_goldens *found)
{
    const char *variant = run_variant(self->run, result);
    if (awaited == DECISION_APPROVED) {
        *found = pxi_store_lookup(&self->store, result->name, variant);
    } else if (awaited == DECISION_PINNED) {
        *found = pxi_store_find_known_wrong(&self->store, result->name, variant);
        if (!found->count)
            *found = pxi_store_find_known_wrong(&self->store, result->name, "");
    } else {
        pxi_golden missing = {0};
        if (!pxi_golden_parse(&missing, result->golden, NULL))
            return false;
        *found = left_over_goldens(&self->store, result, &missing);
        free(missing.name);
    }
    return true;
}

// A file's change time moves with every write, whatever the writer does to its other times.
static digest stamp_files(const char *folder, pxi_goldens goldens)
{
    struct sha256_ctx state;
    sha256_init(&state);
    FOR_EACH (const pxi_golden, golden, goldens) {
        char *path = path_join(folder, golden->file);
        struct stat status = {0};
        stat(path, &status);
        const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size,
                                  (uint64_t)status.st_ctim.tv_sec,
                                  (uint64_t)status.st_ctim.tv_nsec};
        sha256_update(&state, strlen(path) + 1, (const uint8_t *)path);
        sha256_update(&state, sizeof facts, (const uint8_t *)facts);
        free(path);
    }
    return digest_finish(&state);
}

// Whether these are still the goldens that the run found its image to differ from.
static bool are_as_compared(const char *folder, const test_result *result, decision awaited,
                            pxi_goldens goldens)
{
    const char *compared = awaited == DECISION_PINNED ? result->known_wrong : result->golden;
    bool has_compared = goldens.count == 0;
    FOR_EACH (const pxi_golden, golden, goldens) {
        if (!golden_is_as_recorded(folder, result, golden->file))
            return false;
        has_compared |= text_equals(golden->file, compared);
    }
    return has_compared;
}

static bool have_the_image(const approval *request, const test_result *result, pxi_goldens goldens)
{
    pxi_error error;
    char *path =
        results_file(request->results_folder, or_empty(result->files[FILE_ACTUAL]), &error);
    pxi_image *image = path ? pxi_image_open_layer(path, result->layer, &error) : NULL;
    const pxi_options exact = PXI_OPTIONS(.mode = PXI_MODE_PIXEL, .threads = 1);
    pxi_closest closest = {0};
    bool same =
        image &&
        pxi_find_closest(image, request->goldens_folder, goldens, &exact, &closest, &error) &&
        closest.result && closest.result->status == PXI_STATUS_IDENTICAL;
    pxi_result_free(closest.result);
    pxi_image_close(image);
    free(path);
    return same;
}

static void update_result(void *context, size_t index)
{
    const watcher *self = context;
    const test_result *result = &self->run->results.items[index];
    watched_result *watched = &self->decisions->items[index];
    const char *folder = self->request->goldens_folder;
    const decision awaited = awaited_decision(result);
    const pxi_golden in_tree = {.file = or_empty(result->golden)};
    pxi_goldens goldens = {&in_tree, 0};
    if (awaited == DECISION_NONE || !self->is_readable ||
        (self->run->kind == RUN_OF_SUITE && !find_in_store(self, result, awaited, &goldens))) {
        *watched = (watched_result){0};
        return;
    }
    if (self->run->kind != RUN_OF_SUITE)
        goldens.count = path_exists(folder, in_tree.file);
    const digest files = stamp_files(folder, goldens);
    if (strcmp(files.text, watched->files.text) == 0)
        return;
    bool is_done = awaited == DECISION_REMOVED
                       ? goldens.count == 0
                       : !are_as_compared(folder, result, awaited, goldens) &&
                             have_the_image(self->request, result, goldens);
    *watched = (watched_result){is_done ? awaited : DECISION_NONE, files};
}

void decisions_update(decision_list *self, const run_results *run, const approval *request)
{
    while (self->count < run->results.count)
        LIST_ADD(*self, (watched_result){0});
    watcher watching = {.decisions = self, .run = run, .request = request};
    // A folder that is not there is more likely a slip of the hand than a removal of every golden.
    watching.is_readable =
        access(request->goldens_folder, X_OK) == 0 &&
        (run->kind != RUN_OF_SUITE || pxi_store_open(&watching.store, request->goldens_folder,
                                                     &(pxi_listing){0}, &(pxi_error){""}));
    pxi_parallel_for(run->results.count, 0, update_result, &watching);
    pxi_store_close(&watching.store);
}
