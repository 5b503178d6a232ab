#include "image/exr/samples.h"

#include "image/bytes.h"
#include "image/kernels/kernels.h"
#include "image/samples.h"

// Fills floats that are `step` apart. False for a whole number that a float would round.
static bool convert(const uint8_t *from, exr_pixel_type_t type, size_t count, float *to,
                    size_t step)
{
    for (size_t x = 0; x < count; x++, to += step) {
        if (type == EXR_PIXEL_HALF) {
            *to = pxi_float_from_half((uint16_t)(from[2 * x] | from[2 * x + 1] << 8));
            continue;
        }
        uint32_t bits;
        memcpy(&bits, from + 4 * x, sizeof bits);
        bits = pxi_convert_little32(bits);
        *to = type == EXR_PIXEL_FLOAT ? pxi_float_from_bits(bits) : (float)bits;
        if (type == EXR_PIXEL_UINT && (double)*to != bits)
            return false;
    }
    return true;
}

static size_t sample_size(const exr_attr_chlist_entry_t *channel)
{
    return channel->pixel_type == EXR_PIXEL_HALF ? 2 : 4;
}

// The window is a whole number of samples, and starts on one.
size_t pxi_exr_bytes_in_row(const exr_attr_chlist_entry_t *channel, size_t width, uint64_t y)
{
    return y % (uint64_t)channel->y_sampling
               ? 0
               : width / (size_t)channel->x_sampling * sample_size(channel);
}

// A subsampled channel's sample stands for the pixels up to the next one, rightwards and down.
static bool take_row(const exr_attr_chlist_entry_t *channel, const uint8_t *from, size_t size,
                     size_t width, const float *above, float *to)
{
    size_t step = (size_t)channel->x_sampling;
    if (size && !convert(from, channel->pixel_type, width / step, to, 4 * step))
        return false;
    for (size_t x = 0; (step > 1 || !size) && x < width; x++)
        to[4 * x] = size ? to[4 * (x - x % step)] : above[4 * x];
    return true;
}

// The usual case, which has a kernel: the colours and any alpha are halves at every pixel.
static bool has_only_halves(const pxi_exr_file *file)
{
    for (size_t place = 0; place < 4; place++) {
        if (file->sources[place] == PXI_EXR_ABSENT)
            return place == 3;
        const exr_attr_chlist_entry_t *channel = &file->channels->entries[file->sources[place]];
        if (channel->pixel_type != EXR_PIXEL_HALF || channel->x_sampling != 1 ||
            channel->y_sampling != 1)
            return false;
    }
    return true;
}

// A chunk holds row after row, and each row one channel after another.
bool pxi_exr_take_samples(const pxi_exr_file *file, const pxi_exr_place *at, const uint8_t *from,
                          const pxi_pixels *rows, pxi_error *error)
{
    const bool only_halves = has_only_halves(file);
    for (uint32_t y = 0; y < at->height; y++) {
        float *to = (float *)pxi_pixels_row(rows, y) + 4 * at->left;
        // Until it is overwritten, the last row is still the previous chunk's.
        const float *above =
            (float *)pxi_pixels_row(rows, (y ? y : rows->height) - 1) + 4 * at->left;
        const uint8_t *starts[4] = {0};
        for (int index = 0; index < file->channels->num_channels; index++) {
            const exr_attr_chlist_entry_t *channel = &file->channels->entries[index];
            size_t size = pxi_exr_bytes_in_row(channel, at->width, at->top + y);
            for (size_t place = 0; place < 4; place++) {
                if (file->sources[place] != index)
                    continue;
                starts[place] = from;
                if (!only_halves &&
                    !take_row(channel, from, size, at->width, above + place, to + place))
                    return pxi_fail(error,
                                    "%s: channel %s has integers too large to compare exactly",
                                    file->image->name, channel->name.str);
            }
            from += size;
        }
        if (only_halves)
            pxi_image_kernels_in_use()->join_halves(to, starts, at->width);
    }
    return true;
}
