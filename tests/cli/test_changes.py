"""`changes`: the goldens that differ between git revisions."""
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from capturing import needs
from harness import load, noise, run, run_json, save
from repositories import IN_A_REPOSITORY, commit, git, repository, use_lfs  # noqa: F401
from suites import (OUT, by_name, contents, copying, files_in, gate, in_shell, nudged, picture,
                    write_tests)

pytestmark = IN_A_REPOSITORY
RESULTS = OUT / "changes"
EACH_KIND = {"t/edited": "changed", "t/gone": "removed", "t/new": "added", "t/moved": "renamed"}


def changes(*words, **options):
    document = run_json("changes", *words, expect=0, **options)
    return {result["name"]: result["change"] for result in document["results"]}


def refusal(*words, **options):
    return run_json("changes", *words, expect=2, **options)["error"]


def follow_advice(error, **options):
    done = in_shell(re.search("run `(.*?)`", error)[1], **options)
    assert done.returncode == 0, done.stderr


def first_goldens(folder="goldens"):
    for seed, name in enumerate(["edited", "gone", "old", "same"], 1):
        picture(f"{folder}/t/{name}.png", seed)


def change_goldens(folder="goldens"):
    nudged(f"{folder}/t/edited.png", 1)
    Path(folder, "t/gone.png").unlink()
    Path(folder, "t/old.png").rename(f"{folder}/t/moved.png")
    picture(f"{folder}/t/new.png", 5)


def start():
    write_tests(copying())
    first_goldens()
    return commit()


def two_commits():
    first = start()
    change_goldens()
    return first, commit()


@pytest.mark.valgrind
def test_each_kind_of_change_is_shown_and_none_fails():
    first, second = two_commits()
    document = run_json("changes", first, second, expect=0)
    results = by_name(document)
    assert {name: result["change"] for name, result in results.items()} == EACH_KIND
    assert results["t/moved"]["renamed_from"] == "t/old"
    assert results["t/edited"]["differing_pixels"] == 1
    files = results["t/edited"]["files"]
    assert np.array_equal(load(RESULTS / files["golden"], "RGB"), noise(12, 8))
    assert (RESULTS / files["actual"]).read_bytes() == Path("goldens/t/edited.png").read_bytes()
    assert json.loads((RESULTS / "results.json").read_text()) == document
    assert sorted(os.listdir(RESULTS)) == [
        "pixinspect-files", "pixinspect-report", "report.html", "results.json", "summary.md"]
    for text in (run("changes", first, second, expect=0).stdout,
                 (RESULTS / "summary.md").read_text()):
        assert "1 changed, 1 added, 1 removed, 1 renamed" in text
        assert not re.search("fail|approve", text, re.I)


def test_no_change_gives_an_empty_report():
    start()
    assert changes() == {}
    assert "no golden" in (RESULTS / "summary.md").read_text()


def test_revisions_are_read_as_git_diff_reads_them():
    start()
    git("switch", "-qc", "topic")
    picture("goldens/t/of-topic.png", 6)
    commit()
    git("switch", "-q", "main")
    picture("goldens/t/of-main.png", 7)
    commit()
    git("tag", "-am", "A release", "v1")
    picture("goldens/t/untracked.png", 8)
    direct = {"t/of-topic": "added", "t/of-main": "removed"}
    assert changes("main", "topic") == changes("v1..topic") == changes("..topic") == direct
    assert changes("main...topic") == {"t/of-topic": "added"}
    assert changes("topic...") == {"t/of-main": "added"}
    assert changes() == {"t/untracked": "added"}
    assert changes("HEAD~") == {"t/of-main": "added", "t/untracked": "added"}


@pytest.mark.parametrize("words, said", [
    (["nowhere"], "has no revision 'nowhere'"),
    (["1" * 40], "has no revision"),
    (["HEAD:pixinspect.yml"], "expected commit type"),
    (["goldens"], "is a path, not a revision"),
    (["--", "--all"], "is not a revision"),
    (["HEAD", "HEAD", "HEAD"], "at most two"),
    (["HEAD..HEAD", "HEAD"], "at most two"),
    (["--goldens", "typo"], "has any images in typo"),
    (["-c", "typo.yml"], "no such suite file"),
    (["--goldens", ".."], "not a git repository"),
])
def test_a_mistake_exits_2_and_leaves_no_old_summary(words, said):
    start()
    changes()
    assert said in refusal(*words)
    assert not (RESULTS / "summary.md").exists()


def test_before_the_first_commit_every_golden_is_added():
    picture("goldens/t/image.png")
    write_tests(copying())
    assert changes() == {"t/image": "added"}


