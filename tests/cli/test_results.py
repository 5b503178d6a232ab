"""Two trees, shards and `merge`, and the reports that they all write."""
import html
import os
import re
import resource
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import BUILD, noise, run, run_json, save
from suites import (OUT, as_printed, bless, by_name, copying, files_in, gate, nudged, picture,
                    shell, statuses, write_tests)


@pytest.fixture(autouse=True)
def source(in_own_folder):
    picture("source.png")


def diff(*words, expect):
    return run_json("diff", *words, expect=expect)


@pytest.mark.valgrind
def test_two_trees_are_paired_by_relative_path():
    for name in ("same.png", "deep/er/near.png", "far.png", "twin.png", "twin.bmp", "v@2x~1.png"):
        picture(f"a/{name}")
        picture(f"g/{name}")
    nudged("a/deep/er/near.png", 1)
    nudged("a/far.png", 50)
    picture("a/added.png")
    nudged("g/gone.png", 9)
    shutil.copy("source.png", "a/no-extension")
    Path("a/notes.txt").write_text("not an image")
    document = diff("a", "g/", "--tolerance", "1", expect=1)
    assert statuses(document) == {
        "added": "new", "deep/er/near": "tolerated", "far": "different", "gone": "missing",
        "no-extension": "new", "same": "identical", "twin.bmp": "identical",
        "twin.png": "identical", "v@2x~1": "identical"}
    assert files_in(OUT / "pixinspect-files") == [
        "actual/added.png", "actual/far.png", "actual/no-extension", "diff/far.png",
        "golden/far.png", "golden/gone.png"]
    assert (OUT / "report.html").exists()
    assert as_printed(by_name(document)["far"]["rerun"], expect=1)["rule"] == {"tolerance": "1"}

    assert "--goldens" in run_json("approve", "--all", expect=2)["error"]
    as_printed(document["approve_all"], expect=0)
    os.remove("g/gone.png")
    diff("a", "g", "--tolerance", "1", "-j", "1", expect=0)


def test_trees_that_compare_nothing_do_not_pass():
    for folder in "ag":
        os.mkdir(folder)
    assert "nothing was compared" in diff("a", "g", expect=2)["error"]
    assert ElementTree.parse(OUT / "junit.xml").getroot().get("errors") == "1"
    assert "absent" in diff("a", "absent", expect=2)["error"]
    assert "directory" in diff("a", "source.png", expect=2)["error"]
    picture("g/x.png")
    assert statuses(diff("a", "g", expect=1)) == {"x": "missing"}
    picture("a/x.png")
    for flag in (["--list"], ["--report", "r.html"], ["--flip-map", "m.png"]):
        diff("a", "g", *flag, expect=2)


@pytest.mark.parametrize("name, make", [
    ("x.png", lambda path: Path(path).write_text("the same junk")),
    ("x.gif", picture),
    ("x.png", lambda path: os.symlink("nowhere", path)),
    (os.fsdecode(b"caf\xe9.png"), picture),
    ("line\nbreak.png", picture)])
def test_a_file_that_cannot_be_compared_is_an_error_and_not_left_out(name, make):
    for folder in "ag":
        picture(f"{folder}/fine.png")
        make(f"{folder}/{name}")
    assert sorted(statuses(diff("a", "g", expect=2)).values()) == ["error", "identical"]
    ElementTree.parse(OUT / "junit.xml")


def test_results_inside_a_tree_are_not_compared_and_an_input_is_never_removed():
    picture("a/x.png", 2)
    picture("g/x.png")
    os.symlink(".", "a/loop")
    for _ in range(2):
        assert statuses(diff("a", "g", "-o", "a/out", expect=1)) == {"x": "different"}
    copies = "a/out/pixinspect-files/actual"
    assert "replaces" in diff(copies, "g", "-o", "a/out", expect=2)["error"]
    assert files_in(copies) == ["x.png"]


