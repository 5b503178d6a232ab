import numpy as np
import pytest

import exrs
import pngs
from harness import noise, run, run_json, save


def test_one_image_at_its_own_depth():
    pixels = noise(9, 9, 4).astype(np.uint16) * 251
    found = run_json("inspect", pngs.write("a.png", pixels), "--at", "1,8", expect=0)
    assert (found["depth"], found["value"]) == (16, pixels[8, 1].tolist())
    around = found["neighbourhood"]
    assert (around["x"], around["y"]) == (0, 6)
    assert [[place["value"] for place in row] for row in around["rows"]] == pixels[6:, :4].tolist()


@pytest.mark.valgrind
def test_two_images_show_signed_differences():
    golden = np.full((5, 5, 3), 100)
    actual = golden.copy()
    actual[2, 3] = (90, 100, 125)
    files = save("a.png", actual), save("g.png", golden)
    found = run_json("inspect", *files, "--at", "3,2", expect=0)
    assert (found["difference"], found["delta"]) == ([-10, 0, 25, 0], 25)
    text = run("inspect", *files, "--at", "3,2", "--radius", 1, expect=0).stdout
    assert "[ 90,100,125,255]" in text and "R -10" in text and "B +25" in text


def test_a_pixel_that_only_one_image_has():
    files = save("a.png", noise(20, 20)), save("g.png", noise(4, 4))
    assert run_json("inspect", *files, "--at", "10,2", expect=0)["golden"] is None
    assert "outside this image" in run("inspect", *files, "--at", "2,10", expect=0).stdout


@pytest.mark.parametrize("words, message", [
    ("a.png --at 4,0", "outside the 4x4 image"),
    ("a.png --at -1,0", "X,Y"),
    ("a.png", "--at"),
    ("cut.png --at 0,0", "truncated"),
])
def test_refusals(words, message):
    save("a.png", noise(4, 4))
    with open("cut.png", "wb") as file:
        file.write(pngs.build(noise(4, 4000))[:-20])
    assert message in run_json("inspect", *words.split(), expect=2)["error"]


def test_a_layer_of_an_exr():
    for name, value in (("a.exr", 0.5), ("b.exr", 0.25)):
        exrs.write(name, {"R": np.ones((2, 2), "f4"), "fog.R": np.full((2, 2), value, "f4")})
    found = run_json("inspect", "a.exr", "b.exr", "--at", "1,1", "--layer", "fog", expect=0)
    assert (found["actual"][0], found["golden"][0]) == (0.5, 0.25)
