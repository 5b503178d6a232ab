"""`review` and `approve` work on what a unit test's failed assertions leave behind."""
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import exrs
from capturing import needs
from harness import BUILD, load, need, noise, run, run_json, save
from reviews import serving
from suites import copying, nudged, picture, write_tests

FAILURES = Path("pixinspect-failures")


def start(*words, cwd=None, **variables):
    return subprocess.Popen([BUILD / "tests/asserting", *map(str, words)], cwd=cwd, text=True,
                            env={**os.environ, **variables}, stdout=subprocess.PIPE)


def assertion(*words, passes=False, **options):
    """Runs tests/asserting.c, and returns its messages."""
    with start(*words, **options) as process:
        message = process.communicate(timeout=300)[0]
    assert process.returncode == (0 if passes else 1), message
    return message


def listed(*words, folder=FAILURES, **options):
    """The results by name, once the tool has brought them up to date."""
    run("approve", "--all", "--dry-run", *words, **options)
    document = json.loads((folder / "results.json").read_text())
    assert document["kind"] == "assertions" and not document["passed"]
    return {result["name"]: result for result in document["results"]}


def checkout(folder):
    Path(folder, ".git").mkdir(parents=True)
    return Path(folder).resolve()


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*")
                  if path.is_file())


@pytest.fixture(autouse=True)
def images(in_own_folder):
    for seed, name in enumerate(["one.png", "two.png", "three.png"], 1):
        picture(name, seed)


@pytest.mark.valgrind
def test_failures_are_approved_by_name_by_kind_or_all_at_once():
    picture("a/same.png")
    picture("b/same.png")
    pairs = ["two.png", "a/same.png", "three.png", "b/same.png", "one.png", "c/d/new.png"]
    assertion(*pairs)
    assert {name: result["status"] for name, result in listed().items()} == {
        "a/same": "different", "b/same": "different", "c/d/new": "new"}
    assert run("approve", "b/same", expect=0).stdout == "replaced  b/same.png\n"
    assert run("approve", "--only", "new", expect=0).stdout == "created   c/d/new.png\n"
    assertion(*pairs[:2])
    run("approve", "--all", expect=0)
    assertion(*pairs, passes=True)
    assert "no failed assertion is left" in run("approve", "--all", expect=2).stderr
    assert not (FAILURES / "report.html").exists()


@pytest.mark.parametrize("golden", ["it's a/ünï <b>.png", "-dash.png", "g/what?.png", "g/[1]*.png"])
def test_the_messages_command_works_from_anywhere(golden):
    message = assertion("one.png", golden, "two.png", "other.png", PIXINSPECT_FAILURES="my out")
    command, = (line for line in message.splitlines()
                if line.startswith("pixinspect ") and not line.endswith(" other"))
    run(*shlex.split(command)[1:], cwd="/", expect=0)
    assertion("one.png", golden, passes=True)
    assert not Path("other.png").exists()


def test_a_long_message_keeps_its_command_whole():
    golden = "/".join(["folder" * 20] * 2) + "/a.png"
    picture(golden)
    run(*shlex.split(assertion("two.png", golden).splitlines()[1])[1:], expect=0)
    assertion("two.png", golden, passes=True)


def test_only_the_latest_assertion_against_a_golden_counts():
    picture("g/a.png")
    assertion("two.png", "g/a.png", "two.png", "g/b.png")
    assert list(listed()) == ["g/a", "g/b"]
    assertion("one.png", Path("g/../g/a.png").resolve(), passes=True)
    assertion("three.png", "g/b.png")
    assert run("approve", "--all", expect=0).stdout == "created   g/b.png\n"
    assertion("one.png", "g/a.png", "three.png", "g/b.png", passes=True)


def test_an_assertion_that_cannot_compare_takes_the_earlier_picture_back():
    picture("g/a.png")
    assertion("two.png", "g/a.png")
    assert "takes no" in assertion("max_flip=0.5", "three.png", "g/a.png")
    assert "no failed assertion is left" in run("approve", "--all", expect=2).stderr


