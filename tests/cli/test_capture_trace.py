"""Recording with apitrace, and replaying."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from capturing import ES2GEARS, FOREIGN, assert_frames, capture, client, frame, needs
from harness import load

pytestmark = needs("apitrace", "eglretrace")


def dump_images(trace):
    """What apitrace itself makes of every frame, in order."""
    read, write = os.pipe()
    with subprocess.Popen(["Xvfb", "-displayfd", str(write)], pass_fds=[write]) as server:
        try:
            os.close(write)
            with open(read) as number:
                display = ":" + number.readline().strip()
            subprocess.run(["apitrace", "dump-images", "-o", "dump-", trace], check=True,
                           timeout=120, env={**os.environ, "DISPLAY": display}, capture_output=True)
        finally:
            server.terminate()
    return [load(path, "RGB") for path in sorted(Path().glob("dump-*.png"))]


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
