#include "inspector/compare/pixel_list.h"

#include "diff/scan.h"

// Whole numbers by hand, because printf() would take most of the time for millions of pixels.
static char *append_field(char *end, double value)
{
    if (!(fabs(value) < 1e9) || value != (int32_t)value)
        return end + (isnan(value) ? sprintf(end, "nan,") : sprintf(end, "%.9g,", value));
    if (value < 0)
        *end++ = '-';
    char digits[10];
    size_t count = 0;
    for (uint32_t rest = (uint32_t)fabs(value); rest || !count; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count)
        *end++ = digits[--count];
    *end++ = ',';
    return end;
}

static bool list_row(void *context, const pxi_row *row, pxi_error *error)
{
    FILE *stream = context;
    if (!row->differs)
        return true;
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        double fields[11] = {(double)x, row->y, [10] = pxi_row_delta(row, x)};
        pxi_read_pixel(row->actual, row->format, x, fields + 2);
        pxi_read_pixel(row->golden, row->format, x, fields + 6);
        char line[PXI_COUNT(fields) * 24], *end = line;
        for (size_t index = 0; index < PXI_COUNT(fields); index++)
            end = append_field(end, fields[index]);
        end[-1] = '\n';
        fwrite(line, 1, (size_t)(end - line), stream);
    }
    return !ferror(stream) || pxi_fail_errno(error, "cannot write the list of pixels");
}

bool pixel_list_print(FILE *stream, const pxi_image *actual, const pxi_image *golden,
                      const pxi_options *options, pxi_error *error)
{
    fputs("x,y,actual_r,actual_g,actual_b,actual_a,golden_r,golden_g,golden_b,golden_a,delta\n",
          stream);
    return pxi_scan(actual, golden, options, false, list_row, stream, error);
}
