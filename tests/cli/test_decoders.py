"""No reader makes up a pixel, drops one, or passes over a second image."""
import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import bitmaps
import exrs
import pngs
from decoding import assert_reads_as, put, refusal
from harness import load, noise, run, run_json, save
from suites import bless, gate, write_tests

PIXELS = noise(40, 32)
END_OF_JPEG = b"\xff\xd9"


def encoded(kind, mode="RGB", **options):
    buffer = io.BytesIO()
    Image.fromarray(PIXELS).convert(mode).save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg_reads_as_pillow_reads_it(mode, progressive):
    name = put(encoded("JPEG", mode, progressive=progressive))
    run("diff", name, save("good.png", load(name)), "--tolerance", int(mode == "CMYK"), expect=0)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_scan_that_stops_early(progressive):
    data = encoded("JPEG", progressive=progressive)
    for missing in (4, 40, 100):
        assert "truncated" in refusal(data[:-missing] + END_OF_JPEG)


def test_a_progressive_jpeg_without_its_last_scans():
    scans = encoded("JPEG", progressive=True).split(b"\xff\xda")
    assert len(scans) == 11
    for count in range(2, len(scans)):
        assert "scans are missing" in refusal(b"\xff\xda".join(scans[:count]) + END_OF_JPEG)


def test_a_jpeg_with_damaged_headers():
    data = encoded("JPEG")
    counts = data.index(b"\xff\xc4") + 5
    assert "Huffman table" in refusal(data[:counts] + b"\xff" * 16 + data[counts + 16:])
    assert "damaged" in refusal(data[:data.index(b"\xff\xda")] + END_OF_JPEG)
    assert "arithmetic" in refusal(data.replace(b"\xff\xc0", b"\xff\xc9", 1))


def test_a_cut_jpeg_cannot_be_approved():
    write_tests({"name": "t", "images": put(encoded("JPEG")[:-200] + END_OF_JPEG, "frame.jpg")})
    gate(expect=2)
    run("approve", "--all")
    assert not list(Path().glob("goldens/**/*.jpg"))


@pytest.mark.parametrize("bits", [1, 4, 8])
@pytest.mark.parametrize("size", [12, 16, 40, 64, 124])
def test_every_entry_of_a_bmp_palette(bits, size):
    colours = noise(1 << bits, 1)[0]
    indices = np.arange(256) % len(colours)
    packed = np.packbits(np.unpackbits(indices.astype("u1")[:, None], axis=1)[:, 8 - bits:])
    palette = np.pad(colours[:, ::-1], ((0, 0), (0, size > 12))).tobytes()
    data = bitmaps.bmp(256, 1, bits, packed.tobytes(), palette, size=size)
    assert_reads_as(data, colours[None, indices])


RED, GREEN, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 0, 0)
RED_AND_GREEN = b"\0\0\xff\0\0\xff\0\0"


def indexed_tga(indices, first=0):
    header = struct.pack("<xBBHHB4xHHBx", 1, 1, first, 2, 24, len(indices), 1, 8)
    return header + b"\0\0\xff\0\xff\0" + bytes(indices)


@pytest.mark.parametrize("data", [
    bitmaps.bmp(1, 1, 8, b"\2\0\0\0", RED_AND_GREEN),
    bitmaps.bmp(1, 1, 8, b"\1\0\0\0", RED_AND_GREEN, used=1),
    bitmaps.bmp(1, 1, 4, b"\x20\0\0\0", bytes(6), size=12),
    bitmaps.bmp(1, 1, 8, b"\1\2\0\1", RED_AND_GREEN, compression=1),
    indexed_tga([2]), indexed_tga([4], first=5),
], ids=["bmp", "bmp-used", "os2", "bmp-runs", "tga", "tga-below"])
def test_an_index_outside_the_palette(data):
    assert "not in the palette" in refusal(data)


def test_a_tga_palette_that_does_not_start_at_0():
    assert_reads_as(indexed_tga([6, 5], first=5), [[GREEN, RED]])


def test_tga_columns_from_the_right():
    data = bytearray(encoded("TGA"))
    data[17] |= 0x10
    assert_reads_as(data, PIXELS[:, ::-1])


def test_tga_with_5_bits_and_with_grey_and_alpha():
    header = struct.pack("<2xB9xHHBx", 2, 1, 1, 16)
    assert_reads_as(header + struct.pack("<H", 31 << 10 | 16 << 5 | 1), [[(255, 131, 8)]])
    assert_reads_as(encoded("TGA", "LA"), load(io.BytesIO(encoded("TGA", "LA"))))


