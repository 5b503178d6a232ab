"""Builds BMP, TGA and Radiance files byte by byte, for the headers that Pillow does not write."""
import struct

import numpy as np

ARGB_MASKS = (0xff0000, 0xff00, 0xff, 0xff000000)


def bmp(width, height, bits, data, palette=b"", compression=0, size=40, masks=(0, 0, 0, 0),
        space=b"", profile=b"", density=(0, 0), used=0):
    """`space` is the V4 header from the kind of colour space on. `size` 12 is OS/2's header."""
    if size == 12:
        info = struct.pack("<IHHHH", size, width, height, 1, bits)
    else:
        info = struct.pack("<IiiHHIIiiII4I52s4xII4x", size, width, height, 1, bits, compression,
                           len(data), *density, used, 0, *masks, space,
                           size + len(palette) + len(data), len(profile))[:size]
    start = 14 + len(info) + len(palette)
    total = start + len(data) + len(profile)
    return b"BM" + struct.pack("<I4xI", total, start) + info + palette + data + profile


def colour_bmp(pixels, **header):
    """`pixels` is RGB or RGBA, with rows that need no padding."""
    height, width, channels = pixels.shape
    stored = pixels[::-1, :, [2, 1, 0, 3][:channels]]
    return bmp(width, height, 8 * channels, stored.tobytes(), **header)


def calibrated(primaries, gammas):
    """A V4 colour space, from X, Y and Z of red, green and blue."""
    return struct.pack("<4x9i3I", *(round(value * 2 ** 30) for value in primaries),
                       *(round(gamma * 65536) for gamma in gammas))


def tga(pixels, aspect=(0, 0), gamma=(0, 0), alpha_kind=0, table=b""):
    """A file with an extension area, from RGB or RGBA pixels."""
    height, width, channels = pixels.shape
    data = struct.pack("<2xB9xHHBB", 2, width, height, 8 * channels, 0x20 | 8 * (channels == 4))
    data += pixels[..., [2, 1, 0, 3][:channels]].tobytes()
    area = struct.pack("<H472x4HI8xB", 495, *aspect, *gamma, len(data) * bool(table), alpha_kind)
    return data + table + area + struct.pack("<I4x", len(data + table)) + b"TRUEVISION-XFILE.\0"


def radiance(pixels, *lines):
    """Each mantissa is a sample, and the exponent makes it 1/256 of that."""
    height, width, _ = pixels.shape
    header = ["#?RADIANCE", "FORMAT=32-bit_rle_rgbe", *lines, "", f"-Y {height} +X {width}", ""]
    exponents = np.full((height, width), 128, np.uint8)
    return "\n".join(header).encode() + np.dstack([pixels, exponents]).tobytes()
