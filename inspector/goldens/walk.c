#include "inspector/goldens/walk.h"

#include "inspector/suite/file/selection.h"

static bool is_in_use(const plan *whole, const pxi_golden *golden)
{
    if (!*whole->choice.variant)
        return golden->alternative != PXI_KNOWN_WRONG;
    pxi_goldens used = pxi_store_lookup(&whole->store, golden->name, whole->choice.variant);
    return golden >= used.items && golden < used.items + used.count;
}

typedef struct walk {
    plan whole;
    golden_visitor *visit;
    void *context;
    string_list visited; // the names
} walk;

static bool visit_golden(walk *self, const planned_case *chosen, const pxi_golden *golden,
                         const char *image, pxi_error *error)
{
    const plan *whole = &self->whole;
    // A variant's golden gets the overrides for that variant.
    const char *variant = *whole->choice.variant ? whole->choice.variant : golden->variant;
    char *name = must_format("%s/%s", chosen->as.name, image);
    char *path = path_join(whole->store.folder, golden->file);
    recipe made = {0};
    bool wanted = case_wants(chosen, name) && is_in_use(whole, golden);
    bool ok = !wanted || plan_recipe(whole, chosen, variant, image, &made, error);
    if (ok && wanted) {
        self->visit(self->context, name, path, &made);
        string_list_add(&self->visited, name);
    }
    recipe_release(&made);
    free(path);
    free(name);
    return ok;
}

// The rule of a case that is held to a reference is tried on the goldens of that reference.
static bool visit_case(walk *self, const planned_case *chosen, pxi_error *error)
{
    const planned_case *reference = plan_reference(&self->whole, chosen),
                       *owner = reference ? reference : chosen;
    pxi_goldens goldens = plan_goldens(&self->whole, owner);
    if (goldens.count == 0 && self->whole.store.count > 0)
        terminal_warn("%s has no golden, so its rule was not tried", chosen->as.name);
    FOR_EACH (const pxi_golden, golden, goldens)
        if (!visit_golden(self, chosen, golden, pxi_path_below(golden->name, owner->as.name),
                          error))
            return false;
    return true;
}

// Each of the names must lead to a golden.
static bool check_named(const walk *self, const char *typed, pxi_error *error)
{
    char *name = name_as_typed(typed);
    bool found = false;
    FOR_EACH (char *const, visited, self->visited)
        found |= name_within(*visited, name) || name_matches(*visited, name);
    free(name);
    if (found)
        return true;
    const pxi_store *store = &self->whole.store;
    near_names near = {.typed = typed};
    for (size_t index = 0; index < store->count; index++)
        if (is_in_use(&self->whole, &store->goldens[index]))
            near_names_offer(&near, store->goldens[index].name);
    char *question = near_names_finish(&near);
    pxi_fail(error, "'%s' has no goldens in %s yet%s%s", typed, store->folder, question ? "; " : "",
             or_empty(question));
    free(question);
    return false;
}

bool walk_goldens(suite_choice choice, char *const *names, golden_visitor *visit, void *context,
                  pxi_error *error)
{
    walk self = {.visit = visit, .context = context};
    bool ok = plan_open(&self.whole, choice, error) && plan_select(&self.whole, names, error);
    FOR_EACH (const planned_case, each, self.whole.cases)
        ok = ok && (!each->selected || visit_case(&self, each, error));
    for (; ok && names && *names; names++)
        ok = check_named(&self, *names, error);
    ok = ok && (self.visited.count > 0 ||
                pxi_fail(error, "these tests have no goldens in %s yet", self.whole.store.folder));
    string_list_release(&self.visited);
    plan_release(&self.whole);
    return ok;
}
