#include "inspector/goldens/approve_image.h"

#include "diff/scan.h"
#include "golden/basis.h"
#include "golden/portable.h"
#include "inspector/compare/evidence.h"
#include "inspector/results/stored.h"

// An image that is about to become a golden.
typedef struct new_golden {
    const image_approval *task;
    const char *name, *folder;
    pxi_image *image;
    pxi_goldens existing;   // the goldens that it would replace or join
    const pxi_golden *same; // the one of them that has the image's pixels, if any
    bool adds;              // it joins them, as an alternative
} new_golden;

static bool open_reviewed(new_golden *self, pxi_error *error)
{
    const test_result *result = self->task->result;
    char *path = results_file(self->task->request->results_folder,
                              or_empty(result->files[FILE_ACTUAL]), error);
    digest sum;
    bool opened = path && file_digest(path, &sum, error) &&
                  (text_equals(sum.text, result->actual_sha256) ||
                   pxi_fail(error, "%s is not the image that the run made", path)) &&
                  (self->image = pxi_image_open_layer(path, result->layer, error));
    free(path);
    return opened;
}

static bool stop_at_difference(void *context, const pxi_row *row, pxi_error *error)
{
    (void)context;
    return !row->differs || pxi_fail(error, "the images differ");
}

// Nearly every golden that is replaced differs, so its first such row settles the matter.
static bool is_identical(const pxi_image *image, const pxi_image *golden)
{
    const pxi_options options = PXI_OPTIONS(.no_causes = true, .threads = 1);
    pxi_error ignored;
    pxi_result *found = pxi_scan(image, golden, &options, false, stop_at_difference, NULL, &ignored)
                            ? pxi_compare(image, golden, &options, &ignored)
                            : NULL;
    bool identical = found && found->status == PXI_STATUS_IDENTICAL;
    pxi_result_free(found);
    return identical;
}

static const pxi_golden *find_same_pixels(const new_golden *self)
{
    FOR_EACH (const pxi_golden, each, self->existing) {
        char *path = path_join(self->folder, each->file);
        pxi_image *golden = pxi_image_open_layer(path, self->image->layer, NULL);
        bool same = golden && is_identical(self->image, golden);
        pxi_image_close(golden);
        free(path);
        if (same)
            return each;
    }
    return NULL;
}

static bool was_seen(const new_golden *self, const pxi_golden *golden)
{
    return golden == self->same ||
           golden_is_as_recorded(self->folder, self->task->result, golden->file);
}

bool approval_fail_changed(const image_approval *task, const char *file, pxi_error *error)
{
    return pxi_fail(error, "the golden %s/%s has changed since the run; run it again",
                    task->store->folder, file);
}

static bool is_among_existing(const new_golden *self, const char *file)
{
    for (size_t index = 0; index < self->existing.count; index++)
        if (golden_files_are_same(self->existing.items[index].file, file))
            return true;
    return false;
}

// Nobody may replace a golden that they have not seen, such as one that came with a pull.
// An addition replaces nothing, and depends only on the golden that it stands beside.
static bool check_goldens_as_seen(const new_golden *self, pxi_error *error)
{
    const test_result *result = self->task->result;
    for (size_t index = 0; index < (self->adds ? 1 : self->existing.count); index++)
        if (!was_seen(self, &self->existing.items[index]))
            return approval_fail_changed(self->task, self->existing.items[index].file, error);
    FOR_EACH (const named_text, sum, result->goldens_sha256) {
        const char *file = sum->name;
        pxi_golden recorded = {0};
        bool matters = text_equals(file, result->golden) ||
                       !pxi_golden_parse(&recorded, file, NULL) ||
                       strcmp(recorded.variant, self->task->variant) == 0;
        free(recorded.name);
        if (matters && !is_among_existing(self, file) &&
            !golden_is_as_recorded(self->folder, result, file))
            return approval_fail_changed(self->task, file, error);
    }
    return true;
}

static bool check_not_blank(const new_golden *self, pxi_error *error)
{
    bool blank;
    return pxi_checked_image_is_blank(self->image, &blank, error) &&
           (!blank || self->task->request->allow_blank ||
            pxi_fail(error,
                     "the image is blank, all one colour; if that is right, use --allow-blank"));
}

// A variant's first golden takes the place of the common ones, so it cannot be added to them.
static bool check_can_add(const new_golden *self, pxi_error *error)
{
    const image_approval *task = self->task;
    return !task->request->add || self->existing.count > 0 ||
           pxi_store_find(task->store, self->name, "").count == 0 ||
           pxi_fail(error,
                    "the variant %s has no golden to add to; add to the common one with --common, "
                    "or leave out --add to give the variant its own",
                    task->variant);
}

