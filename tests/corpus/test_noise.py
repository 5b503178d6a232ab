"""Driver mode, causes and calibration on glmark2 frames from several rasterisers."""
import shutil
from pathlib import Path

import numpy as np
import pytest

from drawing import moved
from harness import CORPUS, load, run, run_json, save

NOISE = CORPUS / "noise"
SCENES = ["blur", "bump", "cel", "crate", "horse", "ideas", "jellyfish", "refract", "shadow"]
# What each seeded fault does to the picture. A hole in a shadow shows as a bright streak.
TRUE_CAUSES = {"shift1": {"shifted"}, "dark2": {"brightness"}, "tint": {"brightness"},
               "cull": {"blank", "object-missing"}, "skipdraw": {"blank", "object-missing"},
               "speck": {"object-added", "edges-only"}, "holes": {"object-missing", "object-added"},
               "nodepth": {"object-added", "brightness"}, "sse2": {"edges-only"}}
# A flat colour one step off is what rounding does, and that frame's noise is as large as faults.
MISJUDGED = {"cel/fault-band", "refract/noise-sse2"}


@pytest.mark.parametrize("scene", SCENES)
def test_noise_passes_and_faults_fail_without_a_wrong_cause(scene):
    frames = sorted((NOISE / scene).glob("*-*.png"))
    assert len(frames) > 9
    for frame in frames:
        result = run_json("diff", frame, frame.with_name("golden.png"), "--mode", "driver")
        group, name = frame.stem.split("-")[:2]
        if f"{scene}/{frame.stem}" not in MISJUDGED:
            assert result["passed"] == (group == "noise"), frame
        causes = result["causes"]
        assert {cause["kind"] for cause in causes} <= TRUE_CAUSES.get(name, set()), frame
        if name == "tint":
            assert [cause["kind"] for cause in causes] == ["brightness"], frame
        if name == "shift1":
            # Each of blur's three passes moves the picture again.
            moves = [(cause["dx"], cause["dy"]) for cause in causes]
            assert moves == [(3 if scene == "blur" else 1, 0)], frame


@pytest.mark.parametrize("scene", SCENES)
def test_causes_under_real_noise(scene):
    golden = NOISE / scene / "golden.png"
    causes = run_json("diff", NOISE / scene / "noise-swiftshader.png", golden)["causes"]
    assert {cause["kind"] for cause in causes} <= {"edges-only"}
    pixels = load(NOISE / scene / "noise-swiftshader.png", "RGB")
    for kind, changed in [("flipped-vertically", pixels[::-1]), ("shifted", moved(pixels, -6, 4)),
                          ("srgb-linear", np.round(255 * (pixels / 255) ** 2.2))]:
        causes = run_json("diff", save("actual.ppm", changed), golden)["causes"]
        assert [cause["kind"] for cause in causes] == [kind]


@pytest.mark.parametrize("scene", ["blur", "crate", "jellyfish"])
def test_a_calibrated_rule_accepts_the_noise_and_rejects_gross_faults(scene):
    golden, good = NOISE / scene / "golden.png", sorted((NOISE / scene).glob("noise-*"))
    rule = run_json("calibrate", "--golden", golden, *good, expect=0)["rule"]
    words = [f"--{key}={value}" for key, value in rule.items()]
    for frame in good:
        run("diff", frame, golden, *words, expect=0)
    for fault in "shift1", "nearest":
        run("diff", NOISE / scene / f"fault-{fault}.png", golden, *words, expect=1)


@pytest.mark.parametrize("folder", ["noise", "gpu", "vector"])
def test_the_triage_is_driver_modes_verdict(folder):
    for path in CORPUS.glob(f"{folder}/*/*.png"):
        for side, source in ("actual", path), ("golden", path.with_name("golden.png")):
            link = Path(side, path.parent.name, path.name)
            link.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, link)
    labels, verdicts = (
        {each["name"]: each for each in run_json("diff", "actual", "golden", *words)["results"]}
        for words in ([], ["--mode", "driver"]))
    different = [name for name in labels if labels[name]["status"] == "different"]
    assert len(different) > 5
    assert {name: labels[name]["triage"] for name in different} == {
        name: "noise" if verdicts[name]["passed"] else "structure" for name in different}
