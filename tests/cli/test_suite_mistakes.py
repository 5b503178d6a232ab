"""Slips that would turn the gate green, or put a golden in the wrong place."""
import shutil
from pathlib import Path

import numpy as np
import pytest

import exrs
from harness import run, run_json
from suites import bless, copying, files_in, gate, picture, shell, statuses, write_tests


@pytest.fixture(autouse=True)
def suite(in_own_folder):
    picture("source.png")
    write_tests(copying(), copying("u"))
    bless()


@pytest.mark.parametrize("key", ["skip", "expect-fail"])
@pytest.mark.parametrize("value", ["n", "N"])
def test_a_switch_that_is_off_forgives_nothing(key, value):
    picture("source.png", 2)
    write_tests(copying(**{key: value}), copying("u"))
    assert statuses(gate("t", expect=1)) == {"t/image": "different"}


@pytest.mark.parametrize("victim", ["t", "u"])
def test_a_program_cannot_pass_by_updating_a_golden(victim):
    picture("source.png", 2)
    updating = shell(f'cp source.png "$0/image.png"; cp source.png goldens/{victim}/image.png')
    write_tests({"name": "t", "run": updating}, copying("u"))
    assert statuses(gate("-j1", expect=2))[f"{victim}/image"] == "error"


@pytest.mark.parametrize("test", [copying(each="goldens/assets/*.png"),
                                  {"name": "t", "images": "goldens/assets/*.png"}])
def test_inputs_among_the_goldens_are_not_pruned(test):
    asset = picture("goldens/assets/wall.png")
    write_tests(test)
    assert asset in run_json("prune", "--delete", expect=2)["error"]
    assert Path(asset).exists()


def test_naming_a_tests_only_image_still_finds_an_unexpected_pass():
    write_tests(copying(**{"expect-fail": True}))
    assert statuses(gate("t/image", expect=1)) == {"t/image": "unexpected-pass"}


def test_a_check_that_no_test_can_make_is_refused():
    write_tests({"name": "t", "images": "source.png"})
    assert "--fail-on" in gate("--fail-on", "performance", expect=2)["error"]


def test_shards_must_have_made_the_same_checks():
    gate("--shard", "1/2", "-o", "one", "--repeat", 2, expect=0)
    gate("--shard", "2/2", "-o", "two", expect=0)
    assert "differ" in run_json("merge", "one", "two", expect=2)["error"]


def test_a_shard_from_before_a_golden_changed_is_stale():
    gate("--shard", "1/2", "-o", "one", expect=0)
    shutil.copytree(".", "checkout", copy_function=shutil.copyfile)
    gate("--shard", "2/2", "-o", Path("two").resolve(), expect=0, cwd="checkout")
    run("merge", "one", "two", expect=0)
    picture("goldens/t/image.png", size=(20, 20))
    gate("--shard", "2/2", "-o", "two", expect=0)
    assert "goldens" in run_json("merge", "one", "two", expect=2)["error"]


def test_one_suites_images_are_not_approved_into_another():
    write_tests(copying(), path="other.yml", goldens="other-goldens")
    gate("-c", "other.yml", expect=1)
    assert "other.yml" in run_json("approve", "--all", expect=2)["error"]
    write_tests(copying("v"))
    gate("v", expect=1)
    assert "no test 'v'" in run_json("approve", "--all", "-c", "other.yml", expect=2)["error"]
    assert files_in("goldens") == ["t/image.png", "u/image.png"]
    assert not Path("other-goldens").exists()


def test_adding_for_a_variant_never_drops_the_common_golden():
    picture("source.png", 2)
    gate("t", "--variant", "amd", expect=1)
    assert "--common" in run_json("approve", "--all", "--add", expect=2)["error"]
    run("approve", "--all", "--add", "--common", expect=0)
    assert files_in("goldens/t") == ["image.png", "image~1.png"]


def test_every_name_given_to_audit_is_audited():
    write_tests(copying(), copying("u"), copying("v"))
    run("audit", "t", "u*", expect=0)
    assert "'v' has no goldens" in run_json("audit", "t", "v", expect=2)["error"]


@pytest.mark.parametrize("path, status", [("source.png", 0), ("goldens", 2)])
def test_a_file_may_be_compared_with_itself_but_a_tree_may_not(path, status):
    assert "with itself" in run("diff", path, f"./{path}", expect=status).stderr


def test_a_failure_with_equal_pixels_says_why():
    plane = np.eye(8, dtype=np.float32)
    exrs.write("frame.exr", {"R": plane, "G": plane})
    write_tests({"name": "e", "images": "frame.exr"})
    bless("e")
    exrs.write("frame.exr", {"R": plane, "G": plane, "Z": plane})
    assert "has the channels G, R, Z" in run("test", "e", expect=1).stdout