def test_a_golden_that_has_changed_or_appeared_since_is_kept():
    picture("g/changed.png")
    assertion("two.png", "g/changed.png", "two.png", "g/new.png")
    picture("g/changed.png", 3)
    picture("g/new.png", 3)
    refused = run_json("approve", "--all", expect=2)["refused"]
    assert ["has changed since" in entry["reason"] for entry in refused] == [True, True]
    assertion("three.png", "g/changed.png", "three.png", "g/new.png", passes=True)


def test_processes_and_threads_fail_at_once_in_several_directories():
    checkout(".")
    images = [Path(name).resolve() for name in ("one.png", "two.png", "three.png")]
    expected, processes = {}, []
    for number in range(4):
        Path(f"dir{number}").mkdir()
        goldens = {f"g/{index}": images[(index + number) % 3] for index in range(4)}
        expected.update({f"dir{number}/{name}": image for name, image in goldens.items()})
        words = [word for name, image in goldens.items()
                 for word in (image, f"{name}.png", images[0], "../shared.png")]
        processes.append(start(*words, cwd=f"dir{number}",
                               PIXINSPECT_FAILURES=str(FAILURES.resolve())))
    for process in processes:
        assert process.communicate(timeout=300)[0].count("\npixinspect approve ") == 8
    assert set(listed()) == {*expected, "shared"}
    run("approve", "--all", expect=0)
    for name, image in expected.items():
        assert np.array_equal(load(f"{name}.png"), load(image))


@pytest.mark.parametrize("options, flags", [
    ("", ""),
    ("tolerance=2.5 max_pixels=3", "--tolerance 2.5 --max-pixels 3"),
    ("max_pixels_percent=0.1", "--max-pixels 0.1%"),
    ("tolerance=255 hard_limit=0 has_hard_limit=1", "--tolerance 255 --hard-limit 0"),
    ("ignore=0,0,4,4 ignore=9,0,4294967295,2",
     "--ignore 0,0,4,4 --ignore 9,0,16777216,2"),
    ("mask=mask.png", "--mask mask.png"),
    ("ignore_hidden=1 ignore_metadata=1 no_causes=1 metrics=2",
     "--ignore-hidden --ignore-metadata --no-causes --metrics ssim"),
    ("mode=4", "--mode driver"),
    ("mode=1 pixels_per_degree=20", "--mode flip --max-flip 0 --ppd 20"),
    ("mode=2 min_ssim=0.9 has_min_ssim=1", "--mode ssim --min-ssim 0.9"),
    ("mode=3 ignore_antialiasing=1", "--mode yiq --yiq-threshold 0 --ignore-antialiasing")])
def test_the_report_judges_by_the_assertions_options(options, flags):
    save("mask.png", np.tri(16, 16) * 255)
    picture("big.png", 1, (16, 16))
    picture("g/a.png", 2, (16, 16))
    assertion(*options.split(), "big.png", "g/a.png")
    result, direct = listed()["g/a"], run_json("diff", "big.png", "g/a.png", *flags.split())
    for rule in result["rule"], direct["rule"]:
        rule["mask"] = "mask" in rule
    for key in "status", "rule", "compared_pixels", "failing_pixels", "metrics":
        assert result.get(key) == direct.get(key), key


@needs("localedef")
def test_a_decimal_comma_does_not_reach_the_record():
    Path("comma.def").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
    subprocess.run(["localedef", "--quiet", "-c", "-i", "comma.def", "./comma"])
    picture("g/a.png")
    assertion("tolerance=1.5", "locale=comma", "two.png", "g/a.png", LOCPATH=os.getcwd(),
              LSAN_OPTIONS="detect_leaks=0")  # glibc never frees what it makes of LOCPATH.
    assert listed()["g/a"]["rule"] == {"tolerance": "1.5"}


