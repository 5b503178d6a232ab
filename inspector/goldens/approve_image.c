#include "inspector/goldens/approve_image.h"

#include "golden/basis.h"
#include "golden/closest.h"
#include "inspector/compare/judge.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/secrets.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// One image on its way to being a golden.
typedef struct newcomer {
    const image_approval *task;
    const char *name, *folder;
    settings reading; // the layer that the run compared
    pxi_image *image;
    pxi_goldens present;    // that it would replace or join
    const pxi_golden *same; // among them, with the image's pixels
    bool adds;              // it joins them, as an alternative
} newcomer;

static bool open_at_layer(newcomer *self, const char *path, pxi_error *error)
{
    const char *layer = json_get_text(self->task->result, "layer");
    return (!*layer || settings_set(&self->reading, OPTION_LAYER, layer, error)) &&
           (self->image = judge_open_image(&self->reading, path, error));
}

static bool open_reviewed(newcomer *self, pxi_error *error)
{
    const json_t *result = self->task->result;
    char *path = results_file(self->task->request->results_folder,
                              json_get_text(json_object_get(result, "files"), "actual"), error);
    digest sum;
    bool opened = path && file_digest(path, &sum, error) &&
                  (strcmp(sum.text, json_get_text(result, "actual_sha256")) == 0 ||
                   pxi_fail(error, "%s is not the image that the run made", path)) &&
                  open_at_layer(self, path, error);
    free(path);
    return opened;
}

static const pxi_golden *find_same_pixels(const newcomer *self)
{
    for (const pxi_golden *each = self->present.items;
         each < self->present.items + self->present.count; each++) {
        pxi_result *found =
            pxi_compare_with_golden(self->image, self->folder, each, NULL, &(pxi_error){""});
        bool same = found && found->status == PXI_STATUS_IDENTICAL;
        pxi_result_free(found);
        if (same)
            return each;
    }
    return NULL;
}

static bool is_known(const newcomer *self, const pxi_golden *golden)
{
    return golden == self->same ||
           judge_golden_is_as_recorded(self->folder, self->task->result, golden->file);
}

static bool fail_changed(const newcomer *self, const char *file, pxi_error *error)
{
    return pxi_fail(error, "the golden %s/%s has changed since the run; run it again", self->folder,
                    file);
}

static bool is_present(const newcomer *self, const char *file)
{
    for (size_t index = 0; index < self->present.count; index++)
        if (strcmp(self->present.items[index].file, file) == 0)
            return true;
    return false;
}

// So that nobody replaces a golden that they have not seen, such as one that came with a pull.
// An addition replaces nothing, and depends only on the golden that it stands beside.
static bool check_goldens_as_seen(const newcomer *self, pxi_error *error)
{
    const json_t *result = self->task->result;
    for (size_t index = 0; index < (self->adds ? 1 : self->present.count); index++)
        if (!is_known(self, &self->present.items[index]))
            return fail_changed(self, self->present.items[index].file, error);
    const char *file;
    json_t *sum;
    json_object_foreach (json_object_get(result, "goldens_sha256"), file, sum) {
        pxi_golden recorded = {0};
        bool matters = strcmp(file, json_get_text(result, "golden")) == 0 ||
                       !pxi_golden_parse(&recorded, file, NULL) ||
                       strcmp(recorded.variant, self->task->variant) == 0;
        free(recorded.name);
        if (matters && !is_present(self, file) &&
            !judge_golden_is_as_recorded(self->folder, result, file))
            return fail_changed(self, file, error);
    }
    return true;
}

static bool check_not_blank(const newcomer *self, pxi_error *error)
{
    bool blank;
    return pxi_image_is_blank(self->image, &blank, error) &&
           (!blank || self->task->request->allow_blank ||
            pxi_fail(error,
                     "the image is blank, all one colour; if that is right, use --allow-blank"));
}

// A variant's first golden takes the place of the common ones, so it cannot be added to them.
static bool check_can_add(const newcomer *self, pxi_error *error)
{
    const image_approval *task = self->task;
    return !task->request->add || self->present.count > 0 ||
           pxi_store_find(task->store, self->name, "").count == 0 ||
           pxi_fail(error,
                    "the variant %s has no golden to add to; add to the common one with --common, "
                    "or leave out --add to give the variant its own",
                    task->variant);
}

static json_t *shown_path(const char *folder, const char *file)
{
    char *path = path_join(folder, file);
    json_t *shown = secrets_hidden_json(path);
    free(path);
    return shown;
}

static void note_golden(const image_approval *task, const char *action, const char *file)
{
    json_set_text(task->outcome, "action", action);
    json_object_set_new(task->outcome, "golden", shown_path(task->store->folder, file));
    json_object_set_new(task->outcome, "removed", json_array());
}

// An alternative of the old picture would go on passing the old picture.
static bool remove_superseded(const newcomer *self, const char *kept, pxi_error *error)
{
    const approval *request = self->task->request;
    bool sound = true;
    for (size_t index = 0; sound && !request->add && index < self->present.count; index++) {
        const char *file = self->present.items[index].file;
        if (strcmp(file, kept) == 0 || !is_known(self, &self->present.items[index]))
            continue;
        char *path = path_join(self->folder, file);
        sound = request->dry_run || unlink(path) == 0 ||
                pxi_fail_errno(error, "%s: cannot remove", path);
        json_array_append_new(json_object_get(self->task->outcome, "removed"),
                              shown_path(self->folder, file));
        free(path);
    }
    return sound;
}

