"""A new image with the pixels of a missing one, and deleting the goldens of missing images."""
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import load, run, run_json, save
from suites import (OUT, as_printed, bless, by_name, contents, copying, files_in, gate, nudged,
                    picture, shell, statuses, write_tests)


def renames(document):
    return {result["renamed_from"]: result["name"] for result in document["results"]
            if "renamed_from" in result}


def with_old_goldens(**keys):
    picture("source.png")
    write_tests(copying("old", **keys))
    bless()
    write_tests(copying("new", **keys))


@pytest.mark.valgrind
@pytest.mark.parametrize("words", [["--all"], ["new"], ["old/image"], ["old"],
                                   ["--only", "renamed"]], ids=" ".join)
def test_a_rename_is_shown_and_approved_as_one_with_all_its_files(words):
    with_old_goldens()
    for seed, ending in enumerate(["@nvidia", "~1", "@nvidia~1", "~known-wrong"], 2):
        picture(f"goldens/old/image{ending}.png", seed)
    before = contents("goldens/old")
    document = gate(expect=1)
    assert renames(document) == {"old/image": "new/image"}
    assert statuses(document)["new/image"] == "new"
    assert [result["renamed_to"] for result in document["results"]
            if result["status"] == "missing"] == ["new/image"] * 5
    text = run("test", expect=1).stdout
    assert text.count("FAIL ") == 1 and "new/image  renamed: it has the pixels of old/image" in text
    assert (OUT / "summary.md").read_text().count("| renamed |") == 1

    assert run_json("approve", "--only", "missing", expect=0)["approved"] == []
    run("approve", *words, "--dry-run", expect=0)
    assert contents("goldens/old") == before
    [entry] = run_json("approve", *words, expect=0)["approved"]
    assert (entry["action"], entry["renamed_from"]) == ("renamed", "old/image")
    assert os.listdir("goldens") == ["new"] and contents("goldens/new") == before
    assert run_json("approve", *words, expect=0)["approved"][0]["action"] == "unchanged"
    os.remove("goldens/new/image~known-wrong.png")
    gate(expect=0)


def test_an_image_of_another_format_is_the_same_picture():
    with_old_goldens()
    save("source.ppm", load("source.png", "RGB"))
    write_tests({"name": "new", "run": ["cp", "source.ppm", "{out}/image.ppm"]})
    assert renames(gate(expect=1)) == {"old/image": "new/image"}
    run("approve", "--all", expect=0)
    assert files_in("goldens") == ["new/image.png"]


def test_one_step_in_one_pixel_is_no_rename():
    with_old_goldens()
    nudged("source.png", 1)
    assert renames(gate(expect=1)) == {}
    run("approve", "--all", expect=0)
    assert files_in("goldens") == ["new/image.png", "old/image.png"]


def test_blank_images_are_no_rename():
    black = np.zeros((4, 4, 3), np.uint8)
    save("a/first.png", black), save("g/second.png", black)
    assert renames(run_json("diff", "a", "g", expect=1)) == {}


def test_equal_pictures_are_paired_by_their_names():
    picture("source.png")
    write_tests(copying("old", matrix={"backend": ["gl", "sw", "vk"]}))
    bless()
    write_tests(copying("new", matrix={"backend": ["d3d", "vk", "gl", "sw"]}))
    assert renames(gate(expect=1)) == {
        f"old/backend={each}/image": f"new/backend={each}/image" for each in ("gl", "sw", "vk")}
    write_tests(copying("new", matrix={"backend": ["vk"]}))
    assert renames(gate(expect=1)) == {"old/backend=vk/image": "new/backend=vk/image"}


def test_a_program_that_made_nothing_keeps_its_golden():
    with_old_goldens()
    write_tests({"name": "old", "run": ["true"]}, copying("new"))
    document = gate(expect=1)
    assert statuses(document)["old/image"] == "missing" and renames(document) == {}
    assert "remove" not in by_name(document)["old/image"]
    assert "may still be wanted" in run("approve", "--remove", "--all", expect=2).stdout
    run("approve", "--all", expect=0)
    assert files_in("goldens") == ["new/image.png", "old/image.png"]


def test_a_golden_that_changed_since_the_run_is_not_moved():
    with_old_goldens()
    gate(expect=1)
    picture("goldens/old/image.png", 2)
    assert "has changed since the run" in run_json("approve", "--all", expect=2)["error"]
    assert files_in("goldens") == ["old/image.png"]


def test_after_the_old_golden_was_pruned_the_image_is_simply_new():
    with_old_goldens()
    gate(expect=1)
    run("prune", "--delete", expect=0)
    assert run_json("approve", "--all", expect=0)["approved"][0]["action"] == "created"
    gate(expect=0)


def test_a_name_that_changed_only_in_case_is_renamed():
    with_old_goldens()
    write_tests(copying("OLD"))
    bless()
    assert files_in("goldens") == ["OLD/image.png"]


