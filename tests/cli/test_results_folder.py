"""What a run keeps in its results folder, what it leaves out, and what it never writes there."""
import json
import os
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import PngImagePlugin

from harness import TOOL, load, noise, run, run_json, save
from suites import (OUT, as_printed, bless, by_name, contents, copying, files_in, gate, in_shell,
                    picture, shell, statuses, write_suite, write_tests)


@pytest.fixture(autouse=True)
def source(in_own_folder):
    picture("source.png")


def earlier(document):
    return [result["name"] for result in document.get("earlier", [])]


def approved(*words):
    return [entry["name"] for entry in run_json("approve", *words, expect=0)["approved"]]


def test_a_mistyped_name_touches_nothing():
    write_tests(copying("a"), copying("b"))
    gate(expect=1)
    before = contents(OUT)
    for words in (["typo"], ["a", "typo*"]):
        assert "no test matches" in gate(*words, expect=2)["error"]
    assert contents(OUT) == before


@pytest.mark.valgrind
def test_a_rerun_keeps_the_other_failures_but_speaks_only_for_what_ran():
    write_tests(copying("a"), copying("b"), copying("c"), {"name": "d", "run": shell("exit 3")})
    first = by_name(gate(expect=1))
    approved("a")
    document = as_printed(first["a/image"]["rerun"], expect=0)
    assert document["counts"] == {"identical": 1} and statuses(document) == {"a/image": "identical"}
    assert earlier(document) == ["b/image", "c/image", "d"]
    assert all(result["earlier"] for result in document["earlier"])
    assert ElementTree.parse(OUT / "junit.xml").getroot().get("tests") == "1"
    assert "c/image" in (OUT / "report.html").read_text()
    assert "3 failures of an earlier run" in (OUT / "summary.md").read_text()
    assert statuses(run_json("merge", OUT, "-o", "merged", expect=0)) == {"a/image": "identical"}
    assert "(from an earlier run)" in run("approve", "b", expect=0).stdout
    assert earlier(gate("a/typo", expect=2)) == ["c/image", "d"]
    assert earlier(gate("a", expect=0)) == ["c/image", "d"]
    assert files_in(OUT / "pixinspect-files") == ["actual/c/image.png", "log/c.txt", "log/d.txt"]
    assert approved("--all") == ["c/image"]
    assert earlier(gate(expect=1)) == []


def test_an_earlier_failure_is_approved_for_its_own_variant_and_suite():
    write_tests(copying("a"), copying("b"))
    write_tests(copying("a"), copying("b"), path="other.yml", goldens="others")
    gate("--variant", "gpu", expect=1)
    gate("a", expect=1)
    approved("--all")
    assert files_in("goldens") == ["a/image.png", "b/image@gpu.png"]
    gate(expect=1)
    assert earlier(gate("a", "-c", "other.yml", expect=1)) == []


def interrupt_a_rerun():
    Path("slow").touch()
    with subprocess.Popen([TOOL, "test", "a"], stdout=subprocess.DEVNULL) as child:
        with open("started"):
            child.send_signal(signal.SIGINT)


def rerun_a_broken_suite():
    text = Path("pixinspect.yml").read_text()
    write_suite("tests: [")
    gate("a", expect=2)
    write_suite(text)


@pytest.mark.parametrize("mishap", [
    interrupt_a_rerun, rerun_a_broken_suite, lambda: run("merge", "typo", expect=2),
    lambda: run("diff", "typo", ".", expect=2)])
def test_failures_outlive_a_command_that_never_finishes(mishap):
    os.mkfifo("started")
    script = 'if [ -e slow ]; then echo > started; sleep 60; fi; cp source.png "$0"'
    write_tests({"name": "a", "run": shell(script)}, copying("b"))
    gate(expect=1)
    mishap()
    assert not {"results.json", "junit.xml"} & set(os.listdir(OUT))
    assert approved("b") == ["b/image"]


def test_a_link_in_an_earlier_folder_does_not_lead_a_rerun_outside():
    write_tests(copying("a"), copying("b"))
    gate(expect=1)
    os.mkdir("mine")
    os.rename(OUT / "pixinspect-files/actual/a", "moved")
    os.symlink(os.path.abspath("mine"), OUT / "pixinspect-files/actual/a")
    gate("a", expect=1)
    assert files_in("mine") == []


@pytest.mark.parametrize("name", ["summary.md", "junit.xml", "results.json", "report.html"])
def test_a_users_file_with_a_reports_name_is_never_replaced(name):
    write_tests(copying())
    picture("a/x.png")
    picture("g/x.png")
    gate("-o", "shard", expect=1)
    Path(name).write_text('<?xml version="1.0"?> {"schema": 1, "notes": "mine"}')
    before = contents(".")
    for words in (["test"], ["diff", "a", "g"], ["merge", "shard"]):
        assert name in run_json(*words, "-o", ".", expect=2)["error"]
    assert contents(".") == before
    os.remove(name)
    for _ in range(2):
        gate("-o", ".", expect=1)


