"""Writes very large images quickly, from one band of 16 rows that is compressed only once.

`spot` adds to one pixel of the first band, and `rows` is a multiple of 16.
"""
import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH, BAND = 16384, 16


def band_of(spot: float) -> NDArray[np.float32]:
    """RGBA ramps from 0 to 0.8."""
    ramp = np.linspace(0, .8, WIDTH, dtype=np.float32)
    band = np.tile(np.stack([ramp, ramp[::-1], ramp / 2, ramp * 0 + 1], 1), (BAND, 1, 1))
    band[5, 900, 0] += spot
    return band


def write_pfm(path: Path, rows: int, spot: float) -> None:
    plain, first = (band_of(each)[::-1, :, :3].astype("<f4").tobytes() for each in (0, spot))
    with open(path, "wb") as file:
        file.write(f"PF\n{WIDTH} {rows}\n-1.0\n".encode())
        file.writelines([plain] * (rows // BAND - 1) + [first])


def zip_chunk(spot: float) -> bytes:
    lines = band_of(spot)[..., ::-1].transpose(0, 2, 1)
    stored = np.frombuffer(lines.astype("<f4").tobytes(), np.uint8)
    split = np.concatenate([stored[::2], stored[1::2]])
    return zlib.compress((np.diff(split, prepend=np.uint8(128)) + np.uint8(128)).tobytes(), 1)


def write_exr(path: Path, rows: int, spot: float) -> None:
    box, one = struct.pack("<4i", 0, 0, WIDTH - 1, rows - 1), struct.pack("<f", 1)
    channels = b"".join(struct.pack("<Bx4i", name, 2, 0, 1, 1) for name in b"ABGR") + b"\0"
    header = struct.pack("<2i", 20000630, 2) + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
        for name, kind, value in [
            ("channels", "chlist", channels), ("compression", "compression", b"\3"),
            ("dataWindow", "box2i", box), ("displayWindow", "box2i", box),
            ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", one),
            ("screenWindowCenter", "v2f", bytes(8)), ("screenWindowWidth", "float", one)]) + b"\0"
    bands = [zip_chunk(spot)] + [zip_chunk(0)] * (rows // BAND - 1)
    chunks = [struct.pack("<2i", BAND * at, len(data)) + data for at, data in enumerate(bands)]
    offsets = np.cumsum([len(header) + 8 * len(chunks), *map(len, chunks[:-1])])
    path.write_bytes(header + offsets.astype("<u8").tobytes() + b"".join(chunks))


def write_png(path: Path, rows: int, spot: float, depth: int) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(
            ">I", zlib.crc32(kind + data))

    adler, pieces = 1, [b"\x78\x01"]
    for each, count in (spot, 1), (0, rows // BAND - 1):
        samples = (band_of(each) * (2 ** depth - 1)).astype(f">u{depth // 8}")
        band = b"".join(b"\0" + row.tobytes() for row in samples)
        packer = zlib.compressobj(1, wbits=-15)
        pieces += [packer.compress(band) + packer.flush(zlib.Z_FULL_FLUSH)] * count
        for _ in range(count):
            adler = zlib.adler32(band, adler)
    pieces.append(b"\3\0" + struct.pack(">I", adler))
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", WIDTH, rows, depth, 6, 0, 0, 0))
        + b"".join(chunk(b"IDAT", piece) for piece in pieces) + chunk(b"IEND", b""))
