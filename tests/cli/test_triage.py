"""Noise or structure, the account of many failures, and approving one kind of them."""
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

import pngs
from drawing import moved, painted, rounded, scene, with_noise
from harness import run, run_json
from suites import OUT, by_name, contents, gate, in_shell, picture, shell, write_tests
from verdicts import DEPTHS, compare, store

SPOT = (100, 88, 4, 4)


def spotted(pixels, box=SPOT):
    return painted(pixels, box, np.array([255, 0, 255]))


CHANGES = {
    "noise": with_noise(scene()),
    "spot": spotted(scene()),
    "spot in noise": spotted(with_noise(scene())),
    "shift": moved(scene(), 1, 0),
    "darker": scene() * 0.95,
}
RULES = [[], ["--tolerance", "0.5"], ["--max-pixels", "1"], ["--mode", "flip", "--max-flip", "0"],
         ["--mode", "ssim", "--min-ssim", "1"], ["--mode", "yiq", "--yiq-threshold", "0"],
         ["-o", "diff.png"]]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("words", RULES, ids=" ".join)
def test_the_label_is_driver_modes_verdict_and_changes_nothing_else(change, words):
    driver = compare(CHANGES[change], scene(), "--mode", "driver")
    assert driver["passed"] == (change == "noise")
    labelled = compare(CHANGES[change], scene(), *words, expect=1)
    assert labelled.pop("triage") == ("noise" if change == "noise" else "structure")
    structure = labelled.pop("structure", None)
    assert (structure and structure["kind"]) == next(
        (finding["kind"] for finding in driver["findings"]), None)
    labelled.pop("fully_explained", None)
    assert {**labelled, "causes": []} == compare(CHANGES[change], scene(), *words, "--no-causes")


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("words", RULES[:2], ids=" ".join)
def test_what_is_masked_does_not_count(depth, words):
    changed = spotted(with_noise(scene()))
    assert compare(changed, scene(), *words, depth=depth)["triage"] == "structure"
    assert compare(changed, scene(), *words, "--ignore", "100,88,4,4",
                   depth=depth)["triage"] == "noise"


def test_only_a_different_image_has_a_label():
    assert "triage" not in compare(scene(), scene(), expect=0)
    assert "triage" not in compare(spotted(scene()), scene(), "--max-pixels", "16", expect=0)
    assert "triage" not in compare(scene()[1:], scene(), expect=1)
    assert compare(spotted(scene()), scene(), "--mode", "driver")["triage"] == "structure"


def test_what_fails_in_every_mode_is_never_noise():
    assert compare(with_noise(scene()), scene(), "--hard-limit", "1")["triage"] == "structure"
    with_nan = scene().copy()
    with_nan[5, 5, 0] = np.nan
    assert compare(with_nan, scene(), depth=32)["triage"] == "structure"

    pixels = rounded(scene()).astype(np.uint8)
    os.makedirs("a"), os.makedirs("g")
    pngs.write("g/tagged.png", pixels, before=pngs.chunk(b"sRGB", b"\0"))
    pngs.write("a/tagged.png", pixels, before=pngs.chunk(b"gAMA", (100000).to_bytes(4, "big")))
    [result] = run_json("diff", "a", "g", expect=1)["results"]
    assert (result["differing_pixels"], result["triage"]) == (0, "structure")


def make_upgrade(noisy=30, spots=12):
    """What a new version of a library does to a folder of drawings."""
    os.makedirs("shots"), os.makedirs("goldens/art")
    changed = {f"soft-{seed}x{seed * seed}": with_noise(scene(), seed) for seed in range(noisy)}
    changed |= {f"spot-{size}x{size}": spotted(scene(), (20, 20, size, size))
                for size in range(4, 4 + spots)}
    changed |= {"left": moved(scene(), -1, 0), "right": moved(scene(), 1, 0), "same": scene()}
    for name, pixels in changed.items():
        store(f"shots/{name}", pixels)
        store(f"goldens/art/{name}", scene())
    picture("shots/added.png")
    write_tests({"name": "art", "images": "shots/*.png"},
                {"name": "broken", "run": shell("exit 3")})


