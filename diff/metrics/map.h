// Pictures of where a metric finds error. Compare with `keep_maps` to have them.
#pragma once

#include "image/pixels.h"

#define PXI_MAP_COLOURS 256

// "flip", "ssim" or "yiq"; NULL past the last metric.
const char *pxi_metric_name(pxi_metric metric);

// The map as GREY8, from 0 for no error to 255 for an error of 1. Any error at all is at least 1.
// Release with free(levels->data).
bool pxi_map_levels(const pxi_result *result, pxi_metric metric, pxi_pixels *levels,
                    pxi_error *error);
// The colours that pxi_result_save_map() gives those levels.
void pxi_map_palette(uint8_t palette[PXI_MAP_COLOURS][3]);
