#include "inspector/suite/run/render_folder.h"

#include "inspector/suite/file/selection.h"
#include "inspector/suite/file/sharing.h"

#include <dirent.h>
#include <sys/file.h>

static bool check_apart_from_goldens(const suite *source, pxi_error *error)
{
    char *folder = path_resolve(source->goldens), *goldens = path_resolve(source->own_goldens);
    bool overlap = name_within(folder, goldens) || name_within(goldens, folder);
    free(goldens);
    free(folder);
    return !overlap ||
           pxi_fail(error,
                    "only 'approve' writes the suite's goldens (%s); give -o a separate folder",
                    source->own_goldens);
}

static bool check_empty(const char *folder, pxi_error *error)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return pxi_fail_errno(error, "%s: cannot read", folder);
    const struct dirent *entry;
    while ((entry = readdir(entries)) && words_contain(". ..", entry->d_name))
        continue;
    bool empty = !entry || pxi_fail(error,
                                    "%s holds files that render did not write, such as %s; give -o "
                                    "a new or empty folder",
                                    folder, entry->d_name);
    closedir(entries);
    return empty;
}

bool render_folder_claim(const suite *source, int *lock, pxi_error *error)
{
    const char *folder = source->goldens;
    if (!check_apart_from_goldens(source, error) || !pxi_make_directories(folder, error))
        return false;
    if ((*lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return pxi_fail_errno(error, "%s: cannot open", folder);
    while (flock(*lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    char *receipts = path_join(folder, PXI_RECEIPTS_FOLDER);
    bool claimed = path_is_folder(receipts) ||
                   (check_empty(folder, error) && pxi_make_directories(receipts, error));
    free(receipts);
    return claimed;
}

// The path of the receipt for the folder's `file`, when that has the content of the file at `path`.
// NULL if that cannot be read.
static char *receipt_for(const char *folder, const char *file, const char *path, pxi_error *error)
{
    digest content;
    if (!file_digest(path, &content, error))
        return NULL;
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, sizeof content.text, (const uint8_t *)content.text);
    sha256_update(&state, strlen(file), (const uint8_t *)file);
    return must_format("%s/" PXI_RECEIPTS_FOLDER "/%.32s", folder, digest_finish(&state).text);
}

// For each image in the folder, whether this render replaces it. The caller frees it.
static bool *find_stale(const plan *whole)
{
    const pxi_store *store = &whole->store;
    bool *stale = must_allocate(store->count + 1, sizeof *stale), *claimed = plan_claims(whole);
    FOR_EACH (const planned_case, each, whole->cases) {
        pxi_goldens images = plan_goldens(whole, each);
        FOR_EACH (const pxi_golden, image, images)
            stale[image - store->goldens] = each->selected && case_wants(each, image->name) &&
                                            strcmp(image->variant, whole->choice.variant) == 0;
    }
    sharing others = {0};
    if (!whole->filtered && memchr(claimed, false, store->count) &&
        sharing_find(&others, whole, plan_claims, &(pxi_error){""}))
        for (size_t index = 0; index < store->count; index++)
            stale[index] |= !claimed[index] && !others.users[index];
    sharing_release(&others);
    free(claimed);
    return stale;
}

// Adds the path of the file, and that of its receipt.
static bool list_own_file(const char *folder, const char *file, pxi_paths *paths, pxi_error *error)
{
    char *path = path_join(folder, file);
    char *receipt = path_is_plain_file(path) ? receipt_for(folder, file, path, NULL) : NULL;
    bool own = (receipt && access(receipt, F_OK) == 0) ||
               pxi_fail(error,
                        "%s is not as render wrote it, and would be lost; move or delete it, or "
                        "use another -o",
                        path);
    if (own) {
        must_add_path(paths, path);
        must_add_path(paths, receipt);
    }
    free(receipt);
    free(path);
    return own;
}

bool render_folder_clear(plan *whole, pxi_error *error)
{
    const pxi_store *store = &whole->store;
    bool *stale = find_stale(whole), ok = true;
    pxi_paths paths = {0};
    for (size_t index = 0; ok && index < store->count; index++)
        ok = !stale[index] ||
             list_own_file(store->folder, store->goldens[index].file, &paths, error);
    FOR_EACH (char *const, path, paths)
        ok = ok && (unlink(*path) == 0 || pxi_fail_errno(error, "%s: cannot remove", *path));
    for (size_t index = 0; ok && index < store->count; index++)
        if (stale[index])
            remove_empty_folders(store->folder, store->goldens[index].file);
    pxi_paths_release(&paths);
    free(stale);
    return ok && plan_list_goldens(whole, error);
}

// The file is copied as it is, with all its layers and metadata. Returns its name in the folder, or
// NULL with the result's error set.
static char *write_image(const plan *whole, case_image *image, unsigned long alternative)
{
    const char *folder = whole->store.folder;
    char *file = must_have(pxi_golden_file(image->result.name, whole->choice.variant, alternative,
                                           pxi_image_extension(image->path), NULL));
    pxi_error error;
    char *path = path_join(folder, file), *receipt = receipt_for(folder, file, image->path, &error);
    bool written = receipt &&
                   (lstat(path, &(struct stat){0}) != 0 ||
                    pxi_fail(&error, "%s is in the way, and render did not write it", path)) &&
                   pxi_write_file(receipt, "", 0, &error) &&
                   file_copy(image->path, path, NULL, &error);
    if (!written) {
        verdict_add_error(&image->result.verdict, error.message);
        text_set(&file, NULL);
    }
    free(receipt);
    free(path);
    return file;
}

void render_folder_add(void *context, size_t index)
{
    const running_case *self = context;
    case_image *image = &self->images.items[index];
    test_result *result = &image->result;
    if (!result->uncompared || result->verdict.failures & (CUT_SHORT | STATUS_BIT(STATUS_UNSTABLE)))
        return;
    // The pin comes first, since without it an expect-fail test would forgive any change.
    if (image->made->expect_fail &&
        !(result->known_wrong = write_image(self->run->whole, image, PXI_KNOWN_WRONG)))
        return;
    result->golden = write_image(self->run->whole, image, 0);
}
