"""`pixinspect test`: what each kind of test comes to, and that nothing passes unchecked."""
import json
import os
import pty
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from harness import TOOL, load, noise, run, run_json, save
from suites import (OUT, as_printed, bless, by_name, copying, files_in, gate, nudged, picture,
                    shell, statuses, write_suite, write_tests)


@pytest.fixture(autouse=True)
def source(in_own_folder):
    picture("source.png")


@pytest.mark.valgrind
def test_an_image_is_new_then_identical_then_different():
    write_tests(copying())
    assert statuses(gate(expect=1)) == {"t/image": "new"}
    assert not Path("goldens").exists()
    run("approve", "--all", expect=0)
    assert statuses(gate(expect=0)) == {"t/image": "identical"}
    assert files_in(OUT / "pixinspect-files") == []

    golden = Path("goldens/t/image.png").read_bytes()
    nudged("source.png", 9)
    document = gate(expect=1)
    [result] = document["results"]
    assert (result["status"], result["failures"]) == ("different", ["different"])
    assert (result["differing_pixels"], result["max_delta"]) == (1, 9)
    assert (OUT / result["files"]["actual"]).read_bytes() == Path("source.png").read_bytes()
    assert (OUT / result["files"]["golden"]).read_bytes() == golden
    assert load(OUT / result["files"]["diff"]).shape == (8, 12, 4)
    assert json.loads((OUT / "results.json").read_text()) == document
    assert Path("goldens/t/image.png").read_bytes() == golden
    assert {"junit.xml", "summary.md", "report.html"} <= set(os.listdir(OUT))
    assert not (OUT / "pixinspect-work").exists()


def test_init_writes_a_suite_that_works_and_never_overwrites_one():
    run("init", expect=0)
    written = Path("pixinspect.yml").read_text()
    bless()
    assert statuses(gate(expect=0)) == {"example/image": "identical"}
    assert "exists" in run("init", expect=2).stderr
    assert Path("pixinspect.yml").read_text() == written

    for asset in ("assets/a.svg", "build/shots/a.png"):
        picture(asset, size=(1, 1)) if asset.endswith("png") else write_suite("", asset)
    write_suite(written.replace("  # - ", "  - ").replace("  #   ", "    "))
    assert run("test", "--list", expect=0).stdout.split() == [
        "example", "gears", "level1", "svg/assets/a.svg/backend=sw", "svg/assets/a.svg/backend=gl",
        "shots"]


def test_each_and_matrix_name_the_goldens_and_fill_in_whole_words():
    picture("assets/a b.png", 2)
    picture("assets/deep/it's.png", 3)
    write_suite("""
        tests:
          - name: svg
            each: assets/**/*.png
            matrix: {size: [1], backend: [s w, gl/es]}
            env: {WHO: "{stem}:{size}"}
            run: sh -c 'cp "$1" "$2"; echo "$0|$#|$WHO" >> seen' {backend} {file} {out}/image.png
        """)
    bless("-j", "1")
    assert files_in("goldens") == [
        f"svg/assets/{asset}.png/backend={backend}/size=1/image.png"
        for asset in ("a b", "deep/it's") for backend in ("gl%2Fes", "s w")]
    assert Path("seen").read_text().splitlines() == [
        "s w|2|a b:1", "gl/es|2|a b:1", "s w|2|it's:1", "gl/es|2|it's:1"]
    result = by_name(gate(expect=0))["svg/assets/a b.png/backend=gl%2Fes/size=1/image"]
    assert result["asset"] == "assets/a b.png"
    assert result["matrix"] == {"backend": "gl/es", "size": "1"}


def test_paths_are_relative_to_the_suite_file_and_stay_inside_the_goldens():
    picture("pro[j]ect/shots/a.png")
    picture("outside/b.png", 2)
    write_tests({"name": "shots", "images": "shots/*.png"},
                {"name": "up", "each": "../outside/*.png", "run": ["cp", "{file}", "{out}/i.png"]},
                path="pro[j]ect/suite.yml")
    for result in gate("-c", "pro[j]ect/suite.yml", "-o", "else where", expect=1)["results"]:
        as_printed(result["approve"], expect=0)
    assert files_in("pro[j]ect/goldens") == ["shots/a.png", "up/outside/b.png/i.png"]
    gate("-c", "pro[j]ect/suite.yml", expect=0)


