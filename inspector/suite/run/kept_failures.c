#include "inspector/suite/run/kept_failures.h"

#include "inspector/compare/evidence.h"
#include "inspector/results/stored.h"
#include "inspector/suite/file/selection.h"

static bool has_same_goldens(const plan *whole, const test_result *result)
{
    pxi_goldens present = pxi_store_named(&whole->store, result->name);
    bool same = result->goldens_sha256.count == present.count;
    FOR_EACH (const pxi_golden, golden, present)
        same = same && golden_is_as_recorded(whole->store.folder, result, golden->file);
    return same || !result->has_goldens_sha256;
}

// An earlier result stays until it is run again, approved or pruned.
static bool still_awaits_review(const plan *whole, const test_result *result, bool sees_orphans)
{
    if (!result->case_name)
        return !sees_orphans && paths_find(&whole->store.files, or_empty(result->golden)) != NULL;
    FOR_EACH (const planned_case, each, whole->cases)
        if (each->selected && strcmp(each->as.name, result->case_name) == 0 &&
            (strcmp(result->name, result->case_name) == 0 || case_wants(each, result->name)))
            return false;
    return has_same_goldens(whole, result);
}

static bool is_of_this_suite(const run_results *run, const plan *whole)
{
    return run->kind == RUN_OF_SUITE && pxi_same_file(run_suite_file(run), whole->source.file);
}

static bool is_against_these_goldens(const run_results *run, const plan *whole)
{
    const char *then = run_goldens_folder(run), *now = whole->choice.goldens;
    return then && now ? pxi_same_file(then, now) : then == now;
}

void kept_failures_narrow(run_results *kept, const plan *whole, bool sees_orphans)
{
    bool of_this_suite = is_of_this_suite(kept, whole) && is_against_these_goldens(kept, whole);
    result_list still_valid = {0};
    FOR_EACH (test_result, result, kept->earlier)
        if (of_this_suite && still_awaits_review(whole, result, sees_orphans))
            LIST_ADD(still_valid, result_take(result));
    RELEASE_LIST(test_result, &kept->earlier);
    kept->earlier = still_valid;
}

// What failed against other goldens could pass here without having been mended.
static bool check_same_request(const run_results *last, const plan *whole, const char *folder,
                               pxi_error *error)
{
    const char *goldens = run_goldens_folder(last), *variant = run_variant(last, NULL);
    if (!is_of_this_suite(last, whole))
        return pxi_fail(error, "the results in %s are not of %s", folder, whole->source.file);
    if (!is_against_these_goldens(last, whole))
        return pxi_fail(error, "the last run had %s--goldens%s%s; run it the same way",
                        goldens ? "" : "no ", goldens ? " " : "", or_empty(goldens));
    return strcmp(variant, whole->choice.variant) == 0 ||
           pxi_fail(error, "the last run had %s--variant%s%s; run it the same way",
                    *variant ? "" : "no ", *variant ? " " : "", variant);
}

static void select_failures(plan *whole, const run_results *last)
{
    string_map failed = {0};
    bool needs_all = false, any = false;
    result_pointers all = run_with_earlier(last);
    FOR_EACH (test_result *const, result, all) {
        if (!result_passes(*result) && (*result)->case_name)
            string_map_add(&failed, (*result)->case_name);
        // An orphan is looked for anyway. Any other fault without a case is one of the whole suite.
        needs_all |= !(*result)->case_name && !(*result)->golden;
    }
    FOR_EACH (const planned_case, each, whole->cases)
        any |= each->selected && string_map_find(&failed, each->as.name);
    if (any && !needs_all) {
        FOR_EACH (planned_case, each, whole->cases)
            each->selected &= string_map_find(&failed, each->as.name) != NULL;
        whole->filtered = true;
    } else {
        terminal_warn("--failed: %s, so all are run",
                      needs_all ? "the last run had an error that is no single case's"
                                : "none of these cases failed last time");
    }
    string_map_release(&failed);
    free(all.items);
}

bool kept_failures_select(plan *whole, const char *folder, pxi_error *error)
{
    run_results last;
    bool ok = results_load(&last, folder, RESULTS_FILE, error) &&
              check_same_request(&last, whole, folder, error);
    if (ok)
        select_failures(whole, &last);
    RELEASE(run_results, &last);
    return ok || pxi_fail(error, "--failed: %s", error->message);
}
