"""FLIP, SSIM and YIQ: their figures against independent implementations, and their verdicts."""
import os

import numpy as np
import pytest
from skimage.metrics import structural_similarity

import exrs
import pngs
import reference_metrics as reference
from harness import load, noise, run, run_json, save
from suites import bless, gate, write_tests

RULES = {"flip": ["--max-flip", 0.001], "ssim": ["--min-ssim", 0.9999], "yiq": []}


def scene(width, height):
    """A ramp with a noisy half, and a copy with spots, some on the seams of tiles and strips."""
    golden = np.tile(np.linspace(0, 255, width, dtype="u1")[:, None], (height, 1, 3))
    golden[height // 2:] = noise(width, height)[height // 2:]
    actual = golden.copy()
    for x, y in [(0, 0), (127, 63), (128, 128), (60, 118), (width - 1, height - 1), (140, 20)]:
        actual[y % height, x % width] ^= np.uint8([255, 40, 0])
    return actual, golden


def measure(actual, golden, *words, **options):
    return run_json("diff", pngs.write("a.png", actual), pngs.write("g.png", golden), *words,
                    **options)


def ssim_of(actual, golden, span=255, **options):
    return structural_similarity(
        actual.astype(float), golden.astype(float), data_range=span, gaussian_weights=True,
        sigma=1.5, use_sample_covariance=False, **options)


@pytest.mark.parametrize("size, ppd, everywhere", [
    ((150, 140), None, False), ((150, 140), 30, True), ((40, 9), 150, True), ((1, 300), 67, False),
    ((300, 1), 8, True), ((1, 1), 67, True)])
def test_flip_is_the_published_one(size, ppd, everywhere):
    actual, golden = scene(*size)
    if everywhere:
        actual = actual // 2 + noise(*size, seed=2) // 8
    found = measure(actual, golden, "--flip-map", "map.png", *(["--ppd", ppd] if ppd else []))
    errors = reference.flip(reference.from_srgb(actual / 255), reference.from_srgb(golden / 255),
                            ppd or reference.DEFAULT_PPD)
    flip = found["metrics"]["flip"]
    assert flip["mean"] == pytest.approx(errors.mean(), rel=1e-3, abs=1e-6)
    assert [flip["min"], flip["max"]] == pytest.approx([errors.min(), errors.max()], abs=1e-4)
    for name, share in [("first_quartile", 0.25), ("median", 0.5), ("third_quartile", 0.75)]:
        low, high = (reference.weighted_quantile(errors, share + by) for by in (-1e-3, 1e-3))
        assert low - 1e-4 <= flip[f"weighted_{name}"] <= high + 1e-4
    assert abs(load("map.png", "P") - errors * 255).max() <= 1.01


def test_hdr_flip_is_the_published_one():
    actual, golden = ((image / 60.0) ** 3 + 0.01 for image in scene(70, 50))
    files = [exrs.write(name, exrs.named(image.astype("f4")))
             for name, image in [("a.exr", actual), ("g.exr", golden)]]
    flip = run_json("diff", *files, "--metrics", "flip")["metrics"]["flip"]
    errors = reference.hdr_flip(actual, golden)
    assert flip["hdr"] and flip["exposures"]["count"] > 2
    assert [flip["mean"], flip["max"]] == pytest.approx([errors.mean(), errors.max()], rel=1e-3)


@pytest.mark.parametrize("light", [0, 1e-6, 50, 3e38])
def test_hdr_flip_sees_a_change_in_a_mostly_black_image(light):
    golden = np.zeros((20, 20, 3), "f4")
    golden[2:4, 2:4] = light
    actual = golden.copy()
    actual[12:16, 12:16] = 0.02
    found = run_json("diff", exrs.write("a.exr", exrs.named(actual)),
                     exrs.write("g.exr", exrs.named(golden)), "--mode", "flip", "--max-flip", 0.01,
                     expect=1)
    assert 0.01 < found["metrics"]["flip"]["mean"] < 0.5


@pytest.mark.parametrize("depth", [8, 16, 32])
def test_ssim_agrees_with_scikit_image(depth):
    actual, golden = scene(150, 140)
    actual[70:100] //= np.uint8([1, 2, 3])
    if depth == 32:
        actual, golden, span = actual.astype("f4") * 4, golden.astype("f4") * 4, 1
        found = run_json("diff", exrs.write("a.exr", exrs.named(actual)),
                         exrs.write("g.exr", exrs.named(golden)), "--metrics", "ssim")
    else:
        span = 2 ** depth - 1
        if depth == 16:
            actual, golden = actual.astype("u2") * 251, golden.astype("u2") * 251
        found = measure(actual, golden, "--metrics", "ssim")
    expected = [ssim_of(actual[..., at], golden[..., at], span) for at in range(3)]
    ssim = found["metrics"]["ssim"]
    assert ssim["channels"] == pytest.approx(expected, abs=1e-6)
    assert [ssim["mean"], ssim["lowest"]] == pytest.approx([np.mean(expected), min(expected)], 1e-6)


def test_16_bit_files_score_as_their_8_bit_equals():
    actual, golden = scene(40, 30)
    shallow = measure(actual, golden, "--metrics", "flip,ssim,yiq")["metrics"]
    assert measure(actual.astype("u2") * 257, golden, "--metrics=flip", "--metrics=ssim,yiq")[
        "metrics"] == shallow


@pytest.mark.valgrind
def test_figures_depend_on_neither_threads_nor_instruction_set():
    actual, golden = scene(270, 135)
    words = ["--metrics", "flip,ssim,yiq", "--ignore-antialiasing", "--ignore", "9,9,9,9"]
    one = {min(os.sched_getaffinity(0))}
    assert measure(actual, golden, *words)["metrics"] == measure(
        actual, golden, *words, env={"PIXINSPECT_CPU": "plain"},
        preexec_fn=lambda: os.sched_setaffinity(0, one))["metrics"]


def test_the_limits_decide():
    images = scene(40, 30)
    metrics = measure(*images, "--metrics", "flip,ssim", expect=1)["metrics"]
    mean, lowest = metrics["flip"]["mean"], metrics["ssim"]["lowest"]
    for words in [("flip", "--max-flip", mean + 1e-6), ("ssim", "--min-ssim", lowest - 1e-6)]:
        found = measure(*images, "--mode", *words, expect=0)
        assert (found["status"], found["failing_pixels"]) == ("tolerated", 0)
        assert measure(*images, "--mode", *words, "--hard-limit=0", expect=1)["failing_pixels"] == 6
    for words in [("flip", "--max-flip", mean - 1e-6), ("ssim", "--min-ssim", lowest + 1e-6)]:
        assert measure(*images, "--mode", *words, expect=1)["failing_pixels"] == 6
    assert "is under the limit of 1;" in run("diff", "a.png", "g.png", "--mode", "ssim",
                                             "--min-ssim", 1).stdout


@pytest.mark.parametrize("rule", [("flip", "--max-flip", 0), ("ssim", "--min-ssim", 1)])
@pytest.mark.parametrize("size", [(1, 1), (4, 30), (30, 30)])
def test_the_strictest_limit_sees_one_step_in_a_corner(rule, size):
    golden = noise(*size)
    measure(golden, golden, "--mode", *rule, expect=0)
    actual = golden.copy()
    actual[0, 0, 2] ^= 1
    measure(actual, golden, "--mode", *rule, expect=1)


@pytest.mark.parametrize("mode", ["flip", "ssim"])
def test_alpha_is_held_to_the_tolerance(mode):
    golden = np.full((20, 20, 4), 200, np.uint8)
    actual = golden.copy()
    actual[3, 4, 3], actual[15, 15, 3] = 203, 202
    found = measure(actual, golden, "--mode", mode, *RULES[mode], "--tolerance", 2, expect=1)
    assert (found["alpha_pixels"], found["failing_pixels"], found["regions"][0]["x"]) == (1, 1, 4)
    measure(actual, golden, "--mode", mode, *RULES[mode], "--tolerance", 3, expect=0)


@pytest.mark.parametrize("mode", RULES)
def test_exclusions_hide_a_difference_and_do_not_dilute_another(mode):
    golden = np.full((60, 200, 3), 90, np.uint8)
    actual = golden.copy()
    actual[:, 100:] = 250
    words = ["--mode", mode, *RULES[mode], "--mask", save("mask.png", (actual != golden) * 255)]
    assert measure(actual, golden, *words, expect=0)["status"] == "identical"
    actual[25:35, 25:35] = 200
    masked = measure(actual, golden, *words, expect=1)
    cropped = measure(actual[:, :100], golden[:, :100], *words[:-2], expect=1)
    assert masked["failing_pixels"] == cropped["failing_pixels"] == 100
    if mode == "flip":
        assert masked["metrics"]["flip"] == pytest.approx(cropped["metrics"]["flip"])
    if mode == "ssim":
        whole = ssim_of(actual[:, :100, 0], golden[:, :100, 0], full=True)[1]
        assert masked["metrics"]["ssim"]["mean"] == pytest.approx(whole.mean())


@pytest.mark.parametrize("mode", ["flip", "ssim"])
def test_hidden_colour_counts_unless_forgiven(mode):
    actual, golden = (noise(20, 20, 4, seed) * np.uint8([1, 1, 1, 0]) for seed in (1, 2))
    measure(actual, golden, "--mode", mode, *RULES[mode], expect=1)
    measure(actual, golden, "--mode", mode, *RULES[mode], "--ignore-hidden", expect=0)


@pytest.mark.parametrize("mode", RULES)
def test_one_sided_nan_fails_the_loosest_rule(mode):
    golden = np.zeros((20, 20, 3), "f4")
    actual = golden.copy()
    actual[5, 6] = np.nan
    loosest = {"flip": "--max-flip=1", "ssim": "--min-ssim=-1", "yiq": "--max-pixels=100%"}[mode]
    found = run_json("diff", exrs.write("a.exr", exrs.named(actual)),
                     exrs.write("g.exr", exrs.named(golden)), "--mode", mode, loosest, expect=1)
    assert found["failing_pixels"] == found["non_finite_pixels"] == 1


def test_yiq_forgives_26_grey_levels_and_not_27():
    golden = np.full((4, 5, 3), 100, np.uint8)
    measure(golden + 26, golden, "--mode", "yiq", expect=0)
    assert measure(golden + 27, golden, "--mode", "yiq", expect=1)["failing_pixels"] == 20
    measure(golden + 27, golden, "--mode", "yiq", "--max-pixels", 20, expect=0)
    measure(golden + 1, golden, "--mode", "yiq", "--yiq-threshold", 0, expect=1)


def test_yiq_can_leave_out_an_antialiased_edge():
    golden = np.zeros((260, 9, 3), np.uint8)
    golden[:, 4], golden[:, 5:] = 80, 255
    actual = golden.copy()
    actual[::2, 4], actual[130, 1] = 180, 255
    assert measure(actual, golden, "--mode", "yiq")["failing_pixels"] == 131
    found = measure(actual, golden, "--mode", "yiq", "--ignore-antialiasing", expect=1)
    assert (found["failing_pixels"], found["metrics"]["yiq"]["antialiased_pixels"]) == (1, 130)
    assert [(region["x"], region["y"]) for region in found["regions"]] == [(1, 130)]


def test_equal_files_have_perfect_scores_and_black_maps():
    image = noise(20, 20)
    metrics = measure(image, image, "--flip-map", "f.png", "--ssim-map", "s.png", "--yiq-map",
                      "y.png", expect=0)["metrics"]
    assert (metrics["flip"]["mean"], metrics["ssim"]["mean"], metrics["yiq"]["pixels"]) == (0, 1, 0)
    assert not any(load(name, "RGB").any() for name in ("f.png", "s.png", "y.png"))


def test_sizes_that_differ_fail_with_the_overlap_scored():
    image = noise(30, 30)
    found = measure(image[:20], image[:, :25], "--mode", "flip", "--max-flip", 1, expect=1)
    assert (found["status"], found["metrics"]["flip"]["mean"]) == ("size-mismatch", 0)


@pytest.mark.parametrize("words, cause", [
    ("--mode flip", "needs --max-flip"), ("--mode ssim", "needs --min-ssim"),
    ("--max-flip 0.1 --metrics flip", "no effect"), ("--ppd 30 --metrics ssim", "no effect"),
    ("--mode yiq --tolerance 2", "no effect"), ("--ignore-antialiasing", "no effect"),
    ("--mode flip --max-flip 0.1 --max-pixels 3", "no effect"), ("--metrics flop", "flip,ssim"),
    ("--metrics flip --ppd 0", "from 1 to 500"), ("--flip-map g.png", "overwrite an input"),
    ("--ssim-map no/map.png", "cannot write"), ("--layer depth", "only EXR files"),
    ("--mode flip --max-flip 1 --ignore 0,0,9,9", "nothing was compared")])
def test_refusals(words, cause):
    assert cause in measure(noise(9, 9), noise(9, 9), *words.split(), expect=2)["error"]


def test_the_suite_file_takes_the_same_options():
    actual, golden = ({"sun.R": image[..., 0].astype("f4")} for image in scene(20, 20))
    write_tests({"name": "t", "images": "a.exr", "mode": "flip", "max-flip": 0.5, "ppd": 30,
                 "layer": "sun", "metrics": ["ssim", "yiq"]}, defaults={"min-ssim": 1})
    exrs.write("a.exr", golden)
    bless()
    exrs.write("a.exr", actual)
    result, = gate(expect=0)["results"]
    assert (result["status"], result["metrics"]["flip"]["ppd"]) == ("tolerated", 30)
    assert result["metrics"]["ssim"]["lowest"] < 1 and result["metrics"]["yiq"]["pixels"] > 0
