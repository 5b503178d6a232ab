"""Goldens and results under names that Windows cannot hold."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import run, run_json
from reviews import serving
from suites import (OUT, as_printed, bless, by_name, contents, copying, files_in, gate, nudged,
                    picture, statuses, write_tests)

DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[1-9¹²³]|lpt[0-9¹²³]) *(\..*)?", re.I)
AWKWARD = [*(f"a{letter}b" for letter in '<>:"\\|?*'), "dot.", "space ", "a..", "CON", "nul.txt",
           "Aux .x", "COM1", "lpt9", "com²", "CONIN$", ".GIT", "git~1", "é:日本", "?" * 100]
# These look like the escaped forms of the others, or nearly like reserved names.
HARMLESS = ["a%3Ab", "a%3fb", "a%253Ab", "dot%2E", "%43ON", "50%", "console", "com0", "com10",
            " a", "a.con", "git~2", "é"]
OLD, NEW = "t/ratio=16:9", "t/ratio=16%3A9"
NAME = f"{OLD}/image"
SUFFIXES = ["", "~1", "@nv", "@nv~1", "~known-wrong"]


def windows_refuses(path):
    return any(re.search(r'[<>:"\\|?*\x00-\x1f\ud800-\udfff]|[. ]$', part) or
               DEVICE.fullmatch(part) or part.lower() in (".git", "git~1") or
               len(part.encode("utf-16-le")) > 2 * 255 for part in path.split("/"))


def git_refuses(paths):
    """On Linux git applies only some of its rules for NTFS: those that guard its own folder."""
    subprocess.run(["git", "init", "-q", "oracle"], check=True)
    git = ["git", "-C", "oracle", "-c", "core.protectNTFS=true"]
    lines = "".join(f"100644 {'1' * 40}\t{path}\0" for path in paths)
    subprocess.run([*git, "update-index", "-z", "--index-info"], input=lines.encode(), check=True,
                   capture_output=True)
    taken = subprocess.check_output([*git, "ls-files", "-z"]).decode().split("\0")
    shutil.rmtree("oracle")
    return sorted(set(paths) - set(taken))


def assert_portable(folder):
    paths = [str(path.relative_to(folder)) for path in Path(folder).rglob("*")]
    assert paths and not list(filter(windows_refuses, paths))
    files = files_in(folder)
    assert git_refuses(files) == []
    assert len({file.lower() for file in files}) == len(files)


def test_the_checkers_can_tell():
    assert all(map(windows_refuses, AWKWARD[:-1])) and not any(map(windows_refuses, HARMLESS))
    assert git_refuses(["a/git~1/b", "a/.git./b", "a/b"]) == ["a/.git./b", "a/git~1/b"]


def write_suite_of(place, words):
    """One image for each word, each with a picture of its own. Returns the results' names."""
    for seed, word in enumerate(words):
        picture(f"shots/{word}/image.png" if place == "folder" else f"shots/{word}.png", seed)
    shown = 'cp "shots/$WORD.png" "$0/image.png"'
    command = ["sh", "-c", shown, "{out}"]
    if place == "test":
        write_tests(*({"name": word, "run": command, "env": {"WORD": word}} for word in words))
        return [f"{word}/image" for word in words]
    if place == "matrix":
        write_tests({"name": "t", "run": command, "matrix": {"v": words}, "env": {"WORD": "{v}"}})
        return [f"t/v={word}/image" for word in words]
    if place == "out":
        write_tests({"name": "t", "run": ["cp", "-r", "shots/.", "{out}"]})
    else:
        write_tests({"name": "t", "images": "shots"})
    return [f"t/{word}/image" if place == "folder" else f"t/{word}" for word in words]


@pytest.mark.parametrize("place", ["test", "matrix", "out", "images", "folder"])
def test_every_name_gets_a_portable_golden_of_its_own(place):
    names = write_suite_of(place, AWKWARD + HARMLESS)
    assert statuses(gate(expect=1)) == dict.fromkeys(names, "new")
    assert_portable(OUT)
    run("approve", "--all", expect=0)
    assert_portable("goldens")
    passed = gate(expect=0)
    assert statuses(passed) == dict.fromkeys(names, "identical")
    assert "unportable_goldens" not in passed
    assert len(files_in("goldens")) == len(names)
    assert run_json("prune", expect=0)["orphans"] == []


