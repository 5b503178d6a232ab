#include "inspector/suite/judge.h"

#include "base/file.h"
#include "inspector/compare/pair.h"
#include "inspector/suite/files.h"
#include "inspector/suite/names.h"
#include "inspector/support/memory.h"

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

static int closeness(const json_t *found)
{
    const char *status = json_get_text(found, "status");
    return json_get_flag(found, "passed") ? 2 + (strcmp(status, "identical") == 0)
                                          : strcmp(status, "size-mismatch") != 0;
}

static bool is_closer(const json_t *found, const json_t *best)
{
    if (!best || closeness(found) != closeness(best))
        return !best || closeness(found) > closeness(best);
    return json_get_number(json_object_get(found, "metrics"), "rmse") <
           json_get_number(json_object_get(best, "metrics"), "rmse");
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

void judge_image(const judge *self, json_t *result, const char *actual, pxi_goldens accepted,
                 const settings *options)
{
    json_t *best = NULL;
    for (size_t index = 0; index < accepted.count && !(best && closeness(best) == 3); index++) {
        pxi_error error;
        char *path = path_join(self->goldens_folder, accepted.items[index].file);
        json_t *found = measure(self, actual, path, options, &error);
        free(path);
        if (!found) {
            result_break(result, error.message);
        } else if (is_closer(found, best)) {
            json_decref(best);
            best = json_incref(found);
            if (name_check(accepted.items[index].file, NULL))
                json_set_text(result, "golden", accepted.items[index].file);
        }
        json_decref(found);
    }
    if (accepted.count == 0)
        describe_new(result, actual, options);
    if (settings_has(options, OPTION_LAYER))
        json_set_text(result, "layer", settings_text(options, OPTION_LAYER));
    if (!best)
        return;
    json_object_update(result, best);
    if (!json_get_flag(best, "passed"))
        result_fail(result, json_get_text(best, "status"));
    json_decref(best);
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
    bool is_actual = strcmp(role, "actual") == 0;
    char *copy = place_for(self, result, role, name,
                           strcmp(role, "log") == 0 ? ".txt" : pxi_image_extension(path));
    pxi_error error;
    digest sum;
    if (!file_copy(path, copy, is_actual ? &sum : NULL, &error))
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

void judge_keep_images(const judge *self, json_t *result, const char *actual,
                       const settings *options)
{
    const char *name = json_get_text(result, "name"), *file = json_get_text(result, "golden");
    char *actual_copy = actual ? keep(self, result, "actual", name, actual) : NULL;
    char *golden = *file ? path_join(self->goldens_folder, file) : NULL;
    char *golden_copy = golden ? keep(self, result, "golden", name, golden) : NULL;
    if (actual_copy && golden_copy && settings_has(options, OPTION_MASK))
        judge_keep_file(self, result, "mask", name, settings_text(options, OPTION_MASK));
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
