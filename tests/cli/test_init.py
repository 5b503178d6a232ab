"""`init -- PROGRAM` tries the program, and writes a test that suits it."""
from pathlib import Path

import pytest

from capturing import NO_DISPLAY, assert_pattern, client
from harness import run, run_json


def init(*words):
    document = run_json("init", *words, env=NO_DISPLAY, expect=0)
    return document, " ".join(document["findings"])


def approve_and_pass():
    run("test", env=NO_DISPLAY, expect=1)
    run("approve", "--all", expect=0)
    run("test", env=NO_DISPLAY, expect=0)


@pytest.mark.parametrize("parts, steps, found", [
    ("b25,m9999", ["wait 90", "shot start"], "blank before frame 25"),
    ("m2,s14,m1,s9999", ["wait stable 30", "shot start"], "stands still from frame 16 on"),
    ("m3,i", ["wait stable", "shot start"], "goes idle after 3 frames"),
    ("m4,b2", ["wait 4", "shot end"], "ends on a blank one"),
])
def test_the_waits_follow_what_the_picture_does(parts, steps, found):
    document, findings = init(*client("story", parts=parts))
    assert (document["steps"], document["repeats"]) == (steps, True) and found in findings
    assert "boundary" not in document


def test_a_headless_program_gets_its_boundary():
    document, findings = init(*client("reads", black="first", ways="whole,texture"))
    assert (document["boundary"], document["steps"]) == ("read", ["wait exit", "shot end"])
    assert "It made 1 swap and 2 reads of pixels" in findings
    assert "    seed: 1\n    home: fresh\n" in Path("pixinspect.yml").read_text()
    approve_and_pass()
    assert_pattern("goldens/client/end.png", 1, width=21, height=13)


def test_a_program_that_differs_or_fails_is_said_to():
    document, findings = init(*client("story", parts="f2"))
    assert not document["repeats"] and "Two runs gave different pictures" in findings
    document, findings = init("-c", "other.yml", *client("pattern", frames=2, status=3))
    assert not document["repeats"] and "fails for now: client exited with status 3" in findings


def test_a_program_that_is_not_built_yet_gets_a_plain_test():
    said = run("init", "--", "./viewer", env=NO_DISPLAY, expect=0).stdout
    assert said.startswith("wrote pixinspect.yml") and "It could not be tried" in said
    assert "    frames: [0]\n" in Path("pixinspect.yml").read_text()
    assert run("test", "--list", expect=0).stdout.split() == ["viewer"]
