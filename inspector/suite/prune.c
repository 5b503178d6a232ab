#include "inspector/suite/prune.h"

#include "capture/protocol.h"
#include "inspector/suite/files.h"
#include "inspector/suite/judge.h"
#include "inspector/suite/names.h"
#include "inspector/suite/plan.h"
#include "inspector/support/memory.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct search {
    plan whole;
    const char **reasons; // for each of the store's goldens; NULL for one that stays
} search;

// Only a golden that this machine would look up can be known to be unused here. Its other variants
// go with the common one.
static void condemn(search *self, const char *name, const char *reason)
{
    const pxi_store *store = &self->whole.store;
    bool has_common = pxi_store_find(store, name, "").count > 0;
    pxi_goldens all = pxi_store_starting(store, name);
    for (const pxi_golden *each = all.items;
         each < all.items + all.count && strcmp(each->name, name) == 0; each++)
        if (has_common || strcmp(each->variant, self->whole.variant) == 0)
            self->reasons[each - store->goldens] = reason;
}

static bool frame_is_dropped(const recipe *made, const char *image)
{
    static const char start[] = "frame-";
    struct capture_frames frames;
    if (strncmp(image, start, strlen(start)) != 0 ||
        strcmp(settings_text(&made->options, OPTION_BOUNDARY), "mark") == 0 ||
        !capture_frames_parse(settings_text(&made->options, OPTION_FRAMES), &frames))
        return false;
    char *end;
    unsigned long index = strtoul(image + strlen(start), &end, 10);
    return end >= image + strlen("frame-000000") && (!*end || *end == '.') &&
           !capture_frames_contain(&frames, (uint32_t)index);
}

// Images that have not been built yet say nothing about their goldens.
static bool search_case(search *self, const planned_case *chosen, pxi_error *error)
{
    recipe made;
    image_set images = {0};
    test_kind kind = chosen->as.test->kind;
    bool sound = plan_recipe(&self->whole, chosen, NULL, NULL, &made, error);
    bool listed = sound && kind == KIND_IMAGES && !made.skip && !made.varies_by_image &&
                  image_set_of_patterns(&images, &self->whole, chosen, &made, &(pxi_error){""});
    sound = sound && image_set_check_apart(&images, self->whole.source.goldens, error);
    pxi_goldens goldens = plan_goldens(&self->whole, chosen);
    for (size_t index = 0; sound && index < goldens.count; index++) {
        const char *name = goldens.items[index].name,
                   *image = pxi_path_below(name, chosen->as.name);
        if (listed && !image_set_find(&images, image))
            condemn(self, name, "its test has no such image");
        if (kind <= KIND_TRACE && frame_is_dropped(&made, image))
            condemn(self, name, "its test does not ask for this frame");
    }
    image_set_release(&images);
    recipe_release(&made);
    return sound;
}

static bool is_newer(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 &&
           (a.st_mtim.tv_sec != b.st_mtim.tv_sec ? a.st_mtim.tv_sec > b.st_mtim.tv_sec
                                                 : a.st_mtim.tv_nsec > b.st_mtim.tv_nsec);
}

// What a program writes is known only from a run of it that went well, of this suite file.
static bool search_last_run(search *self, pxi_error *error)
{
    const settings *given = self->whole.given;
    const char *folder = settings_text(given, OPTION_FROM);
    bool named = settings_has(given, OPTION_FROM);
    char *path = path_join(folder, RESULTS_FILE);
    bool usable =
        named || (access(path, F_OK) == 0 && !is_newer(settings_text(given, OPTION_CONFIG), path));
    free(path);
    json_t *run = usable ? results_load(folder, error) : NULL, *result;
    size_t index;
    json_array_foreach (json_object_get(run, "results"), index, result)
        if (json_object_get(result, "command") && !json_object_get(result, "reason") &&
            strcmp(json_get_text(result, "status"), "missing") == 0 &&
            judge_golden_is_as_recorded(self->whole.store.folder, result,
                                        json_get_text(result, "golden")))
            condemn(self, json_get_text(result, "name"), "the last run did not make it");
    bool sound = run || !named;
    json_decref(run);
    return sound;
}

static bool delete_golden(const char *store, const char *file, pxi_error *error)
{
    char *path = path_join(store, file), *copy = must_copy(path), *folder = dirname(copy);
    bool deleted =
        (path_is_inside(folder, store) ||
         pxi_fail(error, "%s: a symbolic link leads out of the goldens; not deleted", path)) &&
        (unlink(path) == 0 || pxi_fail_errno(error, "%s: cannot delete", path));
    for (const char *slash = file;
         deleted && (slash = strchr(slash + 1, '/')) && rmdir(folder) == 0;)
        folder = dirname(folder);
    free(copy);
    free(path);
    return deleted;
}

static bool settle(const search *self, json_t *document, pxi_error *error)
{
    const pxi_store *store = &self->whole.store;
    bool deletes = settings_flag(self->whole.given, OPTION_PRUNE_DELETE), sound = true;
    json_t *orphans = json_array();
    json_object_set_new(document, "orphans", orphans);
    json_object_set_new(document, "deleted", json_boolean(deletes));
    for (size_t index = 0; sound && index < store->count; index++) {
        const char *file = store->goldens[index].file;
        if (!self->reasons[index] ||
            !(sound = !deletes || delete_golden(store->folder, file, error)))
            continue;
        char *path = path_join(store->folder, file);
        json_array_append_new(orphans, json_pack("{s:o, s:s}", "file", json_text(path), "reason",
                                                 self->reasons[index]));
        free(path);
    }
    return sound;
}

bool suite_prune(const settings *given, json_t *document, pxi_error *error)
{
    search self;
    bool sound = plan_open(&self.whole, given, NULL, error);
    bool *claimed = plan_claims(&self.whole);
    self.reasons = must_allocate(self.whole.store.count + 1, sizeof *self.reasons);
    for (size_t index = 0; sound && index < self.whole.store.count; index++)
        self.reasons[index] = claimed[index] ? NULL : "no test has its folder";
    for (size_t index = 0; sound && index < self.whole.count; index++)
        sound = search_case(&self, &self.whole.cases[index], error);
    sound = sound && search_last_run(&self, error) && settle(&self, document, error);
    free(self.reasons);
    free(claimed);
    plan_release(&self.whole);
    return sound;
}
