#include "inspector/goldens/walk.h"

#include "inspector/suite/file/selection.h"

static bool is_in_use(const plan *whole, const pxi_golden *golden)
{
    if (!*whole->choice.variant)
        return golden->alternative != PXI_KNOWN_WRONG;
    pxi_goldens used = pxi_store_lookup(&whole->store, golden->name, whole->choice.variant);
    return golden >= used.items && golden < used.items + used.count;
}

static bool visit_golden(const plan *whole, const planned_case *chosen, const pxi_golden *golden,
                         golden_visitor *visit, void *context, pxi_error *error)
{
    // A variant's golden gets the overrides for that variant.
    const char *variant = *whole->choice.variant ? whole->choice.variant : golden->variant;
    char *path = path_join(whole->store.folder, golden->file);
    recipe made;
    bool ok = plan_recipe(whole, chosen, variant, pxi_path_below(golden->name, chosen->as.name),
                          &made, error);
    if (ok)
        visit(context, golden->name, path, &made);
    recipe_release(&made);
    free(path);
    return ok;
}

// Of several names, each must lead to a golden.
static bool check_named(const plan *whole, const char *typed, pxi_error *error)
{
    char *name = name_as_typed(typed);
    bool found = false;
    for (size_t index = 0; !found && index < whole->store.count; index++) {
        const pxi_golden *golden = &whole->store.goldens[index];
        found = is_in_use(whole, golden) &&
                (name_within(golden->name, name) || name_matches(golden->name, name));
    }
    free(name);
    return found || pxi_fail(error, "'%s' has no goldens in %s yet", typed, whole->store.folder);
}

bool walk_goldens(suite_choice choice, char *const *names, golden_visitor *visit, void *context,
                  pxi_error *error)
{
    plan whole;
    bool ok = plan_open(&whole, choice, error) && plan_select(&whole, names, error), any = false;
    for (size_t index = 0; ok && index < whole.cases.count; index++) {
        const planned_case *chosen = &whole.cases.items[index];
        pxi_goldens goldens = plan_goldens(&whole, chosen);
        if (chosen->selected && goldens.count == 0 && whole.store.count > 0)
            terminal_warn("%s has no golden, so its rule was not tried", chosen->as.name);
        for (size_t which = 0; ok && chosen->selected && which < goldens.count; which++) {
            const pxi_golden *golden = &goldens.items[which];
            if (!case_wants(chosen, golden->name) || !is_in_use(&whole, golden))
                continue;
            any = true;
            ok = visit_golden(&whole, chosen, golden, visit, context, error);
        }
    }
    ok =
        ok && (any || pxi_fail(error, "these tests have no goldens in %s yet", whole.store.folder));
    for (; ok && names && *names; names++)
        ok = check_named(&whole, *names, error);
    plan_release(&whole);
    return ok;
}