def test_a_link_to_a_golden_survives_its_rename_and_its_removal():
    with_old_goldens()
    write_tests(copying("new"), copying("twin"))
    os.mkdir("goldens/twin")
    os.symlink("../old/image.png", "goldens/twin/image.png")
    shutil.copytree("goldens", "saved", symlinks=True)
    bless()
    gate(expect=0)

    shutil.rmtree("goldens"), os.rename("saved", "goldens")
    write_tests(copying("twin"))
    as_printed(by_name(gate(expect=1))["old/image"]["remove"], expect=0)
    gate(expect=0)


def test_a_rename_is_found_across_shards():
    with_old_goldens()
    picture("other.png", 2)
    picture("goldens/first/image.png", 2)
    write_tests({"name": "first", "run": ["cp", "other.png", "{out}/image.png"]}, copying("new"))
    gate("--shard", "1/2", "-o", "one", expect=0)
    gate("--shard", "2/2", "-o", "two", expect=1)
    assert renames(run_json("merge", "one", "two", expect=1)) == {"old/image": "new/image"}
    run("approve", "--all", expect=0)
    gate(expect=0)


def test_a_rename_outlives_a_rerun_of_its_new_name():
    with_old_goldens()
    gate(expect=1)
    assert renames(gate("new", expect=1)) == {"old/image": "new/image"}
    run("approve", "new", expect=0)
    gate(expect=0)


def test_two_trees_have_renames_and_removals():
    picture("a/to/-b@2x.png"), picture("g/from/a@2x.png"), picture("g/from/a.png", 2)
    document = run_json("diff", "a", "g", expect=1)
    assert renames(document) == {"from/a@2x": "to/-b@2x"}
    as_printed(document["approve_all"], expect=0)
    assert files_in("g") == ["from/a.png", "to/-b@2x.png"]
    as_printed(by_name(document)["from/a"]["remove"], expect=0)
    run("diff", "a", "g", expect=0)


def test_a_stored_result_cannot_claim_a_golden_that_was_not_missing():
    picture("source.png"), picture("other.png", 2), picture("goldens/kept/image.png", 3)
    write_tests(copying("new"), {"name": "kept", "run": ["cp", "other.png", "{out}/image.png"]})
    gate(expect=1)
    stored = (OUT / "results.json").read_text()
    stored = stored.replace('"name": "new/image",', '"name": "new/image", "renamed_from": '
                            '"kept/image",').replace(
        '"name": "kept/image",', '"name": "kept/image", "renamed_to": "new/image",')
    (OUT / "results.json").write_text(stored)
    assert run_json("approve", "new", expect=0)["approved"][0]["action"] == "created"
    assert files_in("goldens") == ["kept/image.png", "new/image.png"]


def making(*images):
    script = "".join(f'cp {image}.png "$0"; ' for image in images)
    Path("make.sh").write_text(script.replace("$0", "$1"))
    write_tests({"name": "t", "run": shell('sh make.sh "$0"')})


@pytest.mark.valgrind
def test_remove_deletes_only_the_goldens_of_the_runs_variant():
    picture("a.png"), picture("b.png", 2)
    making("a", "b")
    bless()
    picture("goldens/t/b~1.png", 3), picture("goldens/t/b@nvidia.png", 4)
    making("a")
    gate("--variant", "amd", expect=1)
    assert "--common" in run_json("approve", "--remove", "t/b", expect=2)["error"]

    missing = by_name(gate(expect=1))["t/b"]
    text, summary = run("test", expect=1).stdout, (OUT / "summary.md").read_text()
    assert f"fix its test\n  remove it    {missing['remove']}" in text
    assert f"fix its test:\n\n    {missing['remove']}" in summary
    assert missing["rerun"] not in text + summary
    assert "--remove" in run_json("approve", "t/b", expect=2)["error"]
    assert "--remove" in run_json("approve", "--only", "missing", expect=2)["error"]
    assert "not missing" in run_json("approve", "--remove", "t/a", expect=2)["error"]
    run("approve", "--all", expect=0)
    run("approve", "--remove", "--all", "--dry-run", expect=0)
    assert len(files_in("goldens")) == 4
    assert as_printed(missing["remove"], expect=0)["approved"][0]["action"] == "removed"
    assert files_in("goldens") == ["t/a.png", "t/b@nvidia.png"]
    assert as_printed(missing["remove"], expect=0)["approved"][0]["action"] == "unchanged"
    gate(expect=0)


def test_remove_refuses_a_golden_or_a_suite_that_changed_since_the_run():
    with_old_goldens()
    nudged("source.png", 9)
    command = by_name(gate(expect=1))["old/image"]["remove"]
    write_tests(copying("old"), copying("new"))
    assert "suite file" in as_printed(command, expect=2)["error"]
    write_tests(copying("new"))
    picture("goldens/old/image.png", 2)
    assert "has changed since the run" in as_printed(command, expect=2)["error"]
    assert files_in("goldens") == ["old/image.png"]


def test_remove_deletes_nothing_through_a_linked_folder():
    picture("a/kept.png"), picture("g/kept.png"), picture("elsewhere/gone.png", 2)
    os.symlink("../elsewhere", "g/linked")
    command = by_name(run_json("diff", "a", "g", expect=1))["linked/gone"]["remove"]
    assert "link to a folder" in as_printed(command, expect=2)["error"]
    assert files_in("elsewhere") == ["gone.png"]
