// FLIP's kernels, for the includer's vectors. The constants are those of the FLIP papers.
#pragma once

#include "diff/metrics/kernels/kernels.h"
#include "diff/metrics/kernels/vector.h"

// Four sums at once hide the latency of each addition.
TARGET PXI_INLINE void filter_groups(const pxi_filter *filter, bool odd, const float *from,
                                     ptrdiff_t step, size_t count, float *to)
{
    for (size_t x = 0; x < count; x += 4 * LANES) {
        floats sums[4] = {0};
        for (ptrdiff_t tap = filter->radius; tap > 0; tap--) {
            const float *before = from + x - tap * step, *after = from + x + tap * step;
#pragma GCC unroll 4
            for (size_t part = 0; part < 4; part++) {
                floats left = load(before + part * LANES), right = load(after + part * LANES);
                sums[part] += (odd ? left - right : left + right) * filter->weights[tap];
            }
        }
#pragma GCC unroll 4
        for (size_t part = 0; part < 4; part++)
            store(to + x + part * LANES,
                  sums[part] + load(from + x + part * LANES) * filter->weights[0]);
    }
}

TARGET static void apply_filter(const pxi_filter *filter, const float *from, ptrdiff_t step,
                                size_t count, float *to)
{
    if (filter->odd)
        filter_groups(filter, true, from, step, count, to);
    else
        filter_groups(filter, false, from, step, count, to);
}

typedef struct triple {
    floats first, second, third;
} triple;

// From linear sRGB to XYZ, relative to the D65 white.
TARGET PXI_INLINE triple to_xyz(floats red, floats green, floats blue)
{
    return (triple){0.433895F * red + 0.376242F * green + 0.189862F * blue,
                    0.212637F * red + 0.715183F * green + 0.072180F * blue,
                    0.017752F * red + 0.109466F * green + 0.872782F * blue};
}

// Narkowicz's fit of the ACES curve, which has reached 1 long before the clamp.
TARGET PXI_INLINE floats tone_map(floats light)
{
    floats x = 0.6F * clamp(light, 1000);
    return clamp(x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F), 1);
}

// YCxCz without its scales and offset, which filtering would carry through unchanged.
TARGET static void to_opponent(const float *rgb, size_t stride, size_t count, float exposure,
                               float *to)
{
    for (size_t x = 0; x < count; x += LANES) {
        floats red = load(rgb + x), green = load(rgb + stride + x),
               blue = load(rgb + 2 * stride + x);
        triple xyz = exposure > 0 ? to_xyz(tone_map(red * exposure), tone_map(green * exposure),
                                           tone_map(blue * exposure))
                                  : to_xyz(red, green, blue);
        store(to + x, xyz.second);
        store(to + stride + x, xyz.first - xyz.second);
        store(to + 2 * stride + x, xyz.second - xyz.third);
    }
}

TARGET PXI_INLINE floats lab_curve(floats value)
{
    const float knee = 216 / 24389.0F;
    return choose(value > knee, cube_root(larger(value, all(knee))),
                  value * (841 / 108.0F) + 4 / 29.0F);
}

// The filtered colour, clamped to the gamut, in CIELAB with Hunt's dimming of dark colours.
TARGET PXI_INLINE triple perceived_colour(const float *signals, size_t stride)
{
    floats y = load(signals + PXI_FLIP_LUMINANCE * stride);
    floats x = y + load(signals + PXI_FLIP_RED_GREEN * stride);
    floats z = y - (load(signals + PXI_FLIP_BLUE_YELLOW_WIDE * stride) +
                    load(signals + PXI_FLIP_BLUE_YELLOW_NARROW * stride));
    triple xyz = to_xyz(clamp(3.080342F * x - 1.537399F * y - 0.542943F * z, 1),
                        clamp(-0.921178F * x + 1.875930F * y + 0.045248F * z, 1),
                        clamp(0.052881F * x - 0.204011F * y + 1.151130F * z, 1));
    floats curved_y = lab_curve(xyz.second), lightness = 116 * curved_y - 16;
    return (triple){lightness, 5 * lightness * (lab_curve(xyz.first) - curved_y),
                    2 * lightness * (curved_y - lab_curve(xyz.third))};
}

// The HyAB distance, compressed and then spread so that most of the range goes to small errors.
TARGET PXI_INLINE floats colour_error(triple actual, triple golden)
{
    const float green_to_blue = 41.2761F, knee = 0.4F * green_to_blue, at_knee = 0.95F;
    floats distance = power(magnitude(actual.first - golden.first) +
                                length(actual.second - golden.second, actual.third - golden.third),
                            all(0.7F));
    return choose(distance < knee, distance * (at_knee / knee),
                  at_knee + (distance - knee) * ((1 - at_knee) / (green_to_blue - knee)));
}

// How much a feature's strength differs, given its response across; the one down comes next.
TARGET PXI_INLINE floats feature_change(const float *actual, const float *golden, size_t stride)
{
    return magnitude(length(load(actual), load(actual + stride)) -
                     length(load(golden), load(golden + stride)));
}

TARGET static void raise_errors(const float *actual, const float *golden, size_t stride,
                                size_t count, float *errors)
{
    const size_t edge = PXI_FLIP_EDGE_X * stride, point = PXI_FLIP_POINT_X * stride;
    for (size_t x = 0; x < count; x += LANES, actual += LANES, golden += LANES) {
        floats colour =
            colour_error(perceived_colour(actual, stride), perceived_colour(golden, stride));
        floats feature =
            0.707106781F * larger(feature_change(actual + edge, golden + edge, stride),
                                  feature_change(actual + point, golden + point, stride));
        floats error = power(colour, clamp(1 - SQUARE_ROOT(feature), 1));
        store(errors + x, larger(load(errors + x), clamp(error, 1)));
    }
}
