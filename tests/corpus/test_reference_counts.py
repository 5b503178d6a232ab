"""Outside images, whose right answers are known."""
import json

import numpy as np
import pytest

import pngs
from harness import CORPUS, run_json

SUITE = CORPUS / "pngsuite"
SOUND = sorted(path.stem for path in (SUITE / "rgba").glob("*.json"))


def test_the_whole_png_suite_is_there():
    assert len(SOUND) == 161


@pytest.mark.parametrize("name", SOUND)
def test_png_suite_matches_its_reference(name):
    path = SUITE / "png" / f"{name}.png"
    data = path.read_bytes()
    width, height = (int.from_bytes(data[at:at + 4], "big") for at in (16, 20))
    samples = json.loads((SUITE / "rgba" / f"{name}.json").read_text())
    expected = np.array(samples, np.uint16 if data[24] == 16 else np.uint8)
    # Read by `inspect`, so that the reference does not pass through our own PNG readers.
    rows = run_json("inspect", path, "--at", "0,0", "--radius", 64)["neighbourhood"]["rows"]
    found = np.array([[place["value"] for place in row] for row in rows])
    expected = expected.reshape(height, width, 4)
    visible = expected[..., 3] > 0
    assert (found[..., 3] == expected[..., 3]).all() and (found == expected)[visible].all()
    # These two declare pixels that are not square, which the plain reference does not.
    kinds = ["pixel-aspect"] * (name in ("cdfn2c08", "cdhn2c08"))
    found = run_json("diff", path, pngs.write("expected.png", expected), "--ignore-hidden",
                     expect=len(kinds))
    assert [entry["kind"] for entry in found["metadata"]] == kinds and not found["failing_pixels"]


@pytest.mark.parametrize("tier", ["plain", "sse2", "best"])
@pytest.mark.parametrize("first, second, count", [
    ("speed/small-a", "speed/small-b", 11553),
    ("speed/terrain1080-a", "speed/terrain1080-b", 871),
    ("speed/jelly4k-a", "speed/jelly4k-b", 1044128),
    ("speed/page-a", "speed/page-b", 1685840),
    *((f"pixelmatch/{first}", f"pixelmatch/{second}", count) for first, second, count in [
        ("1a", "1b", 12933), ("2a", "2b", 31695), ("3a", "3b", 583), ("4a", "4b", 69117),
        ("5a", "5b", 256), ("6a", "6b", 4900), ("7a", "7b", 7575), ("8a", "5b", 32896)]),
])
def test_differing_pixels(first, second, count, tier):
    found = run_json("diff", CORPUS / f"{first}.png", CORPUS / f"{second}.png", expect=1,
                     env={"PIXINSPECT_CPU": tier})
    assert found["differing_pixels"] == count
