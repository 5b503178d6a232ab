#include "golden/closest.h"

#include "golden/basis.h"
#include "image/image.h"

#include <stdlib.h>

typedef enum closeness {
    NOT_COMPARED,
    OF_ANOTHER_SIZE,
    DIFFERENT,
    TOLERATED,
    IDENTICAL,
} closeness;

static closeness closeness_of(const pxi_result *found)
{
    if (!found)
        return NOT_COMPARED;
    if (found->passed)
        return found->status == PXI_STATUS_IDENTICAL ? IDENTICAL : TOLERATED;
    return found->status == PXI_STATUS_SIZE_MISMATCH ? OF_ANOTHER_SIZE : DIFFERENT;
}

static bool is_closer(const pxi_result *found, const pxi_result *best)
{
    // The modes differ only in auto mode. There, no other renderer's picture may excuse a
    // difference from a golden that demands an exact match.
    if (best && found->mode != best->mode && closeness_of(found) != IDENTICAL)
        return found->mode == PXI_MODE_PIXEL;
    if (!best || closeness_of(found) != closeness_of(best))
        return closeness_of(found) > closeness_of(best);
    return found->rmse < best->rmse;
}

pxi_result *pxi_compare_with_golden(const pxi_image *actual, const char *folder,
                                    const pxi_golden *golden, const pxi_options *options,
                                    pxi_error *error)
{
    char *path = pxi_format_text(error, "%s/%s", folder, golden->file);
    pxi_image *image = path ? pxi_image_open_layer(path, actual->layer, error) : NULL;
    pxi_result *result = image ? pxi_compare(actual, image, options, error) : NULL;
    pxi_image_close(image);
    free(path);
    return result;
}

bool pxi_find_closest(const pxi_image *actual, const char *folder, pxi_goldens accepted,
                      const pxi_options *options, pxi_closest *closest, pxi_error *error)
{
    *closest = (pxi_closest){0};
    for (size_t index = 0; index < accepted.count && closeness_of(closest->result) != IDENTICAL;
         index++) {
        const pxi_golden *golden = &accepted.items[index];
        bool lapsed;
        if (!pxi_alternative_has_lapsed(folder, accepted, golden, &lapsed, error))
            return false;
        if (lapsed) {
            closest->lapsed = golden;
            continue;
        }
        pxi_result *found = pxi_compare_with_golden(actual, folder, golden, options, error);
        if (!found)
            return false;
        if (is_closer(found, closest->result)) {
            pxi_result_free(closest->result);
            closest->result = found;
            closest->golden = golden;
        } else {
            pxi_result_free(found);
        }
    }
    return true;
}
