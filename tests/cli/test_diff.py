"""What a difference is, the verdict options, and the text, JSON and CSV that report them."""
import csv
import io
import math
import os
import pty

import numpy as np
import pytest

import pngs
from harness import noise, run, run_json, save


@pytest.fixture
def pair():
    """A 100x100 pair: a 4x4 block that is 229 off, and ten lone pixels that are 1 to 10 off."""
    golden = np.full((100, 100, 3), (26, 26, 229))
    actual = golden.copy()
    actual[37:41, 19:23] = (255, 0, 255)
    actual[80, 40:90:5, 1] += np.arange(1, 11)
    return save("actual.png", actual), save("golden.png", golden)


@pytest.mark.valgrind
def test_a_failure_is_measured_and_located(pair):
    found = run_json("diff", *pair, "-o", "diff.png", expect=1)
    assert found["status"] == "different"
    assert (found["width"], found["height"], found["compared_pixels"]) == (100, 100, 10000)
    assert (found["differing_pixels"], found["failing_pixels"], found["max_delta"]) == (26, 26, 229)
    assert found["worst"] == {"x": 19, "y": 37, "actual": [255, 0, 255, 255],
                              "golden": [26, 26, 229, 255], "difference": [229, -26, 26, 0]}
    assert [(r["x"], r["y"], r["width"], r["height"], r["pixels"], r["max_delta"])
            for r in found["regions"]] == [(19, 37, 4, 4, 16, 229), (40, 80, 46, 1, 10, 10)]
    rmse = math.sqrt((16 * (229 ** 2 + 2 * 26 ** 2) + 385) / 30000)
    assert found["metrics"]["rmse"] == pytest.approx(rmse)
    assert found["metrics"]["psnr"] == pytest.approx(20 * math.log10(255 / rmse))


def test_the_text_gives_the_same_facts(pair):
    done = run("diff", *pair, expect=1)
    text = " ".join(done.stdout.split())
    assert text.startswith("FAIL different: 26 of 10,000 pixels differ (0.26%), largest delta 229")
    for fact in ["worst pixel 19,37", "actual R 255 G 0 B 255 A 255", "golden R 26 G 26 B 229",
                 "difference R +229 G -26 B +26 A 0", "19,37,4,4 16 pixels"]:
        assert fact in text
    assert done.stderr == "" and "\033" not in done.stdout


def test_equal_images_pass(pair):
    found = run_json("diff", pair[0], pair[0], expect=0)
    assert (found["status"], found["compared_pixels"], found["regions"]) == ("identical", 10000, [])
    assert found["metrics"]["psnr"] == "inf"


@pytest.mark.parametrize("options, status, failing", [
    ("--tolerance 229", "tolerated", 0),
    ("--tolerance 228.9", "different", 16),
    ("--tolerance 5", "different", 21),
    ("--max-pixels 26", "tolerated", 26),
    ("--max-pixels 25", "different", 26),
    ("--max-pixels 0.26%", "tolerated", 26),
    ("--max-pixels 0.259%", "different", 26),
    ("--tolerance=10 --max-pixels=16", "tolerated", 16),
    ("--max-pixels 100% --hard-limit 229", "tolerated", 26),
    ("--max-pixels 100% --hard-limit 228", "different", 26),
    ("--tolerance 255 --hard-limit 0", "different", 26),
    ("--ignore 19,37,4,4 --tolerance 10", "tolerated", 0),
    ("--ignore 19,37,4,3 --tolerance 10", "different", 4),
    ("--ignore 19,37,4,4 --ignore 40,80,5000,5000", "identical", 0),
    ("--ignore 0,90,100,10 --max-pixels 0.28%", "different", 26),  # 25.2 of the 9,000 compared
])
def test_limits_hold_at_their_edges(pair, options, status, failing):
    found = run_json("diff", *pair, *options.split(), expect=int(status == "different"))
    assert (found["status"], found["failing_pixels"]) == (status, failing)


