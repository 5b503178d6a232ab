#include "inspector/compare/judge.h"

#include "golden/basis.h"
#include "golden/closest.h"
#include "inspector/compare/evidence.h"
#include "inspector/compare/pair.h"
#include "inspector/compare/text.h"

// Decodes the image, so that a damaged file is an error now and not when it is approved.
static void describe_new(test_result *result, const char *actual, const rule *rule_used)
{
    pxi_error error;
    comparer with;
    bool blank;
    pxi_image *image = comparer_open(&with, rule_used, &error)
                           ? pxi_image_open_layer(actual, rule_used->layer, &error)
                           : NULL;
    if (image && pxi_image_is_blank(image, &blank, &error)) {
        verdict_add(&result->verdict, STATUS_NEW);
        result->uncompared = DUPLICATE(
            &(new_image){image->width, image->height, blank, text_unless_empty(image->renderer)});
    } else {
        verdict_add_error(&result->verdict, error.message);
    }
    pxi_image_close(image);
    comparer_close(&with);
}

// NULL for a file whose name could not be stored safely.
static char *storable_name(const char *file)
{
    return name_check(file, NULL) ? must_copy(file) : NULL;
}

// NULL, with the result's error set, if no comparison could be made.
static comparison *compare_with(const judge *self, test_result *result, const char *actual,
                                const pxi_golden *golden, const rule *rule_used, bool explains)
{
    pxi_error error;
    char *path = path_join(self->goldens_folder, golden->file);
    comparison *found =
        explains ? evidence_compare(self, result, actual, path, rule_used, &error)
                 : pair_compare_files(rule_used, actual, path, NULL, self->threads, &error);
    free(path);
    if (!found)
        verdict_add_error(&result->verdict, error.message);
    return found;
}

void judge_image(const judge *self, test_result *result, const char *actual,
                 const pxi_golden *golden, const rule *rule_used)
{
    text_set(&result->layer, rule_used->layer);
    result->has_auto_mode |= rule_used->limits.mode == PXI_MODE_AUTO;
    if (!golden)
        describe_new(result, actual, rule_used);
    if (!golden ||
        !(result->compared = compare_with(self, result, actual, golden, rule_used, true)))
        return;
    result->golden = storable_name(golden->file);
    verdict_add(&result->verdict, result->compared->status);
    string_list_add_all(&result->verdict.warnings, result->compared->warnings.items);
    string_list_release(&result->compared->warnings);
}

static bool choose_golden(const judge *self, const char *actual, pxi_goldens accepted,
                          const rule *rule_used, pxi_closest *closest, pxi_error *error)
{
    *closest = (pxi_closest){.golden = accepted.count ? accepted.items : NULL};
    if (accepted.count == 0 || (accepted.count == 1 && accepted.items->alternative == 0))
        return true;
    // The search stops at the first match, and would never notice an unreadable golden after it.
    FOR_EACH (const pxi_golden, golden, accepted)
        if (!golden_type_is_readable(self->goldens_folder, golden->file, error))
            return false;
    comparer with;
    pxi_image *image = comparer_open(&with, rule_used, error)
                           ? pxi_image_open_layer(actual, rule_used->layer, error)
                           : NULL;
    with.options.threads = self->threads;
    with.options.no_causes = true;
    bool chosen = image && pxi_find_closest(image, self->goldens_folder, accepted, &with.options,
                                            closest, error);
    pxi_result_free(closest->result);
    closest->result = NULL;
    pxi_image_close(image);
    comparer_close(&with);
    return chosen;
}

void judge_image_among(const judge *self, test_result *result, const char *actual,
                       pxi_goldens accepted, pxi_goldens common, const rule *rule_used)
{
    pxi_closest closest;
    pxi_error error;
    if (!choose_golden(self, actual, accepted, rule_used, &closest, &error)) {
        verdict_add_error(&result->verdict, error.message);
        return;
    }
    const pxi_golden *golden = closest.golden;
    judge_image(self, result, actual, golden, rule_used);
    if (closest.lapsed && !result_passes(result))
        verdict_add_reason(
            &result->verdict,
            "the alternative %s no longer counts, since it was accepted beside another golden",
            basename(closest.lapsed->file));
    result->alternative = golden ? golden->alternative : 0;
    result->golden_variant = golden ? text_unless_empty(golden->variant) : NULL;
    if (result->golden_variant && result_passes(result) && common.count &&
        accepted.items->alternative == 0 &&
        !pxi_basis_is_lost(self->goldens_folder, accepted.items, common.items,
                           &result->predates_common, &error))
        verdict_add_error(&result->verdict, error.message);
}

bool judge_known_wrong(const judge *self, test_result *result, const char *actual,
                       const pxi_golden *pinned, const rule *rule_used)
{
    result->known_wrong = storable_name(pinned->file);
    pxi_error error;
    if (!judge_check_apart(self, actual, (pxi_goldens){pinned, 1}, &error)) {
        verdict_add_error(&result->verdict, error.message);
        return false;
    }
    comparison *found = compare_with(self, result, actual, pinned, rule_used, false);
    bool matches = found && found->passed;
    if (found && !matches) {
        text_builder builder;
        comparison_print_summary(text_builder_open(&builder), found);
        char *summary = text_builder_finish(&builder);
        verdict_add_reason(&result->verdict, "it is not the known-wrong picture (against that, %s)",
                           summary);
        free(summary);
    }
    FREE(comparison, found);
    return matches;
}

void judge_missing(const judge *self, test_result *result, const char *file)
{
    verdict_add(&result->verdict, STATUS_MISSING);
    result->golden = storable_name(file);
    pxi_error error;
    if (!golden_type_is_readable(self->goldens_folder, file, &error))
        verdict_add_error(&result->verdict, error.message);
}

bool golden_type_is_readable(const char *folder, const char *file, pxi_error *error)
{
    const pxi_file_type *named = pxi_file_type_by_name(file);
    if (named && named->codec)
        return true;
    char *path = path_join(folder, file);
    pxi_image *image = pxi_image_open(path, error);
    bool opened = image != NULL;
    pxi_image_close(image);
    free(path);
    return opened;
}

bool judge_check_apart(const judge *self, const char *actual, pxi_goldens goldens, pxi_error *error)
{
    bool apart = true;
    for (size_t index = 0; actual && apart && index < goldens.count; index++) {
        char *golden = path_join(self->goldens_folder, goldens.items[index].file);
        apart = !pxi_same_file(actual, golden) ||
                pxi_fail(error, "the image and its golden %s are one file, through a link", golden);
        free(golden);
    }
    return apart;
}