def test_environment_comes_from_defaults_and_the_test():
    write_tests({"name": "t", "env": {"B": "own", "GONE": None, "C": "{env:SET}-{env:UNSET=no}"},
                 "run": shell('echo "$A $B ${GONE-gone} $C {{out}}" > seen; '
                              'cp source.png "$PIXINSPECT_OUT"')},
                defaults={"env": {"A": "shared", "B": "shared"}})
    assert statuses(gate(expect=1, env={"GONE": "here", "SET": "yes"})) == {"t/source": "new"}
    assert Path("seen").read_text() == "shared own gone yes-no {out}\n"
    assert "$SET is not set" in gate(expect=2)["error"]


def test_rules_come_from_defaults_then_the_test_then_overrides_then_the_command_line():
    for name in "ab":
        picture(f"shots/{name}.png")
    write_tests(copying("loose"), copying("strict", tolerance=1), copying("other", mode="yiq"),
                copying("grid", matrix={"gpu": ["a", "b"]}, tolerance=0,
                        overrides=[{"when": {"gpu": "b"}, "tolerance": 3}]),
                {"name": "shots", "images": "shots", "tolerance": 0,
                 "overrides": [{"when": {"image": "a"}, "ignore": [3, 2, 1, 1]}]},
                defaults={"tolerance": 3})
    bless()
    for path in ("source.png", "shots/a.png", "shots/b.png"):
        nudged(path, 3)
    assert statuses(gate(expect=1)) == {
        "loose/image": "tolerated", "strict/image": "different", "other/image": "tolerated",
        "grid/gpu=a/image": "different", "grid/gpu=b/image": "tolerated",
        "shots/a": "identical", "shots/b": "different"}
    gate("--tolerance", "3", expect=0)
    result = gate("loose", "--tolerance", "2", expect=1)["results"][0]
    assert statuses(as_printed(result["rerun"], expect=1)) == {"loose/image": "different"}
    assert "no effect" in gate("other", "--tolerance", "2", expect=2)["error"]


@pytest.mark.valgrind
def test_each_way_of_failing_has_its_own_status():
    copy = 'cp source.png "$0/image.png"'
    names = ["fine", "crash", "signal", "slow", "silent", "resized", "skip", "declines", "known",
             "fixed", "partly"]
    write_tests(*[{"name": name, "run": shell(copy)} for name in names])
    bless()
    picture("small.png", size=(5, 5))
    picture("other.png", 2)
    write_tests(
        {"name": "fine", "run": shell(copy)},
        {"name": "crash", "run": shell(f"{copy}; echo last words; exit 3"), "expect-fail": True},
        {"name": "signal", "run": shell("kill -KILL $$")},
        {"name": "slow", "run": ["sleep", "60"], "timeout": 0.2},
        {"name": "silent", "run": ["true"]},
        {"name": "resized", "run": shell('cp small.png "$0/image.png"')},
        {"name": "skip", "run": ["false"], "skip": "not today"},
        {"name": "declines", "run": shell("echo first; echo no MSAA here; exit 77")},
        {"name": "known", "run": shell('cp other.png "$0/image.png"'), "expect-fail": "bug 12"},
        {"name": "fixed", "run": shell(copy), "expect-fail": "bug 13"},
        {"name": "partly", "run": shell('echo too old > "$0/image.skip"')},
        {"name": "unseen", "run": shell(copy), "expect-fail": True},
        {"name": "empty", "run": ["true"]})
    document = gate(expect=1)
    assert statuses(document) == {
        "fine/image": "identical", "crash/image": "crashed", "signal": "crashed",
        "slow": "timed-out", "silent/image": "missing", "resized/image": "size-mismatch",
        "skip": "skipped", "declines": "skipped", "known/image": "expected-failure",
        "fixed/image": "unexpected-pass", "partly/image": "skipped", "unseen/image": "new",
        "empty": "missing"}
    results = by_name(document)
    assert [name for name in results if results[name]["passed"]] == [
        "fine/image", "skip", "declines", "known/image", "partly/image"]
    assert [results[name]["reason"] for name in ("skip", "declines", "partly/image")] == [
        "not today", "no MSAA here", "too old"]
    assert "SIGKILL" in results["signal"]["reason"]
    assert (OUT / results["crash/image"]["files"]["log"]).read_text() == "last words\n"
    assert [name for name in results if "approve" in results[name]] == [
        "resized/image", "unseen/image"]
    assert all("rerun" in result for result in results.values() if not result["passed"])
    gate("fine", "known", "skip", expect=0)