// An alternative records the golden that it joins, and a variant's golden the common one.
static bool write_golden(const newcomer *self, const char *file, pxi_error *error)
{
    const image_approval *task = self->task;
    pxi_goldens beside = self->adds ? self->present : pxi_store_find(task->store, self->name, "");
    bool has_basis = self->adds || (*task->variant && !task->request->known_wrong);
    pxi_basis basis;
    const char *renderer = json_get_text(task->result, "renderer");
    char *path = path_join(self->folder, file);
    bool written = task->request->dry_run ||
                   ((!has_basis || pxi_basis_of(self->folder, beside.count ? beside.items : NULL,
                                                &basis, error)) &&
                    pxi_golden_write(self->image, *renderer ? renderer : self->image->renderer,
                                     has_basis ? &basis : NULL, path, error));
    free(path);
    return written;
}

static char *choose_file(const newcomer *self)
{
    const image_approval *task = self->task;
    if (task->in_tree)
        return must_copy(json_get_text(task->result, "golden"));
    // An alternative that has lapsed is written again in its place.
    if (self->adds && self->same)
        return must_copy(self->same->file);
    unsigned long alternative = task->request->known_wrong ? PXI_KNOWN_WRONG
                                : self->adds
                                    ? self->present.items[self->present.count - 1].alternative + 1
                                    : 0;
    return must_have(pxi_golden_file(self->name, task->variant, alternative,
                                     pxi_golden_extension(self->image), NULL));
}

static bool store_image(const newcomer *self, pxi_error *error)
{
    char *file = choose_file(self);
    note_golden(self->task,
                self->task->request->known_wrong ? "pinned"
                : self->adds                     ? "added"
                : self->present.count            ? "replaced"
                                                 : "created",
                file);
    bool stored = write_golden(self, file, error) && remove_superseded(self, file, error);
    free(file);
    return stored;
}

static bool accept_image(newcomer *self, pxi_error *error)
{
    const approval *request = self->task->request;
    const pxi_golden *same = self->same = find_same_pixels(self);
    bool first_lapsed = true, same_lapsed = false;
    if (request->add && self->present.count &&
        (!pxi_alternative_has_lapsed(self->folder, self->present, self->present.items,
                                     &first_lapsed, error) ||
         (same &&
          !pxi_alternative_has_lapsed(self->folder, self->present, same, &same_lapsed, error))))
        return false;
    self->adds = !first_lapsed;
    bool is_in_place =
        same && (same->alternative == 0 || request->known_wrong || (self->adds && !same_lapsed));
    if (!is_in_place)
        return check_goldens_as_seen(self, error) && check_not_blank(self, error) &&
               check_can_add(self, error) && store_image(self, error);
    // This also completes an approval that was killed half-way.
    note_golden(self->task, "unchanged", same->file);
    json_set_text(self->task->outcome, "why", "the golden has this picture already");
    return remove_superseded(self, same->file, error);
}

pxi_goldens approval_targets(const image_approval *task, const char *variant)
{
    const char *name = json_get_text(task->result, "name");
    return task->request->known_wrong ? pxi_store_find_known_wrong(task->store, name, variant)
                                      : pxi_store_find(task->store, name, variant);
}

static newcomer newcomer_of(const image_approval *task)
{
    return (newcomer){.task = task,
                      .name = json_get_text(task->result, "name"),
                      .folder = task->store->folder,
                      .present = approval_targets(task, task->variant)};
}

static void newcomer_release(newcomer *self)
{
    pxi_image_close(self->image);
    settings_release(&self->reading);
}

bool approve_image(const image_approval *task, pxi_error *error)
{
    newcomer self = newcomer_of(task);
    const pxi_golden in_tree = {.file = json_get_text(task->result, "golden")};
    if (task->in_tree) {
        char *path = path_join(self.folder, in_tree.file);
        self.present = (pxi_goldens){&in_tree, access(path, F_OK) == 0};
        free(path);
    }
    bool approved = open_reviewed(&self, error) && accept_image(&self, error);
    newcomer_release(&self);
    return approved;
}

// The variant's golden keeps its picture, and records the common golden of today.
static bool confirm_variant(const image_approval *task, pxi_error *error)
{
    newcomer self = newcomer_of(task);
    pxi_goldens common = pxi_store_find(task->store, self.name, "");
    char *path = path_join(self.folder, self.present.items->file);
    note_golden(task, "confirmed", self.present.items->file);
    bool confirmed = check_goldens_as_seen(&self, error) &&
                     (!common.count || is_known(&self, common.items) ||
                      fail_changed(&self, common.items->file, error)) &&
                     open_at_layer(&self, path, error) &&
                     write_golden(&self, self.present.items->file, error);
    free(path);
    newcomer_release(&self);
    return confirmed;
}

bool approve_pass(const image_approval *task, pxi_error *error)
{
    const json_t *result = task->result;
    if (json_get_flag(result, "predates_common") &&
        strcmp(json_get_text(result, "golden_variant"), task->variant) == 0 &&
        pxi_store_find(task->store, json_get_text(result, "name"), task->variant).count)
        return confirm_variant(task, error);
    bool tolerated = strcmp(json_get_text(result, "status"), "tolerated") == 0;
    note_golden(task, "unchanged", json_get_text(result, "golden"));
    json_set_text(task->outcome, "why",
                  tolerated
                      ? "the image differs, but it passed within its tolerance, so the run did not "
                        "keep it; to refresh the golden, compare exactly and then approve"
                      : "the image is identical to it");
    if (json_object_get(result, "refresh"))
        json_set_text(task->outcome, "refresh", json_get_text(result, "refresh"));
    return true;
}
