"""Goldens, suite files and results that a release wrote. tests/data/released says how."""
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY
from harness import ROOT, load, run, run_json
from profiling import frames, profile, workload
from reviews import offered_command, serving
from suites import by_name, contents, files_in, gate, statuses

RELEASE = ROOT / "tests/data/released/793354b"
RUNS = ["images/results", "images/results-nv", "trees/results", "programs/results",
        "memory/results"]
EACH_RUN = pytest.mark.parametrize("folder", RUNS)
# What the whole run of `images` left that can be approved, and the picture that each test drew.
CHANGED = {"driver/image": "b", "flipped/image": "flipped", "masked/image": "spotted",
           "new/image": "b", "renderer/image": "other", "size/image": "small",
           "variant/image": "b"}


def enter(project):
    shutil.copytree(RELEASE / project, project)
    os.chdir(project)


def enter_project_of(folder):
    """Returns the options that name the results and their goldens."""
    project, results = folder.split("/")
    enter(project)
    return ["--from", results, *(["--goldens", "golden"] if project == "trees" else [])]


def stored(folder):
    return json.loads((RELEASE / folder / "results.json").read_text())


def assert_whole(now, then):
    """Keys may have been added. As text, because in Python 1, 1.0 and True are equal."""
    kept = {key: value for key, value in now.items() if key in then}
    assert json.dumps(kept, sort_keys=True, indent=1) == json.dumps(then, sort_keys=True, indent=1)


def changed_files(before, folder="goldens"):
    after = contents(folder)
    return sorted(name for name in {*before, *after} if before.get(name) != after.get(name))


def assert_golden(file, picture):
    np.testing.assert_array_equal(load(f"goldens/{file}"), load(f"pictures/{picture}.png"))


def test_the_stored_results_have_every_status():
    assert {status for folder in RUNS for status in statuses(stored(folder)).values()} == {
        "error", "memory-error", "crashed", "timed-out", "api-error", "unstable", "size-mismatch",
        "different", "new", "missing", "over-budget", "unexpected-pass", "expected-failure",
        "skipped", "tolerated", "identical"}


def test_the_suite_file_from_init_passes():
    enter("starter")
    assert statuses(gate(expect=0)) == {"example/image": "identical"}


@pytest.mark.parametrize("folder, words, status", [
    ("results", [], 2), ("results-nv", ["--variant", "nv", "variant", "new"], 1)])
def test_a_suite_gives_the_verdicts_that_it_gave(folder, words, status):
    def verdicts(document):
        keys = ("status failures golden rule differing_pixels failing_pixels worst regions "
                "renderer golden_renderer").split()
        return {name: {key: result.get(key) for key in keys}
                for name, result in by_name(document).items()}

    enter("images")
    assert verdicts(gate(*words, "-o", folder, expect=status)) == verdicts(
        stored(f"images/{folder}"))
    assert contents("goldens") == contents(RELEASE / "images/goldens")


def test_gl_programs_give_the_verdicts_that_they_gave():
    enter("programs")
    os.symlink(CLIENTS, "bin")
    now = gate("--repeat", 2, expect=1, env={**NO_DISPLAY, **FOREIGN})
    then = stored("programs/results")
    assert statuses(now) == statuses(then)
    assert now["results"][0]["golden_renderer"] == then["results"][0]["renderer"]


def test_a_profile_serves_as_a_baseline():
    path = RELEASE / "programs/baseline.json"
    old = json.loads(path.read_text())
    found = profile(*frames(2), "--runs", 1, "--baseline", path, *workload("+pass clear -"))
    assert found["baseline"]["frame_ms"]["before_ms"] == old["frame_ms"]["median"]
    assert [(row["path"], row["before_ms"]) for row in found["baseline"]["passes"]] == [
        ("pass", old["passes"][0]["median_ms"])]


@pytest.mark.parametrize("folders", [[folder] for folder in RUNS] + [
    ["images/shard-2", "images/shard-1"]], ids=" ".join)
def test_merge_keeps_every_key_value_and_file(folders):
    then = {name: result for folder in folders for name, result in by_name(stored(folder)).items()}
    first = stored(folders[0])
    merged = run_json("merge", *(RELEASE / folder for folder in folders), "-o", "merged",
                      expect=2 if "error" in first else 1)
    assert sorted(result["name"] for result in merged["results"]) == sorted(then)
    for name, result in then.items():
        if "approve" in result:
            result["approve"] = re.sub(r"--from \S+", "--from merged", result["approve"])
        assert_whole(by_name(merged)[name], result)
    assert json.loads(Path("merged/results.json").read_text()) == merged
    for key in "kind", "suite", "suite_file", "variant", "approve_options":
        assert merged.get(key) == first.get(key)
    assert contents("merged/pixinspect-files") == {
        name: data for folder in folders
        for name, data in contents(RELEASE / folder / "pixinspect-files").items()}


