#include "inspector/suite/run/unclaimed.h"

#include "golden/portable.h"
#include "inspector/compare/evidence.h"
#include "inspector/suite/file/sharing.h"

// U+0300 to U+037F, which is how macOS writes the accents in the names of files.
static bool has_separate_accent(const char *name)
{
    return strpbrk(name, "\xcc\xcd") != NULL;
}

static void count_shared(run_results *run, const sharing *others, const bool *claimed, size_t count)
{
    FOR_EACH (char *const, other, others->suites) {
        uint64_t used = 0;
        for (size_t index = 0; index < count; index++)
            used += !claimed[index] && others->users[index] == *other;
        if (used)
            LIST_ADD(run->shared_goldens, (sharing_suite){must_copy(*other), used});
    }
}

static void report_goldens(const plan *whole, const run_options *options, const bool *claimed,
                           run_results *run)
{
    const judge judging = {options->results_folder, whole->store.folder, 1};
    sharing others;
    pxi_error doubt;
    bool are_orphans = sharing_find(&others, whole, plan_claims, &doubt);
    char *reason =
        are_orphans
            ? must_format("no test makes this golden; `%s --delete` deletes it", options->prune)
            : must_format("no test of this suite makes this golden; %s", doubt.message);
    bool accents = false;
    FOR_EACH (const planned_case, each, whole->cases)
        accents |= has_separate_accent(each->as.name);
    for (size_t index = 0; index < whole->store.count; index++) {
        if (claimed[index] || others.users[index])
            continue;
        const char *file = whole->store.goldens[index].file;
        char *plain = must_have(pxi_plain_path(file, NULL)), *name = path_stem(plain);
        test_result result = result_new(name);
        judge_missing(&judging, &result, file);
        if (!result_has(&result, STATUS_ERROR))
            verdict_add_reason(&result.verdict, "%s", reason);
        if (accents != has_separate_accent(file))
            verdict_add_reason(&result.verdict, "if a test seems to have this name, its accents "
                                                "are encoded differently (NFC and NFD)");
        result.rerun = must_copy(options->rerun);
        evidence_keep_images(&judging, &result, NULL, &(rule){0});
        if (are_orphans)
            evidence_record_goldens(
                &judging, &result,
                pxi_store_named(&whole->store, whole->store.goldens[index].name));
        result_list *list = run->has_unclaimed ? &run->unclaimed : &run->results;
        LIST_ADD(*list, result);
        free(name);
        free(plain);
    }
    count_shared(run, &others, claimed, whole->store.count);
    sharing_release(&others);
    free(reason);
}

// No shard fails for these, but the first passes them on, so that the merged run does.
void unclaimed_report(const plan *whole, const run_options *options, run_results *run)
{
    bool *claimed = plan_claims(whole);
    run->has_unclaimed = options->part.count > 1;
    if (memchr(claimed, false, whole->store.count))
        report_goldens(whole, options, claimed, run);
    free(claimed);
}
