from pathlib import Path

import numpy as np
import pytest

from drawing import painted, scene
from harness import run, run_json
from verdicts import DEPTHS, store

DAMAGE = ["blank", "shifted", "flipped", "mirrored", "tinted", "darkened", "patch", "aliased",
          "blurred"]


def audit(pixels, *words, depth=8, **options):
    return run_json("audit", "--image", store("golden", pixels, depth), *words,
                    **options)["results"][0]


def outcomes(result):
    return {tried["kind"]: tried["outcome"] for tried in result["damage"]}


def make_suite(**rules):
    text = "tests:\n"
    for name, rule in rules.items():
        Path("goldens", name).mkdir(parents=True, exist_ok=True)
        store(f"goldens/{name}/frame-000000", scene())
        text += f"  - {{name: {name}, capture: never-run, frames: [0], {rule}}}\n"
    Path("pixinspect.yml").write_text(text)


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("words", [[], ["--tolerance", 2], ["--mode", "driver"]])
def test_a_sound_rule_catches_everything(words, depth):
    result = audit(scene(), *words, depth=depth, expect=0)
    assert outcomes(result) == dict.fromkeys(DAMAGE, "caught")


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("words, missed", [
    (["--tolerance", 8.1], ["tinted"]),
    (["--tolerance", 13], ["tinted", "darkened"]),
    (["--max-pixels", 64], ["patch"]),
    (["--tolerance", 255], DAMAGE),
])
def test_a_loose_rule_lists_what_would_pass(words, missed, depth):
    assert audit(scene(), *words, depth=depth, expect=1)["missed"] == missed


def test_a_metric_rule_is_applied_as_given():
    assert "patch" in audit(scene(), "--mode", "ssim", "--min-ssim", 0.95, expect=1)["missed"]


def test_damage_that_changes_nothing_is_no_fault_of_the_rule():
    square = painted(np.zeros((40, 40, 3)), (10, 10, 20, 20), 200)
    found = outcomes(audit(square, expect=0))
    harmless = [kind for kind in found if found[kind] == "no-effect"]
    assert harmless == ["flipped", "mirrored", "aliased"]


def test_non_finite_pixels_do_not_make_a_loose_rule_look_sound():
    golden = painted(scene(), (44, 44, 3, 3), np.nan)
    missed = audit(golden, "--tolerance", 255, depth=32)["missed"]
    assert {"tinted", "darkened", "patch", "blurred"} <= set(missed)


@pytest.mark.parametrize("side, flags", [(0, ["blank-golden"]), (5, ["blank-golden"]), (12, [])])
def test_blank_and_nearly_blank_goldens_are_flagged(side, flags):
    result = audit(painted(np.full((100, 100, 3), 40.0), (0, 0, side, side), 255))
    assert result["flags"] == flags and result["passed"] == (not flags)


def test_masks_that_hide_most_of_the_image_are_flagged():
    assert audit(scene(), "--ignore", "0,0,80,112", expect=0)["masked_share"] == 0.5
    assert audit(scene(), "--ignore", "0,0,100,112", expect=1)["flags"] == ["large-mask"]


def test_a_small_mask_over_all_that_was_drawn():
    result = audit(painted(np.zeros((60, 60, 3)), (8, 8, 20, 20), 200), "--ignore", "4,4,28,28")
    assert result["flags"] == ["blank-golden"] and "blank" in result["missed"]


def test_each_test_of_a_suite_is_held_to_its_own_rule():
    make_suite(tight="tolerance: 1", loose="tolerance: 9")
    before = Path("goldens/loose/frame-000000.png").read_bytes()
    results = run_json("audit", expect=1)["results"]
    assert {result["name"]: result["missed"] for result in results} == {
        "tight/frame-000000": [], "loose/frame-000000": ["tinted"]}
    text = run("audit", expect=1).stdout
    assert "loose/frame-000000.png" in text and "tinted" in text and "17 of 18" in text
    run("audit", "tight", expect=0)
    assert Path("goldens/loose/frame-000000.png").read_bytes() == before


def test_a_known_gap_can_be_waived():
    make_suite(one="tolerance: 13, audit-allow: [tinted]")
    result = run_json("audit", expect=1)["results"][0]
    assert (result["missed"], result["allowed"]) == (["darkened"], ["tinted"])
    assert "2 waived" in run("audit", "--audit-allow", "darkened", expect=0).stdout


def test_a_damaged_golden_is_an_error_and_the_rest_are_still_audited():
    make_suite(bad="tolerance: 1", good="tolerance: 1")
    Path("goldens/bad/frame-000000.png").write_text("not an image")
    document = run_json("audit", expect=2)
    assert "bad/frame-000000" in document["error"]
    assert [result["passed"] for result in document["results"]] == [False, True]


@pytest.mark.parametrize("words, message", [
    (["--tolerance", 3], "needs --image"),
    (["--audit-allow", "smudged"], "blank-golden"),
    (["nameless"], "nameless"),
    (["--image", "goldens/one/frame-000000.png", "one"], "takes the place"),
    (["--image", "goldens/one/frame-000000.png", "--ignore", "0,0,999,999"], "nothing was"),
])
def test_what_cannot_be_audited(words, message):
    make_suite(one="tolerance: 1")
    assert message in run_json("audit", *words, expect=2)["error"]


def test_a_suite_without_goldens_does_not_pass():
    make_suite(one="tolerance: 1")
    Path("goldens/one/frame-000000.png").unlink()
    run("audit", expect=2)


def test_a_deep_golden_of_small_range_is_still_a_picture():
    depth = 100 + scene() / 255
    assert "blank" in audit(depth, "--tolerance", 2, depth=16, expect=1)["missed"]


def test_a_test_without_goldens_is_named():
    make_suite(a="tolerance: 0")
    with open("pixinspect.yml", "a") as suite:
        suite.write("  - {name: b, capture: never-run, frames: [0], tolerance: 255}\n")
    assert "b has no golden" in run("audit", expect=0).stderr
