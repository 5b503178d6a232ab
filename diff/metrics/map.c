#include "diff/metrics/map.h"

#include "diff/metrics/metric.h"
#include "image/png/write.h"

#include <math.h>
#include <stdlib.h>

const char *pxi_metric_name(pxi_metric metric)
{
    return (unsigned)metric < PXI_METRICS ? pxi_metric_methods[metric]->name : NULL;
}

bool pxi_map_levels(const pxi_result *result, pxi_metric metric, pxi_pixels *levels,
                    pxi_error *error)
{
    const float *map = pxi_result_map(result, metric);
    *levels = (pxi_pixels){0};
    if (!map)
        return pxi_fail(error, "the result has no such map; measure the metric with keep_maps");
    if (!pxi_pixels_allocate(levels, result->width, result->height, PXI_FORMAT_GREY8, error))
        return false;
    for (size_t index = 0; index < (size_t)result->width * result->height; index++)
        if (map[index] > 0)
            levels->data[index] = (uint8_t)PXI_MAX(map[index] * 255 + 0.5F, 1);
    return true;
}

// Black is kept for no error at all. From there lightness only rises, through violet and red to
// pale yellow, so the order holds under every common kind of colour blindness.
void pxi_map_palette(uint8_t palette[PXI_MAP_COLOURS][3])
{
    static const double stops[][3] = {
        {14, 10, 52}, {88, 24, 130}, {180, 50, 120}, {250, 135, 80}, {255, 250, 185}};
    const size_t spans = PXI_COUNT(stops) - 1;
    for (size_t level = 0; level < PXI_MAP_COLOURS; level++) {
        double along = (double)(level * spans) / (PXI_MAP_COLOURS - 1);
        size_t span = PXI_MIN((size_t)along, spans - 1);
        for (size_t channel = 0; channel < 3; channel++) {
            double from = stops[span][channel], to = stops[span + 1][channel];
            palette[level][channel] =
                level ? (uint8_t)lround(from + (to - from) * (along - (double)span)) : 0;
        }
    }
}

bool pxi_result_save_map(const pxi_result *result, pxi_metric metric, const char *path,
                         pxi_error *error)
{
    if (!path)
        return pxi_fail(error, "the map's path is NULL");
    uint8_t palette[PXI_MAP_COLOURS][3];
    pxi_map_palette(palette);
    const pxi_png_options options = {.palette = (const uint8_t(*)[3])palette,
                                     .palette_size = PXI_MAP_COLOURS};
    pxi_pixels levels;
    bool saved = pxi_map_levels(result, metric, &levels, error) &&
                 pxi_png_write(&levels, path, &options, error);
    free(levels.data);
    return saved;
}
