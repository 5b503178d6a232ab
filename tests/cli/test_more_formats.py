"""PAM, PFM, QOI, DIB and WebP, and what holds for them and for TIFF alike."""
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import profiles
from decoding import (assert_reads_as, assert_reads_as_floats, by_pillow, floats, metadata_between,
                      one_of_each, put, refusal, scaled)
from encoders import pam, pfm, qoi, tiff
from harness import load, noise, run, run_json
from suites import bless, files_in, gate, write_tests

PIXELS, RGBA = noise(23, 17), noise(23, 17, 4)
RGBA[:4, :, 3] = 0
SMALL = one_of_each(noise(3, 2))


@pytest.mark.parametrize("tuple_type, depth", [
    ("GRAYSCALE", 1), ("GRAYSCALE_ALPHA", 2), ("RGB", 3), ("RGB_ALPHA", 4), ("", 2), ("", 3)])
@pytest.mark.parametrize("maxval", [1, 15, 100, 255, 1023, 65535])
def test_pam(tuple_type, depth, maxval):
    samples = np.random.default_rng(1).integers(0, maxval + 1, (5, 9, depth))
    assert_reads_as(pam(samples, tuple_type, maxval), scaled(samples, maxval))


def test_1_is_white_in_a_pam_though_black_in_a_pbm():
    assert_reads_as(pam(np.array([[[1], [0]]]), "BLACKANDWHITE", 1), [[[255], [0]]])
    assert_reads_as(pam(np.array([[[1, 0]]]), "BLACKANDWHITE_ALPHA", 1), [[[255, 0]]])


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("scale", [-1, 1.0, 2.5])
def test_pfm(dtype, channels, scale):
    samples = floats(7, 5, channels, dtype)
    assert_reads_as_floats(pfm(samples, scale), samples)


def test_a_pfm_of_many_bands():
    bits = noise(9, 3000) % 2
    assert_reads_as(pfm(bits.astype("f4")), bits * 255)


def test_the_scale_of_a_pfm_is_its_exposure():
    samples = PIXELS.astype("f4")
    assert metadata_between(pfm(samples, -1), pfm(samples, 1)) == []
    assert metadata_between(pfm(samples, -1), pfm(samples, -2)) == ["exposure"]


@pytest.mark.parametrize("channels", [3, 4])
def test_qoi(channels):
    steps = np.random.default_rng(1).normal(0, [[1], [5], [40]], (3000, 3, 4)).astype(int)
    pixels = np.cumsum(steps, axis=0).astype("u1").transpose(1, 0, 2).reshape(300, 30, 4).copy()
    pixels[..., 3] //= 128
    pixels[:9], pixels[20] = (0, 0, 0, 255), pixels[19]
    assert_reads_as(qoi(pixels[..., :channels]), pixels[..., :channels])


def test_each_code_of_qoi_by_hand():
    codes = bytes([0xfe, 1, 2, 3, 0b01_00_10_11, 0b10_100101, 0x0f, 0xff, 9, 8, 7, 0, 0xc0, 23])
    assert_reads_as(b"qoif" + struct.pack(">IIBB", 6, 1, 4, 0) + codes + bytes(7) + b"\1", [[
        (1, 2, 3, 255), (255, 2, 4, 255), (252, 7, 16, 255), (9, 8, 7, 0), (9, 8, 7, 0),
        (1, 2, 3, 255)]])


def test_the_colour_space_of_qoi():
    srgb = by_pillow(PIXELS, "PNG", icc_profile=profiles.build())
    assert metadata_between(qoi(PIXELS), srgb) == []
    assert metadata_between(qoi(PIXELS, linear=True), qoi(PIXELS)) == ["transfer"]


@pytest.mark.parametrize("mode", ["1", "P", "RGB"])
def test_a_bmp_without_its_first_header(mode):
    data = by_pillow(PIXELS, "DIB", mode)
    assert_reads_as(data, load(put(data)))


def test_lossless_webp_keeps_colour_under_alpha_0():
    assert_reads_as(by_pillow(RGBA, "WEBP", lossless=True, exact=True), RGBA)


@pytest.mark.valgrind
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_lossy_webp_reads_as_pillow_reads_it(mode):
    data = by_pillow(RGBA, "WEBP", mode)
    assert_reads_as(data, load(put(data)))


def turned():
    exif = Image.Exif()
    exif[274] = 6
    return {"exif": exif.tobytes()}


P3 = {"icc_profile": profiles.build(primaries=profiles.DISPLAY_P3)}


@pytest.mark.parametrize("options, kind", [(turned(), "orientation"), (P3, "primaries")])
def test_the_metadata_of_webp(options, kind):
    data = by_pillow(PIXELS, "WEBP", lossless=True, **options)
    assert metadata_between(data, by_pillow(PIXELS, "PNG", **options)) == []
    assert metadata_between(data, by_pillow(PIXELS, "PNG", icc_profile=profiles.build())) == [kind]


