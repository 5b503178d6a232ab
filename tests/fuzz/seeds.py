"""Writes sound inputs for each fuzz target to start from, in FOLDER/TARGET."""
import io
import json
import re
import struct
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

import bitmaps
import encoders
import exrs
import pngs
import profiles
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
                  pngs.chunk(b"tIME", bytes(7)), pngs.chunk(b"eXIf", b"MM\0*"),
                  pngs.chunk(b"iCCP", b"a\0\0" + zlib.compress(bytes(200)))]
        for extra in extras:
            yield b"\0" + pngs.build(pixels[:3], before=extra)[8:]
            yield b"\0" + pngs.build(pixels[:3], after=extra)[8:]
    for mode in ("1", "P", "LA"):
        file = io.BytesIO()
        Image.fromarray(noise(5, 4)).convert(mode).save(file, "PNG")
        yield b"\0" + file.getvalue()[8:]


def pnm():
    yield from [b"P1\n# note\n3 2\n010 1 0 1\n", b"P2 2 2 1000 0 5 999 1000\n",
                b"P3\r\n1 2\r\n255\r\n1 2 3 4 5 255\r\n", b"P4 9 1\n\xaa\x80",
                b"P5 2 1 65535\n\1\2\3\4", b"P6 2 1 15\n\1\2\3\4\5\6",
                b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\nabcd",
                b"PF\n1 1\n-1.0\n" + bytes(12), b"Pf\n1 2\n1\n" + bytes(8),
                b"PH\n1 1\n-2e0\n" + bytes(6), encoders.pam(noise(2, 2, 2), "GRAYSCALE_ALPHA", 999)]


