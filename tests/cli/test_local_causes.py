"""Causes that hold in one place, and what `approve --only` makes of several."""
from pathlib import Path

import numpy as np
import pytest

from drawing import HEIGHT, WIDTH, moved, painted, rounded, scene, with_alpha, with_noise
from harness import noise, run, run_json
from verdicts import DEPTHS, box_of, compare, store

BOX = 112, 88, 14, 10
RED, BLUE = (220, 20, 40), (30, 20, 240)
PLAIN = rounded(scene())
BOXED = painted(PLAIN, BOX, RED)
WHITE = np.full((64, 96, 3), 255.0)
TALLER = np.insert(PLAIN, [40] * 9, RED, axis=0)


def disc(x, y, colour, radius=9):
    """Anti-aliased, on a transparent background beside a bar that stays."""
    down, across = np.mgrid[:64, :96]
    alpha = 255 * np.clip(radius - np.hypot(across - x, down - y), 0, 1)
    pixels = with_alpha((alpha[..., None] > 0) * np.array(colour), alpha)
    return painted(painted(pixels, (2, 2, 6, 60), (*RED, 255)), (88, 2, 6, 60), (9, 99, 199, 255))


# name: (actual, golden, what the cause must say, its box)
CASES = {
    "missing": (PLAIN, BOXED, {"kind": "object-missing"}, BOX),
    "added": (BOXED, PLAIN, {"kind": "object-added"}, BOX),
    "recoloured": (painted(PLAIN, BOX, BLUE), BOXED, {"kind": "colour-replaced"}, BOX),
    "nudged": (painted(PLAIN, (115, 86, 14, 10), RED), BOXED,
               {"kind": "region-moved", "dx": 3, "dy": -2}, (112, 86, 17, 12)),
    "moved far": (painted(PLAIN, (4, 1, 14, 10), RED), BOXED,
                  {"kind": "region-moved", "dx": -108, "dy": -87}, (4, 1, 122, 97)),
    "a part darker": (painted(PLAIN, (95, 20, 40, 40), lambda area: area * 0.8), PLAIN,
                      {"kind": "brightness"}, (95, 20, 40, 40)),
    "inserted": (TALLER, PLAIN, {"kind": "rows-inserted", "dy": 9}, (0, 40, WIDTH, 9)),
    "removed": (PLAIN, TALLER, {"kind": "rows-removed", "dy": -9}, (0, 40, WIDTH, 9)),
    "inserted at one height": (TALLER[:HEIGHT], PLAIN, {"kind": "rows-inserted", "dy": 9},
                               (0, 40, WIDTH, 9)),
    "removed at one height": (PLAIN, TALLER[:HEIGHT], {"kind": "rows-removed", "dy": -9},
                              (0, 40, WIDTH, 9)),
}


def kinds_of(result):
    return [cause["kind"] for cause in result["causes"]]


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("name", CASES)
def test_each_cause_is_named_with_its_box(name, depth):
    actual, golden, expected, box = CASES[name]
    result = compare(actual, golden, depth=depth, expect=1)
    (cause,) = result["causes"]
    assert expected.items() <= cause.items() and box_of(cause) == box
    assert cause["explained"] > 0.95 and result["fully_explained"]


@pytest.mark.parametrize("name", ["missing", "added", "recoloured", "nudged", "inserted"])
def test_also_under_driver_noise(name):
    actual, golden, expected, _ = CASES[name]
    result = compare(with_noise(actual), golden, "--mode=driver", expect=1)
    assert expected.items() <= result["causes"][0].items()
    assert kinds_of(result)[1:] in ([], ["edges-only"])


@pytest.mark.parametrize("actual, expected", [
    (disc(40, 30, BLUE, radius=0), {"kind": "object-missing"}),
    (disc(43, 31, BLUE), {"kind": "region-moved", "dx": 3, "dy": 1}),
    (disc(40, 30, (9, 200, 9)), {"kind": "colour-replaced", "colour": [9, 200, 9, 255],
                                 "golden_colour": [*BLUE, 255]}),
    (disc(40.2, 30.1, BLUE), {"kind": "edges-only"})])
def test_on_a_transparent_background(actual, expected):
    (cause,) = compare(actual, disc(40, 30, BLUE))["causes"]
    assert expected.items() <= cause.items()


