"""The suite key `reference`: one value of a matrix key stands in for the others' goldens."""
from pathlib import Path

import numpy
import pytest

from harness import run, run_json, save
from suites import (OUT, as_printed, bless, by_name, files_in, gate, nudged, picture, shell,
                    statuses, write_tests)

SW, GL = "t/backend=sw/image", "t/backend=gl/image"
DRAW = 'cp {backend}.png "$0/image.png"'
OPTIONAL = {"golden": "optional"}


def write_backends(script=DRAW, **keys):
    """The reference comes last in the matrix, and must still run first."""
    write_tests({"name": "t", "matrix": {"backend": ["gl", "sw"]}, "reference": {"backend": "sw"},
                 "run": shell(script), **keys})


def on(backend, script):
    return f"if [ {{backend}} = {backend} ]; then {script}; fi; {DRAW}"


@pytest.fixture(autouse=True)
def sources():
    picture("sw.png")
    picture("gl.png")


def test_only_the_reference_has_a_golden():
    write_backends()
    first = gate(expect=1)
    assert statuses(first) == {GL: "identical", SW: "new"}
    assert "golden: optional" in by_name(first)[SW]["reason"]
    run("approve", "--all", expect=0)
    assert files_in("goldens") == [SW + ".png"]
    assert f"identical files; held to {SW}" in run("test", expect=0).stdout
    picture("sw.png", 2)
    picture("gl.png", 2)
    assert statuses(gate(expect=1)) == {GL: "identical", SW: "different"}


def test_a_difference_can_be_reviewed_but_not_approved():
    write_backends(**OPTIONAL)
    assert statuses(gate(expect=0)) == {GL: "identical", SW: "rendered"}
    nudged("gl.png", 9)
    result = by_name(gate(expect=1))[GL]
    assert (result["reference"], result["max_delta"]) == (SW, 9)
    assert not {"golden", "approve"} & set(result)
    assert (OUT / result["files"]["golden"]).read_bytes() == Path("sw.png").read_bytes()
    for report in ("junit.xml", "summary.md"):
        assert f"held to {SW}" in (OUT / report).read_text()
    assert "held to its test's reference" in run("approve", "--all", expect=2).stderr
    assert "golden: optional" in run("approve", SW, expect=2).stderr
    result = by_name(gate("--tolerance", "9", expect=0))[GL]
    assert result["status"] == "tolerated" and "refresh" not in result
    run("approve", GL, expect=2)
    assert files_in("goldens") == []


def test_references_without_goldens_are_no_pass_by_themselves():
    write_backends(**OPTIONAL)
    assert "nothing was compared" in gate("t/backend=sw", expect=2)["error"]
    save("sw.png", numpy.zeros((8, 12, 3), numpy.uint8))
    assert "this reference is all one colour" in run("test", expect=1).stderr


def test_each_asset_and_other_key_has_its_own_reference():
    for seed, name in enumerate(["a-1", "a-2", "b-1", "b-2"]):
        for backend in ("sw", "gl", "vk"):
            picture(f"{name}-{backend}.png", 9 if (name, backend) == ("b-1", "vk") else seed)
        Path(f"{name[0]}.svg").touch()
    write_backends('cp {stem}-{size}-{backend}.png "$0/image.png"', each="*.svg", **OPTIONAL,
                   matrix={"backend": ["gl", "sw", "vk"], "size": [1, 2]})
    whole = gate("-j", "6", expect=1)
    assert whole["counts"] == {"different": 1, "rendered": 4, "identical": 7}
    assert by_name(whole)["t/b.svg/backend=vk/size=1/image"]["reference"] == (
        "t/b.svg/backend=sw/size=1/image")
    for n in range(1, 6):
        gate(f"--shard={n}/5", "-o", f"out{n}", expect=None)
    merged = run_json("merge", *(f"out{n}" for n in range(1, 6)), expect=1)
    assert list(statuses(merged).items()) == list(statuses(whole).items())


def test_a_case_that_is_named_alone_still_gets_its_reference():
    write_backends()
    assert statuses(gate("t/backend=gl", expect=0)) == {GL: "identical"}
    picture("sw.png", 2)
    assert statuses(gate(GL, expect=1)) == {GL: "different"}
    assert statuses(gate("--failed", expect=1)) == {GL: "different"}


@pytest.mark.parametrize("script, why", [
    (f"{DRAW}; exit 3", "status 3"), ("exit 0", "wrote no image")])
def test_nothing_is_held_to_a_reference_that_failed(script, why):
    write_backends(on("sw", script), **OPTIONAL)
    [result] = gate("t/backend=gl", expect=1)["results"]
    assert result["status"] == "not-run" and why in result["reason"]
    assert len(as_printed(result["rerun"], 1)["results"]) == 2
    assert "FAIL t/backend=gl  not-run: its reference t/backend=sw failed" in run("test").stdout