def test_a_layer_is_judged_and_approved():
    need("EXR")
    for path, seed in ("drawn.exr", 1), ("a.exr", 2):
        exrs.write(path, {"Y": np.zeros((8, 12), np.float32),
                          "depth.Z": noise(12, 8, 1, seed)[..., 0].astype(np.float32)})
    assertion("layer=depth", "drawn.exr", "a.exr")
    assert listed()["a"]["status"] == "different"
    run("approve", "a", expect=0)
    assertion("layer=depth", "drawn.exr", "a.exr", passes=True)


@pytest.mark.parametrize("before, golden, variant, after", [
    (["a.png", "a~1.png", "a@gpu.png"], "a.png", "", ["a.png", "a@gpu.png"]),
    (["a.png", "a~1.png"], "a.png", "gpu", ["a.png", "a@gpu.png", "a~1.png"]),
    (["a.png", "a@gpu.png", "a@gpu~1.png"], "a.png", "gpu", ["a.png", "a@gpu.png"]),
    (["a.png", "a~1.png", "a~2.png"], "a~1.png", "", ["a.png", "a~1.png", "a~2.png"]),
    (["a.ppm"], "a.ppm", "", ["a.png"]),
    (["16:9/a.png"], "16:9/a.png", "", ["16%3A9/@a.png"])])
def test_approval_supersedes_only_what_the_test_was_held_to(before, golden, variant, after):
    for file in before:
        picture(f"g/{file}")
    assertion("two.png", f"g/{golden}", PIXINSPECT_VARIANT=variant)
    run("approve", "--all", expect=0)
    assert files("g") == after
    assert sum(np.array_equal(load(f"g/{file}"), load("two.png")) for file in after) == 1
    assertion("two.png", f"g/{golden}", PIXINSPECT_VARIANT=variant, passes=True)
    assertion("one.png", f"g/{golden}", PIXINSPECT_VARIANT=variant)


def test_a_variant_and_the_common_golden_are_approved_together():
    picture("g/a.png")
    assertion("two.png", "g/a.png")
    assertion("three.png", "g/a.png", PIXINSPECT_VARIANT="gpu")
    run("approve", "--all", expect=0)
    assertion("two.png", "g/a.png", "three.png", "g/a@gpu.png", passes=True)


@pytest.mark.parametrize("flag", ["--add", "--common", "--variant=gpu", "--known-wrong"])
def test_no_flag_chooses_another_golden(flag):
    assertion("one.png", "g/a.png")
    assert "chooses its own golden" in run("approve", "g/a", flag, expect=2).stderr


def test_two_new_names_that_differ_only_in_case_are_not_both_approved():
    assertion("one.png", "g/logo.png", "two.png", "g/Logo.png")
    assert "only in case" in run("approve", "--all", expect=2).stderr
    assert len(files("g")) == 1


def test_tests_in_a_build_folder_of_the_checkout():
    top = checkout("project")
    checkout("project/goldens")  # It stands for a submodule.
    (top / "build").mkdir()
    assertion("../../one.png", "../goldens/a.png", cwd=top / "build")
    assert list(listed(cwd=top / "build", folder=top / "build" / FAILURES)) == ["goldens/a"]
    run("approve", "a", "--from", top / "build" / FAILURES, cwd=top / "goldens", expect=0)
    assert files(top / "goldens") == ["a.png"]


@pytest.mark.parametrize("build", ["project/build", "elsewhere"])
def test_a_build_folder_outside_any_checkout_is_not_taken_for_the_project(build):
    top = checkout("project") if build == "elsewhere" else Path("project").resolve()
    Path(build, "tests").mkdir(parents=True)
    assertion(Path("one.png").resolve(), top / "tests/a.png", cwd=build)
    assert f"--goldens {top}" in run("approve", "--all", cwd=build, expect=2).stderr
    run("approve", "--all", "--goldens", top, cwd=build, expect=0)
    assert files(top / "tests") == ["a.png"] and not files(Path(build, "tests"))


