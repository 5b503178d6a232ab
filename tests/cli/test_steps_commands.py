"""Steps in suites, `blame` and `profile`."""
from pathlib import Path

import pytest

from blaming import blame
from capturing import CLIENTS, NO_DISPLAY
from harness import BUILD, load, run, run_json
from profiling import counts, frames, profile
from suites import OUT, by_name, files_in, gate, statuses, write_tests
from vulkan_support import LAVAPIPE, needs_vulkan

XLIB = str(CLIENTS / "listener-xlib")
# With no input the listener's picture is black. Then its first pixel is its first frame's digit.
BEFORE_AND_AFTER = ["wait 2", "shot before", "key a", "wait 2", "shot after"]
CORNER = ("--at", "0,0")


def flags(*steps):
    return [word for line in steps for word in ("--step", line)]


def calls(document):
    return [write["call"] for write in document["writes"]]


def test_a_test_replaces_the_steps_or_frames_that_it_would_inherit():
    write_tests({"name": "inherits", "capture": [XLIB]},
                {"name": "own", "capture": [XLIB], "steps": ["shot {n}"], "matrix": {"n": ["x"]}},
                {"name": "numbered", "capture": [XLIB], "frames": 1},
                defaults={"steps": ["shot common"]})
    assert list(statuses(gate(expect=1, env=NO_DISPLAY))) == [
        "inherits/common", "own/n=x/x", "numbered/frame-000001"]


def test_a_failure_keeps_its_passing_shots_and_is_explained():
    def write(*steps):
        write_tests({"name": "t", "capture": [XLIB, "loading"], "steps": ["wait stable 2", *steps]})

    write("shot before", "wait 2", "shot after", "shot dropped")
    gate(expect=1, env=NO_DISPLAY)
    run("approve", "--all", "--allow-blank", expect=0)
    write(*BEFORE_AND_AFTER)
    run("prune", "--delete", expect=0)
    assert files_in("goldens") == ["t/after.png", "t/before.png"]
    results = by_name(gate("--explain", expect=1, env=NO_DISPLAY))
    before, after = results["t/before"], results["t/after"]
    assert before["passed"] and list(before["files"]) == ["shot"]
    assert [step["state"] for step in after["steps"]] == ["done"] * 6
    assert after["explanation"]["shot"] == "after"
    assert after["explanation"]["value"][:3] == after["worst"]["actual"][:3]


def test_the_pictures_of_a_wait_that_never_ends_are_no_images_of_the_test():
    write_tests({"name": "t", "capture": "glxgears -geometry 64x64", "timeout": 4,
                 "steps": ["shot first", "wait stable", "shot never"]})
    results = by_name(gate(expect=1, env=NO_DISPLAY))
    assert {name: each["status"] for name, each in results.items()} == {
        "t": "timed-out", "t/first": "timed-out"}
    for role in "last_picture", "still_changing":
        assert load(OUT / results["t"]["files"][role]).shape[:2] == (64, 64)
    run("approve", "t", expect=2)
    assert not Path("goldens").exists()


@pytest.mark.needs("SYMBOLS")
def test_a_cases_stacks_are_printed_once_and_without_the_hooks_own_calls():
    write_tests({"name": "t", "capture": [str(CLIENTS / "loading"), "idle", "20"], "timeout": 4,
                 "xvfb": "never", "steps": ["shot first", "wait 9", "shot never"]})
    text = run("test", expect=1).stdout
    assert text.count("main thread of loading:") == 1 and "thread loading:" not in text
    assert text.count("capture/preload/") == 1 and "by go_on_loading" in text


def test_blame_explains_the_last_shot_or_a_named_one():
    last = blame(*flags(*BEFORE_AND_AFTER, "key b", "wait 9"), *CORNER, "--", XLIB)
    assert (last["shot"], last["frame"], last["value"][0]) == ("after", 3, ord("2"))
    assert calls(last)[-1] == "glDrawPixels"
    named = blame(*flags(*BEFORE_AND_AFTER), "--shot", "before", *CORNER, "--", XLIB)
    assert (named["frame"], named["value"][0]) == (1, 0)


@pytest.mark.parametrize("steps, kind, value", [
    (["wait stable 3", "key a", "wait 2"], "loading", ord("4")),
    (["move 1,1", "wait change"], "idle", ord("1"))])
def test_blame_finds_the_last_frame_of_the_steps_whatever_its_number(steps, kind, value):
    found = blame(*flags(*steps), *CORNER, "--", XLIB, kind)
    assert found["frame"] == found["steps"][-1]["frame"]
    assert found["value"][0] == value and found["calls"] == 2


def test_blame_refuses_to_explain_another_picture():
    words = [*flags("wait 2", "shot s"), *CORNER]
    refused = blame(*words, "--", XLIB, "fickle", expect=2)
    assert "the same picture" in refused["error"] and "writes" not in refused
    assert blame(*words, "--ignore", "6,0,1,1", "--", XLIB, "fickle")["value"][0] == ord("0")


def test_a_good_run_plays_the_same_steps():
    found = blame(*flags("wait stable 3"), *CORNER, "--against", f"{XLIB} loading", "--", XLIB)
    assert found["divergence"] is None and found["against"]["calls"] == 2


@pytest.mark.parametrize("words, message", [
    (["blame", "--shot", "b", *CORNER], "no step is 'shot b'"),
    (["blame", "--frame", 3, *CORNER], "takes the place of --frame"),
    (["blame", "--against", "good.trace", *CORNER], "name its frame with --frame"),
    (["profile", "--step", "wait exit"], "none follows 'wait exit'")])
def test_what_steps_cannot_do_is_refused(words, message):
    assert message in run_json(*words, *flags("shot a"), "--", "false", expect=2)["error"]


def test_profile_measures_only_frames_that_were_never_held():
    # The last turn comes after frame 3, and its time would show in frame 4.
    measured = profile(*flags("key a", "key b"), *frames(4, warmup=0), "--", XLIB, "busy")
    assert measured["samples"]["frame"] == [5, 6, 7, 8]
    assert counts(measured["calls"])["glClear"] == 4 * 3


@needs_vulkan
def test_profile_plays_a_vulkan_program():
    measured = profile(*flags("wait 20"), *frames(3), "--no-api-checks", "--",
                       BUILD / "tests/vulkan-listener", env={"VK_ICD_FILENAMES": LAVAPIPE})
    assert measured["samples"]["frame"] == [22, 23, 24]


def test_a_budget_is_measured_after_the_steps():
    write_tests({"name": "t", "capture": [XLIB], "steps": ["key a", "wait 30", "shot s"],
                 "budget": {"stalls": 0}, "count": 2})
    assert gate(expect=1, env=NO_DISPLAY)["results"][0]["profile"]["samples"]["frame"] == [41, 42]