def test_results_that_cannot_be_written_are_no_pass():
    picture("a/x.png")
    picture("g/x.png")
    assert "not a directory" in diff("a", "g", "-o", "source.png", expect=2)["error"]
    done = run("diff", "a", "g", expect=2,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600)))
    assert "cannot write" in done.stderr and "PASSED" not in done.stdout and os.listdir(OUT) == []


def test_report_is_written_for_two_files_but_never_over_one():
    nudged("b.png", 5)
    diff("b.png", "source.png", "--report", "page.html", expect=1)
    assert "<html" in Path("page.html").read_text()
    assert "overwrite" in diff("b.png", "source.png", "--report", "b.png", expect=2)["error"]


def shards(count, *words):
    return [run_json("test", "--shard", f"{index}/{count}", "-o", f"s{index}", *words)
            for index in range(1, count + 1)]


def merge(*folders, expect):
    return run_json("merge", *folders, "-o", "all", expect=expect)


@pytest.mark.valgrind
def test_merged_shards_equal_the_whole_run():
    write_tests(copying("grid", matrix={"n": [1, 2, 3, 4]}), copying("gone"))
    bless()
    write_tests(copying("grid", matrix={"n": [1, 2, 3, 4]}), copying("new"),
                copying("s", skip=True))
    picture("goldens/grid/n=3/image.png", 2)
    whole = gate(expect=1)
    parts = shards(3)
    assert [len(part["results"]) for part in parts] == [2, 2, 2]
    assert [part["passed"] for part in parts] == [True, False, False]
    merged = merge("s3", "s1", "s2", expect=1)
    assert list(statuses(merged).items()) == list(statuses(whole).items())
    assert statuses(merged)["gone/image"] == "missing" and "shard" not in merged
    for index in (1, 2, 3):
        shutil.rmtree(f"s{index}")
    as_printed(by_name(merged)["grid/n=3/image"]["approve"], expect=0)
    gate("grid", expect=0)


def test_an_empty_shard_passes_but_an_absent_or_doubled_one_fails_the_merge():
    write_tests(copying())
    bless()
    assert [part["passed"] for part in shards(3)] == [True] * 3
    merge("s1", "s2", "s3", expect=0)
    assert "shard 2/3 is missing" in merge("s1", "s3", expect=2)["error"]
    assert os.listdir("all") == []
    assert "shard 3/3 is missing" in merge("s1", "s2", expect=2)["error"]
    assert "shard 2/3 is there twice" in merge("s1", "s2", "s2", expect=2)["error"]
    assert "no finished run" in merge("s1", "s2", "s3", "s4", expect=2)["error"]
    assert "one of the shards" in run_json("merge", "s1", "s2", "s3", "-o", "s1", expect=2)["error"]
    gate("--shard", "2/2", "-o", "half", expect=0)
    assert "is one of 2" in merge("s1", "half", "s3", expect=2)["error"]
    for shard in ("0/2", "3/2", "1", "1/2x", "1/0"):
        assert "I/N" in gate("--shard", shard, expect=2)["error"]


@pytest.mark.parametrize("keys, words", [
    ({"tolerance": 9}, []), ({}, ["--variant", "gpu"]), ({}, ["--tolerance", "9"]), ({}, ["a"])])
def test_shards_of_different_suites_are_not_merged(keys, words):
    write_tests(copying("a"), copying("b"))
    bless()
    shards(2)
    write_tests(copying("a"), copying("b", **keys))
    gate("--shard", "2/2", "-o", "s2", *words, expect=0)
    assert "different suites" in merge("s1", "s2", expect=2)["error"]


def test_shards_that_all_skipped_do_not_merge_into_a_pass():
    write_tests({"name": "t", "matrix": {"n": [1, 2]}, "run": shell("exit 77")})
    assert [part["passed"] for part in shards(2)] == [True, True]
    assert "every test was skipped" in merge("s1", "s2", expect=2)["error"]


NAMES = ["two words", "café ünï 日本", "c++ #12 @you", "it's \"quoted\"", "<b>&amp;]]>", "-dash",
         "$(touch ran) `touch ran`; *", "a|b_[c](d)_\\", "100%s", "{out}"]


