"""Lossy and subsampled EXR files, against OpenEXR's C++ library. Which are read depends on its
version, and the others must be refused by name."""
import re
import shlex
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

import exrs
from harness import run, run_json

pytestmark = pytest.mark.needs("EXR")
BEFORE_DWA = exrs.COMPRESSIONS[:8]
CHROMA = {"RY": (2, 2), "BY": (2, 2)}


def waves(kinds, width=36, height=276):
    """Smooth channels that differ from one another. `kinds` is like "R:f2 Z:f4"."""
    down, across = np.mgrid[:height, :width]
    return {name: ((np.sin(across / 9 + at) + np.cos(down / 17 - at) + 2.2) *
                   (100 if kind == "u4" else 0.3)).astype(kind)
            for at, (name, kind) in enumerate(word.split(":") for word in kinds.split())}


def colours(**size):
    return waves("R:f2 G:f2 B:f2 A:f2", **size)


def core_decodes_dwa():
    """Between these versions the number does not tell, so the tool's own finding is taken."""
    if not (3, 1, 11) <= exrs.library_version() < (3, 3):
        return exrs.library_version() >= (3, 3)
    path = exrs.write("trial.exr", waves("Z:f4", height=1), compression=8)
    return run("diff", path, path).returncode == 0


def assert_identical(first, second, *options):
    assert run_json("diff", first, second, *options, expect=0)["status"] == "identical"


def unpacked(path):
    return exrs.convert("copy", path, "plain.exr")


@pytest.mark.parametrize("compression", ["dwaa", "dwab"])
@pytest.mark.parametrize("kinds", ["R:f2 G:f2 B:f2 A:f2", "R:f4 G:f4 B:f4", "Y:f2 A:f2", "Y:f4"])
@pytest.mark.parametrize("size", [{}, {"width": 2, "height": 1}], ids=["packed", "too small"])
def test_dwa_colours_are_read_by_every_version(compression, kinds, size):
    source = exrs.write("source.exr", waves(kinds, **size), origin=(-5, 3))
    packed = exrs.convert("copy", source, "packed.exr", compression)
    assert_identical(packed, unpacked(packed))
    run("diff", packed, source, "--tolerance", 12, expect=0)
    run("diff", packed, source, expect=0 if size else 1)


@pytest.mark.valgrind
def test_dwa_tiles_and_their_levels_are_read():
    channels = colours(width=150, height=90)
    first = exrs.tile(exrs.write("a.exr", channels, origin=(7, -9)), "first.exr", "dwaa", (64, 64),
                      "-m")
    assert_identical(first, unpacked(first), "--ignore-metadata")
    second = exrs.tile(exrs.write("b.exr", channels, origin=(7, -9)), "second.exr", "zip", (64, 64),
                       "-m")
    assert run_json("diff", first, second, "--tolerance", 12, expect=0)["status"] == "tolerated"
    other = exrs.tile("a.exr", "other.exr", "dwaa", (64, 64), "-m", "-e", "black", "black")
    assert run_json("diff", first, other, expect=1)["metadata"][0]["kind"] == "levels"


@pytest.mark.parametrize("kinds", [
    "R:f4 G:f4 B:f4 A:f4", "R:f2 G:f2 B:f2 Z:f4 id:u4", "R:f2 sun.R:f2 sun.G:f2 sun.B:f2",
    "R:f2 G:f2 B:f2 Y:f2", "r:f4"])
def test_other_dwa_channels_are_read_rightly_or_refused_with_a_remedy(kinds):
    packed = exrs.convert("copy", exrs.write("source.exr", waves(kinds)), "IN.exr", "dwab")
    if not core_decodes_dwa():
        error = run_json("diff", packed, unpacked(packed), expect=2)["error"]
        assert "DWAB compression" in error and "3.3 or later" in error
        subprocess.run(shlex.split(re.search(r"OpenEXR: (.*\.exr)", error)[1]), check=True)
        packed = "converted.exr"
    assert_identical(packed, unpacked("IN.exr"))


@pytest.mark.parametrize("compression", ["b44", "b44a"])
@pytest.mark.parametrize("linear", [False, True])
def test_b44_beside_32_bit_channels_and_for_linear_ones(compression, linear):
    source = exrs.write("source.exr", waves("A:f4 B:f2 G:u4 R:f2 Z:f4"), linear=linear)
    packed = exrs.convert("copy", source, "packed.exr", compression)
    if linear and compression == "b44a" and (3, 4, 2) <= exrs.library_version() <= (3, 4, 12):
        assert "3.4.13" in run_json("diff", packed, packed, expect=2)["error"]
    else:
        assert_identical(packed, unpacked(packed))
        run("diff", packed, source, "--tolerance", 8, expect=0)


