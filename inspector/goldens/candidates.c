#include "inspector/goldens/candidates.h"

#include "inspector/results/kinds.h"

const char *approval_obstacle(const approval *request, const test_result *result)
{
    return (request->remove        ? result_removal_obstacle
            : request->known_wrong ? result_pinning_obstacle
                                   : result_approval_obstacle)(result);
}

static bool asks_only_for(const approval *request, const char *kind)
{
    FOR_EACH (char *const, asked, request->only)
        if (strcmp(*asked, kind) == 0)
            return true;
    return false;
}

// Whether naming a result's group selects it. A crash is selected so that it is refused aloud, but
// not if it is from an earlier run, which is no reason to refuse this one.
static bool awaits_decision(const approval *request, const candidate *each)
{
    const test_result *result = each->result;
    if (request->remove)
        return result_has(result, STATUS_MISSING) && !each->partner &&
               (!result->is_earlier || !result_removal_obstacle(result));
    if (each->partner && !request->known_wrong)
        return true;
    if (result->is_earlier)
        return !approval_obstacle(request, result);
    if (request->known_wrong)
        return result_is_expected_wrong(result);
    return result->verdict.failures & (DIFFERENCES | CUT_SHORT | STATUS_BIT(STATUS_NEW)) ||
           (result_has(result, STATUS_MISSING) &&
            asks_only_for(request, status_name(STATUS_MISSING)));
}

static bool select_matches(candidate_list *all, const approval *request, const char *name,
                           bool (*matches)(const char *, const char *))
{
    bool found = false, any_awaits = false;
    FOR_EACH (candidate, each, *all) {
        if (!matches(each->result->name, name))
            continue;
        bool awaits = matches == text_equals || awaits_decision(request, each);
        each->selected |= awaits;
        each->is_named = true;
        any_awaits |= awaits;
        found = true;
    }
    // If nothing in the group awaits a decision, select the passes that the user may have meant.
    FOR_EACH (candidate, each, *all)
        each->selected |= found && !any_awaits && !request->remove &&
                          matches(each->result->name, name) &&
                          (request->known_wrong || each->result->predates_common ||
                           result_status_of(each->result) == STATUS_TOLERATED);
    return found;
}

static bool select_name(candidate_list *all, const approval *request, const char *name,
                        pxi_error *error)
{
    if (select_matches(all, request, name, text_equals) ||
        (!request->exact_names && (select_matches(all, request, name, name_within) ||
                                   select_matches(all, request, name, name_matches))))
        return true;
    near_names near = {.typed = name};
    FOR_EACH (const candidate, each, *all)
        near_names_offer(&near, each->result->name);
    char *question = near_names_finish(&near);
    pxi_fail(error, "the run in %s has no result '%s'%s%s", request->results_folder, name,
             question ? "; " : "", or_empty(question));
    free(question);
    return false;
}

// A stored file may claim anything, so both sides must agree and be of the right status.
static void find_partners(candidate_list *all)
{
    string_map missing = {0}, made = {0};
    FOR_EACH (candidate, each, *all) {
        const test_result *result = each->result;
        if (result->renamed_to && !result_removal_obstacle(result))
            string_map_add(&missing, result->name)->pointer = each;
    }
    FOR_EACH (candidate, each, *all) {
        const map_entry *old = string_map_find(&missing, or_empty(each->result->renamed_from));
        candidate *partner = old ? old->pointer : NULL;
        if (partner && result_has(each->result, STATUS_NEW) &&
            strcmp(partner->result->renamed_to, each->result->name) == 0) {
            each->partner = partner;
            string_map_add(&made, each->result->name)->pointer = each;
        }
    }
    FOR_EACH (candidate, each, *all) {
        const map_entry *now = string_map_find(&made, or_empty(each->result->renamed_to));
        if (now && !each->partner && !result_removal_obstacle(each->result))
            each->partner = now->pointer;
    }
    string_map_release(&made);
    string_map_release(&missing);
}

static void narrow_selection(candidate_list *all, const approval *request)
{
    FOR_EACH (candidate, each, *all) {
        bool wanted = !request->only.count || result_is_among(each->result, &request->only);
        each->selected &= wanted;
        each->is_named &= wanted;
    }
    FOR_EACH (candidate, each, *all) {
        if (each->selected && each->partner && each->result->renamed_to && !request->remove) {
            each->partner->selected = true;
            each->selected = false;
        }
    }
}

bool candidates_choose(candidate_list *all, const approval *request, const run_results *run,
                       const checkout *now, pxi_error *error)
{
    FOR_EACH (char *const, kind, request->only)
        if (!result_check_kind(*kind, error))
            return false;
    FOR_EACH (const test_result, result, run->results)
        LIST_ADD(*all, (candidate){.result = result,
                                   .is_named = !request->names,
                                   .is_of_old_branch =
                                       checkout_has_switched(run_checkout(run, result), now)});
    find_partners(all);
    // What another branch left behind is approved only by name.
    FOR_EACH (candidate, each, *all)
        each->selected = !request->names && !(each->result->is_earlier && each->is_of_old_branch) &&
                         awaits_decision(request, each);
    bool ok = true;
    for (char *const *names = request->names; ok && names && *names; names++) {
        char *name = name_as_typed(*names);
        ok = select_name(all, request, name, error);
        free(name);
    }
    narrow_selection(all, request);
    return ok;
}
