#include "inspector/suite/file/plan.h"

#include "inspector/suite/file/glob.h"
#include "inspector/suite/file/overrides.h"
#include "inspector/suite/file/yaml.h"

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
    if (self->cases.count + test->combinations > SUITE_MOST_CASES)
        return fail_at(self->source.tree, test->keys, error, "the suite has more than %d cases",
                       SUITE_MOST_CASES);
    for (size_t combination = 0; combination < test->combinations; combination++) {
        text_builder builder;
        fputs(test->name, text_builder_open(&builder));
        put_asset(builder.stream, or_empty(asset));
        put_matrix(builder.stream, test, combination);
        char *name = text_builder_finish(&builder);
        LIST_ADD(self->cases,
                 (planned_case){.as = {test, name, text_unless_empty(asset), combination},
                                .selected = true});
        if (!name_check(name, error) || !check_searched(name, error))
            return fail_at(self->source.tree, test->keys, error, "%s", error->message);
    }
    return true;
}

// An asset inside the folder of goldens would be taken for a golden, and pruned.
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
    const glob_scope scope = {self->source.folder, self->source.goldens, self->source.own_goldens};
    bool ok = true;
    for (size_t index = 0; ok && index < node_item_count(each); index++) {
        const node *pattern = node_item(each, index);
        pxi_paths matches = {0};
        ok = glob_require(&scope, pattern->text, &matches, error);
        for (size_t match = 0; ok && match < matches.count; match++) {
            ok = check_not_among_goldens(self, matches.items[match], error);
            must_add_path(assets, matches.items[match]);
        }
        ok = ok || fail_at(self->source.tree, pattern, error, "each: %s", error->message);
        pxi_paths_release(&matches);
    }
    pxi_paths_sort(assets);
    return ok;
}

static bool expand_test(plan *self, const suite_test *test, pxi_error *error)
{
    const node *each = node_get(test->keys, "each");
    if (!each)
        return add_cases(self, test, NULL, error);
    pxi_paths assets = {0};
    bool ok = find_assets(self, each, &assets, error);
    for (size_t index = 0; ok && index < assets.count; index++)
        ok = add_cases(self, test, assets.items[index], error);
    pxi_paths_release(&assets);
    return ok;
}

static bool check_cases_differ(const plan *self, pxi_error *error)
{
    char **names = must_allocate(self->cases.count, sizeof *names);
    for (size_t index = 0; index < self->cases.count; index++)
        names[index] = self->cases.items[index].as.name;
    size_t pair[2];
    bool differ = !names_collide(names, self->cases.count, true, pair) ||
                  fail_at(self->source.tree, self->cases.items[pair[1]].as.test->keys, error,
                          "the names '%s' and '%s' collide, since case is ignored and one may not "
                          "lie inside another; rename a file or a matrix value",
                          names[pair[0]], names[pair[1]]);
    free(names);
    return differ;
}

bool plan_list_goldens(plan *self, pxi_error *error)
{
    pxi_store_close(&self->store);
    pxi_paths_release(&self->left_out);
    return pxi_store_open(&self->store, self->source.goldens,
                          &(pxi_listing){.left_out = &self->left_out}, error) &&
           pxi_store_check_variants(&self->store, self->choice.variant, error);
}

static bool replace_goldens(suite *source, const char *folder, pxi_error *error)
{
    source->own_goldens = source->goldens;
    source->goldens = name_as_typed(folder);
    return !path_is_inside(source->folder, folder) ||
           pxi_fail(error, "%s holds the suite itself; name a folder that is only for images",
                    folder);
}

bool plan_open_unlisted(plan *self, suite_choice choice, pxi_error *error)
{
    *self = (plan){.choice = choice};
    bool ok = suite_load(&self->source, choice.file, error) &&
              (!choice.goldens || replace_goldens(&self->source, choice.goldens, error));
    for (size_t index = 0; ok && index < self->source.test_count; index++)
        ok = expand_test(self, &self->source.tests[index], error);
    // Every image in the project would be an orphan there, for `prune` to delete.
    if (ok && path_is_inside(self->source.folder, self->source.goldens))
        return pxi_fail(
            error, "%s: 'goldens' must be a folder that holds nothing else, not the suite's own",
            self->source.file);
    return ok && check_cases_differ(self, error) && overrides_check_cases(self, error);
}

