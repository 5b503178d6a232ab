"""Two things that are one file or one name, and overrides that name nothing."""
import os
import shutil
from pathlib import Path

import pytest

from harness import run_json
from suites import OUT, bless, copying, files_in, gate, picture, shell, statuses, write_tests

GOLDEN = "goldens/t/image.png"


@pytest.fixture(autouse=True)
def suite(in_own_folder):
    picture("source.png")
    write_tests(copying(), copying("u"))
    bless()


@pytest.mark.parametrize("link", ["ln -s", "ln"])
def test_a_program_cannot_pass_by_linking_to_its_golden(link):
    write_tests({"name": "t", "run": shell(f'{link} "$PWD/{GOLDEN}" "$0"')}, copying("u"))
    assert statuses(gate(expect=2)) == {"t/image": "error", "u/image": "identical"}


def test_a_golden_cannot_be_a_link_to_its_image():
    os.remove(GOLDEN)
    os.symlink(os.path.abspath(picture("shots/image.png")), GOLDEN)
    write_tests({"name": "t", "images": "shots"}, copying("u"))
    assert "one file" in gate(expect=2)["error"]


def test_other_links_still_pass():
    write_tests({"name": "t", "run": shell('ln -s "$PWD/source.png" "$0/image.png"')}, copying("u"))
    gate(expect=0)


def strict(image, **others):
    return [{"when": {"image": image, **others}, "tolerance": 0}]


@pytest.mark.parametrize("image", ["imag", "image.png", ["image", "x*"]])
@pytest.mark.parametrize("words", [[], ["t"], ["t/image"]])
def test_an_override_must_name_an_image(image, words):
    write_tests(copying(overrides=strict(image)), copying("u"))
    assert "no image matches" in gate(*words, expect=2)["error"]
    gate("u", expect=0)


def test_an_override_in_the_defaults_needs_an_image_of_any_test():
    other = {"name": "v", "run": ["cp", "source.png", "{out}/other.png"]}
    write_tests(copying(), copying("u"), other, defaults={"overrides": strict("other")})
    bless()
    gate(expect=0)
    write_tests(copying(), copying("u"), other, defaults={"overrides": strict("otter")})
    assert "'otter'" in gate(expect=2)["error"]
    gate("t", expect=0)


@pytest.mark.parametrize("image, status", [("other", 0), ("otter", 2)])
def test_merge_finds_an_override_that_no_shard_used(image, status):
    other = {"name": "v", "run": ["cp", "source.png", "{out}/other.png"]}
    write_tests(copying(), copying("u"), other)
    bless()
    write_tests(copying(), copying("u"), other, defaults={"overrides": strict(image)})
    for index in "1234":
        gate("--shard", f"{index}/4", "-o", index, expect=0)
    merged = run_json("merge", *"1234", "-o", "all", expect=status)
    assert status == 0 or "no image matches 'otter'" in merged["error"]


def test_an_override_is_judged_by_the_runs_that_it_is_for():
    test = {"name": "m", "matrix": {"k": ["a", "b"]}, "run": ["cp", "source.png", "{out}/{k}.png"]}
    write_tests({**test, "overrides": strict("b") + strict("c", variant="nv")})
    bless("m")
    gate("m/k=a", expect=0)
    assert "'c'" in gate("m", "--variant", "nv", expect=2)["error"]
    write_tests({**test, "overrides": strict("b", k="a")})
    assert "'b'" in gate("m", expect=2)["error"]


def test_an_override_may_name_an_image_of_another_variant():
    picture("goldens/t/extra@nv.png")
    write_tests(copying(overrides=strict("extra")), copying("u"))
    gate(expect=0)


def test_a_crash_is_not_blamed_on_an_override():
    crashing = shell('cp source.png "$0/image.png"; exit 3')
    write_tests({"name": "t", "run": crashing, "overrides": strict("later")})
    assert set(statuses(gate("t", expect=1)).values()) == {"crashed"}


@pytest.mark.parametrize("name", ["pixinspect-files", "pixinspect-work", "a/.git/b"])
def test_a_name_whose_goldens_would_not_be_found_is_refused(name):
    write_tests(copying(name))
    assert "never searched" in gate(expect=2)["error"]


@pytest.mark.parametrize("goldens, results", [
    (str(OUT), OUT), (f"{OUT}/kept", OUT), ("goldens", "goldens/out"), ("new", "x/../new/")])
def test_goldens_and_results_are_kept_apart(goldens, results):
    write_tests(copying(), goldens=goldens)
    before = files_in(".")
    assert "separate folders" in gate("-o", results, expect=2)["error"]
    assert files_in(".") == before


def test_results_may_go_beside_the_suite_file():
    gate("-o", ".", expect=0)


def test_variants_that_differ_only_in_case_collide():
    shutil.copy(GOLDEN, "goldens/t/image@nv.png")
    assert "collide" in gate("--variant", "NV", expect=2)["error"]
    picture("source.png", 2)
    gate("--variant", "nv", expect=1)
    assert "collide" in run_json("approve", "--all", "--variant", "NV", expect=2)["error"]
    assert not list(Path("goldens").rglob("*@NV*"))
    shutil.copy(GOLDEN, "goldens/u/image@Nv.png")
    assert "collide" in gate(expect=2)["error"]


@pytest.mark.parametrize("option", ["--report", "--flip-map"])
@pytest.mark.parametrize("path", ["both.png", "goldens/../both.png"])
def test_two_outputs_of_diff_cannot_share_a_file(option, path):
    found = run_json("diff", "source.png", GOLDEN, "-o", "both.png", option, path, expect=2)
    assert "both write" in found["error"] and not Path("both.png").exists()


@pytest.mark.parametrize("when", [
    {"stem": "lgoo"}, {"file": "logo.png"}, {"stem": ["logo", "x*"]}, {"backend": ["sw", "lg"]}])
def test_every_value_of_a_condition_must_match_something(when):
    picture("assets/logo.png")
    write_tests(copying(each="assets/*", matrix={"backend": ["sw", "gl"]},
                        overrides=[{"when": when, "tolerance": 0}]))
    assert "pixinspect.yml:" in gate(expect=2)["error"]


@pytest.mark.parametrize("rule, used", [
    ({"tolerance": 60}, False), ({"mode": "driver"}, False),
    ({"mode": "ssim", "min-ssim": 0.5}, True)])
def test_an_option_needs_a_mode_that_uses_it_also_among_overrides(rule, used):
    write_tests(copying(overrides=[{"when": {"image": "image"}, **rule}]), copying("u"))
    assert ("has no effect" in gate("--min-ssim", 0.9, expect=None).get("error", "")) != used


def test_a_placeholder_stays_inside_its_word_of_a_wrapper():
    shutil.rmtree("goldens")
    picture("assets/it's a b.png")
    write_tests({"name": "t", "each": "assets/*", "wrapper": "env ASSET={file}",
                 "run": shell('cp "$ASSET" "$0/image.png"')})
    [result] = gate(expect=1)["results"]
    assert result["status"] == "new" and "; env 'ASSET=assets/it" in result["command"]


def test_init_leads_from_the_suites_folder_to_the_program():
    Path("app").touch()
    run_json("init", "-c", "ci/gl/suite.yml", "--", "./app", "source.png", "-v", expect=0)
    assert '["../../app", "../../source.png", "-v"]' in Path("ci/gl/suite.yml").read_text()