@EACH_RUN
def test_review_shows_every_key_and_value_of_each_result(folder):
    with serving(*enter_project_of(folder)) as review:
        query = f"?run={review.run_name()}"
        for index, result in enumerate(stored(folder)["results"]):
            status, script = review.ask(f"{review.base}pixinspect-report/{index}.js{query}")
            assert status == 200
            shown = json.loads(re.search(r'^"result":(.*)};$', script.decode(), re.M)[1])
            assert_whole(shown, result)


def test_review_approves():
    enter("images")
    before = contents("goldens")
    with serving("--from", "results") as review:
        assert review.ask(f"{review.base}approve", review.approval("flipped/image"))[0] == 200
        assert review.ask(f"{review.base}approve", review.approval("crashed/b"))[0] == 409
    assert changed_files(before) == ["flipped/image.png"]
    assert_golden("flipped/image.png", "flipped")


@pytest.mark.parametrize("words, file, picture", [
    (["--from", "results", "size/image"], "size/image.png", "small"),
    (["--from", "results", "--add", "flipped"], "flipped/image~1.png", "flipped"),
    (["--from", "results", "--known-wrong", "known"], "known/image~known-wrong.png", "b"),
    (["--from", "results-nv", "new"], "new/image@nv.png", "b"),
    (["--from", "shard-1", "new"], "new/image.png", "b")])
def test_approve_writes_the_golden_that_is_named(words, file, picture):
    enter("images")
    before = contents("goldens")
    run("approve", *words, expect=0)
    assert changed_files(before) == [file]
    assert_golden(file, picture)


def test_approve_all_takes_the_changes_and_refuses_what_did_not_finish():
    enter("images")
    before = contents("goldens")
    document = run_json("approve", "--all", "--from", "results", expect=2)
    assert {refusal["name"] for refusal in document["refused"]} == {
        "crashed/b", "hangs", "damaged/image"}
    assert changed_files(before) == sorted(["float/image.exr", *(f"{n}.png" for n in CHANGED)])
    for name, picture in CHANGED.items():
        assert_golden(f"{name}.png", picture)
    assert set(statuses(gate("float", *CHANGED, expect=0)).values()) == {"identical"}


def test_approve_still_notices_a_golden_that_changed_since_the_run():
    enter("images")
    shutil.copy("pictures/b.png", "goldens/flipped/image.png")
    assert "changed" in run_json("approve", "flipped", "--from", "results", expect=2)["error"]
    assert_golden("flipped/image.png", "b")


def test_the_command_on_a_stored_page_approves():
    enter("images")
    command = offered_command(Path("results-nv/report.html").read_text())
    assert "--run" in command
    run(*command, "new/image", expect=0)
    assert_golden("new/image@nv.png", "b")


def test_the_results_of_two_trees_are_approved():
    run("approve", "--all", *enter_project_of("trees/results"), expect=0)
    assert statuses(run_json("diff", "actual", "golden", expect=1)) == {
        "in/changed": "identical", "lost": "missing", "new": "identical", "same": "identical"}


def test_prune_learns_from_the_run_what_is_no_longer_made():
    enter("images")
    before = contents("goldens")
    run("prune", "--delete", expect=0)
    assert changed_files(before) == ["orphan/image.png"]
    run("prune", "--delete", "--from", "results", expect=0)
    assert changed_files(before) == ["orphan/image.png", "same/dropped.png"]


@pytest.mark.parametrize("folder, kept, file", [
    ("results", {*CHANGED, "float/image", "crashed/b", "hangs"}, "new/image.png"),
    ("results-nv", {"new/image"}, "new/image@nv.png")])
def test_a_rerun_of_one_test_keeps_the_stored_failures(folder, kept, file):
    enter("images")
    then = stored(f"images/{folder}")
    document = gate("tolerated", "-o", folder, expect=0)
    assert statuses(document) == {"tolerated/image": "tolerated"}
    assert kept <= {result["name"] for result in document["earlier"]}
    for result in document["earlier"]:
        assert_whole(result, {**by_name(then)[result["name"]], "earlier": True,
                              "variant": then["variant"]})
        assert set(result.get("files", {}).values()) <= set(files_in(folder))
    run("approve", "new", "--from", folder, expect=0)
    assert_golden(file, "b")
