"""Frames sort by number, and the bad ones of an animation take one row."""
import pytest

from harness import run, run_json
from suites import OUT, bless, by_name, gate, nudged, picture, shell, write_tests


def animations(names):
    for name in names:
        picture(f"a/{name}.png"), picture(f"g/{name}.png")
    return {result["name"]: (result["animation"]["name"], result["animation"]["frame"])
            for result in run_json("diff", "a", "g", expect=0)["results"] if "animation" in result}


@pytest.mark.parametrize("pattern, numbers", [
    ("gears/frame-{:06}", [30, 90]), ("Frame{}", [2, 10]), ("v2/ball-f{}", [0, 7, 100]),
    ("frame_{}.depth", [5, 6]), ("walkFrame{}", [1, 2, 3]), ("walk/frames/{:04}", [0, 10, 20]),
    ("t/frame={}/v2", [3, 40])])
def test_these_are_animations(pattern, numbers):
    name = pattern[:pattern.index("{")] + "#" + pattern[pattern.index("}") + 1:]
    assert animations([pattern.format(number) for number in numbers]) == {
        pattern.format(number): (name, number) for number in numbers}


@pytest.mark.parametrize("names", [
    ["icon-16", "icon-32", "icon-48"], ["2961", "10151", "11272"], ["level1", "level2"],
    ["bug1", "bug2", "bug7"], ["a/frame1", "b/frame2"], ["leaf2", "leaf5"],
    ["0000", "0001", "0002"], ["case1", "case2", "case3"], ["1f600", "1f601"], ["f1", "f2"],
    ["iframe-001", "iframe-002"], ["framework1", "framework2"],
    ["frame-" + "9" * 30, "frame-" + "8" * 30]])
def test_these_are_not(names):
    assert animations(names) == {}


def test_scattered_bad_frames_keep_only_the_first_of_their_neighbours():
    for number in range(200):
        picture(f"a/frame{number}.png"), picture(f"g/frame{number}.png")
    for number in range(0, 200, 25):
        nudged(f"a/frame{number}.png", 9)
    results = run_json("diff", "a", "g", expect=1)["results"]
    assert [result["animation"]["frame"] for result in results
            if "shot" in result.get("files", {})] == [n for n in range(125) if n % 25]


@pytest.mark.valgrind
@pytest.mark.parametrize("kind", ["run", "images", "trees"])
def test_the_bad_frames_take_one_row_that_names_the_first_and_the_worst(kind):
    for number in range(1, 61):
        picture(f"made/frame{number}.png"), picture(f"goldens/t/frame{number}.png")
    for number, steps in {9: 3, 10: 90, 11: 5, 20: 4}.items():
        nudged(f"made/frame{number}.png", steps)
    write_tests({"name": "t", **({"images": "made"} if kind == "images"
                                 else {"run": shell('cp made/* "$0"')})})
    words, start = (["diff", "made", "goldens/t"], "") if kind == "trees" else (["test"], "t/")

    results = run_json(*words, expect=1)["results"]
    assert [result["name"] for result in results] == [f"{start}frame{n}" for n in range(1, 61)]
    assert [result["animation"]["frame"] for result in results
            if "shot" in result.get("files", {})] == [
        number for number in range(1, 36) if number not in (9, 10, 11, 20)]

    text = run(*words, expect=1).stdout
    assert [line.split()[1] for line in text.splitlines() if line.startswith("FAIL ")] == [
        f"{start}frame9"]
    said = f"the first bad frame; 4 of 60 fail. The worst is {start}frame10"
    assert said in text
    summary = (OUT / "summary.md").read_text()
    [row] = [line for line in summary.splitlines() if "| different |" in line]
    assert row.startswith(f"| {start}frame9 |") and said in row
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
