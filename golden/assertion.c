#include <pixinspect/golden.h>

#include "base/file.h"
#include "base/size.h"
#include "golden/closest.h"
#include "golden/failures.h"
#include "golden/portable.h"
#include "golden/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct assertion {
    const pxi_image *actual;
    const pxi_options *options;
    const char *variant;
    char *name;
    bool names_variant;        // the path does, and so means no other file
    unsigned long alternative; // likewise, if not 0
    pxi_store store;
    pxi_golden very_file; // the alternative that the path names, taken as a golden in its own right
    pxi_closest closest;
    char *file, *target;   // the golden that the image would become: in the store, and from here
    char *saved, *picture; // where a failure leaves the image and the diff picture
} assertion;

// What follows the last "/" at the start, "./" or "../".
static const char *inner_part(const char *path)
{
    while (!pxi_is_inner_path(path) && strchr(path, '/'))
        path = strchr(path, '/') + 1;
    return path;
}

// The end of the path that is the golden's name, and so may be escaped. The folders of an absolute
// path are not part of it, since they may lie outside the project.
static const char *name_part(const char *path)
{
    const char *name = *path == '/' ? pxi_file_name(path) : inner_part(path);
    while (pxi_starts_with_plain_folder(name))
        name = strchr(name, '/') + 1;
    return name;
}

// Lists only the folders in which `file` may lie, under either spelling.
static bool open_store(assertion *self, const char *folder, const char *file, pxi_error *error)
{
    char *plain = pxi_plain_path(file, error);
    char *escaped = plain ? pxi_escaped_path(plain, error) : NULL;
    const pxi_listing listing = {.towards = (const char *[]){plain, escaped, NULL}};
    bool opened = escaped && pxi_store_open(&self->store, folder, &listing, error);
    free(escaped);
    free(plain);
    return opened;
}

static bool check_case_of_new_name(const assertion *self, pxi_error *error)
{
    const pxi_store *store = &self->store;
    for (const pxi_golden *each = store->goldens; each < store->goldens + store->count; each++)
        if (strcasecmp(each->name, self->name) == 0 && strcmp(each->name, self->name) != 0)
            return pxi_fail(error,
                            "'%s' collides with the golden %s/%s, since case is ignored; spell "
                            "them alike",
                            self->name, store->folder, each->file);
    return true;
}

static bool find_closest(assertion *self, pxi_error *error)
{
    pxi_goldens accepted = (self->names_variant ? pxi_store_find : pxi_store_lookup)(
        &self->store, self->name, self->variant);
    if (!pxi_goldens_check(&self->store, accepted, error) ||
        (accepted.count == 0 && !check_case_of_new_name(self, error)))
        return false;
    if (self->alternative) {
        for (size_t index = 0; index < accepted.count; index++)
            if (accepted.items[index].alternative == self->alternative)
                self->very_file.file = accepted.items[index].file;
        accepted = (pxi_goldens){&self->very_file, self->very_file.file != NULL};
    }
    return pxi_find_closest(self->actual, self->store.folder, accepted, self->options,
                            &self->closest, error);
}

// The caller's struct may be shorter than this release's.
static pxi_options whole_options(const assertion *self)
{
    pxi_options options = {0};
    if (self->options)
        memcpy(&options, self->options, PXI_MIN(self->options->struct_size, sizeof options));
    options.struct_size = sizeof options;
    return options;
}

static bool draw_difference(const assertion *self, pxi_error *error)
{
    pxi_options options = whole_options(self);
    options.picture_path = self->picture;
    pxi_result *result = pxi_compare_with_golden(self->actual, self->store.folder,
                                                 self->closest.golden, &options, error);
    bool drawn = result != NULL;
    pxi_result_free(result);
    return drawn;
}

// The image is saved under the golden's own folders, so that equal file names stay apart.
static bool name_files(assertion *self, const char *folder, pxi_error *error)
{
    return (self->file = pxi_golden_file(self->name, self->variant, self->alternative,
                                         pxi_golden_extension(self->actual), error)) &&
           (self->target = pxi_format_text(error, "%s/%s", folder, self->file)) &&
           (self->saved =
                pxi_format_text(error, "%s/%s", pxi_failures_folder(), inner_part(self->target))) &&
           (self->picture = pxi_format_text(error, "%s.diff.png", self->saved));
}

static void describe_verdict(const assertion *self, pxi_error *verdict)
{
    const pxi_result *found = self->closest.result;
    const pxi_metadata_difference *declared = pxi_result_metadata(found, 0);
    if (!found)
        pxi_error_set(verdict, "%s: there is no such golden yet", self->target);
    else if (found->status == PXI_STATUS_SIZE_MISMATCH)
        pxi_error_set(verdict, "%s/%s: the golden is not %" PRIu32 "x%" PRIu32 ", as the image is",
                      self->store.folder, self->closest.golden->file, self->actual->width,
                      self->actual->height);
    else if (declared)
        pxi_error_set(verdict, "%s/%s: %s: the image has %s but the golden has %s",
                      self->store.folder, self->closest.golden->file,
                      pxi_metadata_name(declared->kind), declared->actual, declared->golden);
    else if (pxi_result_mismatch(found))
        pxi_error_set(verdict, "%s/%s: %s", self->store.folder, self->closest.golden->file,
                      pxi_result_mismatch(found));
    else
        pxi_error_set(verdict,
                      "%s/%s: %" PRIu64 " of %" PRIu64 " pixels differ, the worst by %g at %" PRIu32
                      ",%" PRIu32 "%s",
                      self->store.folder, self->closest.golden->file, found->differing_pixels,
                      found->compared_pixels, found->max_delta, found->worst_x, found->worst_y,
                      whole_options(self).mode != PXI_MODE_AUTO ? ""
                      : found->mode == PXI_MODE_DRIVER
                          ? " (auto: driver mode, since the renderers differ)"
                          : " (auto: exact, since the images do not name different renderers)");
}