def test_a_percentage_is_not_lost_to_binary_rounding(pair):
    assert run_json("diff", *pair, "--max-pixels", "0.57%")["allowed_pixels"] == 57


def test_a_tolerated_pass_says_what_was_forgiven(pair):
    text = run("diff", *pair, "--tolerance", 10, "--max-pixels", 20, expect=0).stdout
    assert "10 pixels within the tolerance of 10" in text
    assert "16 pixels; the limit is 20 (80% used)" in text


def test_regions_show_the_failing_pixels_and_not_the_noise_around_them():
    golden = np.full((60, 60, 3), 100)
    actual = golden + 1
    actual[30, 31] = 200
    found = run_json("diff", save("a.png", actual), save("g.png", golden), "--tolerance", 1)
    assert [(r["x"], r["y"], r["pixels"]) for r in found["regions"]] == [(31, 30, 1)]


def test_the_text_fits_a_screen_however_much_differs():
    golden = np.zeros((1500, 1500, 3))
    actual = golden.copy()
    actual[::20, ::20] = 255
    actual[:800] += 1
    lines = run("diff", save("a.png", actual % 256), save("g.png", golden), expect=1).stdout
    assert len(lines.splitlines()) <= 24 and max(map(len, lines.splitlines())) <= 100
    assert "more" in lines


@pytest.mark.valgrind
def test_a_mask_excludes_what_is_neither_black_nor_transparent(pair):
    mask = np.zeros((100, 100, 4))
    mask[..., 3] = 255
    mask[37:41, 19:23] = (0, 0, 1, 1)
    mask[80] = (255, 255, 255, 0)
    found = run_json("diff", *pair, "--mask", save("mask.png", mask), expect=1)
    assert (found["compared_pixels"], found["differing_pixels"]) == (9984, 10)


@pytest.mark.parametrize("same_file", [False, True])
@pytest.mark.parametrize("options, message", [
    ("--mask small.png", "small.png: the mask is 100x99"),
    ("--mask white.png", "nothing was compared"),
    ("--mask absent.png", "absent.png"),
    ("--ignore 0,0,100,100", "nothing was compared"),
    ("--ignore 100,0,5,5", "outside"),
])
def test_exclusions_that_would_hide_a_mistake_are_refused(pair, options, message, same_file):
    save("small.png", np.zeros((99, 100)))
    save("white.png", np.full((100, 100), 255))
    found = run_json("diff", pair[same_file], pair[1], *options.split(), expect=2)
    assert message in found["error"] and found["status"] == "error"


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_colour_under_zero_alpha_differs_until_forgiven(dtype):
    golden = np.zeros((8, 8, 4), dtype)
    actual = golden.copy()
    actual[1:3, 1:3, 0] = 200
    files = pngs.write("a.png", actual), pngs.write("g.png", golden)
    assert run_json("diff", *files, expect=1)["hidden_pixels"] == 4
    assert "--ignore-hidden" in run("diff", *files).stdout
    assert run_json("diff", *files, "--ignore-hidden", expect=0)["status"] == "tolerated"
    actual[5, 5, 3] = 1
    pngs.write("a.png", actual)
    assert "--ignore-hidden" not in run("diff", *files).stdout
    assert run_json("diff", *files, "--ignore-hidden", expect=1)["failing_pixels"] == 1


def test_one_16_bit_step_is_a_difference():
    shallow = noise(9, 7)
    deep = shallow.astype(np.uint16) * 257
    save("shallow.png", shallow)
    run("diff", pngs.write("deep.png", deep), "shallow.png", expect=0)
    deep[3, 4, 2] ^= 1
    found = run_json("diff", pngs.write("deep.png", deep), "shallow.png", expect=1)
    assert found["max_delta"] == pytest.approx(1 / 257)
    assert found["worst"]["actual"] == [*map(int, deep[3, 4]), 65535]
    run("diff", "deep.png", "shallow.png", "--tolerance", 0.004, expect=0)