def riff(body):
    return b"RIFF" + struct.pack("<I", 4 + len(body)) + b"WEBP" + body


def changed(data, at, new):
    return data[:at] + new + data[at + len(new):]


@pytest.mark.parametrize("data, cause", [
    (pam(RGBA, "CMYK"), "tuple type 'CMYK' cannot be read"),
    (pam(RGBA, "RGB"), "depth 4 and tuple type 'RGB' cannot be read"),
    (pam(noise(1, 1, 5)), "depth 5"),
    (pam(PIXELS, maxval=254), "over maxval"),
    (pam(PIXELS).replace(b"DEPTH 3\n", b""), "no DEPTH"),
    (pam(PIXELS).replace(b"DEPTH", b"DEEP"), "unexpected 'DEEP'"),
    (pam(PIXELS).replace(b"MAXVAL 255\n", b""), "maxval"),
    (SMALL["a.pfm"].replace(b"-1.0", b"0"), "scale"),
    (SMALL["a.pfm"].replace(b"-1.0", b"-1,0"), "scale"),
    (SMALL["a.pfm"].replace(b"3 2", b"3 1"), "more data"),
    (b"PF 40000 40000 1\n", "too large"),
    (changed(SMALL["a.qoi"], 4, b"\1"), "too large"),
    (changed(SMALL["a.qoi"], 7, b"\2"), "does not end"),
    (changed(qoi(PIXELS * 0), 11, b"\x10"), "does not end"),
    (changed(SMALL["a.qoi"], 13, b"\2"), "colour space"),
    (changed(qoi(RGBA), 12, b"\3"), "declares none"),
    (riff(SMALL["a.webp"][12:] * 2), "exactly one picture"),
    (riff(SMALL["a.webp"][12:] + b"EXIF\x09\0\0\0"), "truncated"),
    (riff(b"VP8L\x40\0\0\0" + by_pillow(PIXELS, "WEBP", lossless=True)[20:84]), "damaged WebP"),
    (riff(b"VP8 \x96\0\0\0" + by_pillow(PIXELS, "WEBP")[20:170]), "damaged WebP"),
    (by_pillow(PIXELS, "TGA", "1"), "TGA with 1-bit colours cannot be read"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_files_are_named(data, cause):
    assert cause in refusal(data)


@pytest.mark.parametrize("name", SMALL)
def test_a_file_cut_at_any_length_is_an_error(name):
    data, sizes = SMALL[name], range(len(SMALL[name]) + 1)
    for folder in "actual", "golden":
        Path(folder).mkdir()
        for size in sizes:
            put(data[:size], f"{folder}/{size}-{name}")
    results = run_json("diff", "actual", "golden", expect=2)["results"]
    statuses = {int(result["name"].split("-")[0]): result["status"] for result in results}
    assert statuses == {size: "identical" if size == len(data) else "error" for size in sizes}


@pytest.mark.parametrize("name", SMALL)
def test_a_second_image_in_the_file(name):
    assert "more " in refusal(SMALL[name] * 2)


def stored_as(name, extension):
    return lambda pixels: one_of_each(pixels)[name], extension


@pytest.mark.parametrize("encode, extension", [
    stored_as("a.pam", "png"), stored_as("a.qoi", "png"), stored_as("a.tif", "png"),
    stored_as("a.webp", "png"), stored_as("a.pfm", "pfm"), stored_as("float.tif", "tif"),
    stored_as("lossy.webp", "webp"),
    (lambda pixels: qoi(pixels, linear=True), "png"),
    (lambda pixels: pfm(pixels.astype("f2"), 3), "pfm"),
    (lambda pixels: by_pillow(pixels, "WEBP", lossless=True, **P3, **turned()), "png"),
    (lambda pixels: tiff(pixels[..., :2].astype("u2") * 251), "png"),
    (lambda pixels: tiff(pixels[..., :2], tags={338: [1]}), "tif"),
    (lambda pixels: tiff(pixels, tags={282: [1.2], 283: [1.0]}), "tif"),
    (lambda pixels: by_pillow(pixels, "TIFF", compression="jpeg"), "tif"),
])
def test_a_golden_and_its_alternative_lose_nothing(encode, extension):
    write_tests({"name": "t", "run": ["cp", "source", "{out}/image"]})
    put(encode(PIXELS), "source")
    bless()
    assert files_in("goldens/t") == [f"image.{extension}"]
    assert run_json("diff", "source", f"goldens/t/image.{extension}")["status"] == "identical"
    put(encode(~PIXELS), "source")
    gate(expect=1)
    run("approve", "t", "--add", expect=0)
    for pixels in PIXELS, ~PIXELS:
        put(encode(pixels), "source")
        gate(expect=0)
