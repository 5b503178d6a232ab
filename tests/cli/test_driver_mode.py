import numpy as np
import pytest

from drawing import moved, painted, rounded, scene, with_alpha, with_noise
from harness import noise, run, run_json, save
from verdicts import DEPTHS, box_of, compare, store

MAGENTA = 255, 0, 255


def judge(actual, golden, *words, **options):
    return compare(actual, golden, "--mode", "driver", *words, **options)


def kinds(result):
    return [finding["kind"] for finding in result["findings"]]


def holes(pixels):
    pixels[5:60:4, 20:70:9] = 0
    return pixels


def blurred(pixels):
    return sum(moved(pixels, dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)) / 9


FAULTS = {
    "spot": ("cluster", lambda: painted(scene(), (70, 90, 2, 2), MAGENTA)),
    "faint spot": ("cluster", lambda: painted(scene(), (120, 95, 5, 5), lambda area: area + 8)),
    "holes": ("speckle", lambda: holes(scene())),
    "line": ("speckle", lambda: painted(scene(), (90, 100, 40, 1), 255)),
    "tint": ("bias", lambda: scene() + (0, 0, 2)),
    "2% darker": ("bias", lambda: scene() * 0.98),
    "local tint": ("bias", lambda: painted(scene(), (110, 80, 32, 32), lambda area: area + 3)),
    "right": ("shift", lambda: moved(scene(), 1, 0)),
    "up and left": ("shift", lambda: moved(scene(), -1, -1)),
    "half a pixel": ("shift", lambda: (scene() + moved(scene(), 1, 1)) / 2),
    "nearest filter": ("detail", lambda: scene(nearest=True)),
    "no anti-aliasing": ("detail", lambda: scene(samples=1)),
    "blur": ("detail", lambda: blurred(scene())),
}


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("seed", [1, 2])
def test_noise_passes(depth, seed):
    result = judge(with_noise(scene(), seed), scene(), depth=depth, expect=0)
    assert result["status"] == "tolerated" and result["max_delta"] > 60
    assert result["failing_pixels"] == 0 and result["findings"] == []
    assert 0 < max(result["driver"].values()) <= 1


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_is_named(name, noisy):
    kind, draw = FAULTS[name]
    result = judge(draw(), with_noise(scene()) if noisy else scene(), expect=1)
    assert kind in kinds(result) and result["driver"][kind] > 1 and result["failing_pixels"] > 0


@pytest.mark.parametrize("depth", [16, 32])
@pytest.mark.parametrize("name", ["spot", "tint", "right", "nearest filter"])
def test_deep_images_are_judged_alike(name, depth):
    kind, draw = FAULTS[name]
    assert kind in kinds(judge(with_noise(draw()), scene(), depth=depth, expect=1))


@pytest.mark.parametrize("grown", [(20, 30, 51, 50), (20, 29, 50, 51)])
def test_scattered_noise_elsewhere_does_not_hide_one_moved_edge(grown):
    flat = np.zeros(scene().shape)
    actual = np.hstack([painted(flat, grown, 200), *(with_noise(scene(), n) for n in range(4))])
    golden = np.hstack([painted(flat, (20, 30, 50, 50), 200), *[scene()] * 4])
    (finding,) = judge(actual, golden, expect=1)["findings"]
    assert finding["kind"] == "shift" and finding["x"] <= 70


def test_banding():
    banded = np.round(scene() * 63 / 255) * 255 / 63
    assert "banding" in kinds(judge(banded, scene())) == kinds(judge(scene(), banded))


def test_banding_of_a_slow_gradient():
    golden = np.tile(np.linspace(20, 32, 1500)[:, None], (400, 1, 3))
    assert "banding" in kinds(judge(np.round(golden / 4) * 4, golden))


def test_a_level_that_flickers_in_the_golden_alone_is_not_banding():
    flat = np.full((64, 64, 3), 76.0)
    judge(flat, flat + (noise(64, 64, 1) > 128), expect=0)


def test_rounding_down_throughout_is_noise():
    judge(rounded(scene()) - 1, scene(), expect=0)


def test_an_8_bit_copy_of_a_16_bit_golden_passes():
    run("diff", store("actual", scene()), store("golden", scene(), 16), "--mode=driver", expect=0)


