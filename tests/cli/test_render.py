"""`render` and `test --goldens`: two builds, with no stored goldens."""
import os
import shutil
import subprocess
from pathlib import Path

import numpy
import pytest

from harness import BUILD, noise, run, run_json, save
from suites import (OUT, as_printed, bless, by_name, contents, copying, files_in, gate, nudged,
                    picture, shell, statuses, write_tests)


def render(*words, expect=0, into="base"):
    return run_json("render", "-o", into, *words, expect=expect)


def images_in(folder="base"):
    return [name for name in files_in(folder) if not name.startswith("pixinspect-receipts/")]


def against(*words, expect):
    return gate("--goldens", "base", *words, expect=expect)


@pytest.fixture(autouse=True)
def source():
    picture("source.png")


def test_a_second_build_is_held_to_the_first():
    write_tests(copying(matrix={"n": [1, 2]}))
    made = render()
    assert made["kind"] == "render" and made["counts"] == {"rendered": 2}
    assert [result["golden"] for result in made["results"]] == images_in()
    assert against(expect=0)["counts"] == {"identical": 2}
    picture("source.png", 2)
    assert against(expect=1)["counts"] == {"different": 2}
    assert "FAILED against base: 2 different" in run("test", "--goldens", "base/", "-q").stdout
    assert "failed against base" in (OUT / "summary.md").read_text()
    assert not Path("goldens").exists()


@pytest.mark.parametrize("variant", [[], ["--variant", "softpipe"]])
def test_the_layout_is_that_of_approved_goldens(variant):
    for name in ["icon@2x", "a:b", "é <x>", "-sub/b~1"]:
        picture(f"shots/{name}.png")
    write_tests({"name": "s", "images": "shots"}, copying(matrix={"n": ["a/b", 2]}))
    render(*variant)
    bless(*variant)
    assert images_in() == files_in("goldens")
    assert against(*variant, expect=0)["counts"] == {"identical": 6}


def test_files_keep_their_format_and_the_tests_rule_still_holds():
    save("shots/deep.png", numpy.arange(96, dtype=numpy.uint16).reshape(8, 12) * 600)
    save("shots/lossy.jpg", noise(12, 8))
    picture("shots/masked.png")
    write_tests({"name": "s", "images": "shots", "ignore": [3, 2, 1, 1]})
    render()
    assert contents("base/s") == contents("shots")
    nudged("shots/masked.png", 50)
    against(expect=0)


@pytest.mark.parametrize("command, status, code", [
    (shell('cp source.png "$0/image.png"; kill -SEGV $$'), "crashed", 1),
    ("true", "missing", 1),
    (shell('head -c 60 source.png > "$0/image.png"'), "error", 2),
    ("./not-built", "error", 2),
])
def test_a_test_that_fails_leaves_no_image_old_or_new(command, status, code):
    write_tests(copying("bad"), copying("good"))
    render()
    write_tests({"name": "bad", "run": command}, copying("good"))
    failed = render(expect=code)["results"][0]
    assert failed["status"] == status and "files" not in failed
    assert images_in() == ["good/image.png"]
    assert as_printed(failed["rerun"], code)["counts"] == {status: 1}
    write_tests(copying("bad"), copying("good"))
    assert statuses(against(expect=1))["bad/image"] == "new"


def test_an_unstable_image_is_not_written():
    picture("next.png", 2)
    write_tests({"name": "t", "run": shell('cp source.png "$0/a.png"; cp next.png source.png')})
    assert statuses(render("--repeat", "2", expect=1)) == {"t/a": "unstable"}
    assert images_in() == []


def test_a_render_that_is_killed_leaves_nothing_stale_and_can_be_repeated():
    write_tests(copying("a"), copying("b"), copying("c"))
    render()
    write_tests(copying("a"), {"name": "b", "run": shell("echo > started; exec sleep 60")},
                copying("c"))
    os.mkfifo("started")
    with subprocess.Popen([BUILD / "pixinspect", "render", "-o", "base", "-j1"]) as process:
        Path("started").read_text()
        process.terminate()
    assert images_in() == ["a/image.png"]
    write_tests(copying("c"))
    render()
    assert images_in() == ["c/image.png"]


def test_skips_leave_no_image_and_only_skips_are_an_error():
    write_tests(copying("a"), copying("b"))
    render()
    write_tests(copying("a"), copying("b", skip="no GPU"))
    assert statuses(render()) == {"a/image": "rendered", "b": "skipped"}
    assert images_in() == ["a/image.png"]
    assert "nothing was rendered" in render("b", expect=2)["error"]
    render("--no-skips", expect=1)


def test_an_expected_failure_must_stay_as_the_first_build_drew_it():
    write_tests(copying(**{"expect-fail": "bug"}))
    render()
    assert statuses(against(expect=0)) == {"t/image": "expected-failure"}
    picture("source.png", 2)
    assert statuses(against(expect=1)) == {"t/image": "different"}
    write_tests(copying())
    render()
    assert images_in() == ["t/image.png"]


