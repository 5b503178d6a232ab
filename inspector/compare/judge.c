#include "inspector/compare/judge.h"

#include "base/file.h"
#include "golden/basis.h"
#include "golden/closest.h"
#include "image/file_types.h"
#include "inspector/compare/masks.h"
#include "inspector/compare/pair.h"
#include "inspector/compare/text.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"

#include <stdlib.h>
#include <string.h>

// Causes are looked for later, and only against the closest golden.
static json_t *measure(const judge *self, const char *actual, const char *golden,
                       const settings *options, pxi_error *error)
{
    settings quick = *options;
    quick.of[OPTION_NO_CAUSES] = (setting){&(option_value){.text = "true", .number = 1}, 1, true};
    json_t *found = json_object();
    if (pair_compare_files(actual, golden, &quick, NULL, self->threads, found, error))
        return found;
    json_decref(found);
    return NULL;
}

// Decodes it, so that a damaged file is an error now and not at its approval.
static void describe_new(json_t *result, const char *actual, const settings *options)
{
    pxi_error error;
    bool blank;
    pxi_image *image = judge_open_image(options, actual, &error);
    if (image && pxi_image_is_blank(image, &blank, &error)) {
        result_fail(result, "new");
        json_set_number(result, "width", image->width);
        json_set_number(result, "height", image->height);
        json_object_set_new(result, "blank", json_boolean(blank));
        if (*image->renderer)
            json_set_text(result, "renderer", image->renderer);
    } else {
        result_break(result, error.message);
    }
    pxi_image_close(image);
}

static void name_golden(json_t *result, const char *key, const char *file)
{
    if (name_check(file, NULL))
        json_set_text(result, key, file);
}

// NULL, with the result broken, if no comparison could be made.
static json_t *measure_against(const judge *self, json_t *result, const char *actual,
                               const pxi_golden *golden, const settings *options)
{
    pxi_error error;
    char *path = path_join(self->goldens_folder, golden->file);
    json_t *found = measure(self, actual, path, options, &error);
    free(path);
    if (!found)
        result_break(result, error.message);
    return found;
}

void judge_image(const judge *self, json_t *result, const char *actual, const pxi_golden *golden,
                 const settings *options)
{
    json_t *found = golden ? measure_against(self, result, actual, golden, options) : NULL;
    if (!golden)
        describe_new(result, actual, options);
    if (settings_has(options, OPTION_LAYER))
        json_set_text(result, "layer", settings_text(options, OPTION_LAYER));
    if (!found)
        return;
    name_golden(result, "golden", golden->file);
    json_object_update(result, found);
    if (!json_get_flag(found, "passed"))
        result_fail(result, json_get_text(found, "status"));
    json_decref(found);
}

static bool choose_golden(const judge *self, const char *actual, pxi_goldens accepted,
                          const settings *options, pxi_closest *closest, pxi_error *error)
{
    *closest = (pxi_closest){.golden = accepted.count ? accepted.items : NULL};
    if (accepted.count == 0 || (accepted.count == 1 && accepted.items->alternative == 0))
        return true;
    // One of them may match before the others are opened.
    for (size_t index = 0; index < accepted.count; index++)
        if (!golden_type_is_readable(self->goldens_folder, accepted.items[index].file, error))
            return false;
    rule held_to;
    pxi_image *image =
        rule_open(&held_to, options, error) ? rule_open_image(&held_to, actual, error) : NULL;
    held_to.options.threads = self->threads;
    held_to.options.no_causes = true;
    bool chosen = image && pxi_find_closest(image, self->goldens_folder, accepted, &held_to.options,
                                            closest, error);
    pxi_result_free(closest->result);
    closest->result = NULL;
    pxi_image_close(image);
    rule_close(&held_to);
    return chosen;
}

