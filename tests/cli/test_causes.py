import numpy as np
import pytest

from drawing import HEIGHT, WIDTH, moved, painted, rounded, scene, with_alpha, with_noise
from harness import noise, run
from verdicts import DEPTHS, compare, store

ALPHA = np.linspace(30, 255, WIDTH).round()[None, :] * np.ones((HEIGHT, 1))


def encoded(pixels):
    light = pixels / 255
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def premultiplied():
    return with_alpha(scene() * ALPHA[..., None] / 255, ALPHA)


# name: (actual, golden, what the cause must say)
CASES = {
    "upside down": (scene()[::-1], scene(), {"kind": "flipped-vertically"}),
    "mirrored": (scene()[:, ::-1], scene(), {"kind": "flipped-horizontally"}),
    "bgr": (scene()[..., ::-1], scene(), {"kind": "channels-swapped", "order": "BGRA"}),
    "argb": (with_alpha(scene())[..., [3, 0, 1, 2]], with_alpha(scene()),
             {"kind": "channels-swapped", "order": "ARGB"}),
    "right": (moved(scene(), 1, 0), scene(), {"kind": "shifted", "dx": 1, "dy": 0}),
    "up": (moved(scene(), 3, -2), scene(), {"kind": "shifted", "dx": 3, "dy": -2}),
    "far": (moved(scene(), -21, 32), scene(), {"kind": "shifted", "dx": -21, "dy": 32}),
    "encoded": (encoded(scene()), scene(), {"kind": "srgb-linear", "direction": "encoded"}),
    "decoded": (scene(), encoded(scene()), {"kind": "srgb-linear", "direction": "decoded"}),
    "gamma": (255 * (scene() / 255) ** 2.2, scene(), {"kind": "srgb-linear"}),
    "premultiplied": (premultiplied(), with_alpha(scene(), ALPHA),
                      {"kind": "premultiplied-alpha", "direction": "premultiplied"}),
    "straight": (with_alpha(scene(), ALPHA), premultiplied(),
                 {"kind": "premultiplied-alpha", "direction": "straight"}),
    "alpha": (with_alpha(scene(), 0), with_alpha(scene()), {"kind": "alpha-only"}),
    "black": (scene() * 0, scene(), {"kind": "blank"}),
    "darker": (scene() * 0.9, scene(), {"kind": "brightness"}),
    "clipped": (scene() + 60, scene(), {"kind": "brightness"}),
    "tinted": (scene() + (0, 0, 9), scene(), {"kind": "brightness"}),
}

BOX = 30, 20, 50, 40
UNRELATED = {
    "a flat colour a step off": painted(rounded(scene()), (35, 30, 20, 20), lambda area: area + 1),
    "blank but for a label": painted(scene() * 0, (70, 90, 6, 4), scene()[90:94, 70:76]),
    "alpha and a missing object": with_alpha(painted(scene(), (15, 10, 60, 60), 0), 0),
    "rounded down": np.floor(scene()),
    "one part swapped": painted(scene(), BOX, lambda area: area[..., ::-1]),
    "one part flipped": painted(scene(), BOX, lambda area: area[::-1]),
    "nearest filter": scene(nearest=True),
    "banding": scene() // 16 * 16 + 8,
    "negative": 255 - scene(),
    "another picture": noise(WIDTH, HEIGHT),
}


def only_cause(*arguments, **options):
    (cause,) = compare(*arguments, expect=1, **options)["causes"]
    return cause


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("name", CASES)
def test_each_cause_is_named(name, depth):
    actual, golden, expected = CASES[name]
    cause = only_cause(actual, golden, depth=depth)
    assert expected.items() <= cause.items() and 0.95 < cause["explained"] <= 1


@pytest.mark.parametrize("name", CASES)
def test_also_under_driver_noise(name):
    actual, golden, expected = CASES[name]
    assert expected.items() <= only_cause(actual, with_noise(golden), "--mode=driver").items()


@pytest.mark.parametrize("name", UNRELATED)
def test_unrelated_changes_get_none(name):
    assert compare(UNRELATED[name], scene(), expect=1)["causes"] == []


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("move, colour", [
    ("upside down", "bgr"), ("mirrored", "encoded"), ("up", "bgr"), ("right", "darker"),
    ("upside down", "mirrored")])
