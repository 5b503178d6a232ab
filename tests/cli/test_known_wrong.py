"""`expect-fail` with a pinned picture, and what `approve` says about an image that passed."""
from pathlib import Path

import numpy as np
import pytest

from harness import run, run_json, save
from suites import (OUT, as_printed, bless, by_name, contents, copying, files_in, gate, in_shell,
                    nudged, picture, statuses, write_tests)

EXPECTED = {"expect-fail": "the fog is missing"}


@pytest.fixture(autouse=True)
def wrong_picture(in_own_folder):
    picture("goldens/t/image.png")
    picture("source.png", 2)
    write_tests(copying(**EXPECTED))


def pin(*words, expect=0):
    return run_json("approve", "--known-wrong", *words, expect=expect)


def test_an_unpinned_expected_failure_offers_the_command_wherever_it_is_shown():
    command = "pixinspect approve --known-wrong t/image"
    assert command in run("test", expect=0).stdout
    for name in ("summary.md", "junit.xml", "results.json", "report.html"):
        assert command in (OUT / name).read_text()
    assert "--known-wrong" in run_json("approve", "t/image", expect=2)["error"]
    as_printed(command, expect=0)
    assert "--known-wrong t/image" not in run("test", expect=0).stdout


@pytest.mark.valgrind
def test_only_the_pinned_picture_is_an_expected_failure():
    gate(expect=0)
    assert pin("t")["approved"][0]["action"] == "pinned"
    assert files_in("goldens") == ["t/image.png", "t/image~known-wrong.png"]
    assert statuses(gate(expect=0)) == {"t/image": "expected-failure"}
    save("source.png", np.zeros((8, 12, 3)))
    [result] = gate(expect=1)["results"]
    assert result["status"] == "different" and "not the known-wrong picture" in result["reason"]
    before = contents("goldens")
    assert "approve" not in result and "expect-fail" in run_json("approve", "t", expect=2)["error"]
    assert "--allow-blank" in as_printed(result["approve_known_wrong"], expect=2)["error"]
    assert contents("goldens") == before
    picture("source.png")
    assert statuses(gate(expect=1)) == {"t/image": "unexpected-pass"}


def test_the_pinned_picture_is_held_to_the_tests_rule_and_can_be_replaced():
    write_tests(copying(tolerance=2, **EXPECTED))
    gate(expect=0)
    pin("--all")
    nudged("source.png", 2, seed=2)
    gate(expect=0)
    nudged("source.png", 3, seed=2)
    gate(expect=1)
    pin("--all")
    gate(expect=0)


def test_a_pinned_picture_never_passes_as_a_golden_and_is_pruned_once_unexpected():
    gate(expect=0)
    pin("t/image")
    assert run_json("prune", expect=0)["orphans"] == []
    write_tests(copying())
    assert statuses(gate(expect=1)) == {"t/image": "different"}
    assert "expect-fail" in pin("t/image", expect=2)["error"]
    assert run_json("audit", expect=0)["passed"]
    run("prune", "--delete", expect=0)
    assert files_in("goldens") == ["t/image.png"]


def test_once_a_test_is_pinned_its_other_images_must_be_right():
    write_tests({"name": "t", "images": "shots", **EXPECTED})
    picture("shots/image.png", 2)
    picture("shots/fine~known-wrong.png")
    picture("goldens/t/fine%7Eknown-wrong.png")
    gate(expect=0)
    pin("t")
    picture("shots/fine~known-wrong.png", 3)
    assert statuses(gate(expect=1)) == {"t/fine~known-wrong": "different",
                                        "t/image": "expected-failure"}
    gate("t/fine~known-wrong", expect=1)


def test_a_variant_uses_the_common_pin_until_it_has_its_own():
    gate(expect=0)
    pin("t")
    picture("source.png", 3)
    gate("--variant", "gpu", expect=1)
    pin("t")
    assert Path("goldens/t/image@gpu~known-wrong.png").exists()
    gate("--variant", "gpu", expect=0)
    gate(expect=1)


@pytest.mark.parametrize("keys, words", [
    ({"tolerance": 4}, []), ({"mode": "flip", "max-flip": 0.5}, ["-o", "out"]),
    ({}, ["--max-pixels", "5", "--variant", "gpu"])])
def test_approving_a_tolerated_image_says_why_not_and_how(keys, words):
    write_tests(copying(**keys))
    nudged("source.png", 3)
    gate(*words, expect=0)
    source = ["--from", "out"] if "-o" in words else []
    for name in ("t", "t/image"):
        text = run("approve", name, *source, expect=0).stdout
        assert text.startswith("unchanged") and "within its tolerance" in text
    assert in_shell(text.splitlines()[-1]).returncode == 0
    assert statuses(gate(*words, expect=0)) == {"t/image": "identical"}


def test_a_tolerated_image_of_two_trees_is_refreshed_likewise():
    nudged("shots/t/image.png", 3)
    document = run_json("diff", "shots", "goldens", "--tolerance", "3", expect=0)
    assert in_shell(by_name(document)["t/image"]["refresh"]).returncode == 0
    run("diff", "shots", "goldens", expect=0)


@pytest.mark.valgrind
def test_an_override_for_one_result_loosens_no_other():
    names = ["a", "a/b", "[a]"]
    for name in names:
        picture(f"shots/{name}.png")
    Path("goldens/t/image.png").unlink()
    head = "tests:\n  - {name: t, images: shots, matrix: {n: [1, 2]}, mode: flip, max-flip: 0}\n"
    Path("pixinspect.yml").write_text(head)
    bless()
    for name in names:
        nudged(f"shots/{name}.png", 90)

    def override(name):
        return f'overrides:\n  - result: "{name}"\n    mode: pixel\n    tolerance: 90\n'

    Path("pixinspect.yml").write_text(head + override("t/n=1/a") + override("t/n=2/[a]"))
    assert [name for name, result in by_name(gate(expect=1)).items() if result["passed"]] == [
        "t/n=1/a", "t/n=2/[a]"]
    for name, message in (("t/n=1/c", "has no image"), ("t/a", "no image of any test")):
        Path("pixinspect.yml").write_text(head + override(name))
        assert message in gate(expect=2)["error"]
    Path("pixinspect.yml").write_text(head + "overrides: [{when: {image: a}, tolerance: 9}]")
    assert "needs 'result'" in gate(expect=2)["error"]
