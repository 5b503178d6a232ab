#include "inspector/suite/run/kept_failures.h"

#include "inspector/compare/evidence.h"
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
static bool still_awaits_review(const plan *whole, const test_result *result)
{
    if (!result->case_name)
        return paths_find(&whole->store.files, or_empty(result->golden)) != NULL;
    FOR_EACH (const planned_case, each, whole->cases)
        if (each->selected && strcmp(each->as.name, result->case_name) == 0 &&
            (strcmp(result->name, result->case_name) == 0 || case_wants(each, result->name)))
            return false;
    return has_same_goldens(whole, result);
}

void kept_failures_narrow(run_results *kept, const plan *whole)
{
    bool of_this_suite =
        kept->kind == RUN_OF_SUITE && pxi_same_file(run_suite_file(kept), whole->source.file);
    result_list still_valid = {0};
    FOR_EACH (test_result, result, kept->earlier)
        if (of_this_suite && still_awaits_review(whole, result))
            LIST_ADD(still_valid, result_take(result));
    RELEASE_LIST(test_result, &kept->earlier);
    kept->earlier = still_valid;
}