@pytest.mark.parametrize("place", ["test", "matrix", "folder"])
def test_a_golden_that_windows_can_hold_stays_where_it_is(place):
    names = write_suite_of(place, HARMLESS)
    bless()
    assert files_in("goldens") == sorted(f"{name}.png" for name in names)
    assert "nothing to move" in run("approve", "--move", expect=0).stdout


@pytest.mark.parametrize("stored, asked", [("16%3A9", "16:9"), ("16:9", "16%3A9")])
def test_a_name_never_passes_by_the_golden_of_its_lookalike(stored, asked):
    picture("source.png")
    write_tests(copying(matrix={"ratio": [stored]}))
    bless()
    write_tests(copying(matrix={"ratio": [asked]}))
    assert statuses(gate(expect=1)) == {f"t/ratio={asked}/image": "new",
                                        f"t/ratio={stored}/image": "missing"}
    run("prune", "--delete", expect=0)
    assert os.listdir("goldens") == []


@pytest.mark.parametrize("word", ["x" * 300, "日" * 200, "x" * 122 + "con." + "x" * 200],
                         ids=["letters", "wide letters", "a device at the cut"])
def test_a_part_that_is_too_long_is_cut_into_folders(word):
    picture("source.png")
    write_tests(copying(matrix={"value": [word + "1", word + "2"]}))
    bless()
    assert_portable("goldens")
    assert_portable(OUT)
    assert list(statuses(gate(expect=0))) == [f"t/value={word}{n}/image" for n in (1, 2)]


def test_a_variant_may_make_a_name_too_long():
    write_tests({"name": "t", "images": "shots"})
    picture(f"shots/{'x' * 251}.png")
    bless()
    picture(f"shots/{'x' * 251}.png", seed=2)
    bless("--variant", "nv")
    assert f"t/{'x' * 251}.png" in files_in("goldens")
    assert gate("--variant", "nv", expect=0)["results"][0]["golden_variant"] == "nv"


@pytest.mark.parametrize("word, complaint", [("a\x01b", "control"), ("a\udcffb", "not UTF-8")])
def test_a_name_that_no_result_can_have_is_refused(word, complaint):
    picture(f"shots/{word}.png")
    write_tests({"name": "t", "images": "shots"})
    assert complaint in gate(expect=2)["error"]


@pytest.mark.parametrize("word", ["z\x01", "z\udcff"])
def test_a_golden_with_such_a_name_is_missing(word):
    picture("source.png")
    write_tests(copying())
    bless()
    picture(f"goldens/t/{word}.png")
    assert list(statuses(gate(expect=1)).values()) == ["identical", "missing"]
    assert_portable(OUT)


def write_old_goldens(**keys):
    """An image's files under its name as it is, each with the picture of its place in SUFFIXES."""
    write_tests(copying(matrix={"ratio": ["16:9"]}, **keys))
    for seed, suffix in enumerate(SUFFIXES):
        picture(f"goldens/{NAME}{suffix}.png", seed)
    picture("source.png", 0)
    return {f"{NEW}/@{Path(file).name}": data for file, data in contents("goldens").items()}


def verdicts():
    """What the goldens say to each of their pictures, with the variant and without."""
    found = []
    for seed in range(len(SUFFIXES)):
        picture("source.png", seed)
        found += [statuses(gate(*words, expect=None))[NAME] for words in ([], ["--variant=nv"])]
    return found


def test_old_goldens_are_found_and_mean_the_same_once_moved():
    moved = write_old_goldens(**{"expect-fail": True})
    before, said = contents("goldens"), verdicts()
    assert set(said) == {"unexpected-pass", "different", "expected-failure"}
    assert run_json("prune", expect=0)["orphans"] == []
    assert len(run_json("approve", "--move", "--dry-run", expect=0)["moved"]) == len(SUFFIXES)
    assert contents("goldens") == before
    run("approve", "--move", expect=0)
    assert contents("goldens") == moved
    assert_portable("goldens")
    assert verdicts() == said