char *approval_shown_path(const image_approval *task, const char *file)
{
    char *present = task->in_tree ? must_copy(file) : must_have(pxi_portable_path(file, NULL));
    char *path = path_join(task->store->folder, present), *shown = secrets_hidden(path);
    free(path);
    free(present);
    return shown;
}

void approval_note_golden(const image_approval *task, golden_action action, const char *file)
{
    task->entry->action = action;
    task->entry->golden = approval_shown_path(task, file);
    task->entry->has_golden = true;
}

// Replacing a golden removes its alternatives, which would otherwise keep passing the old picture.
static bool remove_superseded(const new_golden *self, const char *kept, pxi_error *error)
{
    const approval *request = self->task->request;
    bool ok = true;
    for (size_t index = 0; ok && !request->add && index < self->existing.count; index++) {
        const char *file = self->existing.items[index].file;
        bool is_kept =
            self->task->in_tree ? strcmp(file, kept) == 0 : golden_files_are_same(file, kept);
        if (is_kept || !was_seen(self, &self->existing.items[index]))
            continue;
        char *path = path_join(self->folder, file);
        ok = request->dry_run || unlink(path) == 0 ||
             pxi_fail_errno(error, "%s: cannot remove", path);
        string_list_take(&self->task->entry->removed, approval_shown_path(self->task, file));
        free(path);
    }
    return ok;
}

// An alternative records the golden that it joins, and a variant's golden the common one.
static bool write_golden(const new_golden *self, const char *file, pxi_error *error)
{
    const image_approval *task = self->task;
    pxi_goldens beside = self->adds ? self->existing : pxi_store_find(task->store, self->name, "");
    bool has_basis = self->adds || (*task->variant && !task->request->known_wrong);
    pxi_basis basis;
    const char *renderer = result_renderer(task->result);
    char *path = path_join(self->folder, file);
    bool written = task->request->dry_run ||
                   ((!has_basis || pxi_basis_of(self->folder, beside.count ? beside.items : NULL,
                                                &basis, error)) &&
                    pxi_golden_write(self->image, *renderer ? renderer : self->image->renderer,
                                     has_basis ? &basis : NULL, path, error));
    free(path);
    return written;
}

static char *choose_file(const new_golden *self)
{
    const image_approval *task = self->task;
    if (task->in_tree)
        return must_copy(or_empty(task->result->golden));
    // An alternative that has lapsed is written again in its place.
    if (self->adds && self->same)
        return must_copy(self->same->file);
    unsigned long alternative = task->request->known_wrong ? PXI_KNOWN_WRONG
                                : self->adds
                                    ? self->existing.items[self->existing.count - 1].alternative + 1
                                    : 0;
    return must_have(pxi_golden_file(self->name, task->variant, alternative,
                                     pxi_golden_extension(self->image), NULL));
}

bool approval_check_case_is_free(const image_approval *task, const char *file,
                                 const pxi_golden *leaving, pxi_error *error)
{
    char *folded = name_folded(file);
    const map_entry *found = string_map_find(task->by_folded_file, folded);
    const pxi_golden *other = found ? found->pointer : NULL;
    free(folded);
    return !other || other == leaving ||
           pxi_fail(error,
                    "its golden would collide with %s/%s, since case is ignored; rename or prune "
                    "that first",
                    task->store->folder, other->file);
}

static bool store_image(const new_golden *self, pxi_error *error)
{
    char *file = choose_file(self);
    if (!self->existing.count && !approval_check_case_is_free(self->task, file, NULL, error)) {
        free(file);
        return false;
    }
    approval_note_golden(self->task,
                         self->task->request->known_wrong ? GOLDEN_PINNED
                         : self->adds                     ? GOLDEN_ADDED
                         : self->existing.count           ? GOLDEN_REPLACED
                                                          : GOLDEN_CREATED,
                         file);
    bool stored = write_golden(self, file, error) && remove_superseded(self, file, error);
    free(file);
    return stored;
}