def test_any_name_works_everywhere_and_stays_text():
    write_tests(*[copying(name) for name in NAMES])
    results = gate(expect=1)["results"]
    wanted = [f"{name}/image" for name in NAMES]
    assert [result["name"] for result in results] == wanted

    cases = ElementTree.parse(OUT / "junit.xml").findall("testsuite/testcase")
    assert [(case.get("classname"), case.get("name")) for case in cases] == list(zip(NAMES, wanted))
    rows = [line for line in (OUT / "summary.md").read_text().splitlines()
            if "| new | there" in line]
    cells = [row[2:row.index(" | new |")].replace("<!---->", "") for row in rows]
    assert not any(re.search(r"[<`*_\[|]", re.sub(r"\\.", "", cell)) for cell in cells)
    assert [html.unescape(re.sub(r"\\(.)", r"\1", cell)) for cell in cells] == wanted

    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    for count, result in enumerate(results, 1):
        subprocess.run(result["approve"], shell=True, check=True, env=environment)
        assert len(files_in("goldens")) == count
    for result in results:
        assert statuses(as_printed(result["rerun"], expect=0)) == {result["name"]: "identical"}
    assert not Path("ran").exists()


def test_the_reports_agree_with_the_results():
    write_tests(copying("same"), copying("changed"), copying("known"))
    bless()
    nudged("goldens/changed/image.png", 7)
    nudged("goldens/known/image.png", 7)
    write_tests(copying("same"), copying("changed"), copying("known", **{"expect-fail": "bug"}),
                copying("off", skip="no GPU"), {"name": "absent", "run": ["./absent"]},
                {"name": "loud", "run": shell(r"printf '\033[2J\377<x>\n::error::y\n'; exit 1")})
    text = run("test", expect=2).stdout
    assert "\033" not in text and "\n    | ::error::y\n" in text
    assert re.search(r"FAIL changed/image  different: 1 of 96 pixels.*\n(  .*\n)+"
                     r"  rerun +pixinspect test changed\n"
                     r"  approve +pixinspect approve changed/image\n", text)
    counts = "1 error, 1 crashed, 1 different, 1 expected-failure, 1 skipped, 1 identical"
    assert f"FAILED: {counts}" in text

    suite = ElementTree.parse(OUT / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("6212")
    assert [[child.tag for child in case] for case in suite] == [
        [], ["failure"], ["skipped"], ["skipped"], ["error"], ["failure", "system-out"]]
    assert "worst pixel  3,2" in suite[1][0].text and suite[1][0].get("type") == "different"
    assert suite[5][1].text == "\ufffd[2J\ufffd<x>\n::error::y\n"

    summary = (OUT / "summary.md").read_text()
    assert summary.startswith(f"## pixinspect: failed\n\n{counts}.")
    assert "    pixinspect approve changed/image\n" in summary
    assert "| off | skipped | no GPU |" in summary


@pytest.mark.valgrind
def test_a_pair_has_the_same_result_after_a_run_of_failures_as_alone():
    golden = noise(20, 10, 4) // 2
    images = {"same": golden, "near": golden + 1, "far": golden + 9, "smaller": golden[:5]}
    for name, actual in images.items():
        for folder in "alone", "after":
            save(f"{folder}/actual/{name}.png", actual), save(f"{folder}/golden/{name}.png", golden)
        for index in range(4):
            save(f"after/actual/{name}-{index}.png", golden + 9)
            save(f"after/golden/{name}-{index}.png", golden)
    found = {}
    for folder in "alone", "after":
        results = run_json("diff", "actual", "golden", "--tolerance", 1, "-j", 1,
                           cwd=folder)["results"]
        found[folder] = [each for each in results if each["name"] in images]
        assert [name for name in files_in(Path(folder, OUT, "pixinspect-files/diff"))
                if "-" not in name] == ["far.png", "smaller.png"]
    assert found["after"] == found["alone"] and found["after"][0]["triage"] == "structure"