static bool check_apart_from_goldens(const assertion *self, pxi_error *error)
{
    int length = (int)(strlen(self->saved) - strlen(self->file));
    char *folder = pxi_format_text(error, "%.*s", length, self->saved);
    bool apart = folder && pxi_make_directories(folder, error) &&
                 (!pxi_same_file(folder, self->store.folder) ||
                  pxi_fail(error, "$PIXINSPECT_FAILURES would put it among the goldens"));
    free(folder);
    return apart;
}

// Half a command could approve more than was meant, so where the message has no room for all, whole
// pieces of advice are left out.
static void advise(const assertion *self, const char *verdict, const char *command,
                   pxi_error *error)
{
    // Two files for one golden are refused.
    const pxi_golden *golden = self->closest.golden;
    bool other_file = golden && (!pxi_is_portable_path(golden->file) ||
                                 strcasecmp(pxi_image_extension(golden->file),
                                            pxi_image_extension(self->file)) != 0);
    pxi_error look, copy;
    pxi_error_set(&look, "%s. Look at %s", verdict, golden ? self->picture : self->saved);
    pxi_error_set(&copy, "%s; to accept the image, copy %s to %s%s", look.message, self->saved,
                  self->target, other_file ? " and delete the old golden" : "");
    const char *const leads[][2] = {{copy.message, ", or run:"},
                                    {look.message, "; to accept the image, run:"},
                                    {verdict, ". To accept the image, run:"}};
    for (size_t index = 0; index < PXI_COUNT(leads); index++) {
        const char *const *lead = leads[index];
        if (strlen(lead[0]) + strlen(lead[1]) + 1 + strlen(command) < sizeof look.message) {
            pxi_error_set(error, "%s%s\n%s", lead[0], lead[1], command);
            return;
        }
    }
    pxi_error_set(error, "%s", look.message);
}

static void report_failure(const assertion *self, pxi_error *error)
{
    // An alternative that the path names is a golden in its own right, and supersedes no other.
    const pxi_goldens replaced = self->alternative
                                     ? (pxi_goldens){0}
                                     : pxi_store_find(&self->store, self->name, self->variant);
    const pxi_failure failure = {.actual = self->actual,
                                 .options = whole_options(self),
                                 .folder = self->store.folder,
                                 .file = self->file,
                                 .closest = self->closest.golden,
                                 .replaced = replaced};
    pxi_error verdict, trouble;
    describe_verdict(self, &verdict);
    char *command = check_apart_from_goldens(self, &trouble)
                        ? pxi_failure_record(&failure, self->saved, &trouble)
                        : NULL;
    if (command && (!failure.closest || draw_difference(self, &trouble)))
        advise(self, verdict.message, command, error);
    else
        pxi_error_set(error, "%s. It was not saved: %s", verdict.message, trouble.message);
    free(command);
}

bool pxi_matches_golden(const pxi_image *actual, const char *golden_path,
                        const pxi_options *options, pxi_error *error)
{
    if (!actual || !golden_path)
        return pxi_fail(error, "the %s is NULL", actual ? "golden's path" : "actual image");
    const char *file = name_part(golden_path);
    if (!pxi_is_inner_path(file))
        return pxi_fail(error, "'%s' does not name a file", golden_path);
    // A path that names a variant or an alternative, or only looks as if it did, means that very
    // file.
    pxi_golden named = {0};
    if (!pxi_golden_parse(&named, file, error))
        return false;
    const char *chosen = getenv("PIXINSPECT_VARIANT");
    assertion self = {
        .actual = actual,
        .options = options,
        .variant = *named.variant || named.alternative || !chosen ? named.variant : chosen,
        .names_variant = *named.variant,
        .alternative = named.alternative,
        .name = named.name,
    };
    int folder_length = (int)(file - golden_path);
    char *folder = folder_length == 0 ? pxi_format_text(error, ".")
                   : folder_length == 1
                       ? pxi_format_text(error, "/")
                       : pxi_format_text(error, "%.*s", folder_length - 1, golden_path);
    bool is_named = folder && (!*self.variant || pxi_check_variant(self.variant, error)) &&
                    name_files(&self, folder, error);
    bool compared = is_named && open_store(&self, folder, file, error) &&
                    pxi_store_check_variants(&self.store, self.variant, error) &&
                    find_closest(&self, error);
    bool passed = compared && self.closest.result && self.closest.result->passed;
    // Whatever has come of this assertion, the picture of an earlier one is no longer the test's.
    if (is_named)
        pxi_failure_take_back(folder, self.file);
    if (compared && !passed)
        report_failure(&self, error);
    pxi_result_free(self.closest.result);
    pxi_store_close(&self.store);
    free(folder);
    free(self.picture);
    free(self.saved);
    free(self.target);
    free(self.file);
    free(self.name);
    return passed;
}