def formats():
    image = Image.fromarray(noise(17, 9) // 64 * 64)
    for mode, kind, options in [
            ("RGB", "JPEG", {}), ("L", "JPEG", {"optimize": True}), ("CMYK", "JPEG", {}),
            ("RGB", "JPEG", {"progressive": True}), ("RGB", "BMP", {}), ("P", "BMP", {}),
            ("1", "BMP", {}), ("P", "DIB", {}), ("RGB", "WEBP", {}),
            ("RGBA", "WEBP", {"lossless": True, "icc_profile": bytes(24), "exif": b"MM\0*"}),
            ("RGBA", "TGA", {"rle": True}), ("P", "TGA", {}), ("L", "TGA", {})]:
        file = io.BytesIO()
        image.convert(mode).save(file, kind, **options)
        yield file.getvalue()
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n"
    yield from (header + b"\x80" * 32, header + b"\2\2\0\x08" + b"\x88\x80" * 4)
    pixels, profile = noise(4, 2, 4), profiles.build(profiles.srgb_table(8))
    yield bitmaps.radiance(pixels[..., :3], "EXPOSURE=2", "GAMMA=2", "PRIMARIES=1 0 0 1 0 0 .3 .3")
    yield from (encoders.qoi(pixels), encoders.qoi(np.array(image) // 60))
    yield bitmaps.tga(pixels, (1, 2), (22, 10), 4)
    yield bitmaps.colour_bmp(pixels, size=124, space=b"DEBM", profile=profile)
    yield bitmaps.colour_bmp(pixels, size=108, compression=3, masks=bitmaps.ARGB_MASKS,
                             space=bitmaps.calibrated([0.5, 0.2, 0.1] * 3, [2] * 3))
    yield bitmaps.bmp(4, 2, 8, b"\0\3\0\1\0\0\0\0\0\2\2\0\2\1\0\1", bytes(8), 1)
    yield bitmaps.bmp(4, 1, 4, bytes(4), bytes(48), size=12)
    file = io.BytesIO()
    image.save(file, "JPEG", icc_profile=profile,
               exif=b"Exif\0\0II*\0" + struct.pack("<IHHHII", 8, 1, 0x112, 3, 1, 6))
    yield file.getvalue()
    yield from tiffs()


def tiffs():
    for channels, dtype in (1, "u1"), (2, "u2"), (3, "f2"), (4, "f4"), (4, "u1"):
        pixels = noise(5, 3, channels).astype(dtype)
        yield encoders.tiff(pixels, rows=2, order=">")
        yield encoders.tiff(pixels, planar=True, deflate=True, big=True)
        yield encoders.tiff(pixels, tile=(16, 16), deflate=True)
    indices = noise(5, 3, 2) % 4
    yield encoders.tiff(indices, bits=2, tags={262: [3], 320: range(12), 274: [3]})
    yield encoders.tiff(indices, bits=2, tags={262: [0], 301: range(4), 34675: bytes(24)})
    for mode, compression in ("RGB", "jpeg"), ("YCbCr", "jpeg"), ("1", "group4"), ("L", "tiff_lzw"):
        file = io.BytesIO()
        Image.fromarray(noise(9, 9)).convert(mode).save(file, "TIFF", compression=compression)
        yield file.getvalue()


def exr():
    ramp = np.arange(96).reshape(8, 12) // 7
    halves = {name: ramp.astype("f2") for name in ("R", "G", "light.Y")}
    with tempfile.TemporaryDirectory() as folder:
        plain = exrs.write(f"{folder}/plain.exr", halves, origin=(-1, 2), display=(0, 0, 12, 9))
        mixed = exrs.write(f"{folder}/mixed.exr", {**halves, "Z": ramp.astype("f4"),
                                                   "id": ramp.astype("u4")})
        sparse = exrs.write(f"{folder}/sparse.exr", halves, sampling={"R": (2, 2), "G": (3, 4)})
        files = [plain, mixed, sparse, exrs.join(f"{folder}/parts.exr", first=mixed, second=mixed),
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


def record(kind, body=b"", text=b"", image=(0,) * 5):
    protocol = (ROOT / "capture/protocol.h").read_text()
    magic = int(re.search(r"CAPTURE_MAGIC 0x([0-9a-f]+)", protocol)[1], 16)
    return (struct.pack("<10I", magic, kind, len(body), len(text), *image, 0) + body + text +
            bytes(image[2] * image[3]))


def session():
    def frame(index, name=b"", pixel_format=1):
        body = struct.pack("<5I", 0, index, 0, 0, 0)
        return record(2, body, name + b"\0", (pixel_format, 2, 1, 32, 1))

    start = record(1, struct.pack("<I", 1), b"gl\0egl\0one\0two\0why\0me\0") + record(3, bytes(20))
    end = record(3, struct.pack("<5I", 0, 1, 0, 0, 0)) + record(7)
    yield from (start + frame(1) + frame(1, pixel_format=other) + end for other in range(2, 10))
    yield start + frame(0, b"named") + frame(1) + end
    for kind in (0, 1):
        body = struct.pack("<4IQ", kind, 0, 0, 0, 1)
        yield start + record(4, body, b"text\0id\0group\0") + record(5, body) + frame(1) + end


def capture():
    yield b"".join([record(1, bytes(4), b"gl\0egl\0one\0two\0why\0me\0"), record(3, bytes(20)),
                    record(4, struct.pack("<4IQ", 0, 0, 0, 0, 1), b"text\0id\0group\0"),
                    record(5, struct.pack("<4IQ", 0, 0, 0, 0, 9)), record(6, text=b"why\0"),
                    record(0x100, b"body", b"a\0"), record(7)])
    for pixel_format in range(1, 10):
        yield record(2, bytes(20), b"\0", (pixel_format, 3, 2, 48, pixel_format % 2))


def suite():
    text = """version: 1
goldens: ../goldens
defaults: &shared {timeout: 60, tolerance: 2, env: {A: b}}
tests:
  - name: gears  # a comment
    capture: glxgears -geometry '300x300' "a b" c\\ d
    frames: [0, 30-32]
    mode: driver
    expect-fail: why
  - {<<: *shared, name: a/b, trace: a.trace, frames: 1, budget: {mean-gpu-ms: 14, stalls: 0}}
  - name: played
    capture: ./game
    steps: [wait stable 3, key ctrl+Left, type é x, "click 1,2 right double", "drag 1,2 3,4",
            scroll -2, resize 8x9, wait output a+, wait exit, shot end]
  - name: svg
    each: [assets/**/*.svg]
    matrix: {backend: [sw, gl], n: [1, 2]}
    run: [./render, "{backend}", "{file}", "{out}/{stem}.png", "{{n}}"]
    max-pixels: 0.01%
    ignore: [[1, 2, 3, 4], "5,6,7,8"]
    overrides: [{when: {backend: gl, variant: x}, skip: slow}]
  - name: shots
    images: >-
      build/*.png
    mode: flip
    max-flip: 0.1
    metrics: [ssim, yiq]
"""
    head, *tests = text.split("\n  - ")
    yield from (f"{head}\n  - {test}\n".encode() for test in tests)
    yield from (text.encode(), text.replace("\n", "\r\n").encode("utf-16"))


def results():
    box = {"x": 0, "y": 0, "width": 2, "height": 3}
    pixels = {
        "mode": "pixel", "rule": {"tolerance": "1", "hard-limit": "9"}, "width": 9, "height": 9,
        "depth": 8, "compared_pixels": 80, "differing_pixels": 5, "failing_pixels": 4,
        "allowed_pixels": 1, "region_count": 1, "max_delta": 9, "metrics": {"rmse": 1, "psnr": 9},
        "worst": {"x": 1, "y": 1, "actual": [1, 2, 3, 4], "golden": [1], "difference": [0]},
        "regions": [{**box, "pixels": 4, "max_delta": 9}], "golden": "t/a.png", "warnings": ["w"],
        "files": {"actual": "pixinspect-files/actual/t/a.png"}, "goldens_sha256": {"t/a.png": "0"}}
    said = [{"kind": "shifted", "text": "words", "count": 2, "frame": 1, "group": "g", **box}]
    kinds = [
        ("different", {**pixels, "approve": "pixinspect approve t", "causes": said}),
        ("different", {**pixels, "mode": "driver", "findings": said, "explanation": {"writes": [
            {"call": "glClear", "index": 1, "before": [0], "after": [1], "state": {"a": 1}}]}}),
        ("tolerated", {**pixels, "mode": "flip", "rule": {"max-flip": "0.1"}, "alpha_pixels": 1,
                       "metrics": {"flip": {"mean": 0.01}, "ssim": {"channels": [1]}, "yiq": {}},
                       "non_finite": {"actual": {"nan_pixels": 1, "box": box}}}),
        ("size-mismatch", {**pixels, "actual_size": box, "golden_size": box}),
        ("unstable", {"repeat": {**pixels, "run": 2}}), ("api-error", {"messages": said}),
        ("memory-error", {"memory": said}), ("error", {"error": "why"}),
        ("over-budget", {"budget": [{"limit": "stalls", "allowed": 0, "measured": 2}]}),
        ("crashed", {"reason": "why", "output": "a\nb", "command": "x", "rerun": "y"})]
    for status, keys in kinds:
        passed = status == "tolerated"
        result = {"name": "t/a", "test": "t", "passed": passed, "status": status, "seconds": 1,
                  "failures": [] if passed else [status], "matrix": {"n": "1"}, **keys}
        yield json.dumps({"schema": 1, "passed": passed, "kind": "suite", "variant": "v",
                          "counts": {status: 1}, "shard": {"index": 1, "count": 2}, "seconds": 1,
                          "approve_prefix": "pixinspect approve", "results": [result]}).encode()


for target in (png, pnm, formats, exr, options, capture, session, suite, results):
    seeds = Path(sys.argv[1], target.__name__)
    seeds.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target()):
        (seeds / str(number)).write_bytes(seed)
