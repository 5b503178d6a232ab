#include "inspector/compare/evidence.h"

#include "golden/portable.h"
#include "inspector/compare/pair.h"

// Names the result's file of this role, and returns its path from the current directory.
static char *place_file(const judge *self, test_result *result, file_role role, const char *name,
                        const char *extension)
{
    free(result->files[role]);
    char *file = must_have(pxi_golden_file(name, "", 0, extension, NULL));
    result->files[role] = must_format(PXI_EVIDENCE_FOLDER "/%s/%s", file_role_name(role), file);
    free(file);
    return path_join(self->results_folder, result->files[role]);
}

static void give_up_file(test_result *result, file_role role, const pxi_error *error)
{
    text_set(&result->files[role], NULL);
    verdict_add_error(&result->verdict, error->message);
}

// Returns the copy's path, for the caller to free.
static char *copy_file(const judge *self, test_result *result, file_role role, const char *name,
                       const char *path)
{
    char *copy =
        place_file(self, result, role, name, role == FILE_LOG ? ".txt" : pxi_image_extension(path));
    pxi_error error;
    digest sum;
    if (role == FILE_LOG ? !log_copy(path, copy, &error)
                         : !file_copy(path, copy, role == FILE_ACTUAL ? &sum : NULL, &error))
        give_up_file(result, role, &error);
    else if (role == FILE_ACTUAL)
        text_set(&result->actual_sha256, sum.text);
    return copy;
}

void evidence_keep_file(const judge *self, test_result *result, file_role role, const char *name,
                        const char *path)
{
    free(copy_file(self, result, role, name, path));
}

// Returns the comparison that drew the picture, or NULL.
static comparison *draw_difference(const judge *self, test_result *result, file_role role,
                                   const char *actual, const char *golden, const rule *rule_used)
{
    char *picture = place_file(self, result, role, result->name, ".png");
    pxi_error error;
    comparison *found =
        pxi_make_parent_directories(picture, &error)
            ? pair_compare_files(rule_used, actual, golden, picture, self->threads, &error)
            : NULL;
    if (!found)
        give_up_file(result, role, &error);
    free(picture);
    return found;
}

// One file, however many masks the rule has.
static void keep_mask(const judge *self, test_result *result, const string_list *masks)
{
    if (masks->count == 1) {
        evidence_keep_file(self, result, FILE_MASK, result->name, masks->items[0]);
        return;
    }
    char *path = place_file(self, result, FILE_MASK, result->name, ".png");
    pxi_error error;
    if (!pxi_make_parent_directories(path, &error) || !masks_write(masks, path, &error))
        give_up_file(result, FILE_MASK, &error);
    free(path);
}

void evidence_keep_pair(const judge *self, test_result *result, const char *actual,
                        const char *golden, const rule *rule_used)
{
    char *actual_copy = actual ? copy_file(self, result, FILE_ACTUAL, result->name, actual) : NULL;
    char *golden_copy = golden ? copy_file(self, result, FILE_GOLDEN, result->name, golden) : NULL;
    if (actual_copy && golden_copy && rule_used->masks.count)
        keep_mask(self, result, &rule_used->masks);
    comparison *quick = result->compared;
    bool differs = quick && (quick->differing_pixels || quick->golden_size);
    // Files that differ only in what they declare need no picture, and no analysis.
    if (quick && !differs && quick->status == STATUS_DIFFERENT)
        quick->triage = PXI_TRIAGE_STRUCTURE;
    comparison *with_causes =
        actual_copy && golden_copy && differs && !result_has(result, STATUS_ERROR)
            ? draw_difference(self, result, FILE_DIFF, actual_copy, golden_copy, rule_used)
            : NULL;
    if (with_causes) {
        string_list_release(&with_causes->warnings); // the result has them already
        result->compared = with_causes;
        FREE(comparison, quick);
    }
    free(golden_copy);
    free(actual_copy);
}

void evidence_keep_images(const judge *self, test_result *result, const char *actual,
                          const rule *rule_used)
{
    char *golden = result->golden ? path_join(self->goldens_folder, result->golden) : NULL;
    evidence_keep_pair(self, result, actual, golden, rule_used);
    free(golden);
}

void evidence_compare_runs(const judge *self, test_result *result, const char *first,
                           const char *again, unsigned run, const rule *rule_used)
{
    rule exact = rule_without_tolerances(rule_used);
    pxi_error error;
    comparison *found = pair_compare_files(&exact, first, again, NULL, self->threads, &error);
    if (!found) {
        verdict_add_error(&result->verdict, error.message);
    } else if (!found->passed) {
        verdict_add(&result->verdict, STATUS_UNSTABLE);
        result->repeat = DUPLICATE(&(repeat_difference){*found, run});
        free(found);
        evidence_keep_file(self, result, FILE_REPEAT, result->name, again);
        found = draw_difference(self, result, FILE_REPEAT_DIFF, first, again, &exact);
    }
    FREE(comparison, found);
    RELEASE(rule, &exact);
}

static bool digest_golden(const char *folder, const char *file, digest *sum)
{
    char *path = path_join(folder, file);
    bool read = file_digest(path, sum, NULL);
    free(path);
    return read;
}

// Records each golden's checksum. One that cannot be read gets none, so `approve` sees it as
// changed.
void evidence_record_goldens(const judge *self, test_result *result, pxi_goldens goldens)
{
    digest sum;
    result->has_goldens_sha256 = true;
    FOR_EACH (const pxi_golden, golden, goldens)
        if (name_check(golden->file, NULL) &&
            digest_golden(self->goldens_folder, golden->file, &sum))
            named_texts_add(&result->goldens_sha256, golden->file, sum.text);
}

bool golden_files_are_same(const char *first, const char *second)
{
    char *a = must_have(pxi_portable_path(first, NULL));
    char *b = must_have(pxi_portable_path(second, NULL));
    bool same = strcmp(a, b) == 0;
    free(b);
    free(a);
    return same;
}

bool golden_is_as_recorded(const char *goldens_folder, const test_result *result, const char *file)
{
    if (!file)
        return false;
    char *other =
        must_have((pxi_is_portable_path(file) ? pxi_plain_path : pxi_portable_path)(file, NULL));
    const char *recorded = named_texts_find(&result->goldens_sha256, file);
    recorded = recorded ? recorded : named_texts_find(&result->goldens_sha256, other);
    digest sum;
    bool same =
        recorded &&
        digest_golden(goldens_folder, path_exists(goldens_folder, file) ? file : other, &sum) &&
        strcmp(sum.text, recorded) == 0;
    free(other);
    return same;
}
