#include "inspector/tolerance/renderings.h"

static bool check_sizes(rendering_set *set, const char *layer, pxi_error *error)
{
    FOR_EACH (char *const, path, set->paths) {
        pxi_image *image = pxi_image_open_layer(*path, layer, error);
        if (!image)
            return false;
        image_size size = {image->width, image->height};
        pxi_image_close(image);
        set->size = path == set->paths.items ? size : set->size;
        if (size.width != set->size.width || size.height != set->size.height)
            return pxi_fail(
                error, "%s is %ux%u but %s is %ux%u, and no rule accepts different sizes", *path,
                size.width, size.height, set->paths.items[0], set->size.width, set->size.height);
    }
    return true;
}

// Pairs the images by their paths, as `diff` does.
static bool pair_folders(renderings *self, const string_list *folders, pxi_error *error)
{
    pxi_paths *listed = must_allocate(folders->count, sizeof *listed), names = {0};
    bool ok = true;
    for (size_t index = 0; ok && index < folders->count; index++) {
        ok = pxi_list_files(folders->items[index], &(pxi_listing){0}, &listed[index], error);
        paths_add_below(&names, "", &listed[index]);
    }
    pxi_paths_sort(&names);
    for (size_t at = 0; ok && at < names.count; at++) {
        const char *name = names.items[at];
        string_list paths = {0};
        for (size_t index = 0; index < folders->count; index++)
            if (paths_find(&listed[index], name))
                string_list_take(&paths, path_join(folders->items[index], name));
        if (paths.count > 1 && (!self->has_golden || paths_find(&listed[0], name))) {
            LIST_ADD(self->sets, (rendering_set){.name = must_copy(name), .paths = paths});
        } else {
            string_list_add(&self->unpaired, name);
            string_list_release(&paths);
        }
    }
    for (size_t index = 0; index < folders->count; index++)
        pxi_paths_release(&listed[index]);
    free(listed);
    pxi_paths_release(&names);
    return ok && (self->sets.count > 0 ||
                  pxi_fail(error, "no image has the same path in two of these folders"));
}

static bool check_operands(const string_list *operands, const char *output, const rule *rule_used,
                           pxi_error *error)
{
    const char *folder = NULL, *file = NULL;
    FOR_EACH (char *const, path, *operands) {
        if (access(*path, F_OK) != 0)
            return pxi_fail_errno(error, "%s: cannot open", *path);
        if (output && (pxi_same_file(output, *path) || rule_has_mask(rule_used, output)))
            return pxi_fail(error, "--output %s would overwrite an input", output);
        *(path_is_folder(*path) ? &folder : &file) = *path;
    }
    if (folder && file)
        return pxi_fail(error, "%s is a folder but %s is not; give all images, or all folders",
                        folder, file);
    return !folder || !output ||
           pxi_fail(error,
                    "a mask fits one picture, so --output is for images and not for folders");
}

static int by_path(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

bool renderings_list(renderings *self, const calibration_request *request, const rule *rule_used,
                     pxi_error *error)
{
    string_list operands = {0};
    if (request->golden)
        string_list_add(&operands, request->golden);
    string_list_add_all(&operands, request->renderings);
    // The order in which they were given must decide nothing, not even between equals.
    size_t first = request->golden != NULL;
    qsort(operands.items + first, operands.count - first, sizeof *operands.items, by_path);
    *self = (renderings){.layer = rule_used->layer,
                         .has_golden = request->golden != NULL,
                         .are_folders = path_is_folder(request->renderings[0])};
    bool ok = check_operands(&operands, request->mask_output, rule_used, error);
    if (self->are_folders) {
        ok = ok && pair_folders(self, &operands, error);
        string_list_release(&operands);
    } else {
        LIST_ADD(self->sets, (rendering_set){.paths = operands});
    }
    FOR_EACH (rendering_set, set, self->sets)
        ok = ok && check_sizes(set, self->layer, error);
    return ok;
}

void renderings_release(renderings *self)
{
    FOR_EACH (rendering_set, set, self->sets) {
        free(set->name);
        string_list_release(&set->paths);
    }
    free(self->sets.items);
    string_list_release(&self->unpaired);
}

bool renderings_visit(const renderings *self, bool both_ways,
                      bool (*visit)(void *context, const pairing *pair, pxi_error *error),
                      void *context, pxi_error *error)
{
    bool ok = true;
    FOR_EACH (const rendering_set, set, self->sets) {
        size_t count = set->paths.count;
        for (size_t at = 0; ok && at < (self->has_golden ? count : count * count); at++) {
            size_t golden = at / count, actual = at % count;
            if (both_ways ? actual == golden : actual <= golden)
                continue;
            pxi_image *ours = pxi_image_open_layer(set->paths.items[actual], self->layer, error);
            pxi_image *theirs =
                ours ? pxi_image_open_layer(set->paths.items[golden], self->layer, error) : NULL;
            ok = theirs && visit(context, &(pairing){set, ours, theirs}, error);
            pxi_image_close(theirs);
            pxi_image_close(ours);
        }
    }
    return ok;
}