def test_a_move_that_stops_half_way_changes_no_verdict():
    moved = write_old_goldens(**{"expect-fail": True})
    said = verdicts()
    steps = run_json("approve", "--move", "--dry-run", expect=0)["moved"]
    for step in steps[:-1]:
        os.renames(step["from"], step["to"])
        assert verdicts() == said
    run("approve", "--move", expect=0)
    assert contents("goldens") == moved


def test_a_passing_run_says_once_how_to_move_them():
    moved = write_old_goldens()
    os.rename("pixinspect.yml", "other suite.yml")
    printed = run("test", "-c", "other suite.yml", expect=0).stdout
    assert printed.count("5 goldens cannot be checked out on Windows") == 1
    assert "Windows" in (OUT / "summary.md").read_text()
    run_json("audit", "-c", "other suite.yml", expect=0)
    shutil.rmtree(OUT)
    as_printed(re.search("`(.*)`", printed)[1], expect=0)
    assert contents("goldens") == moved
    assert "Windows" not in run("test", "-c", "other suite.yml", expect=0).stdout


@pytest.mark.parametrize("words", [["--all"], ["t"], [NAME]])
def test_approving_a_pass_moves_its_goldens(words):
    moved = write_old_goldens()
    gate(expect=0)
    assert len(run_json("approve", *words, expect=0)["moved"]) == len(SUFFIXES)
    assert contents("goldens") == moved


@pytest.mark.parametrize("moved_first", [False, True])
@pytest.mark.parametrize("option, written, removed", [
    ("--all", "@image.png", "@image~1.png"), ("--add", "@image~2.png", None),
    ("--variant=nv", "@image@nv.png", "@image@nv~1.png")])
def test_approving_a_change_moves_the_other_files_too(option, written, removed, moved_first):
    expected = write_old_goldens()
    picture("source.png", 9)
    gate(expect=1)
    if moved_first:
        run("approve", "--move", expect=0)
    words = [option] if option == "--all" else [option, NAME]
    foreseen = run_json("approve", *words, "--dry-run", expect=0)["approved"]
    (entry,) = run_json("approve", *words, expect=0)["approved"]
    assert foreseen == [entry] and entry["golden"] == f"goldens/{NEW}/{written}"
    now = contents("goldens")
    assert now.pop(f"{NEW}/{written}") != expected.pop(f"{NEW}/{written}", None)
    expected.pop(f"{NEW}/{removed}", None)
    assert now == expected
    gate(*(["--variant=nv"] if "nv" in option else []), expect=0)


def test_a_refused_approval_moves_nothing():
    write_old_goldens()
    picture("source.png", 9)
    gate(expect=1)
    picture(f"goldens/{NAME}.png", 8)
    before = contents("goldens")
    assert "has changed since" in run_json("approve", "--all", expect=2)["error"]
    assert contents("goldens") == before


@pytest.mark.parametrize("seed", [0, 9], ids=["the old picture", "the new picture"])
def test_nothing_passes_while_a_golden_is_in_both_places(seed):
    write_old_goldens()
    picture(f"goldens/{NEW}/@image.png", 9)
    picture("source.png", seed)
    before = contents("goldens")
    error = gate(expect=2)["error"]
    assert f"{NAME}.png" in error and f"{NEW}/@image.png" in error
    for option in ("--move", "--all"):
        run("approve", option, expect=2)
    assert contents("goldens") == before


def test_an_alternative_that_was_left_behind_is_not_trusted():
    write_old_goldens()
    os.unlink(f"goldens/{NAME}.png")
    picture(f"goldens/{NEW}/@image.png", 9)
    picture("source.png", 1)
    assert "left behind" in gate(expect=2)["error"]
    assert "left behind" in run_json("approve", "--move", expect=2)["error"]


def test_links_to_and_from_a_moved_golden_keep_their_pictures():
    write_tests(copying(matrix={"ratio": ["16:9", "4:3", "square"]}))
    picture("source.png")
    picture(f"goldens/{NAME}.png")
    for link, target in [("4:3", "16:9"), ("square", "4:3")]:
        os.mkdir(f"goldens/t/ratio={link}")
        os.symlink(f"../ratio={target}/image.png", f"goldens/t/ratio={link}/image.png")
    run("approve", "--move", expect=0)
    assert_portable("goldens")
    assert list(statuses(gate(expect=0)).values()) == ["identical"] * 3


