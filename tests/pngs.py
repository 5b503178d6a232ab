"""Builds and takes apart PNG files byte by byte, for the cases that no encoder would write."""
import struct
import zlib

import numpy as np

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}


def chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def header(width, height, depth=8, colour_type=2):
    return SIGNATURE + chunk(
        b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0))


def scanlines(pixels):
    stored = pixels.astype(pixels.dtype.newbyteorder(">"))
    return b"".join(b"\0" + row.tobytes() for row in stored)


def compress(data, window):
    """A window of fewer than 15 bits leaves the file to libpng, instead of the fast reader."""
    packer = zlib.compressobj(wbits=window)
    return packer.compress(data) + packer.flush()


def build(pixels, before=b"", after=b"", data=None):
    """`pixels` is height x width x channels, uint8 or uint16. `data` replaces the IDAT chunks."""
    pixels = np.asarray(pixels)
    height, width, channels = pixels.shape
    if data is None:
        data = chunk(b"IDAT", zlib.compress(scanlines(pixels)))
    return (header(width, height, 8 * pixels.itemsize, COLOUR_TYPES[channels]) + before + data +
            after + chunk(b"IEND"))


def write(path, pixels, **parts):
    with open(path, "wb") as file:
        file.write(build(pixels, **parts))
    return path