def test_many_failures_fit_one_screen_with_the_counts_first_and_then_the_worst():
    make_upgrade()
    lines = run("test", expect=1).stdout.splitlines()
    assert len(lines) <= 24
    assert [line.split()[:2] for line in lines[1:5]] == [
        ["1", "crashed"], ["14", "structure"], ["30", "noise"], ["1", "new"]]
    assert "8 object-added, 2 shifted, 4 with no known cause" in lines[2]
    worst = [line.split()[1] for line in lines if line.startswith("FAIL ")]
    results = by_name(run_json("test", expect=1))
    ranked = sorted((name for name in results if results[name].get("triage") == "structure"),
                    key=lambda name: -results[name]["metrics"]["rmse"])
    assert worst == ["broken", *ranked[:7]]
    assert f"and {46 - len(worst)} more" in "\n".join(lines)

    summary = (OUT / "summary.md").read_text()
    start = summary[:summary.index("<details>")]
    assert len(start.splitlines()) <= 35 and "| 30 | noise |" in start
    assert re.findall(r"^\| (\D\S+) \| (?:crashed|different)", start, re.M) == [
        "broken", *ranked[:9]]

    everything = run("test", "--verbose", expect=1).stdout
    assert everything.count("\nFAIL ") == 46 and "PASS art/same" in everything
    assert run("test", "-q", expect=1).stdout.startswith("FAILED: 1 crashed, 44 different")


def test_the_time_of_a_run_includes_writing_its_report():
    make_upgrade(noisy=20, spots=1)
    seconds = gate(expect=1)["seconds"]
    index = re.search(r'id="index"[^>]*>(.*?)</script>', (OUT / "report.html").read_text(), re.S)
    assert seconds > json.loads(index[1])["seconds"]


def test_a_suite_is_labelled_even_without_causes():
    make_upgrade(noisy=1, spots=1)
    results = by_name(gate("--no-causes", expect=1))
    assert {name: result["triage"] for name, result in results.items() if "triage" in result} == {
        "art/soft-0x0": "noise", "art/spot-4x4": "structure", "art/left": "structure",
        "art/right": "structure"}


def approved(*words, expect=0):
    return sorted(entry["name"] for entry in run_json("approve", *words, expect=expect)["approved"])


def test_only_limits_an_approval_to_a_triage_a_status_or_a_cause():
    make_upgrade(noisy=2, spots=1)
    document = gate(expect=1)
    before = contents("goldens")
    assert approved("--only", "shifted", "--dry-run") == ["art/left", "art/right"]
    assert approved("--only", "new", "--all", "--dry-run") == ["art/added"]
    assert approved("--only", "structure", "art/s*", "--dry-run") == ["art/spot-4x4"]
    assert approved("--only", "noise", "art/left") == []
    assert approved("--only", "new", "--only", "shifted", "--dry-run") == [
        "art/added", "art/left", "art/right"]
    assert approved("--only", "crashed", expect=2) == []
    assert contents("goldens") == before

    assert in_shell(document["approve_noise"]).returncode == 0
    assert sorted(name for name, result in by_name(gate(expect=1)).items() if result["passed"]) == [
        "art/same", "art/soft-0x0", "art/soft-1x1"]


def test_a_cause_selects_only_the_results_that_are_counted_under_it():
    make_upgrade(noisy=1, spots=1)
    document = gate(expect=1)
    causes = by_name(document)["art/left"]["causes"]
    causes.append({"kind": "flipped-vertically", "text": "besides", "explained": 0.7})
    (OUT / "results.json").write_text(json.dumps(document))
    assert approved("--only", "flipped-vertically") == []
    assert approved("--only", "shifted") == ["art/right"]


@pytest.mark.parametrize("kind, advice", [("nois", "did you mean 'noise'"), ("none", "noise"),
                                          ("Noise", "did you mean 'noise'"), ("x", "give noise")])
def test_an_unknown_kind_approves_nothing(kind, advice):
    make_upgrade(noisy=1, spots=1)
    gate(expect=1)
    before = contents("goldens")
    assert advice in run("approve", "--all", "--only", kind, expect=2).stderr
    assert contents("goldens") == before


@pytest.mark.parametrize("command", ["test", "approve"])
@pytest.mark.parametrize("typed, meant", [
    ("svg/assets/tigre.svg", "'svg/assets/tiger.svg'?"),
    ("tiger.svg", "'svg/assets/tiger.svg'?"),
    ("tiger", "'svg/assets/tiger.svg'?"),
    ("SVG", "'svg'?"),
    ("backend=gl", "'svg/assets/lion.svg/backend=gl' or 'svg/assets/tiger.svg/backend=gl'?"),
    ("giraffe", None)])
def test_a_name_that_matches_nothing_suggests_near_ones(command, typed, meant):
    picture("source.png")
    os.mkdir("assets")
    Path("assets/tiger.svg").touch(), Path("assets/lion.svg").touch()
    write_tests({"name": "svg", "each": "assets/*.svg", "matrix": {"backend": ["gl", "vulkan"]},
                 "run": ["cp", "source.png", "{out}/image.png"]})
    gate(expect=1)
    message = run(command, typed, expect=2).stderr.strip()
    assert message.endswith(f"did you mean {meant}") if meant else "did you mean" not in message
