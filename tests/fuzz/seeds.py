"""Writes sound inputs for each fuzz target to start from, in FOLDER/TARGET."""
import io
import re
import struct
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

import exrs
import pngs
from harness import ROOT, noise


def png():
    for alpha in (0, 1):
        pixels = noise(9, 40, 3 + alpha) // 64 * 64
        rows = b"".join(bytes([y % 5]) + row.tobytes() for y, row in enumerate(pixels))
        yield bytes([4 + alpha, 8, 0]) + rows
        for level, strategy in [(0, 0), (9, 0), (6, zlib.Z_FIXED), (6, zlib.Z_RLE),
                                (6, zlib.Z_HUFFMAN_ONLY)]:
            for size in (len(rows) // 8, len(rows)):
                packer = zlib.compressobj(level, wbits=-15, strategy=strategy)
                yield bytes([2 + alpha, 8, level]) + b"".join([
                    packer.compress(rows[:size // 2]), packer.flush(zlib.Z_BLOCK),
                    packer.compress(rows[size // 2:size]), packer.flush()])
        extras = [pngs.chunk(b"tEXt", b"Renderer\0one"), pngs.chunk(b"gAMA", bytes([0, 0, 9, 9])),
                  pngs.chunk(b"zTXt", b"a\0\0" + zlib.compress(b"b")), pngs.chunk(b"IDAT"),
                  pngs.chunk(b"PLTE", bytes(6)), pngs.chunk(b"tRNS", bytes(6)),
                  pngs.chunk(b"tIME", bytes(7)), pngs.chunk(b"eXIf", b"MM\0*")]
        for extra in extras:
            yield b"\0" + pngs.build(pixels[:3], before=extra)
            yield b"\0" + pngs.build(pixels[:3], after=extra)
    for mode in ("1", "P", "LA"):
        file = io.BytesIO()
        Image.fromarray(noise(5, 4)).convert(mode).save(file, "PNG")
        yield b"\0" + file.getvalue()


def pnm():
    yield from [b"P1\n# note\n3 2\n010 1 0 1\n", b"P2 2 2 1000 0 5 999 1000\n",
                b"P3\r\n1 2\r\n255\r\n1 2 3 4 5 255\r\n", b"P4 9 1\n\xaa\x80",
                b"P5 2 1 65535\n\1\2\3\4", b"P6 2 1 15\n\1\2\3\4\5\6",
                b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\nabcd",
                b"PF\n1 1\n-1.0\n" + bytes(12), b"Pf\n1 2\n1\n" + bytes(8)]


def exr():
    ramp = np.arange(96).reshape(8, 12) // 7
    halves = {name: ramp.astype("f2") for name in ("R", "G", "light.Y")}
    with tempfile.TemporaryDirectory() as folder:
        plain = exrs.write(f"{folder}/plain.exr", halves, origin=(-1, 2), display=(0, 0, 12, 9))
        mixed = exrs.write(f"{folder}/mixed.exr", {**halves, "Z": ramp.astype("f4"),
                                                   "id": ramp.astype("u4")})
        files = [plain, mixed, exrs.join(f"{folder}/parts.exr", first=mixed, second=mixed),
                 exrs.tile(plain, f"{folder}/levels.exr", "zip", (8, 8), "-m")]
        files += [exrs.tile(plain if "b44" in kind else mixed, f"{folder}/{kind}.exr", kind)
                  for kind in ("rle", "zip", "piz", "pxr24", "b44", "b44a")]
        for index, file in enumerate(files):
            yield bytes([index]) + Path(file).read_bytes()


def options():
    values = ["1", "0.5%", "1e-3", "1,2", "1,2,3,4", "0,10,30-32", "true", "flip,ssim", "1/4"]
    rows = "".join(path.read_text() for path in sorted(ROOT.glob("inspector/options/*.def")))
    for index, name in enumerate(re.findall(r'\.name = "(.*?)"', rows)):
        for command in ("diff", "capture", "test"):
            yield f"{command}\0--{name}\0{values[index % len(values)]}".encode()
    for line in ["diff a b --mode flip --max-flip 0.1 --ppd=30", "capture -o out -- program -x",
                 "diff --mode=ssim --min-ssim 0.9 --metrics yiq", "diff --mode driver -oa.png",
                 "diff --mode yiq --max-pixels 2% --ignore-antialiasing --hard-limit 9"]:
        yield line.replace(" ", "\0").encode()


def capture():
    protocol = (ROOT / "capture/protocol.h").read_text()
    magic = int(re.search(r"CAPTURE_MAGIC 0x([0-9a-f]+)", protocol)[1], 16)

    def record(kind, body=b"", text=b"", image=(0,) * 5):
        return (struct.pack("<9I", magic, kind, len(body), len(text), *image) + body + text +
                bytes(image[2] * image[3]))

    yield b"".join([record(1, bytes(4), b"gl\0egl\0one\0two\0"), record(3, bytes(12)),
                    record(4, struct.pack("<4IQ", 0, 0, 0, 0, 1), b"text\0id\0group\0"),
                    record(5, struct.pack("<4IQ", 0, 0, 0, 0, 9)), record(6, text=b"why\0"),
                    record(0x100, b"body", b"a\0"), record(7)])
    for pixel_format in range(1, 10):
        yield record(2, bytes(12), b"\0", (pixel_format, 3, 2, 48, pixel_format % 2))


for target in (png, pnm, exr, options, capture):
    seeds = Path(sys.argv[1], target.__name__)
    seeds.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target()):
        (seeds / str(number)).write_bytes(seed)
