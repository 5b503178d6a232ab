"""Everything that runs on several threads, for `make check-tsan`. A race ends the tool with 99."""
import os

import pytest

import exrs
from harness import FLAVOUR, noise, run, run_json, save
from suites import bless, copying, gate, picture, shell, write_tests


@pytest.fixture(autouse=True)
def under_the_sanitizer():
    assert FLAVOUR == "tsan"
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("on one processor the tool starts no threads of its own accord")


@pytest.mark.parametrize("words", [
    ["-o", "diff.png", "--report", "report.html"], ["--mode", "driver"],
    ["--metrics", "flip,ssim,yiq", "--flip-map", "map.png", "--ignore", "5,5,9,9"]])
def test_comparing_and_writing_pictures(words):
    golden = noise(700, 500)
    actual = golden.copy()
    actual[100:140, 100:400] //= 2
    run("diff", save("a.png", actual), save("g.png", golden), *words, expect=1)


def test_float_images():
    files = [exrs.tile(exrs.write("plain.exr", exrs.named(noise(200, 90, seed=seed).astype("f2"))),
                       f"{seed}.exr", "zip") for seed in (1, 2)]
    run("diff", *files, "--metrics", "flip", expect=1)


def test_a_suite_with_several_jobs_and_its_approval():
    picture("source.png", size=(300, 300))
    write_tests(copying(matrix={"n": list(range(6))}), {"name": "i", "images": "*.png"})
    bless("-j", 4)
    picture("source.png", seed=2, size=(300, 300))
    write_tests(copying(matrix={"n": list(range(6))}), {"name": "i", "images": "*.png"},
                {"name": "crash", "matrix": {"n": [1, 2]}, "run": shell("echo why; exit 3")})
    assert gate("-j", 4, "--repeat", 2, expect=1)["counts"] == {"different": 7, "crashed": 2}


def test_two_trees():
    for number in range(8):
        picture(f"a/{number}.png", seed=number, size=(90, 60))
        picture(f"b/{number}.png", seed=number // 2 * 2, size=(90, 60))
    assert run_json("diff", "a", "b", "-o", "out", expect=1)["counts"]["different"] == 4
