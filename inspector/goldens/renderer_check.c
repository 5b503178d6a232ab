#include "inspector/goldens/renderer_check.h"

#include "diff/renderers.h"

// NULL if there is no such file, or if it cannot be read.
static pxi_image *open_golden(const image_approval *task, const char *file)
{
    char *path = path_join(task->store->folder, file);
    pxi_image *image = pxi_image_open_layer(path, task->result->layer, NULL);
    free(path);
    return image;
}

// A common golden that names another renderer, or NULL if one of them names the image's own.
static const pxi_golden *find_other_renderer(const image_approval *task)
{
    const pxi_golden *other = NULL;
    const pxi_goldens all = {task->store->goldens, task->store->count};
    FOR_EACH (const pxi_golden, each, all) {
        pxi_image *golden =
            *each->variant || each->alternative ? NULL : open_golden(task, each->file);
        bool is_named = golden && pxi_names_renderer(golden->renderer);
        bool differs =
            is_named && pxi_renderers_differ(result_renderer(task->result), golden->renderer);
        pxi_image_close(golden);
        if (is_named && !differs)
            return NULL;
        other = differs && !other ? each : other;
    }
    return other;
}

// The golden whose renderer the image must share: the one that it replaces, or else one of those
// that it joins in the folder. NULL if any renderer will do, as for a variant's first golden.
static const char *find_standard(const image_approval *task, string_map *searched)
{
    if (task->in_tree)
        return task->result->golden;
    pxi_goldens replaced = approval_targets(task, task->variant);
    if (replaced.count)
        return task->request->add ? NULL : replaced.items->file;
    if (*task->variant)
        return NULL;
    map_entry *entry = string_map_add(searched, result_renderer(task->result));
    if (!entry->number++)
        entry->pointer = (void *)find_other_renderer(task);
    return entry->pointer ? ((const pxi_golden *)entry->pointer)->file : NULL;
}

bool approval_check_renderer(const image_approval *task, string_map *searched, pxi_error *error)
{
    if (!task->result->has_auto_mode || task->request->change_renderer ||
        !pxi_names_renderer(result_renderer(task->result)))
        return true;
    const char *file = find_standard(task, searched);
    pxi_image *golden = file ? open_golden(task, file) : NULL;
    const char *own = result_renderer(task->result);
    bool is_named = golden && pxi_names_renderer(golden->renderer);
    bool stays_exact =
        !golden || (is_named && !pxi_renderers_differ(own, golden->renderer)) ||
        pxi_fail(error,
                 "%s drew it, but %s is from %s, where auto mode would not be exact with this "
                 "image; approve the one from there, %sor give --change-renderer",
                 own, file, is_named ? golden->renderer : "a renderer that it does not name",
                 task->in_tree || *task->variant ? "" : "keep this as a --variant, ");
    pxi_image_close(golden);
    return stays_exact;
}