def test_two_trees_that_are_one_through_a_link_are_not_compared():
    picture("golden/a.png")
    os.symlink("golden", "linked")
    assert "one folder" in run_json("diff", "linked", "golden", expect=2)["error"]
    for link in (os.link, os.symlink):
        picture(f"{link.__name__}/b.png")
        link(os.path.abspath("golden/a.png"), f"{link.__name__}/a.png")
        document = run_json("diff", link.__name__, "golden", expect=2)
        assert "one file" in by_name(document)["a"]["error"]
        assert "one file" in as_printed(by_name(document)["a"]["rerun"], expect=2)["error"]


DDS = b"DDS \x7c\0\0\0" + bytes(120)


@pytest.mark.parametrize("place", ["made/extra.dds", "made/extra", "goldens/t/extra.dds",
                                   "goldens/extra.ktx2", "goldens/t/a~1.dds"])
@pytest.mark.parametrize("kind", [{"images": "made"}, {"images": "made/*"},
                                  {"run": shell('cp made/* "$0"')}])
def test_an_image_that_cannot_be_read_fails_a_suite(kind, place):
    picture("made/a.png")
    write_tests({"name": "t", **kind})
    bless()
    Path(place).write_bytes(DDS)
    assert "DDS" in gate(expect=2)["error"]
    run("prune", "--delete", expect=0)
    assert Path(place).exists()


def test_other_files_are_counted_in_the_summary():
    picture("made/a.png")
    Path("made/notes.txt").write_text("no image")
    write_tests({"name": "t", "images": "made/*"},
                {"name": "u", "run": shell('cp made/* "$0"; echo why > "$0/b.skip"')})
    bless()
    Path("goldens/README").write_text("no image")
    wanted = {"count": 3, "files": ["goldens/README", "made/notes.txt", "u/{out}/notes.txt"]}
    assert gate(expect=0)["left_out"] == wanted
    assert "3 files that are not images" in run("test", expect=0).stdout
    assert "3 files that are not images" in (OUT / "summary.md").read_text()
    for index in (1, 2):
        gate("--shard", f"{index}/2", "-o", f"s{index}", expect=0)
    assert run_json("merge", "s1", "s2", expect=0)["left_out"] == wanted
    text = run("diff", "made", "goldens/t", expect=0).stdout
    assert "1 file that is not an image: made/notes.txt" in text


SECRET = "hunter2-it's \"so\" secret"


def assert_kept_secret(*printed, value="hunter2"):
    for done in printed:
        assert value not in done.stdout + done.stderr
    for name, content in contents(OUT).items():
        assert value.encode() not in content, name


@pytest.mark.valgrind
@pytest.mark.parametrize("test, status", [
    ({"run": [*shell('cp source.png "$0/image.png"'), "--token={env:TOKEN}"]}, 0),
    ({**copying(), "env": {"KEY": "{env:TOKEN}"}, "wrapper": "env A={env:TOKEN}"}, 0),
    ({"run": [*shell('echo "using $1"; exit 1'), "{env:TOKEN}"]}, 1),
    ({"run": [*shell('echo "no $1"; exit 77'), "{env:TOKEN}"]}, 2),
    ({"run": [*shell('echo "$1" > "$0/image.skip"'), "{env:TOKEN}"]}, 2),
    ({"run": ["./{env:TOKEN}"]}, 2), ({"images": "{env:TOKEN}/*.png"}, 2),
    ({"trace": "{env:TOKEN}", "frames": 0}, 2), ({**copying(), "tolerance": "{env:TOKEN}"}, 2),
    ({**copying(), "mask": "{env:TOKEN}.png"}, 2),
    ({**copying(), "require-renderer": "{env:TOKEN}"}, 2)])
def test_a_value_from_the_environment_is_never_written(test, status):
    picture("goldens/t/image.png")
    write_tests({**test, "name": "t"})
    for words in ([], ["--json"]):
        done = run("test", *words, expect=status, env={"TOKEN": SECRET})
        assert_kept_secret(done)
    assert "${TOKEN}" in done.stdout or "${TOKEN?}" in done.stdout


