"""The flags that change which tests `test` runs, when it stops, and how it ends."""
import json
import shutil
from xml.etree import ElementTree

import pytest

from harness import run, run_json
from suites import (OUT, as_printed, bless, by_name, contents, copying, gate, picture, shell,
                    statuses, write_suite, write_tests)


@pytest.mark.parametrize("suite, words", [
    ("tests: [", []),
    ("tests: [{name: t, run: ./not-built}]", []),
    ("tests: [{name: t, images: 'built/*.png'}]", []),
    ("tests: [{name: t, run: 'true', skip: true}]", []),
    ("tests: [{name: t, run: 'true'}]", ["absent"]),
    ("tests: [{name: t, run: 'true'}]", ["-c", "absent.yml"]),
    ("tests: [{name: t, run: 'true'}]", ["--tolerence", "2"]),
])
def test_bisect_skips_a_revision_that_cannot_be_checked(suite, words):
    write_suite(suite)
    said = run("test", *words, expect=2).stderr
    assert run("test", *words, "--bisect", expect=125).stderr == said
    assert not json.loads(run("test", "--bisect", "--json", *words, expect=125).stdout)["passed"]


def test_bisect_leaves_a_pass_and_a_failure_as_they_are():
    picture("source.png")
    write_tests(copying())
    bless()
    gate("--bisect", expect=0)
    picture("source.png", 2)
    assert by_name(gate("--bisect", expect=1))["t/image"]["rerun"] == "pixinspect test t"


def three_tests(*broken):
    """The tests a, b and c have goldens, which those in `broken` no longer match."""
    write_tests(*({"name": name, "run": f"cp {name}.png {{out}}/image.png"} for name in "abc"))
    for seed, name in enumerate("abc"):
        picture(f"goldens/{name}/image.png", seed)
        picture(f"{name}.png", 9 if name in broken else seed)


def cases_of(document):
    return "".join(result["case"] for result in document["results"])


def test_failed_runs_what_still_fails_and_keeps_the_rest_for_review():
    three_tests("a", "c")
    gate(expect=1)
    assert run("test", "--failed", "--list", expect=0).stdout == "a\nc\n"
    assert cases_of(gate("--failed", expect=1)) == "ac"
    picture("a.png", 0)
    narrowed = gate("--failed", "a", "b", expect=0)
    assert cases_of(narrowed) == "a" and narrowed["earlier"][0]["name"] == "c/image"
    assert cases_of(gate("--failed", expect=1)) == "c"
    run("approve", "--all", expect=0)
    assert cases_of(gate("--failed", expect=0)) == "c"
    done = run("test", "--failed", expect=0)
    assert "so all are run" in done.stderr and "3 identical" in done.stdout


def test_failed_does_not_forget_a_failure_that_has_no_case():
    three_tests("a")
    picture("goldens/orphan/image.png", 7)
    gate(expect=1)
    picture("a.png", 0)
    again = gate("--failed", expect=1)
    assert statuses(again) == {"a/image": "identical", "orphan/image": "missing"}
    assert "earlier" not in again
    shutil.rmtree("goldens/orphan")
    picture("a.png", 9)
    gate("a", "b/nothing", expect=2)
    assert cases_of(gate("--failed", expect=1)) == "abc"


@pytest.mark.parametrize("words, message", [
    (["-o", "elsewhere"], "no finished run"), (["--variant", "v"], "had no --variant"),
    (["--goldens", "copy"], "had no --goldens"), (["-c", "copy.yml"], "not of copy.yml"),
    (["--shard", "1/2"], "takes no --shard")])
def test_failed_needs_the_results_of_the_same_run(words, message):
    three_tests("a")
    shutil.copytree("goldens", "copy")
    shutil.copy("pixinspect.yml", "copy.yml")
    gate(expect=1)
    before = contents(OUT)
    assert message in gate("--failed", *words, expect=2)["error"]
    assert contents(OUT) == before


def test_fail_fast_reports_what_it_did_not_run():
    three_tests("b")
    stopped = gate("--fail-fast", "-j1", expect=1)
    assert statuses(stopped) == {"a/image": "identical", "b/image": "different", "c": "not-run"}
    assert not by_name(stopped)["c"]["passed"]
    junit = ElementTree.parse(OUT / "junit.xml").getroot()
    assert (junit.get("failures"), junit.get("skipped")) == ("1", "1")
    said = run("test", "--fail-fast", "-j1", "*/image", expect=1).stdout
    assert "1 different, 1 not-run, 1 identical" in said and said.count("FAIL ") == 1
    assert "it was not run" in run("approve", "c", expect=2).stderr
    run("approve", "--all", expect=0)
    gate("b", expect=0)
    assert cases_of(gate("--failed", expect=0)) == "c"
    assert cases_of(gate("--fail-fast", expect=0)) == "abc"


@pytest.mark.parametrize("keys", [
    {"skip": "why"}, {"run": shell("echo why; exit 77")},
    {"run": shell('echo why > "$0/image.skip"')},
    {"overrides": [{"when": {"image": "image"}, "skip": "why"}]}])
def test_no_skips_fails_every_kind_of_skip(keys):
    picture("source.png")
    write_tests(copying("a"), copying("b", **keys))
    bless()
    gate(expect=0)
    result = gate("--no-skips", expect=1)["results"][1]
    assert (result["status"], result["reason"]) == ("unexpected-skip", "why")
    assert 'failures="1"' in (OUT / "junit.xml").read_text()
    as_printed(result["rerun"], 1)


def test_shards_must_agree_about_skips():
    three_tests()
    gate("--shard=1/2", "-o", "one", "--no-skips", expect=0)
    gate("--shard=2/2", "-o", "two", "--fail-fast", expect=0)
    assert "--no-skips" in run_json("merge", "one", "two", expect=2)["error"]


def test_quiet_prints_only_the_summary():
    three_tests("a")
    lines = run("test", "-q", expect=1).stdout.splitlines()
    assert lines[0].startswith("FAILED: 1 different, 2 identical") and len(lines) == 2


@pytest.mark.parametrize("command", [["test"], ["audit"], ["render", "-o", "base"]])
@pytest.mark.parametrize("typed, meant", [("gaers", "gears"), ("gears/imge", "gears/image")])
def test_a_name_that_matches_nothing_suggests_near_ones(command, typed, meant):
    picture("source.png")
    picture("goldens/gears/image.png")
    write_tests(copying("gears"))
    assert f"did you mean '{meant}'?" in run(*command, typed, expect=2).stderr


def test_a_golden_without_a_test_is_not_suggested():
    picture("goldens/gears/image.png")
    write_tests(copying("other"))
    assert "did you mean" not in run("test", "gears", expect=2).stderr