def test_a_test_of_several_images_is_expected_to_get_one_wrong():
    picture("shots/a.png")
    picture("shots/b.png")
    write_tests({"name": "s", "images": "shots/*.png", "expect-fail": True})
    bless()
    assert set(statuses(gate(expect=1)).values()) == {"unexpected-pass"}
    as_printed(gate(expect=1)["results"][0]["rerun"], expect=1)
    assert statuses(gate("s/a", expect=0)) == {"s/a": "identical"}
    picture("shots/b.png", 2)
    assert statuses(gate(expect=0)) == {"s/a": "identical", "s/b": "expected-failure"}


@pytest.mark.parametrize("tests, words, message", [
    ([copying(skip=True)], [], "every test was skipped"),
    ([{"name": "t", "run": shell("exit 77")}], [], "every test was skipped"),
    ([copying(skip=True)], ["--shard", "1/2"], "every test was skipped"),
    ([copying("gears")], ["gaers"], "did you mean 'gears'"),
    ([copying()], ["t", "absent"], "no test matches 'absent'"),
    ([copying()], [""], "no test matches"),
    ([copying()], ["t/absent"], "no image has the name"),
    ([copying()], ["t/image", "*/absent"], "no image has the name"),
    ([{"name": "t", "run": ["./absent"]}], [], "absent"),
    ([{"name": "t", "images": "none/*.png"}], [], "matches nothing"),
    ([{"name": "t", "images": "*.yml"}], [], "nothing that is an image"),
    ([{"name": "t", "images": "goldens/t/*.png"}], [], "among the goldens"),
    ([copying(ignore="0,0,12,8")], [], "t/image: "),
    ([{"name": "t", "run": shell('echo junk > "$0/image.png"')}], [], "not an image"),
    ([{"name": "t", "run": shell('head -c 99 source.png > "$0/new.png"')}], [], "new.png"),
    ([{"name": "t", "run": shell('cp source.png "$0/É.png"; cp source.png "$0/é.bmp"')}], [],
     "collide"),
    ([copying(**{"require-renderer": "llvmpipe"})], [], "names none"),
    ([copying()], ["--require-renderer", "llvmpipe"], "names none"),
    ([{"name": "t", "images": "*.png"}], ["--repeat", "2"], "--repeat needs"),
    ([{"name": "t", "images": "*.png"}], ["--memcheck", "asan"], "--memcheck needs"),
])
def test_what_could_not_be_checked_exits_2(tests, words, message):
    picture("goldens/t/image.png")
    write_tests(*tests)
    if tests[0].get("skip") or tests[0]["name"] != "t":
        shutil.rmtree("goldens")
    assert message in gate(*words, expect=2)["error"]


def test_an_error_outranks_a_failure_and_the_other_tests_still_run():
    write_tests({"name": "broken", "run": ["./absent"]}, copying())
    assert statuses(gate(expect=2)) == {"broken": "error", "t/image": "new"}
    assert json.loads((OUT / "results.json").read_text())["passed"] is False


def test_nothing_of_an_earlier_run_is_taken_for_this_one():
    write_tests({"name": "t", "run": shell('test -z "$(ls -A "$0")" && cp source.png "$0" || :')})
    bless()
    (OUT / "notes.txt").write_text("mine")
    gate(expect=0)
    os.remove("source.png")
    assert statuses(gate(expect=1)) == {"t/source": "missing"}
    write_suite("tests: [")
    gate(expect=2)
    assert os.listdir(OUT) == ["notes.txt"]


def test_a_vanished_test_fails_the_whole_suite_but_no_part_of_it():
    write_tests(copying("a"), copying("b"), copying("gone"))
    bless()
    write_tests(copying("a"), copying("b"))
    document = gate(expect=1)
    assert statuses(document) == {"a/image": "identical", "b/image": "identical",
                                  "gone/image": "missing"}
    assert "prune --delete" in document["results"][2]["reason"]
    assert statuses(gate("a", expect=0)) == {"a/image": "identical"}
    assert statuses(gate("--shard", "1/2", expect=0)) == {"a/image": "identical"}


