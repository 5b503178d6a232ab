"""FLIP as its papers define it, in doubles and with whole two-dimensional filters."""
import numpy as np
from scipy.ndimage import correlate

RGB_TO_XYZ = np.array([[10135552, 8788810, 4435075], [2613072, 8788810, 887015],
                       [1425312, 8788810, 70074185]], dtype=float)
RGB_TO_XYZ /= RGB_TO_XYZ.sum(axis=1, keepdims=True)  # relative to white
DEFAULT_PPD = 3840 * np.pi / 180


def from_srgb(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def hunt_lab(rgb):
    xyz = np.asarray(rgb, dtype=float) @ RGB_TO_XYZ.T
    curved = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz / (3 * (6 / 29) ** 2) + 4 / 29)
    x, y, z = np.moveaxis(curved, -1, 0)
    lightness = 116 * y - 16
    return np.stack([lightness, lightness * 5 * (x - y), lightness * 2 * (y - z)], axis=-1)


def hyab(first, second):
    apart = first - second
    return abs(apart[..., 0]) + np.hypot(apart[..., 1], apart[..., 2])


def grid(radius):
    return np.meshgrid(*[np.arange(-radius, radius + 1)] * 2)


def perceived_colours(rgb, ppd):
    across, down = grid(int(np.ceil(3 * np.sqrt(0.04 / (2 * np.pi ** 2)) * ppd)))
    squared = (across ** 2 + down ** 2) / ppd ** 2
    x, y, z = np.moveaxis(rgb @ RGB_TO_XYZ.T, -1, 0)
    seen = []
    for plane, terms in [(y, [(1, 0.0047)]), (x - y, [(1, 0.0053)]),
                         (y - z, [(34.1, 0.04), (13.5, 0.025)])]:
        kernel = sum(a * np.sqrt(np.pi / b) * np.exp(-np.pi ** 2 * squared / b) for a, b in terms)
        seen.append(correlate(plane, kernel / kernel.sum(), mode="nearest"))
    xyz = np.stack([seen[0] + seen[1], seen[0], seen[0] - seen[2]], axis=-1)
    return hunt_lab(np.clip(xyz @ np.linalg.inv(RGB_TO_XYZ).T, 0, 1))


def features(rgb, ppd):
    deviation = 0.041 * ppd
    across, down = grid(int(np.ceil(3 * deviation)))
    bell = np.exp(-(across ** 2 + down ** 2) / (2 * deviation ** 2))
    luminance = rgb @ RGB_TO_XYZ[1]
    strengths = []
    for kernel in (-across * bell, (across ** 2 / deviation ** 2 - 1) * bell):
        kernel = kernel / np.where(kernel > 0, kernel[kernel > 0].sum(), -kernel[kernel < 0].sum())
        strengths.append(np.hypot(correlate(luminance, kernel, mode="nearest"),
                                  correlate(luminance, kernel.T, mode="nearest")))
    return np.array(strengths)


def flip(actual, golden, ppd=DEFAULT_PPD):
    """The error map of two images of linear light from 0 to 1."""
    distance = hyab(perceived_colours(actual, ppd), perceived_colours(golden, ppd)) ** 0.7
    largest = hyab(hunt_lab([0, 1, 0]), hunt_lab([0, 0, 1])) ** 0.7
    colour = np.interp(distance, [0, 0.4 * largest, largest], [0, 0.95, 1])
    feature = abs(features(actual, ppd) - features(golden, ppd)).max(axis=0) / np.sqrt(2)
    return colour ** (1 - np.sqrt(feature))


def hdr_flip(actual, golden, ppd=DEFAULT_PPD):
    def aces(light):
        x = 0.6 * light
        return np.clip(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0, 1)

    bright = max(np.roots([2.51 - 0.85 * 2.43, 0.03 - 0.85 * 0.59, -0.85 * 0.14])) / 0.6
    luminance = np.sort(golden @ [0.2126, 0.7152, 0.0722], axis=None)
    start, stop = np.log2(bright / luminance[[-1, luminance.size // 2]])
    scales = 2 ** np.linspace(start, stop, max(2, int(np.ceil(stop - start))))
    return np.max([flip(aces(actual * by), aces(golden * by), ppd) for by in scales], axis=0)


def weighted_quantile(errors, share):
    ordered = np.sort(errors, axis=None)
    return ordered[np.searchsorted(np.cumsum(ordered), share * ordered.sum(), side="right")]
