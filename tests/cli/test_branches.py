"""Goldens on a team's branches: merges, switches, and several people or suites at once."""
import fcntl
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import exrs
from harness import TOOL, load, noise, run, run_json, save
from suites import (OUT, as_printed, bless, by_name, contents, copying, files_in, gate, picture,
                    statuses, write_tests)


@pytest.fixture(autouse=True)
def source(in_own_folder):
    picture("source.png")


def approve(*words, expect=0):
    return run_json("approve", *words, expect=expect)


def refusals(*words):
    return {entry["name"]: entry["reason"] for entry in approve(*words, expect=2)["refused"]}


def draw(name, seed):
    pixels = noise(16, 8, seed=seed)
    if name.endswith(".exr"):
        exrs.write(name, exrs.named(pixels.astype(np.float32), "RGB"))
    elif name.endswith(".hdr"):
        flat = np.dstack([pixels | 128, np.full((8, 16), 128, np.uint8)]).tobytes()
        Path(name).write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n" + flat)
    elif name.endswith(".tga"):
        # Premultiplied, says the extension area, which the footer at the file's very end leads to.
        save(name, noise(16, 8, 4, seed=seed))
        body = Path(name).read_bytes()[:-26]
        area = (495).to_bytes(2, "little") + bytes(492) + bytes([4])
        Path(name).write_bytes(body + area + len(body).to_bytes(8, "little") +
                               b"TRUEVISION-XFILE.\0")
    else:
        save(name, pixels)


def merge_a_fix_with_an_alternative(name):
    """Leaves picture 3 as the golden, beside picture 2, which was accepted beside picture 1."""
    write_tests({"name": "t", "images": name})
    draw(name, 1)
    bless()
    draw(name, 2)
    gate(expect=1)
    alternative = approve("--all", "--add")["approved"][0]["golden"]
    assert gate(expect=0)["results"][0]["alternative"] == 1
    shutil.move(alternative, "on-the-other-branch")
    draw(name, 3)
    bless()
    shutil.move("on-the-other-branch", alternative)
    return alternative


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.exr", "a.hdr", "a.tga"])
def test_an_alternative_lapses_with_the_golden_that_it_was_accepted_beside(name):
    alternative = merge_a_fix_with_an_alternative(name)
    gate(expect=0)
    draw(name, 2)
    [result] = gate(expect=1)["results"]
    assert (result["status"], result["golden"]) == ("different", f"t/{name}")
    assert f"{Path(alternative).name} no longer counts" in result["reason"]
    assert [each["file"] for each in run_json("prune", expect=0)["orphans"]] == [alternative]
    assert approve("--all", "--add")["approved"][0]["golden"] == alternative
    gate(expect=0)
    assert run_json("prune", expect=0)["orphans"] == []


@pytest.mark.valgrind
def test_an_alternative_outlives_recompression_but_not_its_goldens_removal():
    write_tests(copying())
    bless()
    picture("source.png", 2)
    gate(expect=1)
    approve("--all", "--add")
    Image.fromarray(load("goldens/t/image.png")).save("goldens/t/image.png", compress_level=1)
    np.testing.assert_array_equal(load("goldens/t/image~1.png"), load("source.png"))
    assert "matches the alternative image~1.png" in run("test", expect=0).stdout
    for report in ("summary.md", "junit.xml"):
        assert "matches the alternative image" in (OUT / report).read_text()
    os.remove("goldens/t/image.png")
    assert statuses(gate(expect=1)) == {"t/image": "new"}
    approve("--all", "--add")
    assert gate(expect=0)["results"][0]["golden"] == "t/image.png"


