import itertools
import json
from pathlib import Path

import numpy as np
import pytest

from drawing import painted, rounded, scene, with_alpha, with_noise
from harness import load, noise, run, run_json
from verdicts import store


def renderings(count=3, depth=8):
    return [store(f"run{seed}", with_noise(scene(), seed), depth) for seed in range(count)]


def with_clock():
    return [store(f"run{seed}", painted(scene(), (100, 88, 30, 10), noise(30, 10, seed=seed)))
            for seed in range(3)]


def flags(rule):
    return [f"--{key}={each}" for key, value in rule.items()
            for each in (value if isinstance(value, list) else [value])]


def accepted(files, rule):
    return all(run("diff", *pair, *flags(rule)).returncode == 0
               for pair in itertools.permutations(files, 2))


def test_equal_renderings_give_the_exact_rule():
    result = run_json("calibrate", store("a", scene()), store("b", scene()), expect=0)
    assert result["rule"] == {"mode": "pixel", "tolerance": 0, "max-pixels": 0}
    assert result["unstable_regions"] == [] and result["audit"]["passed"]


@pytest.mark.parametrize("depth", [8, 16])
def test_without_headroom_the_rule_cannot_be_tightened(depth):
    files = renderings(depth=depth)
    rule = run_json("calibrate", *files, "--headroom", 0, expect=0)["rule"]
    assert rule["tolerance"] <= 2 and accepted(files, rule)
    for key in "tolerance", "max-pixels", "hard-limit":
        assert not accepted(files, {**rule, key: rule[key] - 1})


def test_headroom_is_added_and_shown():
    golden = rounded(scene())
    actual = golden.copy()
    actual[100, 5:160:20] += 40
    result = run_json("calibrate", store("a", actual), store("b", golden), expect=0)
    assert result["limits"][1:] == [{"key": "max-pixels", "needed": 8, "allowed": 10},
                                    {"key": "hard-limit", "needed": 40, "allowed": 50}]
    assert "max-pixels: 10  # the worst pair needs 8" in run("calibrate", "a.png", "b.png").stdout


def test_a_golden_is_only_held_against_each_rendering():
    golden, *files = (store(f"at{step}", rounded(scene()) + step) for step in (0, -1, 1))
    assert run_json("calibrate", golden, *files)["rule"]["tolerance"] == 2
    assert run_json("calibrate", "--golden", golden, *files)["rule"]["tolerance"] == 1


def test_deep_images_get_a_fraction_of_a_step():
    files = store("a", rounded(scene()), 16), store("b", rounded(scene()) + 3 / 257, 16)
    assert run_json("calibrate", *files)["rule"]["tolerance"] == 1 / 64


def test_an_unstable_region_is_masked_instead_of_loosening_the_rule():
    files = with_clock()
    rule = run_json("calibrate", *files, "-o", "a: #mask.png", expect=0)["rule"]
    assert rule == {"mode": "pixel", "tolerance": 0, "max-pixels": 0, "mask": "a: #mask.png"}
    mask = load("a: #mask.png", "L") > 0
    assert mask[88:98, 100:130].all() and mask.sum() < 3 * 300 and accepted(files, rule)


def test_without_a_file_it_is_a_rectangle():
    files = with_clock()
    assert run_json("calibrate", *files)["rule"]["ignore"] == ["96,84,40,20"]
    rule = run_json("calibrate", *files, "--no-mask")["rule"]
    assert "ignore" not in rule and rule["max-pixels"] >= 300


def test_a_given_mask_is_kept_in_the_new_one():
    store("old", painted(scene() * 0, (0, 0, 9, 9), 255))
    run("calibrate", *with_clock(), "--mask", "old.png", "-o", "new.png", expect=0)
    assert load("new.png", "L")[[3, 90, 50], [3, 110, 50]].tolist() == [255, 255, 0]


def test_a_stray_non_finite_pixel_is_masked():
    files = store("a", painted(scene(), (9, 9, 1, 1), np.nan), 32), store("b", scene(), 32)
    assert run_json("calibrate", *files, expect=0)["rule"]["ignore"] == ["4,4,12,12"]
    assert "rule" not in run_json("calibrate", *files, "--no-mask", expect=1)