@pytest.mark.parametrize("name, selected", [
    ("grid", ["grid/n=1/image", "grid/n=10/image"]),
    ("grid/", ["grid/n=1/image", "grid/n=10/image"]),
    ("grid/n=1", ["grid/n=1/image"]),
    ("*/n=10", ["grid/n=10/image"]),
    ("g*", ["grid/n=1/image", "grid/n=10/image", "g[1]/image", "g1/image"]),
    ("g[1]", ["g[1]/image"]),
    ("shots/b", ["shots/b"]),
    ("*/b", ["shots/b"]),
    ("shots/a*", ["shots/a", "shots/aa"]),
])
def test_names_select(name, selected):
    for image in ("a", "aa", "b"):
        picture(f"shots/{image}.png")
    write_tests(copying("grid", matrix={"n": [1, 10]}), copying("g[1]"), copying("g1"),
                {"name": "shots", "images": "shots/*.png"})
    assert list(statuses(gate(name, expect=1))) == selected


def test_list_runs_nothing_and_keeps_the_last_results():
    write_tests({"name": "t", "matrix": {"n": [1, 2]}, "run": shell("echo {n} >> ran")})
    OUT.mkdir()
    (OUT / "results.json").write_text("kept")
    assert run("test", "--list", expect=0).stdout == "t/n=1\nt/n=2\n"
    assert run_json("test", "--list", "--shard", "2/2")["tests"] == [
        {"name": "t/n=2", "test": "t", "kind": "run"}]
    assert not Path("ran").exists() and (OUT / "results.json").read_text() == "kept"


def test_jobs_run_side_by_side_and_one_job_never_does():
    meet = 'touch at-{n}; until [ -e at-1 -a -e at-2 ]; do sleep 0.02; done; cp source.png "$0"'
    write_tests({"name": "t", "matrix": {"n": [1, 2]}, "run": shell(meet)})
    assert set(statuses(gate("-j", "2", expect=1)).values()) == {"new"}
    write_tests({"name": "t", "matrix": {"n": [1, 2, 3]},
                 "run": shell('mkdir alone && sleep 0.05 && rmdir alone && cp source.png "$0"')})
    assert set(statuses(gate("-j", "1", expect=1)).values()) == {"new"}


def test_two_runs_cannot_share_a_results_folder():
    write_tests({"name": "t", "run": shell("touch started; until [ -e go ]; do sleep 0.02; done")})
    with subprocess.Popen([TOOL, "test"], stdout=subprocess.DEVNULL) as first:
        try:
            while not Path("started").exists() and first.poll() is None:
                time.sleep(0.02)
            assert "another run" in gate(expect=2)["error"]
        finally:
            Path("go").touch()


def test_repeat_shows_the_pixels_that_change_between_runs():
    nudged("third.png", 1)
    flaky = ('echo >> count-{n}; if [ $(wc -l < count-{n}) = 3 ]; then {third}; '
             'else cp source.png "$0/image.png"; fi')
    thirds = {"pixel": 'cp third.png "$0/image.png"', "crash": "exit 9", "absent": ":",
              "masked": 'cp third.png "$0/image.png"', "steady": 'cp source.png "$0/image.png"'}
    write_tests(*[{"name": name, "tolerance": 5, "ignore": ["3,2,1,1"] if name == "masked" else [],
                   "run": shell(flaky.replace("{n}", name).replace("{third}", third))}
                  for name, third in thirds.items()])
    bless()
    document = gate("--repeat", "4", expect=1)
    assert statuses(document) == {"pixel/image": "unstable", "crash/image": "crashed",
                                  "absent/image": "unstable", "masked/image": "identical",
                                  "steady/image": "identical"}
    assert Path("count-steady").read_text() == "\n" * 5
    result = document["results"][0]
    assert (result["repeat"]["run"], result["repeat"]["worst"]["x"]) == (2, 3)
    np.testing.assert_array_equal(load(OUT / result["files"]["repeat"]), load("third.png"))
    assert (OUT / result["files"]["repeat_diff"]).exists()
    assert "--repeat 4" in result["rerun"]


def test_a_failure_names_its_cause_and_copies_its_mask():
    save("mask.png", np.zeros((32, 32)))
    pixels = noise(32, 32)
    save("source.png", pixels)
    write_tests(copying(mask="mask.png"))
    bless()
    save("source.png", pixels[::-1])
    [result] = gate(expect=1)["results"]
    assert result["causes"][0]["kind"] == "flipped-vertically"
    assert (OUT / result["files"]["mask"]).read_bytes() == Path("mask.png").read_bytes()


def test_progress_is_only_for_a_terminal():
    write_tests(copying("a"), copying("b"))
    assert run("test", expect=1).stderr == ""
    ours, theirs = pty.openpty()
    run("test", expect=1, stderr=theirs)
    os.close(theirs)
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    assert "[2/2] 2 failed" in shown and shown.endswith("\r\033[K")
