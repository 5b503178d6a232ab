"""What `capture` and `blame` may remove or replace."""
import json
import os
import subprocess
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, assert_frames, capture, client, needs
from harness import TOOL, run_json
from watching import wait_for


def contents(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()
            if path.suffix != ".json"}


def listing():
    return json.loads(Path("out/capture.json").read_text())


def put(name, text="mine"):
    Path("out").mkdir(exist_ok=True)
    Path("out", name).write_text(text)


@pytest.mark.parametrize("words, status", [(["--", "./typo"], 2), (client("pattern", frames=0), 1)])
def test_a_run_without_frames_removes_nothing_and_leaves_no_pass(words, status):
    capture("--frames", "0-2", *client("pattern"))
    put("frame-000007.png")
    before = contents()
    assert capture(*words, expect=status) == listing()
    assert contents() == before and listing()["frames"] == []
    capture("--frames", "1", *client("pattern", green=5))
    assert sorted(contents()) == ["frame-000001.png", "frame-000007.png"]
    assert_frames([1], green=5)


def test_only_unchanged_files_of_the_earlier_capture_are_removed():
    capture("--depth", *client("offscreen", mark="named"))
    assert {"named 0.depth.png", "named 0.png", "named 1.png"} < set(contents())
    for name in ("named 0.png", "frame-000005.png", "frame-000005.surface-1.depth.png"):
        put(name)
    capture(*client("pattern"))
    assert sorted(contents()) == ["frame-000000.png", "frame-000005.png",
                                  "frame-000005.surface-1.depth.png", "named 0.png"]


@pytest.mark.parametrize("name", ["frame-000000.png", "frame-000002.png", "frame-000003.png"])
def test_a_frame_overwrites_no_other_file(name):
    capture("--frames", "1-2", *client("pattern"))
    put(name)
    before = contents()
    error = capture("--frames", "0-3", *client("pattern", green=9), expect=2)["error"]
    assert f"out/{name} is in the way" in error and contents() == before
    Path("out", name).unlink()
    capture("--frames", "0-3", *client("pattern", green=9))
    assert_frames(range(4), green=9)


def test_nor_does_a_named_frame_or_one_that_meets_a_link():
    put("named 0.png")
    assert "named 0.png" in capture(*client("offscreen", mark="named"), expect=2)["error"]
    Path("out/frame-000000.png").symlink_to("named 0.png")
    assert "frame-000000.png" in capture(*client("pattern"), expect=2)["error"]
    assert set(contents().values()) == {b"mine"}


@pytest.mark.parametrize("text", ["notes", "[1]", '{"frames": [{"file": "a.png"}]}'])
def test_the_users_own_capture_json_is_kept(text):
    put("a.png")
    put("capture.json", text)
    assert "capture.json is in the way" in capture(*client("pattern"), expect=2)["error"]
    assert Path("out/capture.json").read_text() == text and contents() == {"a.png": b"mine"}


def test_a_listing_without_checksums_is_understood():
    document = capture("--frames", "0-2", *client("pattern"))
    del document["owned_files"]
    put("capture.json", json.dumps(document))
    put("frame-000002.png")
    later = Path("out/capture.json").stat().st_mtime + 10
    os.utime("out/frame-000002.png", (later, later))
    capture("--", "./typo", expect=2)
    capture(*client("pattern", green=4))
    assert sorted(contents()) == ["frame-000000.png", "frame-000002.png"]
    assert_frames([0], green=4)


@pytest.mark.parametrize("frames", ["9", "1-2,9"])
def test_a_killed_run_leaves_no_pass_and_the_next_one_works(frames):
    capture(*client("pattern"))
    script = f"touch started; exec {CLIENTS}/client pattern frames=4 end=hang"
    with subprocess.Popen([TOOL, "capture", "-o", "out", "--xvfb", "never", "--frames", frames,
                           "--", "sh", "-c", script]) as tool:
        try:
            wait_for(Path("started" if frames == "9" else "out/frame-000002.png").exists)
        finally:
            tool.kill()
    assert listing()["passed"] is False and listing()["frames"] == []
    capture("--frames", "0-1", *client("pattern", green=3))
    assert sorted(contents()) == ["frame-000000.png", "frame-000001.png"]
    assert_frames([0, 1], green=3)


@needs("apitrace")
@pytest.mark.parametrize("words, status", [(["--", "false"], 1), (client("pattern"), 2)],
                         ids=["no context", "wrong tracer"])
def test_a_recording_stays_until_there_is_a_new_one(words, status):
    Path("t.trace").write_text("earlier")
    document = capture("--record", "t.trace", "--record-api", "glx", *words, expect=status,
                       env=FOREIGN)
    assert "recording" not in document and Path("t.trace").read_text() == "earlier"
    assert sorted(os.listdir()) == ["out", "t.trace"]


def test_a_dump_is_kept_until_there_is_a_new_one_and_an_edited_file_for_ever():
    def dump(*words, expect):
        return run_json("blame", "--dump-call", "0", "-o", "out", "--xvfb", "never", *words,
                        expect=expect)

    dump(*client("pattern"), expect=0)
    before = contents("out/call-0"), contents("out/frame")
    dump("--", "./typo", expect=2)
    assert (contents("out/call-0"), contents("out/frame")) == before
    assert json.loads(Path("out/call-0/call.json").read_text())["files"] == []
    put("call-0/color0.png")
    assert "color0.png is in the way" in dump(*client("pattern"), expect=2)["error"]
    assert Path("out/call-0/color0.png").read_text() == "mine"


@needs("apitrace")
def test_an_interrupted_recording_leaves_no_temporary_file():
    with subprocess.Popen([TOOL, "capture", "-o", "out", "--xvfb", "never", "--record", "t.trace",
                           "--record-api", "egl", "--", "sh", "-c", "touch started; sleep 60"],
                          env={**os.environ, **FOREIGN}) as tool:
        wait_for(Path("started").exists)
        tool.terminate()
    assert sorted(os.listdir()) == ["out", "started"]