static bool accept_image(new_golden *self, pxi_error *error)
{
    const approval *request = self->task->request;
    const pxi_golden *same = self->same = find_same_pixels(self);
    bool first_lapsed = true, same_lapsed = false;
    if (request->add && self->existing.count &&
        (!pxi_alternative_has_lapsed(self->folder, self->existing, self->existing.items,
                                     &first_lapsed, error) ||
         (same &&
          !pxi_alternative_has_lapsed(self->folder, self->existing, same, &same_lapsed, error))))
        return false;
    self->adds = !first_lapsed;
    bool is_in_place =
        same && (same->alternative == 0 || request->known_wrong || (self->adds && !same_lapsed));
    if (!is_in_place)
        return check_goldens_as_seen(self, error) && check_not_blank(self, error) &&
               check_can_add(self, error) && store_image(self, error);
    // This also completes an approval that was killed half-way.
    approval_note_golden(self->task, GOLDEN_UNCHANGED, same->file);
    self->task->entry->why_unchanged = must_copy("the golden has this picture already");
    return remove_superseded(self, same->file, error);
}

pxi_goldens approval_targets(const image_approval *task, const char *variant)
{
    const char *name = task->result->name;
    return task->request->known_wrong ? pxi_store_find_known_wrong(task->store, name, variant)
                                      : pxi_store_find(task->store, name, variant);
}

static new_golden new_golden_of(const image_approval *task)
{
    return (new_golden){.task = task,
                        .name = task->result->name,
                        .folder = task->store->folder,
                        .existing = approval_targets(task, task->variant)};
}

typedef LIST_OF(pxi_golden) golden_list;

// The result's own file, and whatever else it has recorded of the same image and variant: a unit
// test's golden may have alternatives, or another extension. Only files that exist are listed.
static golden_list find_in_tree(const image_approval *task)
{
    golden_list found = {0};
    const char *file = or_empty(task->result->golden);
    if (path_exists(task->store->folder, file))
        LIST_ADD(found, (pxi_golden){.file = file});
    pxi_golden own = {0};
    bool parsed = pxi_golden_parse(&own, file, NULL);
    FOR_EACH (const named_text, sum, task->result->goldens_sha256) {
        pxi_golden other = {0};
        if (parsed && strcmp(sum->name, file) != 0 && pxi_golden_parse(&other, sum->name, NULL) &&
            strcmp(other.name, own.name) == 0 && strcmp(other.variant, own.variant) == 0 &&
            path_exists(task->store->folder, sum->name))
            LIST_ADD(found, (pxi_golden){.file = sum->name, .alternative = other.alternative});
        free(other.name);
    }
    free(own.name);
    return found;
}

bool approve_image(const image_approval *task, pxi_error *error)
{
    new_golden self = new_golden_of(task);
    golden_list in_tree = task->in_tree ? find_in_tree(task) : (golden_list){0};
    if (task->in_tree)
        self.existing = (pxi_goldens){in_tree.items, in_tree.count};
    bool approved = open_reviewed(&self, error) && accept_image(&self, error);
    pxi_image_close(self.image);
    free(in_tree.items);
    return approved;
}

// The variant's golden keeps its picture, and records the common golden of today.
static bool confirm_variant(const image_approval *task, pxi_error *error)
{
    new_golden self = new_golden_of(task);
    pxi_goldens common = pxi_store_find(task->store, self.name, "");
    char *path = path_join(self.folder, self.existing.items->file);
    approval_note_golden(task, GOLDEN_CONFIRMED, self.existing.items->file);
    bool confirmed = check_goldens_as_seen(&self, error) &&
                     (!common.count || was_seen(&self, common.items) ||
                      approval_fail_changed(task, common.items->file, error)) &&
                     (self.image = pxi_image_open_layer(path, task->result->layer, error)) &&
                     write_golden(&self, self.existing.items->file, error);
    free(path);
    pxi_image_close(self.image);
    return confirmed;
}

bool approve_pass(const image_approval *task, pxi_error *error)
{
    const test_result *result = task->result;
    if (result->predates_common && text_equals(result->golden_variant, task->variant) &&
        pxi_store_find(task->store, result->name, task->variant).count)
        return confirm_variant(task, error);
    approval_note_golden(task, GOLDEN_UNCHANGED, or_empty(result->golden));
    task->entry->why_unchanged = must_copy(
        result_status_of(result) != STATUS_TOLERATED ? "the image is identical to it"
        : comparison_is_across_renderers(result->compared)
            ? "the image passed in driver mode, and the golden belongs to another renderer"
            : "the image differs, but it passed within its tolerance, so the run did not "
              "keep it; to refresh the golden, compare exactly and then approve");
    text_set(&task->entry->refresh, result->refresh);
    return true;
}