def test_two_mistakes_are_named_together(move, colour, depth):
    change = {"upside down": np.flipud, "mirrored": np.fliplr,
              "up": lambda area: moved(area, 3, -2), "right": lambda area: moved(area, 1, 0)}
    result = compare(change[move](CASES[colour][0]), scene(), depth=depth)
    assert len(result["causes"]) == 2 and result["fully_explained"]
    for cause, name in zip(result["causes"], (move, colour)):
        assert CASES[name][2].items() <= cause.items()


def test_a_cause_of_the_whole_picture_may_leave_something_over():
    assert compare(scene()[::-1], scene())["fully_explained"]
    result = compare(painted(scene()[::-1], (70, 90, 2, 2), 255), scene())
    assert result["causes"][0]["explained"] > 0.99 and "fully_explained" not in result


@pytest.mark.parametrize("dx, dy", [(5, 0), (0, 3), (0, -7), (-12, 9), (25, 25)])
def test_a_flat_shape_is_followed_exactly(dx, dy):
    golden = painted(np.zeros((200, 200, 3)), (50, 40, 70, 50), 200)
    cause = only_cause(moved(golden, dx, dy), golden)
    assert (cause["kind"], cause["dx"], cause["dy"]) == ("shifted", dx, dy)


def test_the_figures_are_given():
    golden = rounded(scene())
    assert only_cause(golden * 0.8, golden)["gain"] == pytest.approx([0.8] * 3, abs=0.002)
    assert only_cause(golden - 7, golden)["offset"] == [-7] * 3
    assert only_cause(golden * 0 + (1, 2, 3), golden)["colour"] == [1, 2, 3, 255]


def test_the_share_falls_by_what_else_is_wrong():
    golden = np.minimum(rounded(scene()), 200)
    cause = only_cause(painted(golden + 10, (0, 0, 40, 28), 255), golden)
    spoilt, rest = 40 * 28 * 24, (WIDTH * HEIGHT - 40 * 28) * 10
    assert cause["explained"] == pytest.approx(rest / (rest + spoilt), abs=0.01)


def test_non_finite_pixels_are_named_beside_another_cause():
    assert only_cause(painted(scene(), (3, 3, 2, 2), np.nan), scene(), depth=32) == {
        "kind": "non-finite", "explained": 1,
        "text": "4 pixels are NaN or infinite in one image only"}
    causes = compare(painted(scene() * 0.8, (3, 3, 2, 2), np.inf), scene(), depth=32)["causes"]
    assert [cause["kind"] for cause in causes] == ["brightness", "non-finite"]
    assert causes[1]["explained"] < 0.01


@pytest.mark.parametrize("name", ["upside down", "up", "darker"])
def test_masked_pixels_do_not_count_against_a_cause(name):
    actual, golden, expected = CASES[name]
    clock = (0, 0, 100, 50)
    cause = only_cause(painted(actual, clock, noise(100, 50, seed=1)),
                       painted(golden, clock, noise(100, 50, seed=2)), "--ignore", "0,0,100,50")
    assert expected.items() <= cause.items()


def test_a_flip_too_large_to_hold_is_confirmed_on_some_rows():
    golden = np.repeat(noise(40, 2301, 1), 50, axis=1)
    assert only_cause(golden[::-1], golden)["kind"] == "flipped-vertically"


def test_odd_shapes():
    for golden in noise(1, 301), noise(301, 1):
        assert only_cause(golden[::-1, ::-1], golden)["kind"].startswith("flipped")
    assert only_cause(scene()[:90, :100] * 0.8, scene())["kind"] == "brightness"


def test_only_failures_have_causes_and_only_if_wanted():
    assert compare(scene() - 5, scene(), "--tolerance", 6, expect=0)["causes"] == []
    assert compare(scene() - 5, scene(), "--no-causes", expect=1)["causes"] == []


def test_the_text_names_the_cause_and_its_share():
    golden = rounded(scene())
    text = run("diff", store("actual", moved(golden, -2, 1)), store("golden", golden)).stdout
    assert "shifted: the picture has moved 2 pixels left and 1 pixel down; explains 100%" in text