void judge_image_among(const judge *self, json_t *result, const char *actual, pxi_goldens accepted,
                       pxi_goldens common, const settings *options)
{
    pxi_closest closest;
    pxi_error error;
    if (!choose_golden(self, actual, accepted, options, &closest, &error)) {
        result_break(result, error.message);
        return;
    }
    const pxi_golden *golden = closest.golden;
    judge_image(self, result, actual, golden, options);
    bool passed = json_get_flag(result, "passed"), predates = false;
    if (closest.lapsed && !passed) {
        char *reason = must_format(
            "the alternative %s no longer counts, since it was accepted beside another golden",
            basename(closest.lapsed->file));
        result_add_reason(result, reason);
        free(reason);
    }
    if (golden && golden->alternative)
        json_set_number(result, "alternative", (double)golden->alternative);
    if (!golden || !*golden->variant)
        return;
    json_set_text(result, "golden_variant", golden->variant);
    if (passed && common.count && accepted.items->alternative == 0 &&
        !pxi_basis_is_lost(self->goldens_folder, accepted.items, common.items, &predates, &error))
        result_break(result, error.message);
    else if (predates)
        json_object_set_new(result, "predates_common", json_true());
}

bool judge_known_wrong(const judge *self, json_t *result, const char *actual,
                       const pxi_golden *pinned, const settings *options)
{
    name_golden(result, "known_wrong", pinned->file);
    pxi_error error;
    if (!judge_check_apart(self, actual, (pxi_goldens){pinned, 1}, &error)) {
        result_break(result, error.message);
        return false;
    }
    json_t *found = measure_against(self, result, actual, pinned, options);
    bool matches = json_get_flag(found, "passed");
    if (found && !matches) {
        char *reason = NULL;
        size_t size;
        FILE *stream = must_have(open_memstream(&reason, &size));
        fputs("it is not the known-wrong picture (against that, ", stream);
        result_print_summary(stream, found);
        fputc(')', stream);
        fclose(stream);
        result_add_reason(result, must_have(reason));
        free(reason);
    }
    json_decref(found);
    return matches;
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

void judge_missing(const judge *self, json_t *result, const char *file)
{
    result_fail(result, "missing");
    name_golden(result, "golden", file);
    pxi_error error;
    if (!golden_type_is_readable(self->goldens_folder, file, &error))
        result_break(result, error.message);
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

// Sets files[role], and returns the path from the current directory.
static char *place_for(const judge *self, json_t *result, const char *role, const char *name,
                       const char *extension)
{
    char *relative = must_format(PXI_EVIDENCE_FOLDER "/%s/%s%s", role, name, extension);
    if (!json_object_get(result, "files"))
        json_object_set_new(result, "files", json_object());
    json_set_text(json_object_get(result, "files"), role, relative);
    char *path = path_join(self->results_folder, relative);
    free(relative);
    return path;
}

static void give_up_on(json_t *result, const char *role, const pxi_error *error)
{
    json_object_del(json_object_get(result, "files"), role);
    result_break(result, error->message);
}

static char *keep(const judge *self, json_t *result, const char *role, const char *name,
                  const char *path)
{
    bool is_actual = strcmp(role, "actual") == 0, is_log = strcmp(role, "log") == 0;
    char *copy = place_for(self, result, role, name, is_log ? ".txt" : pxi_image_extension(path));
    pxi_error error;
    digest sum;
    if (is_log ? !log_copy(path, copy, &error)
               : !file_copy(path, copy, is_actual ? &sum : NULL, &error))
        give_up_on(result, role, &error);
    else if (is_actual)
        json_set_text(result, "actual_sha256", sum.text);
    return copy;
}

void judge_keep_file(const judge *self, json_t *result, const char *role, const char *name,
                     const char *path)
{
    free(keep(self, result, role, name, path));
}

// Returns the whole comparison, or NULL.
static json_t *draw(const judge *self, json_t *result, const char *role, const char *actual,
                    const char *golden, const settings *options)
{
    char *picture = place_for(self, result, role, json_get_text(result, "name"), ".png");
    json_t *found = json_object();
    pxi_error error;
    if (!pxi_make_parent_directories(picture, &error) ||
        !pair_compare_files(actual, golden, options, picture, self->threads, found, &error)) {
        give_up_on(result, role, &error);
        json_decref(found);
        found = NULL;
    }
    free(picture);
    return found;
}

void judge_repeat(const judge *self, json_t *result, const char *first, const char *again,
                  unsigned run, const settings *options)
{
    settings exact = {0};
    exact.of[OPTION_IGNORE] = options->of[OPTION_IGNORE];
    exact.of[OPTION_LAYER] = options->of[OPTION_LAYER];
    exact.of[OPTION_MASK] = options->of[OPTION_MASK];
    exact.of[OPTION_IGNORE_METADATA] = options->of[OPTION_IGNORE_METADATA];
    exact.of[OPTION_IGNORE_HIDDEN] = options->of[OPTION_IGNORE_HIDDEN];
    pxi_error error;
    json_t *found = measure(self, first, again, &exact, &error);
    if (!found) {
        result_break(result, error.message);
    } else if (!json_get_flag(found, "passed")) {
        result_fail(result, "unstable");
        json_set_number(found, "run", run);
        json_object_set(result, "repeat", found);
        judge_keep_file(self, result, "repeat", json_get_text(result, "name"), again);
        json_decref(draw(self, result, "repeat_diff", first, again, &exact));
    }
    json_decref(found);
}

// One file, however many masks the rule has.
static void keep_mask(const judge *self, json_t *result, const settings *options)
{
    if (options->of[OPTION_MASK].count == 1) {
        judge_keep_file(self, result, "mask", json_get_text(result, "name"),
                        settings_text(options, OPTION_MASK));
        return;
    }
    char *path = place_for(self, result, "mask", json_get_text(result, "name"), ".png");
    rule held_to;
    pxi_error error;
    if (!rule_open(&held_to, options, &error) || !pxi_make_parent_directories(path, &error) ||
        !masks_write(&held_to, path, &error))
        give_up_on(result, "mask", &error);
    rule_close(&held_to);
    free(path);
}

void judge_keep_images(const judge *self, json_t *result, const char *actual,
                       const settings *options)
{
    const char *name = json_get_text(result, "name"), *file = json_get_text(result, "golden");
    char *actual_copy = actual ? keep(self, result, "actual", name, actual) : NULL;
    char *golden = *file ? path_join(self->goldens_folder, file) : NULL;
    char *golden_copy = golden ? keep(self, result, "golden", name, golden) : NULL;
    if (actual_copy && golden_copy && settings_has(options, OPTION_MASK))
        keep_mask(self, result, options);
    bool differs = json_get_number(result, "differing_pixels") > 0 ||
                   json_object_get(result, "golden_size") != NULL;
    if (actual_copy && golden_copy && differs && !result_has(result, "error")) {
        json_t *found = draw(self, result, "diff", actual_copy, golden_copy, options);
        json_object_del(found, "status");
        json_object_del(found, "passed");
        json_object_del(found, "warnings");
        json_object_update(result, found);
        json_decref(found);
    }
    free(golden_copy);
    free(golden);
    free(actual_copy);
}

void judge_record_goldens(const judge *self, json_t *result, pxi_goldens goldens)
{
    if (!json_object_get(result, "goldens_sha256"))
        json_object_set_new(result, "goldens_sha256", json_object());
    for (size_t index = 0; index < goldens.count; index++) {
        const char *file = goldens.items[index].file;
        char *path = path_join(self->goldens_folder, file);
        digest sum;
        // One that is not recorded counts as changed.
        if (name_check(file, NULL) && file_digest(path, &sum, NULL))
            json_set_text(json_object_get(result, "goldens_sha256"), file, sum.text);
        free(path);
    }
}

bool judge_golden_is_as_recorded(const char *goldens_folder, const json_t *result, const char *file)
{
    const char *recorded = json_get_text(json_object_get(result, "goldens_sha256"), file);
    char *path = path_join(goldens_folder, file);
    digest sum;
    bool same = *recorded && file_digest(path, &sum, NULL) && strcmp(sum.text, recorded) == 0;
    free(path);
    return same;
}

pxi_image *judge_open_image(const settings *options, const char *path, pxi_error *error)
{
    rule held_to;
    pxi_image *image =
        rule_open(&held_to, options, error) ? rule_open_image(&held_to, path, error) : NULL;
    rule_close(&held_to);
    return image;
}