@pytest.mark.parametrize("value", [SECRET, "1", "error", "first line\nhunter2, the second"])
def test_the_command_names_the_variable_and_runs_when_pasted(value):
    script = 'printf %s "$1|$KEY" > seen; echo "$1" | tail -n 1; exit 1'
    write_tests({"name": "t", "run": [*shell(script), "<{env:TOKEN}>"],
                 "env": {"KEY": "{env:TOKEN}{env:UNSET_HERE=.}"}})
    [result] = gate(expect=1, env={"TOKEN": value})["results"]
    assert result["status"] == "crashed" and "exited with status 1" in result["reason"]
    assert_kept_secret()
    in_shell(result["command"], TOKEN="another")
    assert Path("seen").read_text() == "<another>|another."
    assert "TOKEN" in in_shell(result["command"]).stderr
    assert Path("seen").read_text() == "<another>|another."


@pytest.mark.parametrize("keys", [
    {"run": ["cp", "source.png", "{out}/image.png"]},
    {"run": ["sh", "-c", 'cp source.png "$PIXINSPECT_OUT/image.png"']},
    {"run": ["sh", "-c", 'cp source.png "$TO"'], "env": {"TO": "{out}/image.png"}},
], ids=["placeholder", "variable", "env"])
def test_a_pasted_command_writes_its_images_to_a_folder_that_it_names(keys):
    write_tests({"name": "t", **keys})
    for folder in ("elsewhere", "temporary files"):
        Path(folder).mkdir()
    [result] = gate("-c", "../pixinspect.yml", expect=None, cwd="elsewhere")["results"]
    done = in_shell(f'cd elsewhere; {result["command"]}; echo "$? ${{PIXINSPECT_OUT-unset}}"',
                    TMPDIR=str(Path("temporary files").resolve()))
    [folder] = Path("temporary files").resolve().iterdir()
    assert (done.stdout, done.stderr) == ("0 unset\n", f"images go to {folder}\n")
    assert (folder / "image.png").read_bytes() == Path("source.png").read_bytes()


def test_the_folder_of_goldens_may_come_from_the_environment():
    write_tests(copying(), goldens="{env:STORE}/gl")
    assert "$STORE is not set" in gate(expect=2)["error"]
    store = {"STORE": os.path.abspath("hunter2")}
    printed = [run("test", expect=1, env=store), run("approve", "--all", expect=0, env=store),
               run("test", expect=0, env=store), run("audit", "--json", expect=0, env=store)]
    assert files_in("hunter2") == ["gl/t/image.png"]
    picture("hunter2/gl/gone/image.png")
    assert_kept_secret(*printed, run("prune", expect=0, env=store))
    assert json.loads((OUT / "results.json").read_text())["passed"]
    write_tests(copying(), goldens="goldens/{variant}")
    assert "only {env:NAME}" in gate(expect=2)["error"]


def test_several_masks_are_joined_and_kept_as_one():
    picture("goldens/t/image.png", 2)
    for name, rows in (("top", slice(0, 2)), ("bottom", slice(5, 8))):
        mask = np.zeros((8, 12))
        mask[rows] = 255
        save(f"{name}.png", mask)
    write_tests(copying(mask=["top.png", "bottom.png"]))
    [result] = gate(expect=1)["results"]
    assert result["compared_pixels"] == 36
    kept = load(OUT / result["files"]["mask"], "L")
    assert kept[:, 0].tolist() == [255] * 2 + [0] * 3 + [255] * 3


def test_a_changed_tag_fails_a_suite_until_it_is_approved():
    for gamma in (45455, 100000):
        tags = PngImagePlugin.PngInfo()
        tags.add(b"gAMA", gamma.to_bytes(4, "big"))
        save("source.png", noise(12, 8), pnginfo=tags)
        write_tests(copying())
        text = run("test", expect=1).stdout
        approved("--all")
        gate(expect=0)
    assert "different: transfer: actual has linear" in text


def test_a_pass_says_when_it_rests_on_identical_files():
    picture("goldens/t/image.png")
    write_tests(copying())
    assert "t/image  identical: identical files" in run("test", expect=0).stdout
    save("goldens/t/image.png", load("source.png"))
    assert "t/image  identical\n" in run("test", expect=0).stdout


def test_an_interrupted_run_leaves_no_output_with_a_secret():
    os.mkfifo("started")
    script = 'yes "$1" | head -n 50000; echo > started; sleep 60'
    write_tests({"name": "t", "run": [*shell(script), "{env:TOKEN}"]})
    with subprocess.Popen([TOOL, "test"], env={**os.environ, "TOKEN": SECRET}) as child:
        with open("started"):
            child.send_signal(signal.SIGINT)
    assert_kept_secret()


def test_a_users_notes_that_quote_a_summary_are_still_theirs():
    write_tests(copying())
    gate(expect=1)
    notes = "# Release notes\n\n" + (OUT / "summary.md").read_text()
    Path("summary.md").write_text(notes)
    assert "summary.md" in gate("-o", ".", expect=2)["error"]
    assert Path("summary.md").read_text() == notes