@pytest.mark.parametrize("in_lfs", [False, pytest.param(True, marks=needs("git-lfs"))])
def test_the_checkout_and_the_last_test_results_are_left_alone(in_lfs):
    if in_lfs:
        use_lfs()
    picture("source.png")
    start()
    gate(expect=1)
    change_goldens()
    git("add", "goldens/t/moved.png")
    os.utime("goldens/t/same.png", (1, 1))  # `git status` would now rewrite the index

    def state():
        return {name: (data, os.stat(name).st_mtime_ns) for name, data in contents(".").items()
                if not name.startswith(str(RESULTS))}

    before = state()
    assert changes() == EACH_KIND
    assert state() == before


def test_nothing_hides_a_change():
    save("mask.png", np.full((8, 12), 255))
    write_tests(copying(tolerance=200, mask="mask.png"))
    first_goldens()
    commit()
    git("update-index", "--assume-unchanged", "goldens/t/edited.png")
    nudged("goldens/t/edited.png", 1)
    result, = run_json("changes", expect=0)["results"]
    assert (result["status"], result["differing_pixels"]) == ("different", 1)


def test_equal_pixels_in_other_bytes():
    start()
    save("goldens/t/edited.png", noise(12, 8), compress_level=0)
    save("goldens/t/moved.ppm", noise(12, 8, seed=3))
    Path("goldens/t/old.png").unlink()
    assert changes() == {"t/edited": "changed", "t/moved": "renamed"}
    assert "the file changed, but not its picture" in run("changes").stdout


def test_a_blank_golden_can_be_renamed():
    save("goldens/t/dark.png", np.zeros((4, 4, 3)))
    start()
    git("mv", "goldens/t/dark.png", "goldens/t/night.png")
    assert changes() == {"t/night": "renamed"}


def test_a_damaged_golden_is_an_error_and_the_rest_are_still_shown():
    start()
    change_goldens()
    Path("goldens/t/same.png").write_bytes(b"junk")
    document = run_json("changes", expect=2)
    assert "in the working tree, t/same.png: " in document["error"]
    assert set(by_name(document)) == {*EACH_KIND, "t/same"}


def test_other_files_and_ignored_images_are_pointed_out():
    start()
    Path("goldens/notes.txt").write_text("A note.\n")
    Path(".gitignore").write_text("*.png\n")
    picture("goldens/t/new.png", 5)
    nudged("goldens/t/edited.png", 1)
    done = run("changes", expect=0)
    assert "1 image that git ignores, such as t/new.png" in done.stderr
    assert "notes.txt" in done.stdout
    assert changes() == {"t/edited": "changed"}


@pytest.mark.valgrind
def test_odd_names():
    names = {"with space": "with space", '"<b>&': '"<b>&', "-rf": "-rf", "größe": "größe",
             "*": "*", ":(top)": ":(top)", "t/a@nv~2": "t/a@nv~2", "ui/@%61ux": "ui/aux",
             "line\nend": "line%0Aend", os.fsdecode(b"caf\xe9"): "caf%E9"}
    for name in names:
        picture(f"goldens/{name}.png")
    start()
    for name in names:
        nudged(f"goldens/{name}.png", 9)
    expected = dict.fromkeys(names.values(), "changed")
    assert changes() == expected
    commit()
    assert changes("HEAD~", "HEAD") == expected


def test_two_files_of_one_name_are_told_apart():
    start()
    picture("goldens/t/twin.png", 6)
    picture("goldens/t/twin.ppm", 7)
    assert changes() == {"t/twin.png": "added", "t/twin.ppm": "added"}


def test_from_a_subfolder_and_in_a_linked_worktree():
    two_commits()
    assert changes("HEAD~", cwd="goldens/t") == EACH_KIND
    assert (RESULTS / "report.html").exists()
    git("worktree", "add", "-q", "../linked", "HEAD~")
    change_goldens("../linked/goldens")
    assert changes("-o", "../elsewhere", cwd="../linked") == EACH_KIND
    assert Path("../elsewhere/report.html").exists()


def test_without_a_suite_file_every_image_counts():
    first_goldens("art")
    Path("main.c").write_text("int main;\n")
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    Path("library").mkdir()
    Path(".gitignore").write_text("build\n")
    commit()
    change_goldens("art")
    picture("build/shot.png", 9)
    Path("main.c").write_text("int other;\n")
    for folder in (".", "art/t"):  # the second run must not see the first one's images
        assert changes(cwd=folder) == {f"art/{name}": kind for name, kind in EACH_KIND.items()}
    assert "main.c" not in run("changes").stdout
    assert changes("--goldens", "art/") == EACH_KIND


def test_each_revision_has_the_folder_that_its_suite_file_names():
    start()
    Path("goldens").rename("expected")
    write_tests(copying(), goldens="expected")
    change_goldens("expected")
    assert changes() == EACH_KIND
    commit()
    assert changes("HEAD~", "HEAD") == EACH_KIND


def test_a_suite_that_moved_with_its_goldens():
    start()
    Path("tests").mkdir()
    git("mv", "goldens", "pixinspect.yml", "tests")
    change_goldens("tests/goldens")
    assert changes(cwd="tests") == EACH_KIND
    commit()
    assert changes("HEAD~", "HEAD", "-c", "tests/pixinspect.yml") == EACH_KIND