def artifact():
    """Fails in one checkout, and leaves only the failures of it, beside another checkout."""
    for top in checkout("ci"), checkout("mine"):
        picture(top / "tests/goldens/a.png")
    Path("ci/build").mkdir()
    assertion("../../two.png", "../tests/goldens/a.png", "../../three.png", "../tests/new/b.png",
              cwd="ci/build")
    run("approve", "--all", "--dry-run", cwd="ci/build", expect=0)
    shutil.copytree("ci/build" / FAILURES, "download")
    return ["approve", "--all", "--from", Path("download").resolve()]


def test_an_artifact_is_approved_into_the_checkout_that_the_user_stands_in():
    approve = artifact()
    run(*approve, cwd="mine/tests", expect=0)
    assertion("two.png", "mine/tests/goldens/a.png", "three.png", "mine/tests/new/b.png",
              passes=True)
    assertion("one.png", "ci/tests/goldens/a.png", passes=True)
    assert "has no folder tests" in run(*approve, cwd=checkout("unrelated"), expect=2).stderr
    assert not files("unrelated")


@pytest.mark.parametrize("file", ["../outside/b.png", "{outside}/b.png", "tests/link/b.png",
                                  "tests/link/c/b.png", ".git/b.png", "tests/Makefile"])
def test_a_record_cannot_lead_outside_the_checkout(file):
    approve = artifact()
    Path("outside").mkdir()
    Path("mine/tests/link").symlink_to("../../outside")
    for record in Path("download").glob("*/*/record"):
        record.write_text(record.read_text().replace(
            "tests/new/b.png", file.format(outside=Path("outside").resolve())))
    document = run_json(*approve, cwd="mine", expect=2)
    assert (len(document["approved"]), len(document["refused"])) == (1, 1)
    assert files("mine") == ["tests/goldens/a.png"] and not files("outside")


@pytest.mark.parametrize("keeps_records", [True, False])
def test_downloaded_results_are_not_believed(keeps_records):
    approve = artifact()
    results = Path("download/results.json")
    results.write_text(results.read_text().replace("tests/new/b.png", ".git/b.png"))
    if not keeps_records:
        shutil.rmtree("download/pixinspect-assertions")
    run(*approve, "--goldens", ".", cwd="mine", expect=0 if keeps_records else 2)
    assert not files("mine/.git")


@pytest.mark.parametrize("old, new, said", [
    ("record=1", "record=2", "this release can read"), ("tree=", "tree", "damaged"),
    ("max-flip=0", "later=1", "no such option"), ("max-flip=0", "tolerance=x", "a number"),
    ("max-flip=0", "flip-map=map.png", "no such option"),
    ("max-flip=0", "mask=../../../one.png", "outside")])
def test_a_damaged_record_is_an_error(old, new, said):
    assertion("one.png", "g/a.png")
    record, = FAILURES.glob("*/*/record")
    record.write_text(record.read_text().replace(old, new))
    assert said in run("approve", "--all", expect=2).stderr


def test_a_suite_keeps_its_own_results_and_its_place_as_the_default():
    write_tests(copying())
    picture("source.png")
    assertion("one.png", "g/a.png")
    run("approve", "--all", expect=2)
    run("test", expect=1)
    assertion("one.png", "g/a.png", PIXINSPECT_FAILURES="pixinspect-out")
    done = run("approve", "--all", expect=0)
    assert "goldens/t/" in done.stdout and "a folder of their own" in done.stderr
    assert not Path("g").exists()


def test_a_review_follows_the_tests_and_approves_only_what_it_has_shown():
    picture("g/a.png")
    assertion(nudged("near.png", 9), "g/a.png")
    with serving() as review:
        seen = review.approval("g/a")
        assertion("two.png", "g/a.png")
        status, answer = review.ask(review.base + "approve", seen)
        assert status == 409 and b"eload" in answer
        assert np.array_equal(load("g/a.png"), load("one.png"))
        assert review.ask(review.base + "approve", review.approval("g/a"))[0] == 200
    assertion("two.png", "g/a.png", passes=True)
