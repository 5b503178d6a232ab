"""TIFF files are read in full or refused for a named cause, and libtiff prints nothing."""
import resource
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pngs
import profiles
from decoding import (assert_reads_as, assert_reads_as_floats, by_pillow, floats, metadata_between,
                      put, refusal, scaled)
from encoders import tiff
from harness import load, noise, run

pytestmark = pytest.mark.needs("TIFF")

WIDTH, HEIGHT, COMPRESSION, PHOTOMETRIC, STRIP_OFFSETS, ORIENTATION = 256, 257, 259, 262, 273, 274
ROWS_PER_STRIP, X_RESOLUTION, Y_RESOLUTION, TRANSFER, WHITE = 278, 282, 283, 301, 318
PRIMARIES, PALETTE, TILE_WIDTH, SUBFILES, EXTRA_SAMPLES = 319, 320, 322, 330, 338
SAMPLE_FORMAT, PROFILE = 339, 34675
PIXELS, RGBA = noise(37, 21), noise(37, 21, 4)
LAYOUTS = pytest.mark.parametrize("layout", [
    {}, {"rows": 4, "order": ">"}, {"rows": 5, "planar": True, "deflate": True},
    {"tile": (16, 16), "big": True}, {"tile": (16, 32), "planar": True, "order": ">", "big": True},
], ids=["plain", "strips", "planes", "tiles", "tiled-planes"])


def whole_numbers(channels, bits):
    return np.random.default_rng(1).integers(0, 1 << bits, (21, 37, channels),
                                             "u2" if bits > 8 else "u1")


@LAYOUTS
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_whole_numbers(layout, channels):
    for bits in 1, 4, 8, 12, 16:
        samples = whole_numbers(channels, bits)
        assert_reads_as(tiff(samples, bits, **layout), scaled(samples, 2 ** bits - 1))


@LAYOUTS
@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_floats(layout, dtype):
    for channels in 1, 2, 3, 4:
        samples = floats(17, 6, channels, dtype)
        assert_reads_as_floats(tiff(samples, **layout), samples)


@pytest.mark.parametrize("bits", [1, 8, 16])
def test_white_as_zero_leaves_alpha_alone(bits):
    samples, maximum = whole_numbers(2, bits), 2 ** bits - 1
    assert_reads_as(tiff(samples, bits, tags={PHOTOMETRIC: [0]}),
                    scaled(np.dstack([maximum - samples[..., 0], samples[..., 1]]), maximum))


@pytest.mark.parametrize("bits, channels", [(2, 1), (8, 1), (8, 2), (3, 2)])
@pytest.mark.parametrize("widening", [256, 257, 251])
def test_a_palette_keeps_its_depth(bits, channels, widening):
    samples, colours = whole_numbers(channels, bits), noise(1 << bits, 1)[0].astype("u2")
    data = tiff(samples, bits, tags={PHOTOMETRIC: [3], PALETTE: (colours.T * widening).flat[:]})
    shown = colours[samples[..., 0]] * (251 if widening == 251 else 257)
    assert_reads_as(data, np.dstack([shown, scaled(samples[..., 1:], 2 ** bits - 1)]))


@pytest.mark.parametrize("options", [
    pytest.param("-c lzw:2 -B", marks=pytest.mark.valgrind), "-c zip:2 -t", "-c zip -f lsb2msb",
    "-c packbits -r 3", "-c lzma", "-c zstd -8"])
def test_lossless_compressions(options):
    samples = whole_numbers(4, 16)
    subprocess.run(["tiffcp", *options.split(), put(tiff(samples)), "packed"], check=True)
    assert_reads_as(Path("packed").read_bytes(), samples)


@pytest.mark.parametrize("mode, compression", [
    ("1", "group3"), ("1", "group4"), ("P", "raw"), ("L", "jpeg"), ("RGB", "jpeg"),
    ("YCbCr", "jpeg")])
def test_files_read_as_pillow_reads_them(mode, compression):
    data = by_pillow(PIXELS, "TIFF", mode, compression=compression)
    assert_reads_as(data, load(put(data)))


def test_a_last_strip_that_is_stored_at_full_height():
    samples = np.tile(PIXELS[:1], (24, 1, 1))
    assert_reads_as(tiff(samples, rows=8, deflate=True, tags={HEIGHT: [21]}), samples[:21])


def test_a_private_tag_is_no_damage():
    assert_reads_as(tiff(PIXELS, tags={65000: [1]}), PIXELS)


SRGB = by_pillow(RGBA, "PNG", icc_profile=profiles.build())


@pytest.mark.parametrize("tags, kinds", [
    ({X_RESOLUTION: [72.0], Y_RESOLUTION: [72.0], ORIENTATION: [1]}, []),
    ({EXTRA_SAMPLES: None}, []),
    ({EXTRA_SAMPLES: [1]}, ["alpha"]),
    ({EXTRA_SAMPLES: [0]}, ["alpha"]),
    ({ORIENTATION: [4]}, ["orientation"]),
    ({X_RESOLUTION: [1.2], Y_RESOLUTION: [1.0]}, ["pixel-aspect"]),
    ({PROFILE: profiles.build(primaries=profiles.DISPLAY_P3)}, ["primaries"]),
    ({WHITE: [0.3127, 0.329], PRIMARIES: [0.64, 0.33, 0.3, 0.6, 0.15, 0.06]}, []),
    ({PRIMARIES: [0.68, 0.32, 0.265, 0.69, 0.15, 0.06]}, ["primaries"]),
    ({WHITE: [0.35, 0.36]}, ["primaries"]),
    ({TRANSFER: range(768)}, ["colour-profile"]),
])
def test_metadata(tags, kinds):
    assert metadata_between(tiff(RGBA, tags=tags), SRGB) == kinds