def test_a_shallow_clone_says_how_to_deepen_it():
    two_commits()
    git("branch", "old", "HEAD~")
    git("clone", "-q", "--depth=1", "--no-single-branch", f"file://{Path.cwd()}", "../shallow")
    os.chdir("../shallow")
    assert changes("origin/old", "HEAD") == EACH_KIND
    assert "this clone is shallow" in refusal("origin/old...HEAD")
    follow_advice(refusal("HEAD~"))
    assert changes("HEAD~") == changes("origin/old...HEAD") == EACH_KIND


@pytest.mark.parametrize("kept", ["goldens/other", "other"])
def test_a_sparse_checkout_has_removed_nothing(kept):
    two_commits()
    git("sparse-checkout", "init", "--cone")
    git("sparse-checkout", "set", kept)
    assert "the sparse checkout leaves out" in refusal()
    assert changes("HEAD~", "HEAD") == EACH_KIND


@pytest.mark.valgrind
def test_links_are_followed_in_each_revision():
    first_goldens("store")
    picture("art/logo.png")
    write_tests(copying())
    os.symlink("store", "goldens")
    os.symlink("../art/logo.png", "store/logo.png")
    os.symlink("../art", "store/folder")
    os.symlink("..", "store/t/up")
    commit()
    assert changes() == {}
    nudged("art/logo.png", 1)
    expected = {"logo": "changed", "folder/logo": "changed"}
    assert changes() == expected
    commit()
    assert changes("HEAD~", "HEAD") == expected


@pytest.mark.parametrize("target", ["private/image.png", "private"])
def test_a_link_out_of_the_repository_is_not_read(target):
    start()
    picture("../private/image.png", 9)
    os.symlink(f"../../{target}", Path("goldens", Path(target).name))
    for revisions in ([], ["HEAD~", "HEAD"]):
        if revisions:
            commit()
        assert "a link that leads to no file of the repository" in refusal(*revisions)
        assert not [name for name in files_in(RESULTS) if name.endswith(".png")]


@pytest.mark.parametrize("submodule, inner", [("goldens", "t"), ("goldens/t", ""), ("refs", "g/t")])
def test_goldens_in_a_submodule(submodule, inner):
    goldens = "refs/g" if submodule == "refs" else "goldens"
    write_tests(copying(), goldens=goldens)
    without = commit()
    git("init", "-q", "../images")
    picture(Path("../images", inner, "image.png"))
    commit(folder="../images")
    git("submodule", "add", "-q", "../images", submodule)
    commit()
    nudged(f"{goldens}/t/image.png", 1)
    assert changes() == {"t/image": "changed"}
    commit(folder=submodule)
    commit()
    assert changes("HEAD~", "HEAD") == {"t/image": "changed"}

    git("clone", "-q", ".", "../clone")
    os.chdir("../clone")
    for before in ("HEAD", without):
        assert "is not checked out; run `git submodule update --init`" in refusal(before)
    git("clone", "-q", "../images", submodule)
    error = refusal("HEAD~", "HEAD")
    git("-C", submodule, "remote", "set-url", "origin", Path("../project", submodule).resolve())
    follow_advice(error)
    assert changes("HEAD~", "HEAD") == {"t/image": "changed"}


@needs("git-lfs")
@pytest.mark.parametrize("skips_smudge", ["0", "1"])
def test_lfs_pictures_that_were_not_fetched(skips_smudge, monkeypatch):
    use_lfs()
    two_commits()
    assert git("show", "HEAD:goldens/t/edited.png").startswith("version https://git-lfs")
    assert changes("HEAD~") == changes("HEAD~", "HEAD") == EACH_KIND
    monkeypatch.setenv("GIT_LFS_SKIP_SMUDGE", skips_smudge)
    git("clone", "-q", f"file://{Path.cwd()}", "../clone")
    os.chdir("../clone")
    assert changes() == {}
    for _ in range(1 + int(skips_smudge)):
        error = refusal("HEAD~")
        assert "is in Git LFS and has not been fetched" in error
        follow_advice(error)
    assert changes("HEAD~") == EACH_KIND


@needs("git-lfs")
def test_moving_into_lfs_changes_nothing_and_a_damaged_store_is_noticed():
    start()
    git("config", "lfs.storage", "big-files")
    use_lfs()
    git("add", "--renormalize", ".")
    commit()
    assert changes("HEAD~", "HEAD") == {}
    nudged("goldens/t/edited.png", 1)
    assert changes() == {"t/edited": "changed"}
    for name in files_in(".git/big-files/objects"):
        stored = Path(".git/big-files/objects", name)
        stored.unlink()
        shutil.copy("goldens/t/edited.png", stored)
    assert "Git LFS's copy is damaged" in refusal()
