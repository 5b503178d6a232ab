#include "inspector/results/remarks.h"

#define NAMES_SHOWN 3

SCHEMA(remark, {"label", VALUE(remark, label)}, {"text", VALUE(remark, text)});

// `names` may hold only the first of the `count`, or be NULL.
static void add_remark(remark_list *all, const char *label, uint64_t count, const char *what,
                       const string_list *names)
{
    if (count == 0)
        return;
    char *text = must_format("%s %s", format_count(count).text, what);
    size_t shown = names ? PXI_MIN(names->count, NAMES_SHOWN) : 0;
    for (size_t index = 0; index < shown; index++)
        text_append(&text, "%s%s", index ? ", " : ": ", names->items[index]);
    if (names && count > shown)
        text_append(&text, " and %s more", format_count(count - shown).text);
    LIST_ADD(*all, (remark){must_copy(label), text});
}

// Passing images are not listed everywhere, so this is what shows a run to have been tolerant.
static void remark_on_auto_mode(remark_list *all, const run_results *run)
{
    uint64_t exact = 0;
    string_list tolerant = {0};
    FOR_EACH (const test_result, result, run->results) {
        if (comparison_is_across_renderers(result->compared))
            string_list_add(&tolerant, result->name);
        else
            exact += result->compared && result->compared->mode_reason;
    }
    add_remark(all, "auto", exact, "compared exactly", NULL);
    add_remark(all, "auto", tolerant.count, "compared in driver mode, since the renderers differ",
               &tolerant);
    string_list_release(&tolerant);
}

remark_list run_remarks(const run_results *run)
{
    remark_list all = {0};
    remark_on_auto_mode(&all, run);
    add_remark(&all, "left out", run->left_out_count,
               run->left_out_count == 1 ? "file that is not an image" : "files that are not images",
               &run->left_out_files);
    FOR_EACH (const sharing_suite, other, run->shared_goldens) {
        char *what = must_format("golden%s of the suite %s", plural(other->golden_count),
                                 or_empty(other->file));
        add_remark(&all, "left out", other->golden_count, what, NULL);
        free(what);
    }
    char *advice = must_format("golden%s cannot be checked out on Windows; `%s` renames %s",
                               plural(run->unportable_goldens), or_empty(run->approve_move),
                               run->unportable_goldens == 1 ? "it" : "them");
    add_remark(&all, "old paths", run->unportable_goldens, advice, NULL);
    free(advice);
    add_remark(&all, "not fresh", run->older_images,
               run->older_images == 1 ? "other image there is from an earlier render"
                                      : "other images there are from earlier renders",
               NULL);
    string_list failed = {0};
    FOR_EACH (const test_result, result, run->earlier)
        if (!result_passes(result) && !result_was_left_out(result))
            string_list_add(&failed, result->name);
    add_remark(&all, "earlier", failed.count,
               failed.count == 1 ? "failure of an earlier run is kept to review and approve"
                                 : "failures of an earlier run are kept to review and approve",
               &failed);
    string_list_release(&failed);
    return all;
}
