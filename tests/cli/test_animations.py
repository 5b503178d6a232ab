"""Frames sort by number, and the bad ones of an animation take one row."""
import pytest

from harness import run, run_json
from suites import OUT, bless, by_name, gate, nudged, picture, shell, write_tests


def animations(names, sizes=None):
    for name, size in zip(names, sizes or [(12, 8)] * len(names)):
        picture(f"a/{name}.png", size=size), picture(f"g/{name}.png", size=size)
    return {result["name"]: (result["animation"]["name"], result["animation"]["frame"])
            for result in run_json("diff", "a", "g", expect=0)["results"] if "animation" in result}


@pytest.mark.parametrize("pattern, numbers", [
    ("gears/frame-{:06}", [30, 90]), ("Frame{}", [2, 10]), ("v2/ball-f{}", [0, 7, 100]),
    ("frame_{}.depth", [5, 6]), ("walk_{}", [1, 2, 3]), ("shot/{:04}", [0, 10, 20]),
    ("t/frame={}/v2", [3, 40])])
def test_these_are_animations(pattern, numbers):
    name = pattern[:pattern.index("{")] + "#" + pattern[pattern.index("}") + 1:]
    assert animations([pattern.format(number) for number in numbers]) == {
        pattern.format(number): (name, number) for number in numbers}


@pytest.mark.parametrize("names", [
    ["icon-16", "icon-32", "icon-48"], ["2961", "10151", "11272"], ["level1", "level2"],
    ["bug1", "bug2", "bug7"], ["a/frame1", "b/frame2"], ["leaf2", "leaf5"],
    ["frame-" + "9" * 30, "frame-" + "8" * 30]])
def test_these_are_not(names):
    assert animations(names) == {}


def test_mip_levels_are_no_animation():
    assert animations(["mip0", "mip1", "mip2"], [(8, 8), (4, 4), (2, 2)]) == {}


@pytest.mark.valgrind
@pytest.mark.parametrize("kind", ["run", "images", "trees"])
def test_the_bad_frames_take_one_row_that_names_the_first_and_the_worst(kind):
    for number in range(1, 61):
        picture(f"made/spin{number}.png"), picture(f"goldens/t/spin{number}.png")
    for number, steps in {9: 3, 10: 90, 11: 5, 20: 4}.items():
        nudged(f"made/spin{number}.png", steps)
    write_tests({"name": "t", **({"images": "made"} if kind == "images"
                                 else {"run": shell('cp made/* "$0"')})})
    words, start = (["diff", "made", "goldens/t"], "") if kind == "trees" else (["test"], "t/")

    results = run_json(*words, expect=1)["results"]
    assert [result["name"] for result in results] == [f"{start}spin{n}" for n in range(1, 61)]
    assert [result["animation"]["frame"] for result in results
            if "shot" in result.get("files", {})] == [
        number for number in range(1, 36) if number not in (9, 10, 11, 20)]

    text = run(*words, expect=1).stdout
    assert [line.split()[1] for line in text.splitlines() if line.startswith("FAIL ")] == [
        f"{start}spin9"]
    said = f"the first bad frame; 4 of 60 fail. The worst is {start}spin10"
    assert said in text
    [row] = [line for line in (OUT / "summary.md").read_text().splitlines() if "| different |" in line]
    assert row.startswith(f"| {start}spin9 |") and said in row
    assert (OUT / "junit.xml").read_text().count("<failure") == 4
    assert run(*words, "-v", expect=1).stdout.count("\nFAIL ") == 4


def test_a_frame_that_is_kept_to_be_seen_cannot_be_approved():
    for number in (1, 2):
        picture(f"made/frame{number}.png")
    write_tests({"name": "t", "images": "made", "tolerance": 2})
    bless()
    nudged("made/frame1.png", 1), nudged("made/frame2.png", 50)
    passed = by_name(gate(expect=1))["t/frame1"]
    assert list(passed["files"]) == ["shot"] and "approve" not in passed
    assert [entry["name"] for entry in run_json("approve", "--all", expect=0)["approved"]] == [
        "t/frame2"]