@pytest.mark.parametrize("name", ["a.png", "a.exr"])
def test_a_variant_says_that_it_predates_its_common_golden_until_it_is_confirmed(name):
    write_tests({"name": "t", "images": name})
    draw(name, 1)
    bless()
    draw(name, 2)
    bless("--variant", "gpu")
    draw(name, 4)
    gate("--variant", "gpu", expect=1)
    approve("--all", "--add")
    draw(name, 2)
    text = run("test", "--variant", "gpu", expect=0).stdout
    assert "matches the variant a@gpu" in text and "predates" not in text
    draw(name, 3)
    bless()
    draw(name, 2)
    assert "which predates its common golden" in run("test", "--variant", "gpu", expect=0).stdout
    [result] = gate("--variant", "gpu", expect=0)["results"]
    assert approve("--all")["approved"] == []
    assert as_printed(result["confirm"], expect=0)["approved"][0]["action"] == "confirmed"
    for seed in (2, 4):
        draw(name, seed)
        assert "predates_common" not in gate("--variant", "gpu", expect=0)["results"][0]


def test_approvals_at_once_take_turns_and_lose_nothing():
    write_tests(copying())
    bless()
    seeds = range(2, 6)
    for seed in seeds:
        picture("source.png", seed)
        gate("-o", f"out{seed}", expect=1)
    holder = os.open("goldens", os.O_RDONLY)
    fcntl.flock(holder, fcntl.LOCK_EX)
    children = [subprocess.Popen([TOOL, "approve", "--all", "--add", "--from", f"out{seed}"],
                                 stdout=subprocess.DEVNULL) for seed in seeds]
    with pytest.raises(subprocess.TimeoutExpired):
        children[0].wait(timeout=0.5)
    assert files_in("goldens") == ["t/image.png"]
    os.close(holder)
    assert [child.wait() for child in children] == [0] * 4
    for seed in (1, *seeds):
        picture("source.png", seed)
        gate(expect=0)


def test_what_a_killed_approval_left_is_removed_by_the_next():
    write_tests(copying())
    gate(expect=1)
    with subprocess.Popen(["true"]) as gone:
        pass
    for name in (f".pixinspect-{gone.pid}-0.tmp", f".pixinspect-{os.getpid()}-0.tmp"):
        Path("goldens/t").mkdir(parents=True, exist_ok=True)
        Path("goldens/t", name).write_text("half a golden")
    approve("--all")
    assert files_in("goldens/t") == [f".pixinspect-{os.getpid()}-0.tmp", "image.png"]


def each_asset(**keys):
    return {"name": "svg", "each": "assets/*.png", "run": ["cp", "{file}", "{out}/i.png"], **keys}


@pytest.mark.valgrind
def test_results_of_another_branchs_tests_and_assets_are_refused_one_by_one():
    for name in ("same", "edited", "gone"):
        picture(f"assets/{name}.png")
    write_tests(each_asset(), copying("same"), copying("removed"), copying("looser"),
                copying("grid", matrix={"n": [1, 2]}), copying("command"), copying("env"))
    gate(expect=1)
    picture("assets/edited.png", 2)
    picture("assets/added.png")
    os.remove("assets/gone.png")
    write_tests(each_asset(), copying("same"), copying("looser", tolerance=3, timeout=5),
                copying("grid", matrix={"n": [2, 3]}), copying("env", env={"MSAA": "4"}),
                {"name": "command", "run": ["cp", "-p", "source.png", "{out}/image.png"]},
                {"name": "unbuilt", "each": "generated/*", "run": "{env:UNSET_HERE} {file}"})
    refused = refusals("--all")
    assert files_in("goldens") == ["grid/n=2/image.png", "looser/image.png", "same/image.png",
                                   "svg/assets/same.png/i.png"]
    for name, reason in {"svg/assets/edited.png/i": "has other bytes", "grid/n=1/image": "is gone",
                         "svg/assets/gone.png/i": "is gone", "removed/image": "no test 'removed'",
                         "command/image": "not the one that ran",
                         "env/image": "not the one that ran"}.items():
        assert reason in refused.pop(name)
    assert refused == {}