def test_transfer_functions_that_differ_only_in_blue():
    first, second = (tiff(PIXELS, tags={TRANSFER: [*range(767), last]}) for last in (0, 1))
    assert metadata_between(first, second) == ["colour-profile"]


def test_the_denser_direction_has_the_shorter_side():
    data = tiff(PIXELS, tags={X_RESOLUTION: [100.0], Y_RESOLUTION: [200.0]})
    assert metadata_between(data, by_pillow(PIXELS, "PNG", dpi=(100, 200))) == []


@pytest.mark.parametrize("data, cause", [
    (by_pillow(PIXELS, "TIFF", "CMYK"), "CMYK TIFF"),
    (by_pillow(PIXELS, "TIFF", "YCbCr"), "YCbCr TIFF"),
    (tiff(PIXELS, tags={PHOTOMETRIC: [8]}), "CIELAB TIFF"),
    (tiff(PIXELS[..., :1], tags={PHOTOMETRIC: [4]}), "photometric interpretation 4"),
    (tiff(noise(4, 4, 5), tags={EXTRA_SAMPLES: [2, 0]}), "2 channels besides"),
    (tiff(PIXELS.astype("i2")), "16-bit signed"),
    (tiff(PIXELS.astype("u4")), "32-bit integer"),
    (tiff(PIXELS.astype("f8")), "64-bit float"),
    (tiff(PIXELS.astype("u4"), 24, tags={SAMPLE_FORMAT: [3] * 3}), "24-bit float"),
    (tiff(PIXELS[..., :1].astype("f4"), tags={PHOTOMETRIC: [0]}), "0 for white"),
    (tiff(PIXELS, tags={COMPRESSION: [33004]}), "compression 33004"),
    (tiff(PIXELS, tags={SUBFILES: [70000]}), "a thumbnail"),
    (by_pillow(PIXELS, "TIFF", save_all=True, append_images=[Image.fromarray(RGBA)]), "pages"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_what_cannot_be_read_in_full_is_named(data, cause):
    message = refusal(data)
    assert cause in message and "cannot be read" in message


def test_the_command_for_pages_gives_each_page():
    data = by_pillow(PIXELS, "TIFF", save_all=True, append_images=[Image.fromarray(RGBA)])
    subprocess.run(refusal(data).split("libtiff: ")[1], shell=True, check=True)
    for page, pixels in zip(sorted(Path().glob("converted-*")), (PIXELS, RGBA), strict=True):
        assert_reads_as(page.read_bytes(), pixels)


def test_the_command_for_ycbcr_gives_rgb():
    subprocess.run(refusal(by_pillow(PIXELS, "TIFF", "YCbCr")).split("libtiff: ")[1], shell=True,
                   check=True)
    run("diff", "converted.tif", pngs.write("good.png", PIXELS), "--tolerance", 4,
        "--ignore-metadata", expect=0)


@pytest.mark.parametrize("tags", [
    {PHOTOMETRIC: None}, {STRIP_OFFSETS: [0]}, {ORIENTATION: [9]}, {ROWS_PER_STRIP: [4]},
    {COMPRESSION: [5]}, {COMPRESSION: [7]}, {WIDTH: [38]}, {WIDTH: [36]}, {PROFILE: [0.3]},
], ids=str)
def test_tags_that_contradict_the_data(tags):
    assert "damaged TIFF" in refusal(tiff(PIXELS, deflate=True, tags=tags))


def test_every_byte_of_deflated_data_is_checked():
    data = tiff(np.tile(PIXELS[:2, :3], (4, 4, 1)), deflate=True)
    size = struct.unpack_from("<H", data, data.index(struct.pack("<HH", 279, 3)) + 8)[0]
    for at in range(8, 8 + size):
        assert "damaged TIFF" in refusal(data[:at] + bytes([data[at] ^ 1]) + data[at + 1:])


def test_a_warning_from_libjpeg_is_an_error():
    data = by_pillow(PIXELS, "TIFF", compression="jpeg")
    at = data.index(b"\xff\xda") + 100
    assert "damaged TIFF" in refusal(data[:at] + b"\xff\xd9" + data[at + 2:])


def test_the_limit_on_size():
    assert "too large" in refusal(tiff(PIXELS, deflate=True, tags={
        WIDTH: [40000], HEIGHT: [40000], ROWS_PER_STRIP: [40000]}))
    assert "far larger" in refusal(tiff(noise(1, 512), tile=(16, 16), deflate=True,
                                        tags={TILE_WIDTH: [1 << 24]}))


@pytest.mark.uninstrumented("the sanitizers' own memory is over the limit")
def test_a_strip_gets_no_memory_on_the_word_of_the_header():
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))

    name = put(tiff(PIXELS, deflate=True,
                    tags={WIDTH: [30000], HEIGHT: [30000], ROWS_PER_STRIP: [30000]}))
    assert "damaged TIFF" in run("inspect", name, "--at", "0,0", preexec_fn=limit, expect=2).stderr


def test_a_strip_that_outgrows_its_first_memory():
    samples = np.zeros((4200, 4096, 1), "f4")
    samples[-1, -1] = 7
    assert "R 7 " in run("inspect", put(tiff(samples, deflate=True)), "--at", "4095,4199",
                         expect=0).stdout
