#include "inspector/suite/file/plan.h"

#include "base/size.h"
#include "inspector/suite/file/glob.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>

// Leaves out "." and "..", so that an asset from outside the suite's folder stays inside the store.
static void put_asset(FILE *name, const char *asset)
{
    for (const char *part = asset; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length > 2 || strspn(part, ".") < length)
            fprintf(name, "/%.*s", (int)length, part);
        part += length;
    }
}

static void put_matrix(FILE *name, const suite_test *test, size_t combination)
{
    const node *matrix = test->matrix;
    const char *last = "";
    for (size_t done = 0; matrix && done < matrix->count; done++) {
        size_t next = SIZE_MAX;
        for (size_t key = 0; key < matrix->count; key++)
            if (strcmp(matrix->keys[key]->text, last) > 0 &&
                (next == SIZE_MAX || strcmp(matrix->keys[key]->text, matrix->keys[next]->text) < 0))
                next = key;
        fprintf(name, "/%s=", last = matrix->keys[next]->text);
        for (const char *letter = matrix_value(test, combination, next); *letter; letter++)
            fprintf(name, *letter == '/' ? "%%2F" : "%c", *letter);
    }
}

// Each part of a case's name is a folder of goldens, which must be found again.
static bool check_searched(const char *name, pxi_error *error)
{
    char *parts = must_copy(name), *rest = parts;
    bool searched = true;
    for (const char *part; searched && (part = strsep(&rest, "/"));)
        searched = !pxi_is_unsearched(part) ||
                   pxi_fail(error,
                            "'%s' cannot be a name: a folder called %s is never searched for "
                            "goldens; rename it",
                            name, part);
    free(parts);
    return searched;
}

static bool add_cases(plan *self, const suite_test *test, const char *asset, pxi_error *error)
{
    if (self->count + test->combinations > SUITE_MOST_CASES)
        return fail_at(&self->source.tree, test->keys, error, "the suite has more than %d cases",
                       SUITE_MOST_CASES);
    for (size_t combination = 0; combination < test->combinations; combination++) {
        char *name = NULL;
        size_t size;
        FILE *stream = must_have(open_memstream(&name, &size));
        fputs(test->name, stream);
        put_asset(stream, asset ? asset : "");
        put_matrix(stream, test, combination);
        fclose(stream);
        if ((self->count & (self->count - 1)) == 0)
            self->cases = must_resize(self->cases, 2 * self->count + 1, sizeof *self->cases);
        self->cases[self->count++] = (planned_case){
            .as = {test, must_have(name), asset ? must_copy(asset) : NULL, combination},
            .selected = true};
        if (!name_check(name, error) || !check_searched(name, error))
            return fail_at(&self->source.tree, test->keys, error, "%s", error->message);
    }
    return true;
}

// It would be taken for a golden there, and pruned.
static bool check_not_among_goldens(const plan *self, const char *asset, pxi_error *error)
{
    char *path = path_join(self->source.folder, asset);
    bool apart = !path_is_inside(path, self->source.goldens) ||
                 pxi_fail(error, "keep %s outside the folder of goldens", path);
    free(path);
    return apart;
}

static bool find_assets(const plan *self, const node *each, pxi_paths *assets, pxi_error *error)
{
    const glob_scope scope = {self->source.folder, self->source.goldens};
    bool sound = true;
    for (size_t index = 0; sound && index < node_item_count(each); index++) {
        const node *pattern = node_item(each, index);
        pxi_paths matches = {0};
        sound = glob_require(&scope, pattern->text, &matches, error);
        for (size_t match = 0; sound && match < matches.count; match++) {
            sound = check_not_among_goldens(self, matches.items[match], error);
            must_add_path(assets, matches.items[match]);
        }
        sound = sound || fail_at(&self->source.tree, pattern, error, "each: %s", error->message);
        pxi_paths_release(&matches);
    }
    pxi_paths_sort(assets);
    return sound;
}