def test_names_and_variants_replace_only_their_own_images_and_say_what_is_older():
    write_tests(copying("a"), {"name": "b", "run": shell('cp source.png "$0/x.png"; '
                                                         'cp source.png "$0/y.png"')})
    assert "older_images" not in render()
    picture("source.png", 2)
    assert render("b/x")["older_images"] == 2
    assert "3 other images there are from earlier renders" in run(
        "render", "-o", "base", "a", "--variant", "v", expect=0).stdout
    assert statuses(against(expect=1)) == {
        "a/image": "different", "b/x": "identical", "b/y": "different"}
    assert "did you mean 'a'" in render("aa", expect=2)["error"]
    assert len(images_in()) == 4


def test_shards_share_a_folder_or_are_copied_into_one():
    write_tests(copying(matrix={"n": [1, 2, 3]}))
    shards = [subprocess.Popen([BUILD / "pixinspect", "render", "-o", "base", f"--shard={n}/4"])
              for n in range(1, 5)]
    assert [shard.wait() for shard in shards] == [0] * 4
    for n in (1, 2):
        render(f"--shard={n}/2", into=f"part{n}")
        shutil.copytree(f"part{n}", "joined", dirs_exist_ok=True)
    assert len(images_in()) == 3 and contents("joined") == contents("base")
    assert "older_images" not in render(into="joined")
    picture("source.png", 2)
    for n in (1, 2):
        against(f"--shard={n}/2", "-o", f"out{n}", expect=1)
    as_printed(run_json("merge", "out1", "out2", expect=1)["approve_all"], 0)
    against(expect=0)
    assert not Path("goldens").exists()


@pytest.mark.parametrize("folder, message", [
    ("goldens", "only 'approve'"), ("goldens/new", "only 'approve'"), ("link", "only 'approve'"),
    (".", "holds the suite itself"), ("..", "holds the suite itself"),
    ("photos", "did not write"), ("pixinspect-out", "did not write"), ("source.png", "source.png"),
])
def test_a_folder_that_is_for_something_else_is_refused(folder, message):
    write_tests(copying())
    bless()
    picture("photos/t/image.png", 3)
    os.symlink("goldens", "link")
    before = contents(".")
    assert message in render(into=folder, expect=2)["error"]
    assert contents(".") == before


@pytest.mark.parametrize("file", ["t/image.png", "t/mine.png", "mine.png"])
def test_an_image_that_render_did_not_write_is_never_lost(file):
    write_tests(copying("a"), copying())
    render()
    picture(f"base/{file}", 7)
    before = contents("base")
    assert f"base/{file} is not as render wrote it" in render(expect=2)["error"]
    assert contents("base") == before


def test_other_files_and_the_last_results_stay():
    write_tests(copying())
    render()
    gate(expect=1)
    Path("base/t/notes.txt").write_text("mine")
    before = contents(OUT)
    render()
    assert contents(OUT) == before and images_in() == ["t/image.png", "t/notes.txt"]
    assert "-o DIR" in run("render", expect=2).stderr


def test_wildcards_enter_no_folder_of_goldens():
    write_tests({"name": "all", "images": "**/*.png"})
    bless()
    render()
    render(into="other")
    assert list(statuses(against(expect=0))) == list(statuses(gate(expect=0))) == ["all/source"]


@pytest.mark.parametrize("command", [["test"], ["audit"], ["prune", "--delete"]])
def test_a_folder_without_the_suites_images_is_an_error(command):
    write_tests(copying())
    gate(expect=1)
    Path("empty").mkdir()
    picture("photos/cat.png")
    before = contents(".")
    for folder, message in [("absent", "not a folder"), ("empty", "holds no image of this suite"),
                            ("photos", "it has cat.png")]:
        assert message in run(*command, "--goldens", folder, expect=2).stderr
    assert contents(".") == before


def test_every_offer_keeps_to_the_folder_that_was_compared_with():
    picture("sub/source.png")
    write_tests(copying(), copying("gone"), path="sub/s.yml")
    gate("-c", "sub/s.yml", expect=1)
    run("approve", "--all", "-c", "sub/s.yml", expect=0)
    stored = contents("sub/goldens")
    render("-c", "sub/s.yml", into="my base")
    write_tests(copying(), path="sub/s.yml")
    picture("sub/source.png", 2)
    results = by_name(gate("-c", "sub/s.yml", "--goldens", "my base", expect=1))
    for command in (["approve", "--all"], ["review"]):
        assert "name that folder with --goldens" in run(*command, "-c", "sub/s.yml",
                                                        expect=2).stderr
    as_printed(results["t/image"]["approve"], 0)
    as_printed(results["t/image"]["rerun"], 0)
    as_printed(results["gone/image"]["reason"].split("`")[1], 0)
    run("audit", "-c", "sub/s.yml", "--goldens", "my base", expect=0)
    assert images_in("my base") == ["t/image.png"] and contents("sub/goldens") == stored


def test_failures_against_one_folder_are_not_kept_for_approval_into_another():
    write_tests(copying("a"), copying("b"))
    render("a")
    against(expect=1)
    assert [result["name"] for result in against("a", expect=0)["earlier"]] == ["b/image"]
    assert "earlier" not in gate("a", expect=1)


def test_suites_that_share_their_goldens_can_share_a_render():
    write_tests(copying("a"))
    write_tests(copying("b"), path="other.yml")
    render()
    render("-c", "other.yml")
    assert images_in() == ["a/image.png", "b/image.png"]
    against(expect=0)
    assert run_json("prune", "--goldens", "base", expect=0)["orphans"] == []
