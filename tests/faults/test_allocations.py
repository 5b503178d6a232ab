"""Fails each allocation in turn. The tool must do all of its work, or say why not with status 2."""
import functools
import io
import json
import os
import re
import shutil
from pathlib import Path

import pytest

import bitmaps
import encoders
import exrs
import pngs
import profiles
from harness import BUILD, load, noise, run, save
from suites import bless, copying, gate, picture, write_tests

# Without this, only the first and the last allocation from each chain of callers is failed.
EVERY_ONE = "PIXINSPECT_EVERY_ALLOCATION" in os.environ


def make_inputs():
    golden = noise(24, 16)
    actual = golden[::-1]
    save("a.png", actual), save("g.png", golden), save("a.bmp", actual), save("g.ppm", golden)
    save("taller.png", golden[[*range(9), *range(5, 16)]])
    save("spot.png", golden * (golden < 250))
    save("a.jpg", actual), save("mask.png", (golden > 250) * 255)
    save("p3.jpg", actual, icc_profile=profiles.build(primaries=profiles.DISPLAY_P3))
    save("tagged.png", golden, icc_profile=profiles.build())
    Path("a.tga").write_bytes(bitmaps.tga(actual))
    Path("g.hdr").write_bytes(bitmaps.radiance(golden))
    Path("a.qoi").write_bytes(encoders.qoi(actual))
    Path("g.pam").write_bytes(encoders.pam(golden, "RGB"))
    Path("g.pfm").write_bytes(encoders.pfm(golden.astype("f4")))
    save("a.webp", actual, icc_profile=profiles.build())
    save("g.tif", golden, compression="tiff_adobe_deflate", icc_profile=profiles.build())
    pngs.write("deep.png", golden.astype("u2") * 256)
    exrs.write("a.exr", exrs.named(actual.astype("f2"), ["R", "G", "sun.Y"]))
    exrs.tile(exrs.write("plain.exr", exrs.named(golden.astype("f2") // 64)), "g.exr", "zip")


@functools.cache
def pixels_of(png):
    return load(io.BytesIO(png)).tobytes()


def content(path):
    """Less what varies between runs: timings, and the bytes that ISA-L compresses a PNG to."""
    if re.search("results.json|junit|summary|report", str(path)):
        return b""
    return pixels_of(path.read_bytes()) if path.suffix == ".png" else path.read_bytes()


def files():
    """Each report keeps its files in a folder with a random name, which is left out here."""
    return {Path(re.sub("(?<=pixinspect-report/)[0-9a-f]+/", "", str(path))): content(path)
            for path in Path().rglob("*") if path.is_file()}


def without_timings(text):
    return re.sub(r'"seconds": [-+.e0-9]+', "", text).splitlines()


def attempt(words, **env):
    """Runs in a fresh copy of the inputs, on one processor so that allocations keep their order."""
    os.chdir("..")
    shutil.rmtree("work")
    os.chdir(shutil.copytree("inputs", "work"))
    # libtiff brings in the C++ library, and the loader ends the process if it cannot relocate that.
    preloaded = f"{BUILD}/tests/failing-malloc.so" + " libstdc++.so.6" * ("g.tif" in words)
    done = run(*words, "--json", env={"LD_PRELOAD": preloaded, **env})
    return done, files()


def fail_each(words, expect):
    processors = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {sorted(processors)[os.getpid() % len(processors)]})
    try:
        before = files()
        os.mkdir("../work")
        sound, written = attempt(words, ALLOCATION_LOG="../log")
        assert sound.returncode == expect, sound.stderr
        sites = list(enumerate(Path("../log").read_text().split(), 1))
        assert len(sites) > 20
        ends = [{site: number for number, site in order} for order in (sites, sites[::-1])]
        numbers = dict(sites) if EVERY_ONE else {*ends[0].values(), *ends[1].values()}
        problems = [f"{number}: {problem}" for number in sorted(numbers)
                    if (problem := judge(words, number, sound, before, written))]
        assert not problems, "\n".join(problems)
    finally:
        os.sched_setaffinity(0, processors)


def judge(words, number, sound, before, written):
    try:
        done, found = attempt(words, FAIL_ALLOCATION=number)
        document = json.loads(done.stdout)
    except (AssertionError, ValueError) as crash:
        return str(crash)[:200]
    if done.returncode != 2:
        changes = set(without_timings(done.stdout)) ^ set(without_timings(sound.stdout))
        changes |= {path for path in {*found, *written} if found.get(path) != written.get(path)}
        return f"status {done.returncode}, with changes to {changes}"[:300] if changes else None
    if document["passed"] or "memory" not in done.stdout.lower():
        return f"does not name the cause: {document.get('error')}"
    lost = [str(path) for path in before if "pixinspect-out" not in path.parts and
            found.get(path) not in (before[path], written.get(path))]
    return f"lost {lost}" if lost else None


@pytest.fixture(autouse=True)
def in_inputs(in_own_folder):
    os.mkdir("inputs")
    os.chdir("inputs")
    make_inputs()


@pytest.mark.parametrize("line, expect", [
    ("test", 1), ("approve --all", 0), ("merge pixinspect-out -o merged", 1),
    ("diff copy goldens/t -o trees", 0)])
def test_suite_commands(line, expect):
    write_tests(copying(matrix={"n": [1]}), defaults={"tolerance": 1})
    picture("source.png")
    bless()
    picture("source.png", seed=2)
    gate(expect=1)
    shutil.copytree("goldens/t", "copy")
    fail_each(line.split(), expect)


@pytest.mark.parametrize("line, expect", [
    ("test t", 1), ("approve t --add", 0), ("approve --all --known-wrong", 0),
    ("prune --delete", 0)])
def test_suite_commands_beside_alternatives_and_another_suite(line, expect):
    write_tests(copying(env={"A": "{env:PATH}"}), copying("wrong", **{"expect-fail": True}))
    write_tests(copying("theirs"), path="other.yml")
    for name in ("t", "wrong", "theirs"):
        picture(f"goldens/{name}/image.png")
    picture("source.png", seed=2)
    gate(expect=1)
    run("approve", "t", "--add", expect=0)
    picture("source.png", seed=3)
    gate(expect=1)
    fail_each(line.split(), expect)


@pytest.mark.parametrize("line", [
    "diff a.png g.png -o mask.png",
    "diff a.png deep.png --mask mask.png --mode flip --max-flip 0 --ssim-map map.png",
    "diff taller.png g.png --mask mask.png",
    "diff spot.png g.png",
    "diff a.bmp g.ppm --mode driver",
    "diff a.jpg g.png --mode yiq --report report.html",
    "diff p3.jpg tagged.png",
    "diff a.tga g.hdr",
    "diff a.qoi g.pam",
    "diff a.webp g.pfm",
    "diff a.png g.tif",
    "diff a.exr g.exr --metrics flip"])
def test_diff(line):
    fail_each(line.split(), expect=1)


def test_inspect():
    fail_each(["inspect", "a.png", "g.png", "--at", "3,3", "--radius", 1], expect=0)