def test_a_reference_that_cannot_be_started_is_an_error():
    write_backends(run="./{backend}")
    assert "its reference t/backend=sw failed" in gate("t/backend=gl", expect=2)["error"]


@pytest.mark.parametrize("script, override", [
    (on("sw", "echo why; exit 77"), {}),
    (on("sw", 'echo why > "$0/image.skip"; exit'), {}),
    (DRAW, {"when": {"backend": "sw"}, "skip": "why"}),
    (DRAW, {"when": {"backend": "sw", "image": "image"}, "skip": "why"}),
    (DRAW, {"when": {"backend": "sw"}, "expect-fail": "why"}),
])
def test_nothing_is_held_to_a_reference_that_is_skipped_or_wrong(script, override):
    write_backends(script, overrides=[override] if override else [], **OPTIONAL)
    result = by_name(gate(expect=2))[GL]
    assert result["status"] == "skipped" and result["reason"].endswith(": why")
    assert statuses(gate("t/backend=gl", "--no-skips", expect=1)) == {GL: "unexpected-skip"}


def test_an_image_that_only_one_side_made_fails():
    write_backends(f'{DRAW}; cp sw.png "$0/only-{{backend}}.png"', **OPTIONAL)
    results = by_name(gate(expect=1))
    for name, status in [("t/backend=gl/only-gl", "new"), ("t/backend=gl/only-sw", "missing")]:
        assert results[name]["status"] == status and "its reference" in results[name]["reason"]
        assert not {"approve", "remove", "renamed_from", "renamed_to"} & set(results[name])


def test_an_images_test_is_not_held_to_its_own_files():
    picture("sw/image.png")
    picture("gl/image.png", 2)
    test = {"name": "t", "matrix": {"backend": ["gl", "sw"]}, "reference": {"backend": "sw"}}
    write_tests({**test, "images": "{backend}/*.png"})
    assert statuses(gate("t/backend=gl", expect=1)) == {GL: "different"}
    write_tests({**test, "images": "sw/*.png"})
    assert "are one file" in gate(expect=2)["error"]


def test_a_known_difference_can_be_pinned():
    write_backends(overrides=[{"when": {"backend": "gl"}, "expect-fail": "bug"}], **OPTIONAL)
    assert statuses(gate(expect=1))[GL] == "unexpected-pass"
    picture("gl.png", 2)
    as_printed(by_name(gate(expect=0))[GL]["approve_known_wrong"], 0)
    assert run_json("prune", expect=0)["orphans"] == []
    picture("gl.png", 3)
    assert statuses(gate(expect=1))[GL] == "different"


def test_between_two_builds_even_an_optional_golden_counts():
    write_backends(**OPTIONAL)
    assert run_json("render", "-o", "base", expect=0)["counts"] == {"rendered": 2}
    picture("sw.png", 2)
    picture("gl.png", 2)
    assert statuses(gate("--goldens", "base", expect=1)) == {GL: "identical", SW: "different"}
    Path(f"base/{SW}.png").unlink()
    assert statuses(gate("--goldens", "base", expect=1))[SW] == "new"


def test_audit_tries_the_rule_on_the_references_golden_and_prune_finds_old_goldens():
    write_tests({"name": "t", "matrix": {"backend": ["gl", "sw"]}, "run": shell(DRAW)})
    bless()
    write_backends(overrides=[{"when": {"backend": "gl"}, "tolerance": 255}])
    run("prune", "--delete", expect=0)
    assert files_in("goldens") == [SW + ".png"]
    audited = run_json("audit", expect=1)["results"]
    assert {each["name"]: each["passed"] for each in audited} == {GL: False, SW: True}
    run("audit", GL, expect=1)


@pytest.mark.parametrize("keys, message", [
    ({"reference": {"backnd": "sw"}}, "'backnd' is no key of this test's matrix"),
    ({"reference": {"backend": "vk"}}, "no such value of 'backend' as 'vk'"),
    ({"reference": {"backend": ["sw"]}}, "not a list"),
    ({"reference": "sw"}, "reference: {backend: sw}"),
    ({"reference": {}}, "no other case"),
    ({"matrix": {"backend": "sw"}}, "no other case"),
    ({"golden": "a.png"}, "can only be 'optional'"),
])
def test_a_mistake_is_explained(keys, message):
    write_backends(**keys)
    assert message in gate(expect=2)["error"]


def test_without_a_reference_no_golden_is_optional():
    write_tests({"name": "t", "images": "sw.png", **OPTIONAL})
    assert "has a 'reference'" in gate(expect=2)["error"]
