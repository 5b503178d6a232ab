"""The diff picture, and how it is written."""
import os
import resource
from pathlib import Path

import numpy as np
from PIL import Image

from harness import load, noise, run, save


def test_one_pixel_in_4k_shows_at_screen_size():
    golden = np.full((2160, 3840), 255)
    actual = golden.copy()
    actual[1000, 3000] = 254
    run("diff", save("a.png", actual), save("g.png", golden), "-o", "diff.png", expect=1)
    with Image.open("diff.png") as picture:
        assert picture.size == (3840, 2160)
        small = np.array(picture.convert("L").resize((960, 540), Image.BOX))
    ys, xs = np.nonzero(small > 200)
    assert len(xs) >= 40 and np.median(small) < 90
    assert xs.min() < 750 < xs.max() < 770 and ys.min() < 250 < ys.max() < 270


def test_larger_deltas_are_lighter_and_all_stand_out_from_the_golden():
    golden = np.zeros((20, 255))
    golden[15:] = 255
    actual = golden.copy()
    actual[0] = np.arange(1, 256)
    run("diff", save("a.png", actual), save("g.png", golden), "-o", "diff.png", expect=1)
    lightness = load("diff.png", "L").astype(int)
    assert (np.diff(lightness[0]) >= 0).all() and len(set(lightness[0])) == 8
    assert lightness[12, 100] < lightness[18, 100] < lightness[0, 0] - 25


def test_excluded_and_unmatched_areas_are_marked():
    pixels = np.full((40, 40, 3), 128)
    run("diff", save("a.png", pixels[:30]), save("g.png", pixels), "--ignore", "0,0,10,10",
        "-o", "diff.png", expect=1)
    picture = load("diff.png")
    assert picture.shape == (40, 40, 4)
    assert len({tuple(picture[y, x]) for y, x in [(5, 5), (20, 20), (35, 20)]}) == 3


def test_the_picture_does_not_replace_an_input():
    before = Path(save("g.png", noise(8, 8))).read_bytes()
    os.symlink("g.png", "link.png")
    done = run("diff", save("a.png", noise(8, 8, seed=2)), "g.png", "-o", "link.png", expect=2)
    assert "overwrite" in done.stderr and Path("g.png").read_bytes() == before


def test_a_failed_write_is_an_error_and_keeps_the_old_file():
    same = [save("a.png", noise(200, 200))] * 2
    assert "absent/diff.png" in run("diff", *same, "-o", "absent/diff.png", expect=2).stderr
    assert "No space" in run("diff", *same, "-o", "/dev/full", expect=2).stderr
    Path("diff.png").write_text("old")
    done = run("diff", *same, "-o", "diff.png", expect=2,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert "diff.png: cannot write" in done.stderr
    assert Path("diff.png").read_text() == "old" and sorted(os.listdir()) == ["a.png", "diff.png"]