static bool expand_test(plan *self, const suite_test *test, pxi_error *error)
{
    const node *each = node_get(test->keys, "each");
    if (!each)
        return add_cases(self, test, NULL, error);
    pxi_paths assets = {0};
    bool sound = find_assets(self, each, &assets, error);
    for (size_t index = 0; sound && index < assets.count; index++)
        sound = add_cases(self, test, assets.items[index], error);
    pxi_paths_release(&assets);
    return sound;
}

static bool check_cases_differ(const plan *self, pxi_error *error)
{
    char **names = must_allocate(self->count, sizeof *names);
    for (size_t index = 0; index < self->count; index++)
        names[index] = self->cases[index].as.name;
    size_t pair[2];
    bool differ = !names_collide(names, self->count, true, pair) ||
                  fail_at(&self->source.tree, self->cases[pair[1]].as.test->keys, error,
                          "the names '%s' and '%s' collide, since case is ignored and one may not "
                          "lie inside another; rename a file or a matrix value",
                          names[pair[0]], names[pair[1]]);
    free(names);
    return differ;
}

// Whether the pattern's first parts match the case, so that the rest may match its images.
static bool pattern_reaches_into(const char *pattern, const char *case_name)
{
    const char *end = pattern;
    for (const char *part = case_name; end && part; part = strchr(part + 1, '/'))
        end = strchr(end + 1, '/');
    char *start = end ? must_have(strndup(pattern, (size_t)(end - pattern))) : NULL;
    bool reaches = start && name_matches(case_name, start);
    free(start);
    return reaches;
}

// How a name may select a case, in the order in which the readings are tried.
typedef enum reading {
    AS_NAME,
    AS_PATTERN,
    AS_PATTERN_OF_IMAGES,
    READING_COUNT
} reading;

static bool select_by(plan *self, const char *name, reading as, bool *whole)
{
    bool found = false;
    for (size_t index = 0; *name && index < self->count; index++) {
        planned_case *each = &self->cases[index];
        const char *own = each->as.name;
        bool all = as == AS_NAME ? name_within(own, name) : name_matches(own, name);
        bool some =
            !all && (as == AS_NAME ? name_within(name, own)
                                   : as == AS_PATTERN_OF_IMAGES && pattern_reaches_into(name, own));
        if (some)
            must_add_path(&each->only, name);
        whole[index] |= all;
        each->selected |= all || some;
        found |= all || some;
    }
    return found;
}

static bool fail_unknown_name(const plan *self, const char *name, pxi_error *error)
{
    suggestion meant = {.typed = name};
    for (size_t index = 0; index < self->source.test_count; index++)
        suggestion_offer(&meant, self->source.tests[index].name);
    if (meant.best)
        return pxi_fail(error, "no test matches '%s'; did you mean '%s'?", name, meant.best);
    return pxi_fail(error, "no test matches '%s'; 'pixinspect test --list' prints the names", name);
}

// A name means itself if it can, and only otherwise is a pattern.
bool plan_select(plan *self, char *const *names, pxi_error *error)
{
    self->filtered = names && names[0];
    bool *whole = must_allocate(self->count, sizeof *whole), sound = true;
    for (size_t index = 0; index < self->count; index++)
        self->cases[index].selected = !self->filtered;
    for (; sound && self->filtered && *names; names++) {
        char *name = name_as_typed(*names);
        reading as = AS_NAME;
        while (as < READING_COUNT && !select_by(self, name, as, whole))
            as++;
        sound = as < READING_COUNT || fail_unknown_name(self, name, error);
        free(name);
    }
    for (size_t index = 0; index < self->count; index++)
        if (whole[index])
            pxi_paths_release(&self->cases[index].only);
    free(whole);
    return sound;
}

bool plan_list_goldens(plan *self, pxi_error *error)
{
    pxi_store_close(&self->store);
    pxi_paths_release(&self->left_out);
    return pxi_store_open(&self->store, self->source.goldens,
                          &(pxi_listing){.left_out = &self->left_out}, error) &&
           pxi_store_check_variants(&self->store, self->variant, error);
}

