"""An 8-bit or 16-bit image against its float copy, however that was rounded."""
import numpy as np
import pytest

import exrs
import pngs
from harness import load, run, run_json

ROUNDINGS = {
    "divided": lambda whole, full: whole.astype("f4") / np.float32(full),
    "multiplied": lambda whole, full: whole.astype("f4") * np.float32(1 / full),
    "through double": lambda whole, full: (whole * (1 / full)).astype("f4"),
    "through 16 bits": lambda whole, full:
        (whole.astype("f4") * np.float32(65535 // full)) * np.float32(1 / 65535),
}


def every_value(depth):
    """Each channel holds every value of the depth."""
    side = 2 ** (depth // 2)
    plane = np.arange(side * side).reshape(side, side)
    return np.stack([plane, plane.T, plane[::-1], plane[:, ::-1]], -1).astype(f"u{depth // 8}")


def copy_of(whole, rounding="multiplied"):
    return ROUNDINGS[rounding](whole, np.iinfo(whole.dtype).max)


def floats(path, pixels):
    return exrs.write(path, exrs.named(pixels))


def differing(first, second):
    """The count of differing pixels, which must not depend on the order."""
    [count] = {run_json("diff", *pair)["differing_pixels"]
               for pair in ((first, second), (second, first))}
    return count


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_an_image_equals_its_float_copy(depth, rounding):
    whole = every_value(depth)
    assert differing(pngs.write("a.png", whole), floats("a.exr", copy_of(whole, rounding))) == 0


def test_an_8_bit_image_equals_its_16_bit_copy_and_not_its_shifted_one():
    whole = every_value(8).astype("u2")
    path = pngs.write("8.png", every_value(8))
    assert differing(path, pngs.write("16.png", whole * 257)) == 0
    assert differing(path, pngs.write("shifted.png", whole * 256)) == 256


@pytest.mark.parametrize("kind", ["f2", "f4"])
def test_the_nearest_half_is_a_copy_of_8_bits_but_not_of_16(kind):
    whole = every_value(8)
    halves = floats("a.exr", (whole / 255).astype("f2").astype(kind))
    assert differing(pngs.write("8.png", whole), halves) == 0
    assert differing(pngs.write("16.png", whole.astype("u2") * 257), halves) == 256


@pytest.mark.parametrize("depth, kind, units", [
    (8, "f4", 2), (8, "f4", -2), (16, "f4", 2), (16, "f4", -2), (8, "f2", 1), (8, "f2", -1)])
def test_a_float_beyond_the_rounding_differs(depth, kind, units):
    whole = every_value(depth)
    moved = copy_of(whole, "divided").astype(kind)
    moved.view(kind.replace("f", "i"))[..., 0] += units
    assert differing(pngs.write("a.png", whole), floats("a.exr", moved)) == 2 ** depth


@pytest.mark.parametrize("whole, value", [
    (0, 1e-45), (0, -1e-45), (255, 1 - 2 ** -24), (255, 1 + 2 ** -23), (0, np.nan), (255, np.inf),
    (51, -0.2), (255, 2), (0, 256 / 255)])
def test_only_0_and_1_stand_for_black_and_white(whole, value):
    path = pngs.write("a.png", np.full((1, 1, 1), whole, "u1"))
    assert differing(path, exrs.write("a.exr", {"Y": np.full((1, 1), value, "f4")})) == 1


def test_two_float_images_are_compared_exactly():
    first, second = (copy_of(every_value(8), rounding) for rounding in ("divided", "multiplied"))
    count = (first != second).any(-1).sum()
    assert differing(floats("a.exr", first), floats("b.exr", second)) == count > 128
    assert differing("a.exr", floats("c.exr", first.astype("f2"))) == 256


@pytest.mark.parametrize("depth", [8, 16])
def test_a_copy_of_another_image_is_judged_as_that_image_is(depth):
    golden = pngs.write("golden.png", every_value(depth))
    changed = every_value(depth)
    changed[2:7, 3:14, 0] += 1
    changed[9, 9, 3] += 2
    files = pngs.write("actual.png", changed), floats("actual.exr", copy_of(changed))
    step = 255 / (2 ** depth - 1)

    def findings(path):
        found = run_json("diff", path, golden, "--tolerance", step, "-o", "picture.png", expect=1)
        marked = np.ptp(load("picture.png", "RGB"), axis=-1) > 0
        rule = run_json("calibrate", path, golden, "--headroom", 0)["rule"]
        deltas = [[cell["delta"] for cell in row] for row in run_json(
            "inspect", path, golden, "--at", "3,2", "--radius", 2)["neighbourhood"]["rows"]]
        return ([found[key] for key in ("differing_pixels", "failing_pixels", "regions")],
                [found["worst"][key] for key in ("x", "y")], found["max_delta"], marked.tolist(),
                deltas, rule)

    assert findings(files[0]) == findings(files[1])
    assert findings(files[1])[0][:2] == [56, 1]
    run("diff", files[1], golden, "--tolerance", 2 * step, "--hard-limit", 2 * step, expect=0)


def test_a_float_is_reported_as_its_file_has_it():
    half = float(np.float16(0.2))
    files = (exrs.write("a.exr", {name: np.full((1, 1), half, "f2") for name in "RG"}),
             pngs.write("a.png", np.array([[[51, 50, 0]]], "u1")))
    for found in run_json("diff", *files)["worst"], run_json("inspect", *files, "--at", "0,0"):
        assert found["actual"] == pytest.approx([half, half, 0, 1], abs=1e-9)
        assert found["difference"][0] == 0 < found["difference"][1]


@pytest.mark.parametrize("mode", ["driver", "yiq", "flip", "ssim"])
def test_no_mode_sees_a_difference_in_a_copy(mode):
    whole = every_value(8)
    limit = {"flip": ["--max-flip", 0], "ssim": ["--min-ssim", 1]}.get(mode, [])
    found = run_json("diff", floats("a.exr", copy_of(whole)), pngs.write("a.png", whole), "--mode",
                     mode, *limit, expect=0)
    assert found["status"] == "identical"
