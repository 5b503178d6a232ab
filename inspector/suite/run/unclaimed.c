#include "inspector/suite/run/unclaimed.h"

#include "inspector/suite/file/sharing.h"
#include "inspector/suite/run/commands.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"

#include <stdlib.h>
#include <string.h>

// U+0300 to U+037F, which is how macOS writes the accents in the names of files.
static bool has_separate_accent(const char *name)
{
    return strpbrk(name, "\xcc\xcd") != NULL;
}

static char *explain(const plan *whole, const pxi_error *doubt)
{
    if (doubt)
        return must_format("no test of this suite makes this golden; %s", doubt->message);
    char *prune = command_with_options("pixinspect prune", whole->given, "suite");
    char *reason = must_format("no test makes this golden; `%s --delete` deletes it", prune);
    free(prune);
    return reason;
}

static void count_shared(json_t *document, const sharing *others, const bool *claimed, size_t count)
{
    json_t *shared = json_array();
    for (size_t other = 0; other < others->suites.count; other++) {
        json_int_t used = 0;
        for (size_t index = 0; index < count; index++)
            used += !claimed[index] && others->users[index] == others->suites.items[other];
        if (used)
            json_array_append_new(shared,
                                  json_pack("{s:o, s:I}", "suite",
                                            json_text(others->suites.items[other]), "count", used));
    }
    if (json_array_size(shared))
        json_object_set(document, "shared_goldens", shared);
    json_decref(shared);
}

json_t *unclaimed_results(const plan *whole, const judge *judging, const char *rerun,
                          bool with_images, json_t *document)
{
    json_t *results = json_array();
    bool *claimed = plan_claims(whole);
    if (!memchr(claimed, false, whole->store.count)) {
        free(claimed);
        return results;
    }
    sharing others;
    pxi_error doubt;
    char *reason =
        explain(whole, sharing_find(&others, whole, plan_claims, &doubt) ? NULL : &doubt);
    bool accents = false;
    for (size_t index = 0; index < whole->count; index++)
        accents |= has_separate_accent(whole->cases[index].as.name);
    for (size_t index = 0; index < whole->store.count; index++) {
        if (claimed[index] || others.users[index])
            continue;
        const char *file = whole->store.goldens[index].file;
        char *name = path_stem(file);
        json_t *result = result_new(name);
        judge_missing(judging, result, file);
        if (!result_has(result, "error"))
            result_add_reason(result, reason);
        if (accents != has_separate_accent(file))
            result_add_reason(result, "if a test seems to have this name, its accents are encoded "
                                      "differently (NFC and NFD)");
        json_set_text(result, "rerun", rerun);
        if (with_images)
            judge_keep_images(judging, result, NULL, whole->given);
        result_settle(result);
        json_array_append_new(results, result);
        free(name);
    }
    count_shared(document, &others, claimed, whole->store.count);
    sharing_release(&others);
    free(reason);
    free(claimed);
    return results;
}