def test_no_golden_is_moved_out_of_a_linked_folder():
    picture(f"goldens/{NAME}.png")
    os.symlink("ratio=16:9", "goldens/t/ratio=wide")
    assert "link to a folder" in run_json("approve", "--move", "--goldens=goldens",
                                          expect=2)["error"]
    assert Path("goldens/t/ratio=wide/image.png").exists()


@pytest.mark.parametrize("words, complaint", [
    (["t"], "no names"), (["--all"], "no --all"), (["--variant=nv"], "no --variant"),
    (["--goldens=absent"], "cannot open")])
def test_a_misused_move_does_nothing(words, complaint):
    write_old_goldens()
    before = contents("goldens")
    assert complaint in run_json("approve", "--move", *words, expect=2)["error"]
    assert contents("goldens") == before


def test_shards_agree_across_a_move_but_not_across_a_change():
    write_old_goldens()
    gate("--shard=1/2", "-o", "first", expect=0)
    run("approve", "--move", expect=0)
    gate("--shard=2/2", "-o", "second", expect=0)
    assert run_json("merge", "first", "second", expect=0)["unportable_goldens"] == len(SUFFIXES)
    nudged(f"goldens/{NEW}/@image@nv.png", 1)
    gate("--shard=2/2", "-o", "second", expect=0)
    assert "the goldens" in run_json("merge", "first", "second", expect=2)["error"]


def unescape_results(folder):
    """Gives a results folder's files their names as they are, as stored folders have them."""
    document = json.loads(Path(folder, "results.json").read_text())
    for result in document["results"]:
        for role, file in result.get("files", {}).items():
            result["files"][role] = plain = file.replace("%3A", ":").replace("/@", "/")
            os.renames(Path(folder, file), Path(folder, plain))
    Path(folder, "results.json").write_text(json.dumps(document, indent=1))


@pytest.mark.parametrize("way", ["as it is", "merged", "kept", "reviewed"])
def test_a_folder_with_unescaped_files_is_still_approved(way):
    write_old_goldens()
    write_tests(copying(matrix={"ratio": ["16:9"]}), copying("other"))
    picture("source.png", 9)
    gate("-o", "old", expect=1)
    unescape_results("old")
    assert Path(f"old/pixinspect-files/actual/{NAME}.png").exists()
    folder = "merged" if way == "merged" else "old"
    if way in ("merged", "kept"):
        run(*(["merge", "old"] if way == "merged" else ["test", "other"]), "-o", folder, expect=1)
        assert_portable(folder)
    if way == "reviewed":
        with serving("--from", folder) as review:
            assert review.ask(f"{review.base}approve", review.approval(NAME))[0] == 200
    else:
        run("approve", NAME, "--from", folder, expect=0)
    assert_portable("goldens")
    gate("t", expect=0)


def test_results_that_differ_only_in_case_get_files_that_do_not():
    for seed, name in enumerate(["logo", "Logo", "é", "É", "a:b"]):
        picture(f"actual/{name}.png", seed)
        picture(f"golden/{name}.png", 9)
    results = by_name(run_json("diff", "actual", "golden", "-o", OUT, expect=1))
    assert_portable(OUT)
    for name, result in results.items():
        run("diff", OUT / result["files"]["actual"], f"actual/{name}.png", expect=0)
    run("approve", "--all", "--goldens", "golden", expect=0)
    run("diff", "actual", "golden", expect=0)


def test_a_golden_is_not_made_beside_one_that_differs_only_in_case():
    picture("source.png")
    write_tests(copying("Élan"))
    bless()
    write_tests(copying("élan"))
    nudged("source.png", 9)
    gate(expect=1)
    assert "case is ignored" in run_json("approve", "--all", expect=2)["error"]
    run("prune", "--delete", expect=0)
    run("approve", "--all", expect=0)
    assert files_in("goldens") == ["élan/image.png"]