@pytest.mark.parametrize("compression", ["htj2k256", "htj2k32"])
def test_htj2k_is_read_or_refused_by_name(compression):
    if exrs.library_version() >= (3, 4):
        source = exrs.write("source.exr", waves("R:f2 G:f2 B:f2 Z:f4 id:u4"))
        assert_identical(exrs.convert("copy", source, "packed.exr", compression), source)
    else:
        path = exrs.write("a.exr", colours(), compression=exrs.COMPRESSIONS.index(compression))
        error = run_json("diff", path, path, expect=2)["error"]
        assert "3.4 or later), HTJ2K compression" in error and "damaged" not in error


def test_an_unknown_compression_may_be_a_later_one():
    path = exrs.write("a.exr", colours(), compression=200)
    assert "(method 200) needs a later OpenEXR" in run_json("diff", path, path, expect=2)["error"]


@pytest.mark.parametrize("sampling", [
    {"R": (2, 1), "B": (1, 2)}, {"R": (3, 3), "Z": (4, 6)}, {name: (2, 2) for name in "RGBZ"}],
    ids=str)
@pytest.mark.parametrize("origin", [(0, 0), (-12, -24)])
def test_a_subsampled_channel_fills_the_pixels_up_to_its_next_sample(sampling, origin):
    channels = waves("R:f2 G:f2 B:f2 Z:f4")
    source = exrs.write("source.exr", channels, origin=origin, sampling=sampling)
    for name, (across, down) in sampling.items():
        channels[name] = channels[name][::down, ::across].repeat(down, 0).repeat(across, 1)
    assert_identical(source, exrs.write("whole.exr", channels, origin=origin))
    for compression in BEFORE_DWA + ["dwaa"] * core_decodes_dwa():
        packed = exrs.convert("copy", source, "packed.exr", compression)
        assert_identical(packed, unpacked(packed))


@pytest.mark.valgrind
@pytest.mark.parametrize("compression", ["none", "zip", "piz", "b44"])
def test_luminance_and_chroma_are_compared_as_their_colours(compression):
    source = exrs.write("source.exr", colours(), origin=(-4, 6))
    packed = exrs.convert("to-chroma", source, "packed.exr", compression)
    rebuilt = exrs.convert("to-rgb", packed, "rebuilt.exr")
    found = run_json("diff", packed, rebuilt, expect=1)
    assert found["differing_pixels"] == 0 and "A, BY, RY, Y" in found["mismatch"]
    assert run_json("diff", packed, source, "--layer", "rgba")["max_delta"] < 40
    assert_identical(packed, unpacked(packed))


def test_dwa_luminance_and_chroma_are_read_or_refused_by_name():
    packed = exrs.convert("to-chroma", exrs.write("source.exr", colours()), "packed.exr", "dwaa")
    if core_decodes_dwa():
        assert_identical(packed, unpacked(packed))
    else:
        assert "DWAA compression of luminance" in run_json("diff", packed, packed)["error"]


@pytest.mark.parametrize("luminance", [0, 0.5])
def test_chroma_that_changes_no_colour_still_differs(luminance):
    channels = {name: np.full((4, 6), 0.001, "f2") for name in CHROMA}
    channels["Y"] = np.full((4, 6), luminance, "f2")
    golden = exrs.write("golden.exr", channels, sampling=CHROMA)
    channels["BY"].view("u2")[2, 4] += 1
    actual = exrs.write("actual.exr", channels, sampling=CHROMA)
    found = run_json("diff", actual, golden, expect=1)
    assert found["differing_pixels"] == 0 and "channel BY differs, most at 4,2" in found["mismatch"]
    assert run_json("diff", actual, golden, "--layer", "BY", expect=1)["differing_pixels"] == 4


@pytest.mark.parametrize("action, compression", [
    ("copy", "dwaa"), ("to-chroma", "zip"), ("to-chroma", "none"), ("copy", "htj2k32")])
def test_truncated_and_damaged_files_are_refused(action, compression):
    if compression == "htj2k32" and exrs.library_version() < (3, 4):
        pytest.skip("HTJ2K needs OpenEXR 3.4")
    source = exrs.write("source.exr", colours(height=16))
    data = Path(exrs.convert(action, source, "whole.exr", compression)).read_bytes()
    for size in 100, len(data) // 2, len(data) - 1:
        Path("cut.exr").write_bytes(data[:size])
        assert "truncated" in run_json("diff", "cut.exr", "cut.exr", expect=2)["error"]
    if compression != "none":
        Path("bad.exr").write_bytes(data[:400] + bytes(200) + data[600:])
        assert "damaged" in run_json("diff", "bad.exr", "bad.exr", expect=2)["error"]


def test_a_false_width_is_found_before_colours_are_made_of_it():
    source = exrs.write("source.exr", colours(height=16))
    data = bytearray(Path(exrs.convert("to-chroma", source, "whole.exr", "piz")).read_bytes())
    struct.pack_into("<i", data, data.index(b"dataWindow\0box2i\0") + 21, -2_000_000)
    Path("bad.exr").write_bytes(data)
    assert "truncated or damaged" in run_json("diff", "bad.exr", "whole.exr", expect=2)["error"]