def test_a_16_bit_delta_of_exactly_the_tolerance_passes():
    golden = np.zeros((1, 255, 3), np.uint16)
    actual = golden.copy()
    actual[0, :, 0] = 257 * np.arange(1, 256)
    files = pngs.write("a.png", actual), pngs.write("g.png", golden)
    for tolerance in (1, 3, 7, 49, 254):
        found = run_json("diff", *files, "--tolerance", tolerance)
        assert found["failing_pixels"] == 255 - tolerance


@pytest.mark.valgrind
def test_different_sizes_fail_and_the_overlap_is_compared():
    pixels = noise(70, 40)
    actual = pixels[:30].copy()
    actual[2, 3, 0] ^= 128
    files = save("a.png", actual), save("g.png", pixels[:, :65])
    found = run_json("diff", *files, "--max-pixels", "100%", "-o", "diff.png", expect=1)
    assert (found["status"], found["compared_pixels"]) == ("size-mismatch", 65 * 30)
    assert (found["differing_pixels"], found["worst"]["x"]) == (1, 3)
    assert "actual is 70x30 but golden is 65x40" in run("diff", *files).stdout


@pytest.mark.valgrind
def test_the_list_is_csv_of_every_differing_pixel(pair):
    done = run("diff", *pair, "--list", "--ignore", "19,37,1,1", expect=1)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert len(rows) == 25 and "FAIL" in done.stderr
    assert list(rows[0].values()) == "20 37 255 0 255 255 26 26 229 255 229".split()
    assert (rows[-1]["x"], rows[-1]["actual_g"], rows[-1]["delta"]) == ("85", "36", "10")


@pytest.mark.parametrize("words, message", [
    ("", "two images"),
    ("a b c", "two images"),
    ("a b --tolerence 1", "did you mean --tolerance"),
    ("a b --tol 1", "no option --tol"),
    ("a b --tolerance", "needs a value"),
    ("a b --tolerance nan", "expected a number"),
    ("a b --tolerance inf", "expected a number"),
    ("a b --tolerance 1e999", "expected a number"),
    ("a b --tolerance -1", "at least 0"),
    ("a b --tolerance 1,5", "expected a number"),
    ("a b --max-pixels 1.5", "expected a count"),
    ("a b --max-pixels 101%", "expected a count"),
    ("a b --max-pixels -1", "expected a count"),
    ("a b --ignore 1,2,3", "X,Y,W,H"),
    ("a b --ignore 1,2,0,4", "X,Y,W,H"),
    ("a b --ignore 1,2,3,4294967300", "X,Y,W,H"),
    ("a b --mode exact", "expected one of pixel"),
    ("a b --list", "choose one"),
])
def test_usage_errors(words, message):
    assert message in run_json("diff", *words.split(), expect=2)["error"]


def test_a_name_that_is_not_utf8_still_gives_json():
    assert "caf\ufffd é.png" in run_json("diff", os.fsdecode(b"caf\xe9 \xc3\xa9.png"), "b")["error"]


@pytest.mark.parametrize("command", [["diff"], ["inspect", "--at", "19,37"]])
@pytest.mark.parametrize("no_colour", [None, "1"])
def test_colour_needs_a_terminal_and_honours_no_color(pair, command, no_colour):
    ours, theirs = pty.openpty()
    extra = ["--radius", "0"] if command[0] == "inspect" else []
    run(*command, *pair, *extra, stdout=theirs, env={"NO_COLOR": no_colour})
    shown = os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    assert (b"\033[48;2;255;0;255m" in shown) == (b"\033" in shown) == (no_colour is None)


def test_a_pass_that_cannot_be_printed_is_an_error(pair):
    with open("/dev/full", "w") as full:
        assert "standard output" in run("diff", pair[0], pair[0], stdout=full, expect=2).stderr
