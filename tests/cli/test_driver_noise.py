"""What GPUs and vector back ends disagree on, and the faults that look most like it.

Every pair is also judged the other way round.
"""
import numpy as np
import pytest

from drawing import moved, painted, rounded, scene, with_alpha, with_noise
from verdicts import DEPTHS, box_of, compare

MAGENTA = 255, 0, 255


def judge(first, second, *words, **options):
    results = [compare(*pair, "--mode", "driver", *words, **options)
               for pair in [(first, second), (second, first)]]
    assert results[0]["driver"] == results[1]["driver"]
    return results[0]


def flickering(pixels):
    """One pixel in ten is rounded the other way."""
    return rounded(pixels) - (np.random.default_rng(2).random(pixels.shape) < 0.1) * (pixels > 1)


def texture(size, seed=4):
    """As a photograph, it has both broad shapes and fine grain."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:size, :size]
    waves = sum(np.sin(x * a + y * b + c)[..., None] * random.uniform(10, 22, 3)
                for a, b, c in random.uniform(-0.6, 0.6, (6, 3)))
    return rounded(120 + waves + random.uniform(-12, 12, (size, size, 1)))


def magnified(pixels, times):
    return pixels.repeat(times, 0).repeat(times, 1)


def softened(pixels, share):
    around = sum(moved(pixels, dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)) / 9
    return pixels + share * (around - pixels)


def wireframe(middle):
    """Its middle row and column are at `middle`."""
    pixels = np.zeros((160, 160, 3))
    shade = np.dstack([*(80 + np.mgrid[:160, :160]), np.full((160, 160), 60)])
    for place in (10, 33, 56, middle, 103, 126, 149):
        pixels[place, 10:150] = shade[place, 10:150]
        pixels[10:150, place] = shade[10:150, place]
    return pixels


def nearest(size, nudge):
    """At 144 pixels, every ninth has its centre on a border between two texels."""
    texels = np.floor((np.arange(size) + 0.5) * 128 / size + nudge).astype(int)
    return texture(128)[texels][:, np.arange(size) * 128 // size]


def mip_seam(start):
    """From a slanted line on, the texture has half as many texels."""
    fine = texture(128)
    coarse = magnified(rounded(fine.reshape(64, 2, 64, 2, 3).mean((1, 3))), 2)
    y, x = np.mgrid[:128, :128]
    return np.where((x + 0.8 * y > start)[..., None], coarse, fine)


def other_samples(pixels):
    """Here and there, a pixel has the colour of a texel close by."""
    result = pixels.copy()
    for y, x in np.random.default_rng(6).integers(2, len(pixels) - 2, (30, 2)):
        result[y, x] = pixels[y, x + 1]
    return result


def drawn(*shapes, points=None, size=128):
    """Dark shapes on white, each a function that says whether x, y is inside."""
    points = points or [((i + 0.5) / 12, (j + 0.5) / 12) for i in range(12) for j in range(12)]
    y, x = np.mgrid[:size, :size]
    cover = sum(np.any([inside(x + i, y + j) for inside in shapes], 0) for i, j in points)
    return 255 - (cover / len(points))[..., None] * np.array([235, 215, 150])


def disc(cx, cy, radius):
    return lambda x, y: np.hypot(x - cx, y - cy) < radius


def stroke(x0, y0, x1, y1, width, round_cap=False):
    length = np.hypot(x1 - x0, y1 - y0)

    def inside(x, y):
        along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / length
        aside = ((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) / length
        beyond = np.maximum(np.maximum(-along, along - length), 0)
        return (np.hypot(aside, beyond) < width / 2) & (round_cap | (beyond == 0))
    return inside


def digit(segments):
    """As on a seven-segment display, 7 pixels high."""
    ends = {"a": (0, 0, 4, 0), "b": (4, 0, 4, 3), "c": (4, 3, 4, 6), "d": (0, 6, 4, 6),
            "e": (0, 3, 0, 6), "f": (0, 0, 0, 3), "g": (0, 3, 4, 3)}
    return [stroke(*np.add(ends[name], (93.3, 12.7) * 2), 0.9, True) for name in segments]


def shaded_ball(radius):
    """Without anti-aliasing, and darker towards its outline."""
    y, x = np.mgrid[:128, :128]
    depth = radius ** 2 - (x - 64) ** 2 - (y - 63.7) ** 2
    return np.dstack([np.where(depth > 0, 130 + 2 * np.sqrt(depth.clip(0) + 9), 0)] * 3)


ART = disc(40, 44, 30.3), disc(92, 88, 21.6), stroke(10, 118, 118, 52, 2.6)
FOUR_SAMPLES = [(0.375, 0.125), (0.875, 0.375), (0.125, 0.625), (0.625, 0.875)]

NOISE = {
    "a tie moves two lines": lambda: (flickering(wireframe(79)), wireframe(80)),
    "a tie moves texel borders": lambda: (nearest(144, -1e-6), nearest(144, 1e-6)),
    "a tie moves every fifth border": lambda: (nearest(160, -1e-6), nearest(160, 1e-6)),
    "the mip level changes elsewhere": lambda: (flickering(mip_seam(110)), mip_seam(114)),
    "samples magnified twice": lambda: (magnified(other_samples(texture(64)), 2),
                                        magnified(texture(64), 2)),
    "samples magnified three times": lambda: (magnified(other_samples(texture(64)), 3),
                                              magnified(texture(64), 3)),
    "samples magnified with filtering": lambda: (
        softened(magnified(other_samples(texture(64)), 3), 1),
        softened(magnified(texture(64), 3), 1)),
    "slightly softer filtering": lambda: (softened(texture(128), 0.2), texture(128)),
    "four samples for exact coverage": lambda: (drawn(*ART, points=FOUR_SAMPLES), drawn(*ART)),
    "a shaded outline is a little wider": lambda: (
        np.where(np.arange(128)[:, None] == 104, shaded_ball(40.06), shaded_ball(39.99)),
        shaded_ball(39.99)),
    "a dark colour rounded down": lambda: [
        painted(np.zeros((96, 96, 3)), (20, 20, 50, 50), level) for level in (25, 26)],
}


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("name", NOISE)
def test_noise_passes(name, depth):
    assert judge(*NOISE[name](), depth=depth, expect=0)["status"] == "tolerated"


SEEDED = {
    "spot": lambda pixels: painted(pixels, (61, 46, 4, 4), MAGENTA),
    "spot across four tiles": lambda pixels: painted(pixels, (62, 62, 4, 4), MAGENTA),
    "shift": lambda pixels: moved(pixels, 1, 0),
    "shift down": lambda pixels: moved(pixels, 0, 1),
    "darker": lambda pixels: pixels * 0.9,
    "tint": lambda pixels: pixels - (0, 0, 3),
    "banding": lambda pixels: pixels // 8 * 8,
}


@pytest.mark.parametrize("fault", SEEDED)
@pytest.mark.parametrize("name", NOISE)
def test_no_noise_hides_a_fault(name, fault):
    actual, golden = NOISE[name]()
    judge(SEEDED[fault](rounded(actual)), golden, expect=1)


LOCAL = {
    "line cap": ([stroke(90, 30, 112, 8, 3, True)], [stroke(90, 30, 112, 8, 3)]),
    "corner": ([stroke(90, 20, 110, 20, 12)],
               [lambda x, y: stroke(90, 20, 110, 20, 12)(x, y) & (x + y < 133.5)]),
    "3 for 8": (digit("abcdg"), digit("abcdefg")),
    "5 for 6": (digit("acdfg"), digit("acdefg")),
    "comma for full stop": ([disc(100.4, 20.5, 0.8)],
                            [disc(100.4, 20.5, 0.8), stroke(100.6, 21, 99.7, 22.8, 0.8)]),
    "lost full stop": ([disc(100.5, 20.5, 0.5)], []),
}


@pytest.mark.parametrize("name", LOCAL)
def test_one_changed_place_among_equal_edges_is_found(name):
    [finding] = judge(*(drawn(*ART, *shapes) for shapes in LOCAL[name]), expect=1)["findings"]
    x, y, width, height = box_of(finding)
    assert finding["kind"] == "cluster" and 85 <= x <= 116 - width and 4 <= y <= 35 - height


def test_a_wrong_digit_stands_out_from_another_rasterisers_noise():
    golden = drawn(*ART, *digit("abcdefg"))
    judge(drawn(*ART, *digit("abcdefg"), points=FOUR_SAMPLES), golden, expect=0)
    judge(drawn(*ART, *digit("abc"), points=FOUR_SAMPLES), golden, expect=1)


def test_a_moved_line_is_a_tie_only_if_the_rest_shows_another_rasteriser():
    [finding] = judge(wireframe(79), wireframe(80), expect=1)["findings"]
    assert finding["kind"] == "shift" and "a line has moved" in finding["text"]


def test_a_lost_or_thicker_line_is_no_tie():
    golden = wireframe(80)
    judge(flickering(painted(golden, (35, 80, 20, 1), 0)), golden, expect=1)
    judge(flickering(np.maximum(golden, wireframe(79))), golden, expect=1)


def test_pixel_art_that_has_moved_is_no_tie():
    golden = magnified(texture(48), 3)
    assert "right" in judge(moved(golden, 1, 0), golden, expect=1)["findings"][0]["text"]


def test_a_sprite_that_has_moved_among_noise_is_found():
    golden = scene()
    actual = with_noise(painted(golden, (96, 24, 32, 32), lambda area: golden[24:56, 95:127]))
    assert "shift" in [each["kind"] for each in judge(actual, golden, expect=1)["findings"]]


def test_much_softer_filtering_is_a_fault():
    [finding] = judge(softened(texture(128), 0.5), texture(128), expect=1)["findings"]
    assert finding["kind"] == "detail"


def test_hidden_colours_that_are_forgiven_favour_neither_image():
    alpha = np.where(np.arange(160) % 32 < 20, 255, 0)
    first, second = with_noise(scene()), np.where(alpha[:, None], scene(), 255 - scene())
    judge(with_alpha(first, alpha), with_alpha(second, alpha), "--ignore-hidden", expect=0)
