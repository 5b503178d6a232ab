"""Recording with apitrace, and replaying."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from capturing import (CLIENTS, ES2GEARS, FOREIGN, NO_DISPLAY, assert_frames, assert_pattern,
                       capture, client, files, frame, needs)
from harness import load, run
from watching import shared_display

pytestmark = needs("apitrace", "eglretrace")


def apitrace(*words):
    with shared_display() as display:
        subprocess.run(["apitrace", *words], check=True, timeout=120, env={**os.environ, **display},
                       capture_output=True)


def dump_images(trace):
    """What apitrace itself makes of every frame, in order."""
    apitrace("dump-images", "-o", "dump-", trace)
    return [load(path, "RGB") for path in sorted(Path().glob("dump-*.png"))]


def record(*words, **options):
    return capture("--record", "t.trace", *words, out="live", env=FOREIGN, **options)


@pytest.mark.parametrize("program", [
    pytest.param(words, marks=needs(words[0]), id=words[0])
    for words in (["glxgears"], [ES2GEARS], ["glmark2", "-s", "161x120"],
                  ["glmark2-es2", "-s", "161x120"])])
def test_replay_equals_the_live_run_and_dump_images(program):
    capture("--frames", "0-4", "--record", "a b.trace", "--", *program, out="live", env=FOREIGN)
    document = capture("--frames", "0-4", "--xvfb", "never", "a b.trace", env=FOREIGN)
    assert document["checks"] == ["gl-debug-output"] and document["messages"] == []
    dumped = dump_images("a b.trace")
    for index in range(5):
        np.testing.assert_array_equal(frame(index), frame(index, "live"))
    for index in range(1, 5):  # on a display, apitrace draws frame 0 before its window has grown
        np.testing.assert_array_equal(frame(index), dumped[index])


def test_recording_has_the_programs_errors_and_none_of_our_calls():
    live = capture("--frames", "3", "--record", "t.trace", "--record-api", "egl",
                   *client("errors"), expect=1, env=FOREIGN)
    assert live["messages"][0]["backtrace"][0]["function"] == "make_mistake"
    calls = subprocess.run(["apitrace", "dump", "t.trace"], capture_output=True, text=True).stdout
    assert "glBindTexture" in calls and "glReadPixels" not in calls
    [message] = capture("--frames", "3", "t.trace", expect=1, env=FOREIGN)["messages"]
    assert (message["count"], message["frame"], message["group"]) == (3, 1, "scene/shadows")
    assert live["messages"][0]["count"] == 3
    assert "before frame 50" in capture("--frames", "50", "t.trace", expect=1,
                                        env=FOREIGN)["reasons"][0]


@pytest.mark.parametrize("xvfb", ["never", "always"])
def test_resize_does_not_restart_the_count(xvfb):
    capture("--frames", "3", "--record", "t.trace", *client("pattern", system="glx", resize=2),
            env=FOREIGN)
    capture("--frames", "2-3", "--xvfb", xvfb, "t.trace", env=FOREIGN)
    assert_frames([2, 3], width=51, height=40)


def test_recording_survives_a_crash():
    capture("--frames", "9", "--record", "t.trace",
            *client("pattern", system="glx", height=40, frames=3, end="crash"), expect=1,
            env={**FOREIGN, "ASAN_OPTIONS": "handle_segv=0"})
    capture("--frames", "2", "t.trace", env=FOREIGN)
    assert_frames([2], height=40)


@pytest.mark.parametrize("size", [9, 60], ids=["smaller", "larger"])
def test_a_replay_has_the_programs_size_though_no_viewport_says_it(size):
    record("--frames", "1", "--until-exit", "--alpha", "--depth",
           *client("pattern", system="glx", frames=3, resized=0, to=size))
    capture("--frames", "2", "--alpha", "t.trace", env=FOREIGN)
    assert frame(2, mode="RGBA").shape == (size, size, 4)
    assert frame(2, mode="RGBA")[-1, -1].tolist() == [2, 0, 128, 255]


def test_the_size_is_inferred_for_a_recording_by_apitrace_alone():
    apitrace("trace", "-o", "t.trace",
             *client("pattern", system="glx", width=60, frames=3, resize=2)[1:])
    capture("--frames", "1-2", "t.trace", env=FOREIGN)
    assert_frames([1], width=60)
    assert_frames([2], width=51, height=40)


@needs("glxgears")
def test_a_multisampled_window_is_replayed_as_one():
    words = ["--", "glxgears", "-samples", "4"]
    plain = run("capture", "-o", "out", "--json", *words, env={**NO_DISPLAY, **FOREIGN})
    if "Multisample visual" in plain.stderr:
        pytest.skip("this Xvfb has no multisampled visual")
    assert record(*words)["recording"] == "t.trace"


def test_the_tracer_is_found_by_trial_and_other_programs_do_not_spoil_the_file():
    script = '"$0" pattern frames=2; "$0" offscreen'
    document = record("--frames", "1", "--until-exit", "--", "sh", "-c", script, CLIENTS / "client")
    assert document["recording"] == "t.trace" and not document["warnings"]
    assert sorted(os.listdir()) == ["live", "t.trace"]


def test_shots_of_several_surfaces_are_checked_by_their_numbers():
    document = record("--record-api", "egl", "--step", "wait 3", "--step", "shot a",
                      *client("windows"))
    assert (files(document), document["recording"]) == (["a.png"], "t.trace")


def test_marks_are_replayed():
    record("--record-api", "egl", "--boundary", "mark", *client("offscreen", mark="m"))
    capture("--boundary", "mark", "t.trace", env=FOREIGN)
    assert_pattern("out/m 2.png", 2, green=4, width=21, height=13)


@pytest.mark.parametrize("options, cause", [
    (dict(bits=10), "frame-000003.png differs in"),
    (dict(exec_every=2), "frame-000003.png does not come")], ids=["format", "exec"])
def test_a_recording_that_replays_otherwise_is_refused(options, cause):
    Path("t.trace").write_text("earlier")
    document = record("--frames", "3", "--record-api", "egl", "--until-exit",
                      *client("pattern", frames=4, **options), expect=2)
    assert cause in document["error"] and "recording" not in document
    assert Path("t.trace").read_text() == "earlier" and sorted(os.listdir()) == ["live", "t.trace"]


def test_wrong_tracer_is_named():
    document = capture("--record", "t.trace", "--record-api", "glx", *client("pattern"), expect=2,
                       env=FOREIGN)
    assert "--record-api egl" in document["error"]


@pytest.mark.parametrize("content, cause", [
    (None, "No such file"), (b"", "empty"), (b"\x7fELF....", "put -- before it"),
    (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    (b"not a recording at all", "not a GL recording")])
def test_bad_recording(content, cause):
    if content is not None:
        Path("t.trace").write_bytes(content)
    error = capture("t.trace", expect=2, env=FOREIGN)["error"]
    assert "t.trace" in error and cause in error


def test_cut_recording_never_passes():
    capture("--frames", "20", "--record", "t.trace", *client("pattern", system="glx"), env=FOREIGN)
    whole = Path("t.trace").read_bytes()
    Path("t.trace").write_bytes(whole[:len(whole) // 2])
    assert not capture("--frames", "20", "t.trace", expect=None, env=FOREIGN)["passed"]


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data + b"\x99\0\0\0ab"],
                         ids=["first block", "later block"])
def test_cut_recording_is_not_taken_for_a_shorter_one(damage):
    capture("--frames", "2", "--record", "t.trace", "--record-api", "egl", *client("pattern"),
            env=FOREIGN)
    capture("--frames", "all", "t.trace", env=FOREIGN)
    Path("t.trace").write_bytes(damage(Path("t.trace").read_bytes()))
    assert "cut short" in capture("--frames", "all", "t.trace", expect=2, env=FOREIGN)["error"]


@pytest.mark.parametrize("packing", ["--zlib", "--brotli=1"])
def test_nor_is_a_cut_recording_that_was_repacked(packing):
    capture("--frames", "300", "--record", "t.trace", "--record-api", "egl", *client("pattern"),
            env=FOREIGN)
    subprocess.run(["apitrace", "repack", packing, "t.trace", "p.trace"], check=True)
    capture("--frames", "299-", "p.trace", env=FOREIGN)
    Path("p.trace").write_bytes(Path("p.trace").read_bytes()[:-9])
    assert "cut short" in capture("--frames", "0,299-", "p.trace", expect=2, env=FOREIGN)["error"]