def test_another_random_texture_fails():
    judge(noise(64, 64, seed=1), noise(64, 64, seed=2), expect=1)


@pytest.mark.parametrize("x, y", [(0, 0), (15, 15), (63, 31), (158, 110), (127, 95)])
def test_a_spot_is_located_wherever_it_meets_the_tiles(x, y):
    result = judge(painted(with_noise(scene()), (x, y, 2, 2), MAGENTA), scene(), expect=1)
    assert [box_of(finding) for finding in result["findings"]] == [(x, y, 2, 2)]
    assert (x, y, 2, 2) in map(box_of, result["regions"])
    assert 4 <= result["failing_pixels"] < 8 < result["differing_pixels"]


@pytest.mark.parametrize("width, height", [(1, 1), (1, 40), (40, 1), (17, 17), (65, 33)])
def test_any_size(width, height):
    golden = np.full((height, width, 3), 100.0)
    judge(golden + 1, golden, expect=0)
    judge(golden + 9, golden, expect=1)


def test_values_past_white_are_judged_in_proportion():
    bright = scene() * 400
    judge(bright * np.random.default_rng(1).uniform(0.998, 1.002, bright.shape), bright, depth=32,
          expect=0)
    assert "bias" in kinds(judge(bright * 0.97, bright, depth=32))
    assert "cluster" in kinds(judge(painted(bright, (9, 9, 3, 3), 1e6), bright, depth=32))


def test_one_non_finite_pixel_fails_and_shared_ones_do_not():
    golden = painted(scene(), (5, 5, 3, 3), np.nan)
    actual = painted(with_noise(scene()), (5, 5, 3, 3), np.nan)
    judge(actual, golden, depth=32, expect=0)
    result = judge(painted(actual, (99, 9, 1, 1), np.inf), golden, depth=32, expect=1)
    assert result["failing_pixels"] == 1 and box_of(result["regions"][0]) == (99, 9, 1, 1)


def test_alpha_is_a_channel_like_any_other():
    golden = with_alpha(scene(), 200)
    assert "alpha" in judge(with_alpha(scene(), 198), golden)["findings"][0]["text"]
    assert kinds(judge(painted(golden, (7, 7, 3, 3), lambda area: area * (1, 1, 1, 0.5)),
                       golden)) == ["cluster"]


def test_hidden_colour_counts_unless_forgiven():
    golden = with_alpha(scene(), 0)
    actual = painted(golden, (70, 90, 4, 4), (*MAGENTA, 0))
    assert judge(actual, golden, expect=1)["failing_hidden_pixels"] == 16
    judge(actual, golden, "--ignore-hidden", expect=0)


def test_masks_hide_only_what_they_cover():
    actual = painted(with_noise(scene()), (70, 90, 6, 6), MAGENTA)
    judge(actual, scene(), "--ignore", "70,90,6,6", expect=0)
    judge(actual, scene(), "--ignore", "70,90,4,6", expect=1)


def test_a_mask_does_not_dilute_what_is_left():
    mask = np.zeros(scene().shape)
    mask[::2] = 255
    assert "bias" in kinds(judge(scene() + 2, scene(), "--mask", save("mask.png", mask)))


def test_the_hard_limit_applies():
    actual = painted(scene() + 1, (70, 90, 1, 1), MAGENTA)
    judge(actual, scene(), expect=0)
    result = judge(actual, scene(), "--hard-limit", 50, expect=1)
    assert result["failing_pixels"] == 1 and result["findings"] == []


@pytest.mark.parametrize("option", ["--tolerance", "--max-pixels"])
def test_it_takes_no_numbers(option):
    assert "driver" in judge(scene(), scene(), option, 2, expect=2)["error"]


def test_every_processor_tier_gives_the_same_scores():
    files = store("actual", with_noise(scene(nearest=True))), store("golden", scene())
    best, plain = (run_json("diff", *files, "--mode", "driver", env={"PIXINSPECT_CPU": tier})
                   for tier in (None, "plain"))
    assert best == plain


def test_the_text_says_what_and_where():
    files = store("actual", painted(scene(), (70, 90, 3, 3), MAGENTA)), store("golden", scene())
    assert "cluster at 70,90,3,3" in run("diff", *files, "--mode", "driver", expect=1).stdout