@pytest.mark.parametrize("mode, key, tighter", [
    ("flip", "max-flip", lambda limit: limit * 0.75),
    ("ssim", "min-ssim", lambda limit: 1 - (1 - limit) * 0.75),
    ("yiq", "max-pixels", lambda limit: int(limit * 0.7)),
])
def test_the_metrics_are_calibrated_too(mode, key, tighter):
    files = renderings(2)
    rule = run_json("calibrate", *files, "--mode", mode, expect=0)["rule"]
    assert accepted(files, rule) and not accepted(files, {**rule, key: tighter(rule[key])})


def test_driver_mode_is_only_checked():
    files = renderings(2)
    result = run_json("calibrate", *files, "--mode", "driver", expect=0)
    assert result["rule"] == {"mode": "driver"} and 0 < result["driver_score"] < 1
    done = run("calibrate", *files, store("dark", scene() - 3), "--mode", "driver", expect=1)
    assert "dark.png" in done.stdout and "bias" in done.stdout


def test_a_loose_rule_comes_with_a_warning():
    done = run("calibrate", store("a", scene()), store("b", scene() + 8), expect=0)
    assert "would pass these kinds of damage: tinted" in done.stdout


def test_different_pictures_get_no_rule():
    result = run_json("calibrate", store("a", scene()), store("b", 255 - scene()), "-o", "m.png",
                      expect=1)
    assert "rule" not in result and not Path("m.png").exists()


def test_the_lines_work_in_a_suite_file():
    files = with_clock()
    lines = run("calibrate", *files, "-o", "a: #mask.png", expect=0).stdout
    Path("pixinspect.yml").write_text(f"tests:\n  - name: t\n    images: run0.png\n{lines}")
    run("test", expect=1)
    run("approve", "--all", expect=0)
    Path(files[1]).replace("run0.png")
    assert json.loads(run("test", "--json", expect=0).stdout)["results"][0]["compared_pixels"] > 0


@pytest.mark.parametrize("words, message", [
    (["run0.png"], "two or more"),
    (["run0.png", "small.png"], "different sizes"),
    (["run0.png", "absent.png"], "absent.png"),
    (["run0.png", "run1.png", "--max-pixels", 3], "works out"),
    (["run0.png", "run1.png", "-o", "run1.png"], "overwrite"),
    (["run0.png", "run1.png", "--ignore", "0,0,999,999"], "nothing was compared"),
])
def test_what_cannot_be_calibrated(words, message):
    renderings(2)
    store("small", scene()[:9])
    assert message in run_json("calibrate", *words, expect=2)["error"]


def test_the_advice_names_only_what_was_not_tried():
    text = run("calibrate", *with_clock(), "--no-mask", expect=0).stdout
    assert "# Try --mode driver, or a golden" in text


def test_bright_float_images_get_a_tolerance_and_not_a_free_pass():
    bright = [store(f"run{seed}", scene() * 4000 * (1 + seed / 1000), 32) for seed in range(2)]
    rule = run_json("calibrate", *bright, "--no-mask", expect=0)["rule"]
    assert accepted(bright, rule) and rule["tolerance"] > 255
    run("diff", store("other", scene()[::-1] * 4000, 32), bright[0], *flags(rule), expect=1)


@pytest.mark.parametrize("mode", ["flip", "ssim"])
def test_a_metric_gets_a_tolerance_for_alpha(mode):
    files = [store(f"run{alpha}", with_alpha(scene(), alpha)) for alpha in (200, 203)]
    rule = run_json("calibrate", *files, "--mode", mode, expect=0)["rule"]
    assert rule["tolerance"] == 3 and accepted(files, rule)


def test_more_unstable_regions_than_are_listed():
    plain = np.zeros((800, 800, 3))
    spotted = plain.copy()
    spotted.reshape(20, 40, 20, 40, 3)[:, 16:20, :, 16:20] = 255
    files = store("plain", plain), store("spotted", spotted)
    found = run_json("calibrate", *files, "-o", "mask.png", expect=0)
    assert found["unstable_region_count"] == 400
    assert found["unstable_share"] == pytest.approx((load("mask.png", "L") > 0).mean())
    assert "400 unstable regions, too many" in run("calibrate", *files).stdout


def folders_of(pictures):
    """Each picture has a rendering for each folder, or None."""
    for name, each in pictures.items():
        for folder, pixels in zip(["first", "second", "third"], each):
            if pixels is not None:
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                store(f"{folder}/{name}", pixels)


