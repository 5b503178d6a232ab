// Chooses, among the accepted pictures of one image, the one that it is judged by.
#pragma once

#include "golden/store.h"

typedef struct pxi_closest {
    const pxi_golden *golden; // NULL if none is left to compare with
    pxi_result *result;       // of the comparison with it; the caller frees it
    const pxi_golden *lapsed; // an alternative that was passed over, since its basis is gone
} pxi_closest;

// An identical golden is the closest, then one that passes, then one of the same size. Among equals
// the lowest RMSE decides. In auto mode, one that is held exactly comes before all others that are
// not identical. The goldens are opened at the image's layer.
bool pxi_find_closest(const pxi_image *actual, const char *folder, pxi_goldens accepted,
                      const pxi_options *options, pxi_closest *closest, pxi_error *error);
pxi_result *pxi_compare_with_golden(const pxi_image *actual, const char *folder,
                                    const pxi_golden *golden, const pxi_options *options,
                                    pxi_error *error);