def test_a_change_in_the_defaults_or_inside_a_folder_asset_is_noticed():
    picture("scenes/a/source.png")
    test = {"name": "t", "each": "scenes/*", "run": ["cp", "{file}/source.png", "{out}"]}
    write_tests(test)
    gate(expect=1)
    write_tests(test, defaults={"overrides": [{"when": {"stem": "a"}, "env": {"A": "1"}}]})
    assert "not the one that ran" in refusals("--all")["t/scenes/a/source"]
    write_tests(test)
    picture("scenes/a/texture.png")
    assert "scenes/a has other bytes" in refusals("--all")["t/scenes/a/source"]
    assert not Path("goldens").exists()
    approve("--all", "--goldens", "goldens")


def test_results_without_stamps_are_held_to_the_names_of_their_tests_and_assets():
    for name in "ab":
        picture(f"assets/{name}.png")
    write_tests(each_asset())
    document = gate(expect=1)
    for result in document["results"]:
        del result["test_sha256"], result["asset_sha256"]
    (OUT / "results.json").write_text(json.dumps(document))
    os.remove("assets/b.png")
    assert list(refusals("--all")) == ["svg/assets/b.png/i"]
    assert files_in("goldens") == ["svg/assets/a.png/i.png"]


@pytest.mark.valgrind
@pytest.mark.parametrize("other, goldens", [
    ("nightly.yml", "goldens"), ("ci/deep/gpu.yaml", "../../goldens"),
    ("nested.yml", "goldens/more"), ("generated.json", "goldens")])
def test_two_suites_share_goldens_without_deleting_each_others(other, goldens):
    write_tests(copying("a"))
    bless()
    picture(Path(other).parent / "source.png")
    write_tests(copying("b"), path=other, goldens=goldens)
    gate("-c", other, expect=1)
    approve("-c", other, "--all")
    assert f"1 golden of the suite {other}" in run("test", expect=0).stdout
    gate("-c", other, expect=0)
    before = contents("goldens")
    picture("goldens/gone/image.png")
    assert statuses(gate(expect=1)) == {"a/image": "identical", "gone/image": "missing"}
    document = run_json("prune", "--delete", expect=0)
    assert [other in each["reason"] for each in document["kept"]] == [True]
    run("prune", "-c", other, "--delete", expect=0)
    assert contents("goldens") == before


@pytest.mark.parametrize("text", ["tests:\n  - name: b\n<<<<<<< HEAD\n",
                                  "tests:\n  - {name: b, each: unbuilt/*, run: x}\n"])
def test_nothing_is_pruned_while_a_suite_that_may_share_the_goldens_cannot_be_read(text):
    write_tests(copying("a"))
    bless()
    picture("goldens/b/image.png")
    Path(".gitlab-ci.yml").write_text("tests:\n  script: make\n")
    assert "prune --delete" in by_name(gate(expect=1))["b/image"]["reason"]
    Path("other.yml").write_text(text)
    reason = by_name(gate(expect=1))["b/image"]["reason"]
    assert "other.yml" in reason and "--delete" not in reason
    assert "other.yml" in run_json("prune", "--delete", expect=2)["error"]
    assert Path("goldens/b/image.png").exists()


def shard(index, *words, **options):
    run("test", "--shard", f"{index}/2", "-o", f"s{index}", *words, **options)


def flip_a_pixel(path):
    """The file keeps its size."""
    pixels = load(path, "RGB")
    pixels[0, 0] ^= 1
    save(path, pixels, compress_level=0)


@pytest.mark.parametrize("change, words, named", [
    (lambda: flip_a_pixel("assets/a.png"), [], "assets"),
    (lambda: flip_a_pixel("goldens/svg/assets/a.png/i.png"), [], "goldens"),
    (lambda: flip_a_pixel("mask.png"), [], "--mask"),
    (lambda: os.environ.update(SHARD_TOLERANCE="9"), [], "--tolerance"),
    (None, ["--fps", "30"], "--fps"), (None, ["--real-time"], "--real-time"),
    (None, ["--wrapper", "env"], "--wrapper"), (None, ["--screen", "64x64"], "--screen"),
    (None, ["--repeat", "2"], "--repeat"),
    (None, ["-j", "1", "--timeout", "99", "--json", "--fps", "60", "-c", "./pixinspect.yml"], "")])