bool plan_open(plan *self, const settings *given, pxi_error *error)
{
    const char *variant = settings_text(given, OPTION_VARIANT);
    *self = (plan){.given = given, .variant = variant ? variant : ""};
    bool sound = suite_load(&self->source, settings_text(given, OPTION_CONFIG), error);
    for (size_t index = 0; sound && index < self->source.test_count; index++)
        sound = expand_test(self, &self->source.tests[index], error);
    // Every image in the project would be an orphan there, for `prune` to delete.
    if (sound && path_is_inside(self->source.folder, self->source.goldens))
        return pxi_fail(
            error, "%s: 'goldens' must be a folder that holds nothing else, not the suite's own",
            self->source.tree.file_name);
    return sound && check_cases_differ(self, error) && plan_check_overrides(self, error) &&
           plan_list_goldens(self, error);
}

bool plan_check_results_folder(const plan *self, const char *folder, pxi_error *error)
{
    if (!self->source.goldens)
        return true;
    char *goldens = path_resolve(self->source.goldens), *results = path_resolve(folder);
    // A folder that holds the whole suite, as with `-o .`, is not one that people throw away.
    bool overlap = name_within(results, goldens) ||
                   (name_within(goldens, results) && !path_is_inside(self->source.folder, folder));
    free(results);
    free(goldens);
    return !overlap || pxi_fail(error,
                                "the goldens (%s) and the results (%s) need separate folders, "
                                "neither inside the other; change 'goldens' or -o",
                                self->source.goldens, folder);
}

static void drop_cases(plan *self)
{
    for (size_t index = 0; index < self->count; index++) {
        free(self->cases[index].as.name);
        free(self->cases[index].as.asset);
        pxi_paths_release(&self->cases[index].only);
    }
    self->count = 0;
}

bool plan_only_test(plan *self, const suite_test *test, pxi_error *error)
{
    drop_cases(self);
    return expand_test(self, test, error);
}

void plan_release(plan *self)
{
    drop_cases(self);
    free(self->cases);
    pxi_store_close(&self->store);
    pxi_paths_release(&self->left_out);
    suite_release(&self->source);
}

static placeholders values_of(const plan *self, const planned_case *chosen, const char *out,
                              const char *image)
{
    return (placeholders){
        .chosen = &chosen->as,
        .out = chosen->as.test->kind != KIND_RUN ? NULL
               : out                             ? out
                                                 : "{out}",
        .variant = self->variant,
        .image = image,
    };
}

bool plan_recipe(const plan *self, const planned_case *chosen, const char *out, const char *image,
                 recipe *made, pxi_error *error)
{
    const placeholders values = values_of(self, chosen, out, image);
    return recipe_make(made, &self->source, &values, self->given, error);
}

bool plan_recipe_to_show(const plan *self, const planned_case *chosen, const char *out,
                         const char *image, recipe *made, pxi_error *error)
{
    placeholders values = values_of(self, chosen, out, image);
    values.names_variables = true;
    return recipe_make(made, &self->source, &values, self->given, error);
}

bool case_wants(const planned_case *chosen, const char *result_name)
{
    bool wanted = chosen->only.count == 0;
    for (size_t index = 0; !wanted && index < chosen->only.count; index++)
        wanted = name_within(result_name, chosen->only.items[index]) ||
                 name_matches(result_name, chosen->only.items[index]);
    return wanted;
}

pxi_goldens plan_goldens(const plan *self, const planned_case *chosen)
{
    char *prefix = must_format("%s/", chosen->as.name);
    pxi_goldens found = pxi_store_starting(&self->store, prefix);
    free(prefix);
    return found;
}

bool *plan_claims(const plan *self)
{
    bool *claimed = must_allocate(self->store.count + 1, sizeof *claimed);
    for (size_t index = 0; self->store.count && index < self->count; index++) {
        pxi_goldens own = plan_goldens(self, &self->cases[index]);
        memset(claimed + (own.items - self->store.goldens), true, own.count);
    }
    return claimed;
}
