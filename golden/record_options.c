#include "golden/record_options.h"

#include "base/size.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>

// With as few digits as give the same number back.
static void print_number(FILE *stream, const char *name, double number, const char *unit)
{
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    fprintf(stream, "%s=%s%s\n", name, text, unit);
}

static void print_limits(FILE *stream, const pxi_options *from)
{
    const struct {
        bool is_set;
        const char *name;
        double number;
        const char *unit;
    } rows[] = {
        {from->tolerance != 0, "tolerance", from->tolerance, ""},
        {from->max_pixels != 0, "max-pixels", PXI_MIN(from->max_pixels, PXI_MAX_PIXELS), ""},
        {from->max_pixels_percent != 0, "max-pixels", from->max_pixels_percent, "%"},
        {from->has_hard_limit, "hard-limit", from->hard_limit, ""},
        {true, "max-flip", from->max_flip, ""},
        {from->pixels_per_degree != 0, "ppd", from->pixels_per_degree, ""},
        {from->has_min_ssim, "min-ssim", from->min_ssim, ""},
        {true, "yiq-threshold", from->yiq_threshold, ""},
    };
    for (size_t index = 0; index < PXI_COUNT(rows); index++)
        if (rows[index].is_set)
            print_number(stream, rows[index].name, rows[index].number, rows[index].unit);
}

bool pxi_print_options(FILE *stream, const pxi_options *options, const char *layer,
                       pxi_error *error)
{
    // The test's own locale may have a decimal comma.
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain)
        return pxi_fail_memory(error);
    locale_t own = uselocale(plain);
    print_limits(stream, options);
    uselocale(own);
    freelocale(plain);

    if (options->mode != PXI_MODE_PIXEL)
        fprintf(stream, "mode=%u\n", (unsigned)options->mode);
    if (layer && *layer)
        fprintf(stream, "layer=%s\n", layer);
    fprintf(stream, "%s%s%s%s", options->ignore_hidden ? "ignore-hidden=true\n" : "",
            options->ignore_metadata ? "ignore-metadata=true\n" : "",
            options->ignore_antialiasing ? "ignore-antialiasing=true\n" : "",
            options->no_causes ? "no-causes=true\n" : "");
    for (unsigned metric = 0; metric < sizeof options->metrics * CHAR_BIT; metric++)
        if (options->metrics & PXI_METRIC_BIT(metric))
            fprintf(stream, "metrics=%u\n", metric);
    // Unlike the tool, the library takes rectangles that are endless.
    for (size_t index = 0; options->ignore && index < options->ignore_count; index++) {
        const pxi_rectangle *box = &options->ignore[index];
        fprintf(stream, "ignore=%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 "\n", box->x, box->y,
                PXI_MIN(box->width, PXI_MAX_SIDE), PXI_MIN(box->height, PXI_MAX_SIDE));
    }
    return true;
}