@pytest.mark.parametrize("bits, compression, runs", [
    (8, 1, b"\0\3\0\1\0\0" b"\1\1" b"\0\0" b"\0\2\2\0" b"\2\1" b"\0\1"),
    (4, 2, b"\0\3\x01\x00" b"\1\x10" b"\0\0" b"\0\2\2\0" b"\2\x11" b"\0\1")])
def test_bmp_runs(bits, compression, runs):
    def build(data):
        return bitmaps.bmp(4, 2, bits, data, RED_AND_GREEN, compression)

    assert_reads_as(build(runs), [[CLEAR, CLEAR, GREEN, GREEN], [RED, GREEN, RED, GREEN]])
    assert "truncated" in refusal(build(runs[:-2]))
    assert "outside the image" in refusal(build(b"\x09\0\0\1"))


def test_bmp_masks():
    def build(bits, pixel, masks):
        return bitmaps.bmp(1, 1, bits, struct.pack("<I", pixel), compression=3, size=108,
                           masks=masks)

    assert_reads_as(build(16, 31 << 11 | 32 << 5 | 1, (0xf800, 0x7e0, 0x1f, 0)), [[(255, 130, 8)]])
    ten_bits = build(32, 3 << 30 | 1023 << 20 | 1, (1023 << 20, 1023 << 10, 1023, 3 << 30))
    assert_reads_as(ten_bits, np.array([[(65535, 0, 64)]], np.uint16))
    assert "mask" in refusal(build(16, 0, (0x505, 0, 0, 0)))


def with_alpha(value):
    return np.dstack([PIXELS, np.full(PIXELS.shape[:2], value, np.uint8)])


@pytest.mark.parametrize("compression", [0, 3])
def test_a_declared_bmp_alpha_of_0_is_transparent(compression):
    assert_reads_as(bitmaps.colour_bmp(with_alpha(0), size=124, compression=compression,
                                       masks=bitmaps.ARGB_MASKS), with_alpha(0))


def test_an_undeclared_bmp_alpha_of_0_does_not_equal_an_opaque_one():
    assert_reads_as(bitmaps.colour_bmp(with_alpha(0)), PIXELS)
    write_tests({"name": "t", "images": put(bitmaps.colour_bmp(with_alpha(255)), "frame.bmp")})
    found = run_json("diff", "file", "frame.bmp", expect=1)
    assert [entry["kind"] for entry in found["metadata"]] == ["alpha"]
    bless()
    gate(expect=0)
    put(bitmaps.colour_bmp(with_alpha(0)), "frame.bmp")
    gate(expect=1)


@pytest.mark.parametrize("data", [
    encoded("PNG"), encoded("PNG", "P"), encoded("JPEG"), encoded("BMP"), encoded("TGA"),
    encoded("TGA")[:-26], bitmaps.radiance(PIXELS), exrs.build({"Y": np.ones((4, 4), "f2")}),
], ids=["png", "png-palette", "jpeg", "bmp", "tga", "tga-old", "hdr", "exr"])
def test_a_second_image_in_the_file(data):
    assert "more than one image" in refusal(data + data)
    run("diff", put(data + bytes(40)), put(data, "plain"), expect=0)


def test_transparency_that_does_not_fit_the_palette_is_not_dropped():
    assert "tRNS" in refusal(
        pngs.header(1, 1, colour_type=3) + pngs.chunk(b"PLTE", bytes(3)) +
        pngs.chunk(b"tRNS", bytes(2)) + pngs.chunk(b"IDAT", zlib.compress(bytes(2))) +
        pngs.chunk(b"IEND"))


def test_two_equally_damaged_pngs_are_decoded():
    short = pngs.chunk(b"IDAT", zlib.compress(pngs.scanlines(PIXELS)[:-500]))
    assert "truncated" in refusal(pngs.build(PIXELS, data=short))


def test_two_equally_damaged_exr_parts_are_decoded():
    plain = exrs.write("a.exr", {"Y": np.ones((32, 32), "f4")})
    source = exrs.tile(plain, "b.exr", "zip", (32, 32))
    data = bytearray(Path(exrs.join("parts.exr", top=source, low=source)).read_bytes())
    data[-2] ^= 4
    assert "damaged" in refusal(data)


def test_trees_say_which_files_they_did_not_decode():
    for folder, level in ("actual", 0), ("golden", 9):
        save(f"{folder}/same.png", PIXELS)
        save(f"{folder}/repacked.png", PIXELS, compress_level=level)
    results = run_json("diff", "actual", "golden", expect=0)["results"]
    assert {Path(result["name"]).stem: result.get("identical_files") for result in results} == {
        "repacked": None, "same": True}
    assert "identical_files" not in run_json("diff", "actual/same.png", "golden/same.png")