// A wrong folder would make every image new, and every picture in it an orphan for `prune`.
bool plan_check_named_goldens(const plan *self, pxi_error *error)
{
    const char *folder = self->source.goldens;
    if (!self->choice.goldens)
        return true;
    if (!path_is_folder(folder))
        return pxi_fail(error, "--goldens: %s is not a folder; 'pixinspect render' makes one",
                        folder);
    FOR_EACH (const planned_case, each, self->cases)
        if (plan_goldens(self, each).count > 0)
            return true;
    const char *found = self->store.count ? self->store.goldens->file : NULL;
    return pxi_fail(
        error, "--goldens: %s holds no image of this suite, which would be below %s/%s%s%s", folder,
        folder, self->cases.items->as.name, found ? "; it has " : "", or_empty(found));
}

bool plan_open(plan *self, suite_choice choice, pxi_error *error)
{
    return plan_open_unlisted(self, choice, error) && plan_list_goldens(self, error) &&
           plan_check_named_goldens(self, error);
}

static bool check_apart_from_results(const plan *self, const char *store, const char *folder,
                                     pxi_error *error)
{
    if (!store)
        return true;
    char *goldens = path_resolve(store), *results = path_resolve(folder);
    // A folder that holds the whole suite, as with `-o .`, is not one that people throw away.
    bool overlap = name_within(results, goldens) ||
                   (name_within(goldens, results) && !path_is_inside(self->source.folder, folder));
    free(results);
    free(goldens);
    return !overlap || pxi_fail(error,
                                "the goldens (%s) and the results (%s) need separate folders, "
                                "neither inside the other; change 'goldens' or -o",
                                store, folder);
}

bool plan_check_results_folder(const plan *self, const char *folder, pxi_error *error)
{
    return check_apart_from_results(self, self->source.goldens, folder, error) &&
           check_apart_from_results(self, self->source.own_goldens, folder, error);
}

static void drop_cases(plan *self)
{
    FOR_EACH (planned_case, each, self->cases) {
        if (each->made)
            recipe_release(each->made);
        free(each->made);
        free(each->as.name);
        free(each->as.asset);
        pxi_paths_release(&each->only);
        pxi_paths_release(&each->image_names);
    }
    self->cases.count = 0;
}

bool plan_only_test(plan *self, const suite_test *test, pxi_error *error)
{
    drop_cases(self);
    return expand_test(self, test, error);
}

void plan_release(plan *self)
{
    drop_cases(self);
    free(self->cases.items);
    pxi_store_close(&self->store);
    pxi_paths_release(&self->left_out);
    suite_release(&self->source);
}

bool plan_recipe(const plan *self, const planned_case *chosen, const char *variant,
                 const char *image, recipe *made, pxi_error *error)
{
    const placeholders values = {.chosen = &chosen->as,
                                 .out = chosen->as.test->kind == KIND_RUN ? "{out}" : NULL,
                                 .variant = variant,
                                 .image = image};
    return recipe_make(made, &self->source, &values, self->choice.command_line, error);
}

planned_case *plan_reference(const plan *self, const planned_case *chosen)
{
    // The combinations of one asset lie side by side.
    size_t own = chosen->as.combination, other = matrix_reference(chosen->as.test, own);
    return other == own ? NULL
                        : &self->cases.items[(size_t)(chosen - self->cases.items) - own + other];
}

static bool resolve_case(const plan *self, planned_case *chosen, pxi_error *error)
{
    if (!chosen || chosen->made)
        return true;
    chosen->made = must_allocate(1, sizeof *chosen->made);
    return plan_recipe(self, chosen, self->choice.variant, NULL, chosen->made, error);
}

bool plan_resolve(plan *self, pxi_error *error)
{
    unsigned modes = 0;
    FOR_EACH (planned_case, each, self->cases) {
        if (!each->selected)
            continue;
        if (!resolve_case(self, each, error) ||
            !resolve_case(self, plan_reference(self, each), error))
            return false;
        modes |= MODE_BIT(each->made->rule.limits.mode) | each->made->modes_of_images;
    }
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        const option *row = &option_table[id];
        if (row->modes && !(row->modes & modes) && settings_has(self->choice.command_line, id))
            return pxi_fail(error, "--%s has no effect in the modes of these tests (it is for: %s)",
                            row->name, names_of_modes(row->modes).text);
    }
    return true;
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
    for (size_t index = 0; self->store.count && index < self->cases.count; index++) {
        pxi_goldens own = plan_goldens(self, &self->cases.items[index]);
        memset(claimed + (own.items - self->store.goldens), true, own.count);
    }
    return claimed;
}
