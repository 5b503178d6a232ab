"""Several masks leave out every pixel that any of them does."""
from pathlib import Path

import numpy as np
import pytest

from harness import load, noise, run, run_json, save

BOTH = ["--mask", "left.png", "--mask", "right.bmp"]


@pytest.fixture(autouse=True)
def files(in_own_folder):
    pixels = noise(100, 40)
    save("golden.png", pixels)
    for name, x in ("left.png", 3), ("right.bmp", 90):
        mask = np.zeros((40, 100))
        mask[2:6, x:x + 5] = 1
        save(name, mask)
        pixels[3, x] ^= 128
    save("actual.png", pixels)


@pytest.mark.valgrind
def test_masks_are_joined():
    found = run_json("diff", "actual.png", "golden.png", *BOTH, expect=0)
    assert (found["compared_pixels"], found["rule"]["mask"]) == (3960, ["left.png", "right.bmp"])
    for name in "left.png", "right.bmp":
        found = run_json("diff", "actual.png", "golden.png", "--mask", name, expect=1)
        assert (found["differing_pixels"], found["rule"]["mask"]) == (1, name)


@pytest.mark.parametrize("masks", ["small.png left.png", "left.png small.png", "small.png " * 2])
def test_each_must_have_the_size_of_the_golden(masks):
    save("small.png", np.zeros((4, 4)))
    words = [word for name in masks.split() for word in ("--mask", name)]
    error = run_json("diff", "actual.png", "golden.png", *words, expect=2)["error"]
    assert "small.png" in error and "4x4" in error and "100x40" in error


@pytest.mark.parametrize("command, output", [
    ("diff", "-o"), ("diff", "--report"), ("diff", "--yiq-map"), ("calibrate", "-o")])
def test_none_is_overwritten(command, output):
    before = Path("left.png").read_bytes()
    done = run(command, "actual.png", "golden.png", *BOTH, output, "left.png", expect=2)
    assert "overwrite" in done.stderr and Path("left.png").read_bytes() == before


def test_calibrate_keeps_them_or_takes_them_into_its_own():
    found = run_json("calibrate", "actual.png", "golden.png", *BOTH, expect=0)
    assert found["rule"]["mask"] == ["left.png", "right.bmp"]
    pixels = load("actual.png")
    pixels[20:30, 40:50] ^= 128
    save("actual.png", pixels)
    found = run_json("calibrate", "actual.png", "golden.png", *BOTH, "-o", "all.png", expect=0)
    assert found["rule"]["mask"] == "all.png"
    run("diff", "actual.png", "golden.png", "--mask", "all.png", expect=0)