def test_shards_merge_only_if_made_from_the_same_content_and_options(
        change, words, named, monkeypatch):
    monkeypatch.setenv("SHARD_TOLERANCE", "1")
    for name in ("assets/a", "assets/b", "goldens/svg/assets/a.png/i",
                 "goldens/svg/assets/b.png/i"):
        save(f"{name}.png", noise(12, 8), compress_level=0)
    save("mask.png", np.zeros((8, 12, 3)), compress_level=0)
    write_tests(each_asset(mask="mask.png", tolerance="{env:SHARD_TOLERANCE}"))
    shard(1, expect=0)
    if change:
        change()
    shard(2, *words, expect=0)
    merged = run_json("merge", "s1", "s2", expect=2 if named else 0)
    assert merged.get("error", "").endswith(named)


def test_a_reports_command_is_refused_after_a_run_of_another_variant():
    write_tests(copying())
    gate(expect=1)
    shown = re.search(r"--run (\w+)", (OUT / "report.html").read_text())[1]
    gate("--variant", "gpu", expect=1)
    assert "other images" in approve("--all", "--run", shown, expect=2)["error"]
    gate(expect=1)
    approve("--all", "--run", shown)


def test_an_alternative_lapses_when_only_the_goldens_colour_tags_are_fixed():
    def tagged(seed, gamma):
        tags = PngImagePlugin.PngInfo()
        tags.add(b"gAMA", gamma.to_bytes(4, "big"))
        save("source.png", noise(12, 8, seed=seed), pnginfo=tags)

    write_tests(copying())
    tagged(1, 100000)
    bless()
    tagged(2, 100000)
    gate(expect=1)
    approve("--all", "--add")
    shutil.move("goldens/t/image~1.png", "on-the-other-branch")
    tagged(1, 45455)
    bless()
    shutil.move("on-the-other-branch", "goldens/t/image~1.png")
    tagged(2, 100000)
    gate(expect=1)


def switch_to(branch):
    Path(".git").mkdir(exist_ok=True)
    Path(".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")


@pytest.mark.valgrind
def test_the_images_of_another_branch_are_refused_but_not_those_of_another_checkout():
    write_tests({"name": "t", "images": "shots"})
    for name in ("same", "edited", "gone"):
        picture(f"shots/{name}.png")
    switch_to("feature")
    gate(expect=1)
    switch_to("main")
    picture("shots/edited.png", 2)
    os.remove("shots/gone.png")
    shutil.copytree(".", "clone", ignore=shutil.ignore_patterns("clone"))
    assert sorted(refusals("--all")) == ["t/edited", "t/gone"]
    assert files_in("goldens") == ["t/same.png"]
    run("approve", "--all", expect=0, cwd="clone")
    assert len(files_in("clone/goldens")) == 3


def test_an_earlier_failure_of_another_branch_is_approved_only_by_name():
    write_tests(copying("a"), copying("b"))
    switch_to("feature")
    gate(expect=1)
    switch_to("main")
    gate("a", expect=1)
    approve("--all")
    assert files_in("goldens") == ["a/image.png"]
    approve("b")
    gate(expect=0)


def test_a_suite_whose_goldens_depend_on_an_unset_variable_stops_prune():
    write_tests(copying("a"))
    write_tests(copying("b"), path="other/pixinspect.yml", goldens="{env:STORE}")
    picture("goldens/b/image.png")
    assert "$STORE is not set" in run_json("prune", "--delete", expect=2)["error"]
    Path("Makefile").write_text("tests:\n\tmake: all: [\n")
    assert run_json("prune", expect=0, env={"STORE": "../goldens"})["orphans"] == []
    assert len(run_json("prune", expect=0, env={"STORE": "elsewhere"})["orphans"]) == 1


def test_merged_results_remember_their_branch():
    write_tests({"name": "t", "images": "source.png"})
    switch_to("feature")
    for index in (1, 2):
        shard(index)
    run("merge", "s1", "s2", expect=1)
    switch_to("main")
    picture("source.png", 2)
    assert "another branch" in refusals("--all")["t/source"]
