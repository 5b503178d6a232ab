#include "inspector/goldens/approve_missing.h"

#include "inspector/compare/evidence.h"

// All the files of the image whose golden this result is missing for. In a tree that is one file.
static pxi_goldens files_of(const image_approval *task, const test_result *missing)
{
    pxi_golden parsed = {0};
    if (!pxi_golden_parse(&parsed, missing->golden, NULL))
        return (pxi_goldens){0};
    pxi_goldens named = pxi_store_named(task->store, parsed.name);
    free(parsed.name);
    FOR_EACH (const pxi_golden, golden, named)
        if (task->in_tree && strcmp(golden->file, missing->golden) == 0)
            return (pxi_goldens){golden, 1};
    return task->in_tree ? (pxi_goldens){0} : named;
}

static bool check_as_seen(const image_approval *task, const test_result *missing, const char *file,
                          pxi_error *error)
{
    return golden_is_as_recorded(task->store->folder, missing, file) ||
           approval_fail_changed(task, file, error);
}

bool rename_is_pending(const image_approval *task, const test_result *missing)
{
    bool has_own = task->in_tree ? path_exists(task->store->folder, or_empty(task->result->golden))
                                 : pxi_store_find(task->store, task->result->name, "").count > 0;
    FOR_EACH (const pxi_golden, golden, files_of(task, missing))
        if (golden_files_are_same(golden->file, missing->golden))
            return !has_own;
    return false;
}

static char *renamed_file(const image_approval *task, const pxi_golden *golden)
{
    if (task->in_tree)
        return must_copy(or_empty(task->result->golden));
    return must_have(pxi_golden_file(task->result->name, golden->variant, golden->alternative,
                                     pxi_image_extension(golden->file), NULL));
}

bool approve_rename(const image_approval *task, const test_result *missing, golden_mover *mover,
                    pxi_error *error)
{
    pxi_goldens files = files_of(task, missing);
    string_list targets = {0};
    bool ok = true;
    FOR_EACH (const pxi_golden, golden, files) {
        char *target = renamed_file(task, golden);
        if (golden_files_are_same(golden->file, missing->golden))
            approval_note_golden(task, GOLDEN_RENAMED, target);
        ok = ok && check_as_seen(task, missing, golden->file, error) &&
             approval_check_case_is_free(task, target, golden, error);
        string_list_take(&targets, target);
    }
    golden_move_list moved = {0};
    ok = ok && move_files(mover, files, &targets, &moved, error);
    FOR_EACH (const golden_move, move, moved)
        string_list_add(&task->entry->removed, move->from);
    task->entry->renamed_from = must_copy(missing->name);
    RELEASE_LIST(golden_move, &moved);
    string_list_release(&targets);
    return ok;
}

// An orphan has a result for each of its files. A program's run speaks only for its own variant,
// since another may still make the image.
static bool is_left_over(const image_approval *task, const pxi_golden *golden)
{
    return task->result->case_name ? strcmp(golden->variant, task->variant) == 0
                                   : golden_files_are_same(golden->file, task->result->golden);
}

bool approve_removal(const image_approval *task, golden_mover *mover, pxi_error *error)
{
    pxi_goldens files = files_of(task, task->result);
    size_t count = 0;
    FOR_EACH (const pxi_golden, golden, files) {
        if (is_left_over(task, golden) && !check_as_seen(task, task->result, golden->file, error))
            return false;
        count += is_left_over(task, golden);
    }
    if (count == 0 && task->result->case_name &&
        pxi_store_find(task->store, task->result->name, "").count)
        return pxi_fail(error,
                        "the variant %s has no golden of its own, and others may use the common "
                        "one; --common deletes that",
                        task->variant);
    approval_note_golden(task, count ? GOLDEN_REMOVED : GOLDEN_UNCHANGED, task->result->golden);
    if (count == 0)
        task->entry->why_unchanged = must_copy("it is gone already");
    // Alternatives go first, so that a kill never leaves one without its golden.
    for (size_t left = files.count; left > 0; left--) {
        const pxi_golden *golden = &files.items[left - 1];
        if (!is_left_over(task, golden))
            continue;
        if (!delete_file(mover, golden, error))
            return false;
        if (!golden_files_are_same(golden->file, task->result->golden))
            string_list_take(&task->entry->removed, approval_shown_path(task, golden->file));
    }
    return true;
}
