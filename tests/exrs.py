"""Writes uncompressed EXR files byte by byte, without any EXR library."""
import re
import struct
import subprocess
from pathlib import Path

import numpy as np

from harness import BUILD, need

COMPRESSIONS = "none rle zips zip piz pxr24 b44 b44a dwaa dwab htj2k256 htj2k32".split()
TYPES = [np.dtype("<u4"), np.dtype("<f2"), np.dtype("<f4")]


def attribute(name, kind, value):
    return f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value


def named(pixels, names="RGBA"):
    """The channels of a height x width x channels array, by name."""
    return dict(zip(names, np.moveaxis(pixels, -1, 0)))


def build(channels, origin=(0, 0), display=None, compression=0, sampling=None, linear=False,
          extra=b""):
    """`channels` maps names to arrays of uint32, float16 or float32. The rows are never really
    compressed, whatever the header says. `sampling` maps names to the steps across and down at
    which their samples are kept."""
    names = sorted(channels)
    steps = {name: (sampling or {}).get(name, (1, 1)) for name in names}
    height, width = channels[names[0]].shape
    data = (*origin, origin[0] + width - 1, origin[1] + height - 1)
    listed = b"".join(name.encode() + struct.pack(
        "<xiB3xii", TYPES.index(channels[name].dtype), linear, *steps[name]) for name in names)
    header = b"".join([
        b"\x76\x2f\x31\x01\x02\0\0\0",
        attribute("channels", "chlist", listed + b"\0"),
        attribute("compression", "compression", bytes([compression])),
        attribute("dataWindow", "box2i", struct.pack("<4i", *data)),
        attribute("displayWindow", "box2i", struct.pack("<4i", *(display or data))),
        attribute("lineOrder", "lineOrder", b"\0"),
        attribute("pixelAspectRatio", "float", struct.pack("<f", 1)),
        attribute("screenWindowCenter", "v2f", bytes(8)),
        attribute("screenWindowWidth", "float", struct.pack("<f", 1)), extra, b"\0"])
    rows = [b"".join(channels[name][y, ::steps[name][0]].tobytes()
                     for name in names if y % steps[name][1] == 0) for y in range(height)]
    chunks = [struct.pack("<iI", origin[1] + y, len(row)) + row for y, row in enumerate(rows)]
    offsets = np.cumsum([len(header) + 8 * height, *map(len, chunks[:-1])], dtype="<u8")
    return header + offsets.tobytes() + b"".join(chunks)


def write(path, channels, **header):
    Path(path).write_bytes(build(channels, **header))
    return path


def tile(source, path, compression="none", size=(16, 8), *flags):
    """Converts with OpenEXR's own tool, which uses the C++ library and not the C one."""
    subprocess.run(["exrmaketiled", "-z", compression, "-t", *map(str, size), *flags, source, path],
                   check=True)
    return path


def library_version():
    """Of the OpenEXR that the tool was built with."""
    need("EXR")
    found = re.search(r"PXI_HAVE_EXR 1 // (.*)", (BUILD / "generated/optional.inc").read_text())
    return tuple(map(int, found[1].split(".")))


def convert(action, source, path, compression="none"):
    """Converts with OpenEXR's C++ library: see tests/exr_oracle.cpp."""
    need("EXR")
    subprocess.run([BUILD / "tests/exr-oracle", action, source, path,
                    str(COMPRESSIONS.index(compression))], check=True)
    return path


def join(path, **parts):
    words = [f"{source}::{name}" for name, source in parts.items()]
    subprocess.run(["exrmultipart", "-combine", "-i", *words, "-o", path], check=True,
                   stdout=subprocess.DEVNULL)
    return path
