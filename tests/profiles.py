"""Builds ICC profiles byte by byte, without any colour library."""
import struct

import numpy as np

# Red, green and blue in XYZ under D50, as the published profiles have them.
SRGB = [(0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.71410)]
DISPLAY_P3 = [(0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189),
              (0.15710, 0.06657, 0.78407)]
D50 = (0.9642, 1, 0.8249)


def fixed(values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def power(gamma):
    return b"curv" + struct.pack(">4xIH2x", 1, round(gamma * 256))


def srgb_table(points=1024):
    samples = np.linspace(0, 1, points)
    light = np.where(samples < 0.04045, samples / 12.92, ((samples + 0.055) / 1.055) ** 2.4)
    return b"curv" + struct.pack(">4xI", points) + np.round(light * 65535).astype(">u2").tobytes()


def build(curves=None, primaries=SRGB, name="sRGB", year=2020):
    """`curves` is one for all channels or a list of three. Without primaries it is for grey."""
    curves = curves or srgb_table()
    curves = curves if isinstance(curves, list) else [curves] * 3
    text = name.encode().ljust(40, b"\0")
    tags = {b"desc": b"desc" + struct.pack(">4xI", len(text)) + text + bytes(80),
            b"wtpt": b"XYZ " + bytes(4) + fixed(D50)}
    for letter, xyz, curve in zip((b"r", b"g", b"b"), primaries or [], curves):
        tags |= {letter + b"XYZ": b"XYZ " + bytes(4) + fixed(xyz), letter + b"TRC": curve}
    if not primaries:
        tags[b"kTRC"] = curves[0]
    table, data, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for key, value in tags.items():
        table += key + struct.pack(">II", start + len(data), len(value))
        data += value
    header = struct.pack(">I4xI4s4s4s6H4s28x", start + len(data), 0x02100000, b"mntr",
                         b"RGB " if primaries else b"GRAY", b"XYZ ", year, 1, 1, 0, 0, 0, b"acsp")
    return (header + fixed(D50)).ljust(128, b"\0") + table + data