def dotted(size, dots, by=60):
    pixels = np.full((size, size, 3), 100.0)
    pixels[1, 0:2 * dots:2] += by
    return pixels


@pytest.mark.valgrind
def test_folders_get_one_rule_that_cannot_be_tightened():
    folders_of({"a": [dotted(40, 0), dotted(40, 3, by=90)],
                "deep/b": [dotted(40, 0), dotted(40, 7)],
                "same": [scene(), scene()], "alone": [scene(), None]})
    result = run_json("calibrate", "first", "second", "--headroom", 0, "--tolerance", 0, expect=0)
    assert result["rule"] == {"mode": "pixel", "tolerance": 0, "max-pixels": 7, "hard-limit": 90}
    assert {limit["key"]: limit.get("image") for limit in result["limits"]} == {
        "tolerance": None, "max-pixels": "deep/b.png", "hard-limit": "a.png"}
    assert (result["pictures"], result["images"], result["unpaired"]) == (3, 6, ["alone.png"])
    Path("first/alone.png").unlink()
    run("diff", "first", "second", *flags(result["rule"]), expect=0)
    run("diff", "first", "second", *flags({**result["rule"], "max-pixels": 6}), expect=1)


@pytest.mark.parametrize("mode", [[], ["--mode", "yiq"]], ids=" ".join)
def test_a_large_pictures_count_of_pixels_does_not_open_up_a_small_one(mode):
    folders_of({"icon": [dotted(8, 0), dotted(8, 0)], "page": [dotted(200, 0), dotted(200, 80)]})
    text = run("calibrate", "first", "second", "--headroom", "0", *mode, expect=0).stdout
    assert 'max-pixels: "0.201%"  # page.png needs 0.2%' in text
    rule = run_json("calibrate", "first", "second", *mode, expect=0)["rule"]
    run("diff", "first", "second", *flags(rule), expect=0)
    store("second/icon", dotted(8, 1))
    run("diff", "first", "second", *flags(rule), expect=1)


def test_folders_name_the_pictures_that_differ_by_more_than_noise():
    spot = painted(scene(), (100, 88, 6, 6), np.array([255, 0, 255]))
    folders_of({"soft": [scene(), with_noise(scene(), 1), with_noise(scene(), 2)],
                "wrong": [scene(), None, spot], "no-golden": [None, scene(), spot]})
    result = run_json("calibrate", "--golden", "first", "second", "third", expect=0)
    assert (result["structural"], result["unpaired"]) == (["wrong.png"], ["no-golden.png"])
    assert "ignore" not in result["rule"]


def test_folders_that_cannot_be_calibrated():
    folders_of({"a": [scene(), None], "b": [None, scene()]})
    assert "no image has the same path" in run("calibrate", "first", "second", expect=2).stderr
    assert "all folders" in run("calibrate", "first", "second/b.png", expect=2).stderr
    assert "absent" in run("calibrate", "first", "absent", expect=2).stderr
    folders_of({"c": [scene(), scene()[1:]]})
    assert "different sizes" in run("calibrate", "first", "second", expect=2).stderr
    assert "not for folders" in run("calibrate", "first", "second", "-o", "m.png", expect=2).stderr


@pytest.mark.parametrize("mode", ["pixel", "driver", "flip", "ssim", "yiq"])
@pytest.mark.parametrize("form", ["{}/a.png", "{}"])
def test_the_order_of_the_renderings_decides_nothing(mode, form):
    for name, pixels in ("a", scene()), ("b", scene(samples=1)), ("c", with_noise(scene())):
        Path(name).mkdir()
        store(f"{name}/a", pixels)
    first, *others = (run_json("calibrate", *map(form.format, order), "--mode", mode)
                      for order in ("abc", "bca", "cba"))
    assert "error" not in first and others == [first, first]


def test_every_rendering_that_could_be_the_golden_is_audited():
    def missed(*words):
        return run_json("calibrate", *words, "--no-mask", expect=0)["audit"]["missed"]

    black = np.zeros((64, 64, 3))
    plain, spotted = store("a", black), store("b", painted(black, (8, 8, 4, 4), 100))
    assert "patch" not in missed("--golden", plain, spotted)
    assert "patch" in missed(plain, spotted)
