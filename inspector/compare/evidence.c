#include "inspector/compare/evidence.h"

#include "golden/portable.h"
#include "inspector/compare/pair.h"

#include <stdatomic.h>

enum {
    FAILURES_THAT_MAKE_A_RUN = 3
};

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

// Returns the comparison that drew the picture. If that is NULL, the result has no such file.
static comparison *draw_difference(const judge *self, test_result *result, file_role role,
                                   const char *actual, const char *golden, const rule *rule_used,
                                   pxi_error *error)
{
    char *picture = place_file(self, result, role, result->name, ".png");
    comparison *found =
        pxi_make_parent_directories(picture, error)
            ? pair_compare_files(rule_used, actual, golden, picture, self->threads, error)
            : NULL;
    if (!found)
        text_set(&result->files[role], NULL);
    free(picture);
    return found;
}

static bool has_differences(const comparison *found)
{
    return found && (found->differing_pixels || found->golden_size);
}

static bool fails_by_pixels(const comparison *found)
{
    return has_differences(found) && !found->passed;
}

// NULL, and no picture, unless the pair fails by its pixels. If the picture cannot be written, that
// is reported when the evidence is kept.
static comparison *analyse_failure(const judge *self, test_result *result, const char *actual,
                                   const char *golden, const rule *rule_used)
{
    comparison *found =
        draw_difference(self, result, FILE_DIFF, actual, golden, rule_used, &(pxi_error){""});
    if (!found || fails_by_pixels(found))
        return found;
    char *picture = path_join(self->results_folder, result->files[FILE_DIFF]);
    unlink(picture);
    free(picture);
    text_set(&result->files[FILE_DIFF], NULL);
    FREE(comparison, found);
    return NULL;
}

// A quick comparison suits a pair that passes, and is wasted on one that fails. Failures come in
// runs, so after a few the next pair is analysed at once. The outcome is the same either way.
comparison *evidence_compare(const judge *self, test_result *result, const char *actual,
                             const char *golden, const rule *rule_used, pxi_error *error)
{
    static atomic_uint failures_in_a_row;
    bool expects_failure = failures_in_a_row >= FAILURES_THAT_MAKE_A_RUN;
    comparison *analysed =
        expects_failure ? analyse_failure(self, result, actual, golden, rule_used) : NULL;
    if (analysed)
        return analysed;
    comparison *quick = pair_compare_files(rule_used, actual, golden, NULL, self->threads, error);
    if (!fails_by_pixels(quick)) {
        failures_in_a_row = 0;
        return quick;
    }
    failures_in_a_row++;
    analysed = analyse_failure(self, result, actual, golden, rule_used);
    if (!analysed)
        return quick;
    FREE(comparison, quick);
    return analysed;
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

// For a pair that got none when it was compared, such as one that passed in a program that crashed.
static void add_picture(const judge *self, test_result *result, const char *actual,
                        const char *golden, const rule *rule_used)
{
    pxi_error error;
    comparison *found = draw_difference(self, result, FILE_DIFF, actual, golden, rule_used, &error);
    if (!found) {
        verdict_add_error(&result->verdict, error.message);
        return;
    }
    string_list_release(&found->warnings); // the result has them already
    FREE(comparison, result->compared);
    result->compared = found;
}

void evidence_keep_pair(const judge *self, test_result *result, const char *actual,
                        const char *golden, const rule *rule_used)
{
    char *actual_copy = actual ? copy_file(self, result, FILE_ACTUAL, result->name, actual) : NULL;
    char *golden_copy = golden ? copy_file(self, result, FILE_GOLDEN, result->name, golden) : NULL;
    if (actual_copy && golden_copy && rule_used->masks.count)
        keep_mask(self, result, &rule_used->masks);
    comparison *quick = result->compared;
    bool differs = has_differences(quick);
    // Files that differ only in what they declare need no picture, and no analysis.
    if (quick && !differs && quick->status == STATUS_DIFFERENT)
        quick->triage = PXI_TRIAGE_STRUCTURE;
    if (actual_copy && golden_copy && differs && !result->files[FILE_DIFF] &&
        !result_has(result, STATUS_ERROR))
        add_picture(self, result, actual_copy, golden_copy, rule_used);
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
        found = draw_difference(self, result, FILE_REPEAT_DIFF, first, again, &exact, &error);
        if (!found)
            verdict_add_error(&result->verdict, error.message);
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
