"""EXR files, against files that are built by hand or converted by OpenEXR's own tools."""
from pathlib import Path

import numpy as np
import pytest

import exrs
from harness import run, run_json, save

pytestmark = pytest.mark.needs("EXR")


def picture(kind="f2", names="RGBA", width=37, height=21):
    """Each channel differs from the others, and compresses."""
    down, across = np.mgrid[:height, :width]
    return {name: ((across // 3 + down * (at + 1)) / 8 - at).astype(kind)
            for at, name in enumerate(names)}


def pixel(path, x, y):
    """As `diff` reads it, with every other pixel masked."""
    found = run_json("diff", path, path, expect=0)
    others = exrs.named(np.full((found["height"], found["width"], 4), 1e9, "f4"))
    mask = np.full((found["height"], found["width"]), 255)
    mask[y, x] = 0
    other = exrs.write("other.exr", others)
    return run_json("diff", path, other, "--mask", save("mask.png", mask))["worst"]["actual"]


def test_every_half_is_read_exactly():
    halves = np.arange(1 << 16, dtype="u2").view("f2").reshape(256, 256)
    found = run_json("diff", exrs.write("a.exr", {"G": halves}),
                     exrs.write("b.exr", {"G": halves.astype("f4")}), expect=0)
    assert found["status"] == "identical"
    for side in ("actual", "golden"):
        assert found["non_finite"][side] == {
            "nan_pixels": 2046, "infinite_pixels": 2, "first": {"x": 0, "y": 124},
            "box": {"x": 0, "y": 124, "width": 256, "height": 132}}


@pytest.mark.parametrize("kind", ["f2", "f4", "u4"])
def test_channels_keep_their_places(kind):
    channels = {name: np.full((2, 3), at + 2, kind) for at, name in enumerate("RGBA")}
    assert pixel(exrs.write("a.exr", channels), 2, 1) == [2, 3, 4, 5]


@pytest.mark.parametrize("names, expected", [
    ("Y", [2, 2, 2, 1]), ("YA", [2, 2, 2, 3]), ("G", [0, 2, 0, 1]), ("Z", [2, 2, 2, 1]),
    ("XYZ", [2, 3, 4, 1]), ("UV", [2, 3, 0, 1]), ("A", [0, 0, 0, 2]), ("rgb", [2, 3, 4, 1])])
def test_other_channel_names(names, expected):
    channels = {name: np.full((1, 2), at + 2, "f2") for at, name in enumerate(names)}
    assert pixel(exrs.write("a.exr", channels), 0, 0) == expected


@pytest.mark.parametrize("kind, compression", [
    (kind, name) for kind in ("f2", "f4")
    for name in ("none", "rle", "zip", "piz", "pxr24", "b44", "b44a")])
@pytest.mark.parametrize("tiles", [(16, 8), (64, 64), (36, 20)])
def test_compressions_decode_as_in_the_reference_library(kind, compression, tiles):
    source = exrs.write("source.exr", picture(kind), origin=(-5, 3))
    packed = exrs.tile(source, "packed.exr", compression, tiles)
    expected = source if not compression.startswith("b44") else exrs.tile(packed, "plain.exr")
    assert run_json("diff", packed, expected, expect=0)["status"] == "identical"


def test_data_windows_lie_within_the_display_window():
    channels = picture(width=5, height=4)
    cropped = exrs.write("cropped.exr", channels, origin=(3, 2), display=(0, 0, 9, 7))
    whole = exrs.write("whole.exr", {name: np.pad(plane, ((2, 2), (3, 2)))
                                     for name, plane in channels.items()})
    assert run_json("diff", cropped, whole, expect=0)["width"] == 10
    moved = exrs.write("moved.exr", channels, origin=(4, 2), display=(0, 0, 9, 7))
    assert run_json("diff", moved, cropped, expect=1)["differing_pixels"] == 12


def test_overscan_is_compared_and_windows_must_agree():
    channels = picture()
    window = {"origin": (-2, -2), "display": (0, 0, 9, 9)}
    first, shifted = exrs.write("a.exr", channels, **window), exrs.write("c.exr", channels)
    assert "starts at -2,-2" in run_json("diff", first, shifted, expect=1)["mismatch"]
    channels["R"][0, 0] += 1
    run_json("diff", first, exrs.write("b.exr", channels, **window), expect=1)


def test_different_channel_sets_fail():
    channels = picture(names="RGB")
    opaque = {**channels, "A": np.ones_like(channels["R"])}
    files = exrs.write("a.exr", channels), exrs.write("b.exr", opaque)
    found = run_json("diff", *files, "--max-pixels", "100%", expect=1)
    assert (found["status"], found["differing_pixels"]) == ("different", 0)
    assert "channels B, G, R but golden has A, B, G, R" in run("diff", *files).stdout


@pytest.mark.valgrind
def test_layers():
    channels = picture(names=["R", "G", "B", "Z", "sun.R", "sun.G", "sun.far.R"])
    first = exrs.write("a.exr", channels)
    channels["sun.G"][4, 5] += 1
    second = exrs.write("b.exr", channels)
    assert "channel sun.G differs, most at 5,4" in run_json("diff", first, second, expect=1)[
        "mismatch"]
    worst = run_json("diff", first, second, "--layer", "sun", expect=1)["worst"]
    assert (worst["x"], worst["y"], worst["difference"]) == (5, 4, [0, -1, 0, 0])
    for layer, status in [("sun.G", 1), ("sun.R", 0), ("sun.far", 0), ("Z", 0), ("rgba", 0)]:
        assert not run_json("diff", first, second, "--layer", layer, expect=status)["warnings"]
    assert "sun.far.R" in run_json("diff", first, second, "--layer", "su", expect=2)["error"]


@pytest.mark.parametrize("name", ["Z", "a.R", "a.U", "a.V", "b.R", "id"])
def test_no_channel_escapes_the_verdict(name):
    channels = picture("f4", names=["R", "G", "B", "Z", "a.R", "a.U", "a.V", "b.R", "id"])
    golden = exrs.write("golden.exr", channels)
    channels[name][20, 36] += 1 / 64
    actual = exrs.write("actual.exr", channels)
    for mode in (["pixel", "--tolerance", 3], ["driver"], ["flip", "--max-flip", 1]):
        found = run_json("diff", actual, golden, "--mode", *mode, expect=1)
        assert f"channel {name} differs, most at 36,20" in found["mismatch"]
    for rule in (["--tolerance", 4], ["--max-pixels", 1]):
        found = run_json("diff", actual, golden, *rule, expect=0)
        assert found["status"] == "tolerated" and f"channel {name}" in found["warnings"][0]
    run("diff", actual, golden, "--tolerance", 4, "--hard-limit", 3, expect=1)
    assert run_json("diff", actual, golden, "--ignore", "36,20,1,1")["status"] == "identical"


def test_another_channel_that_cannot_be_read_is_no_pass():
    channels = {**picture(), "id": np.full((21, 37), 2 ** 24 + 1, "u4")}
    golden = exrs.write("golden.exr", channels)
    channels["id"] -= 1
    actual = exrs.write("actual.exr", channels)
    assert "--layer rgba" in run_json("diff", actual, golden, expect=2)["error"]
    run("diff", actual, golden, "--layer", "rgba", expect=0)


def test_other_channels_have_no_counterpart_in_a_png():
    path = exrs.write("a.exr", {name: np.zeros((2, 2), "f2") for name in "RGBZ"})
    other = save("b.png", np.zeros((2, 2)))
    assert "only actual has channel Z" in run_json("diff", path, other, expect=1)["mismatch"]
    assert "only golden has channel Z" in run_json("diff", other, path, expect=1)["mismatch"]
    run("diff", path, other, "--layer", "rgba", expect=0)


def test_parts_are_layers():
    one, other = exrs.write("one.exr", picture()), exrs.write("other.exr", picture(names="BGRA"))
    first, second = exrs.join("a.exr", top=one, low=one), exrs.join("b.exr", top=one, low=other)
    assert "channel low." in run_json("diff", first, second, expect=1)["mismatch"]
    for layer, status in [("top", 0), ("low", 1), ("low.G", 0), ("low.R", 1)]:
        run_json("diff", first, second, "--layer", layer, expect=status)


def test_non_finite_pixels_are_counted_on_each_side():
    channels = picture("f4")
    channels["R"][3, 9] = channels["A"][8, 2] = np.nan
    golden = exrs.write("g.exr", channels)
    channels["B"][10, 20] = -np.inf
    actual = exrs.write("a.exr", channels)
    found = run_json("diff", actual, golden, "--tolerance", 1e30, expect=1)
    assert found["non_finite_pixels"] == found["differing_pixels"] == 1
    assert [(side["nan_pixels"], side["infinite_pixels"]) for side in found["non_finite"].values()
            ] == [(2, 1), (2, 0)]
    assert "golden has 2 NaN and 0 infinite pixels within 2,3,8,6, the first at 9,3" in run(
        "diff", actual, golden, "--ignore", "20,10,1,1", expect=0).stdout


@pytest.mark.parametrize("form", ["scan lines", "rle", "zip", "piz", "levels", "parts"])
def test_a_truncated_file_does_not_even_equal_itself(form):
    path = exrs.write("source.exr", picture())
    if form == "parts":
        path = exrs.join("parts.exr", first=path, second=path)
    elif form == "levels":
        path = exrs.tile(path, "levels.exr", "zip", (16, 16), "-m")
    elif form != "scan lines":
        path = exrs.tile(path, "packed.exr", form)
    run("diff", path, path, expect=0)
    data = Path(path).read_bytes()
    for size in (6, 100, 380, len(data) // 2, len(data) - 1):
        Path("cut.exr").write_bytes(data[:size])
        assert "truncated" in run_json("diff", "cut.exr", "cut.exr", expect=2)["error"]


@pytest.mark.parametrize("compression", ["zip", "pxr24"])
def test_damage_to_checksummed_data_is_refused(compression):
    data = bytearray(Path(exrs.tile(exrs.write("a.exr", picture()), "b.exr", compression,
                                    (64, 64))).read_bytes())
    data[-30] ^= 4
    Path("bad.exr").write_bytes(data)
    assert "damaged" in run_json("diff", "bad.exr", "bad.exr", expect=2)["error"]


@pytest.mark.parametrize("channels, header, cause", [
    (picture(width=5, height=4), {"sampling": {"R": (2, 2)}}, "sampling"),
    ({"id": np.full((1, 1), 2 ** 24 + 1, "u4")}, {}, "too large"),
    (picture(names=["sun.R"]), {}, "--layer"),
    (picture(), {"display": (0, 0, 99999, 99999)}, "limit")])
def test_what_cannot_be_read_faithfully_is_refused(channels, header, cause):
    path = exrs.write("a.exr", channels, **header)
    assert cause in run_json("diff", path, path, expect=2)["error"]


@pytest.mark.parametrize("name", [b"displayWindow", b"dataWindow", b"compression", b"box2i"])
def test_a_damaged_attribute_is_not_replaced_by_a_default(name):
    data = exrs.build(picture(width=64, height=64))
    Path("a.exr").write_bytes(data.replace(name, b"x" + name[1:], 1))
    assert "damaged" in run_json("diff", "a.exr", "a.exr", expect=2)["error"]


def test_a_file_without_a_pixel_aspect_has_square_pixels():
    data = exrs.build(picture())
    Path("a.exr").write_bytes(data.replace(b"pixelAspectRatio", b"somethingUnknown"))
    run("diff", "a.exr", exrs.write("b.exr", picture()), expect=0)
    for name in b"displayWindow", b"dataWindow", b"compression", b"channels":
        Path("c.exr").write_bytes(Path("a.exr").read_bytes().replace(name, b"x" + name[1:], 1))
        assert "damaged" in run_json("diff", "c.exr", "c.exr", expect=2)["error"]


def test_the_renderer_is_reported():
    path = exrs.write("a.exr", picture(), extra=exrs.attribute("renderer", "string", b"softpipe"))
    assert run_json("diff", path, path)["golden_renderer"] == "softpipe"


def test_a_layer_includes_the_layers_inside_it():
    channels = picture(names=["sun.R", "sun.far.R"])
    golden = exrs.write("golden.exr", channels)
    channels["sun.far.R"][0, 0] += 1
    found = run_json("diff", exrs.write("a.exr", channels), golden, "--layer", "sun", expect=1)
    assert "sun.far.R differs" in found["mismatch"]


@pytest.mark.parametrize("mode", ["pixel", "driver", "yiq"])
def test_alpha_0_does_not_hide_a_nan(mode):
    channels = {name: np.zeros((4, 4), "f4") for name in "RGBA"}
    golden = exrs.write("golden.exr", channels)
    channels["R"][1, 1] = np.nan
    found = run_json("diff", exrs.write("a.exr", channels), golden, "--ignore-hidden", "--mode",
                     mode, expect=1)
    assert found["non_finite_pixels"] == 1
