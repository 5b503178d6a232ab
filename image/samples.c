#include "image/samples.h"

pxi_format pxi_format_for_samples(unsigned channels, uint32_t maximum)
{
    bool shallow = 255 % maximum == 0;
    if (channels == 1)
        return shallow ? PXI_FORMAT_GREY8 : PXI_FORMAT_GREY16;
    if (channels == 3)
        return shallow ? PXI_FORMAT_RGB8 : PXI_FORMAT_RGB16;
    return shallow ? PXI_FORMAT_RGBA8 : PXI_FORMAT_RGBA16;
}

// Works from the end of the row, so that no pixel is overwritten before it has been moved.
static inline void spread(uint8_t *row, size_t width, size_t channels, size_t size,
                          const void *opaque)
{
    for (size_t x = width; x-- > 0;) {
        const uint8_t *from = row + x * channels * size;
        uint8_t rgba[4 * sizeof(float)];
        for (size_t colour = 0; colour < 3; colour++)
            memcpy(rgba + colour * size, from + (channels == 3 ? colour * size : 0), size);
        memcpy(rgba + 3 * size, channels == 2 ? from + size : opaque, size);
        memcpy(row + x * 4 * size, rgba, 4 * size);
    }
}

void pxi_spread_channels(uint8_t *row, size_t width, unsigned channels, pxi_format format)
{
    if (channels == pxi_format_channels(format))
        return;
    if (format == PXI_FORMAT_RGBA_FLOAT)
        spread(row, width, channels, sizeof(float), &(float){1});
    else if (format == PXI_FORMAT_RGBA16)
        spread(row, width, channels, sizeof(uint16_t), &(uint16_t){UINT16_MAX});
    else
        spread(row, width, channels, 1, &(uint8_t){UINT8_MAX});
}