def test_a_tint_over_only_the_drawn_object():
    golden = painted(PLAIN * 0, (90, 15, 50, 50), PLAIN[15:65, 90:140] * (0, 1, 0))
    (cause,) = compare(golden + golden.any(2, keepdims=True) * (0, 0, 2), golden)["causes"]
    assert cause["offset"] == [0, 0, 2] and box_of(cause) == (90, 15, 50, 50)


def digit(rows):
    ink = np.array([[letter == "#" for letter in row] for row in rows.split()])
    return painted(WHITE, (30, 20, *ink.shape[::-1]), 255.0 * ~ink[..., None])


@pytest.mark.parametrize("actual, golden", [
    (painted(PLAIN, (112, 88, 18, 10), RED), BOXED),
    (painted(PLAIN, BOX, noise(14, 10)), BOXED),
    (digit("### #.# ### #.# ###"), digit("### #.. ### #.# ###")),
    (painted(WHITE, (20, 20, 50, 3), 0), painted(WHITE, (20, 20, 50, 2), 0)),
], ids=["wider", "another object", "another digit", "a thicker line"])
def test_another_shape_gets_none(actual, golden):
    assert compare(actual, golden, expect=1)["causes"] == []


def test_a_loss_beside_a_move_is_not_taken_for_part_of_it():
    golden = painted(disc(40, 30, BLUE, radius=20), (61, 29, 2, 2), (*RED, 255))
    result = compare(disc(37, 30, BLUE, radius=20), golden)
    assert kinds_of(result) == ["region-moved"] and "fully_explained" not in result


def test_a_faint_spot_beside_an_edge_is_not_taken_for_part_of_it():
    golden = painted(disc(40, 30, BLUE), (34, 29, 2, 2), (60, 20, 240, 255))
    assert kinds_of(compare(disc(40.2, 30.1, BLUE), golden)) != ["edges-only"]


def test_masked_pixels_are_neither_explained_nor_left_over():
    for name in "missing", "inserted":
        actual, golden, expected, _ = CASES[name]
        result = compare(painted(actual, (0, 0, 30, 9), noise(30, 9)), golden, "--ignore=0,0,30,9")
        assert kinds_of(result) == [expected["kind"]] and result["fully_explained"]


def test_another_size_is_left_over():
    result = compare(PLAIN[:, :150], BOXED)
    assert kinds_of(result) == ["object-missing"] and "fully_explained" not in result


def test_what_does_not_fit_in_memory_is_left_over():
    golden = np.zeros((1300, 1200, 3))
    actual = painted(golden, (10, 4, 8, 8), 200)
    actual[40::3, ::2] = 90
    result = compare(actual, golden)
    assert [box_of(cause) for cause in result["causes"]] == [(10, 4, 8, 8)]
    assert "fully_explained" not in result


def test_the_text_gives_the_boxes_of_the_first_few():
    actual = WHITE.copy()
    for number in range(8):
        actual = painted(actual, (24 * (number % 4), 32 * (number // 4), 4, 12 - number), RED)
    text = run("diff", store("actual", actual), store("golden", WHITE)).stdout
    assert "object-added at 0,0,4,12: something is drawn" in text and "and 3 more" in text


def test_only_approves_nothing_beside_the_causes_that_it_is_given():
    golden = painted(disc(40, 30, BLUE), (70, 48, 6, 6), (*RED, 255))
    soft = painted(disc(40.2, 30.1, BLUE), (70, 48, 6, 6), (*RED, 255))
    Path("actual").mkdir()
    Path("golden/t").mkdir(parents=True)
    for name, actual in {"soft": soft, "lost": disc(40.2, 30.1, BLUE),
                         "shifted": moved(golden, 1, 0),
                         "spoilt": painted(moved(golden, 1, 0), (20, 5, 2, 2), 255)}.items():
        store(f"actual/{name}", actual)
        store(f"golden/t/{name}", golden)
    Path("pixinspect.yml").write_text(
        "version: 1\ngoldens: golden\ntests:\n  - {name: t, images: actual}\n")
    text = run("test", expect=1).stdout
    assert "1 shifted, 1 object-missing + edges-only, 1 edges-only, 1 partly explained" in text

    def approved(*kinds):
        document = run_json("approve", "--dry-run", *(f"--only={kind}" for kind in kinds))
        return sorted(entry["name"] for entry in document["approved"])

    assert approved("edges-only") == ["t/soft"]
    assert approved("object-missing") == []
    assert approved("edges-only", "object-missing") == ["t/lost", "t/soft"]
    assert approved("shifted") == ["t/shifted"]
