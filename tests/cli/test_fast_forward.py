"""--fast-forward gives the frames of a plain run, and drops what it can on the way."""
from pathlib import Path

import numpy as np
import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, capture, client, files, needs
from harness import load, run
from suites import OUT, bless, gate, write_tests

# In the scene "late", each frame has two clears, a draw and mipmaps for its target, and a clear and
# four draws for the window. Frames 2 to 19 can be dropped.
TARGET, WINDOW, FRAMES = 4, 5, 18
NOT_CLEARED = "has not cleared whole"


def scene(*words):
    return ["--", CLIENTS / "culprits", *words]


def forward(*words, frames="20", **options):
    """Captures with and without the option, requires the same pictures, and gives the report."""
    plain = capture("--frames", frames, *words, out="plain", **options)
    fast = capture("--frames", frames, "--fast-forward", *words, **options)
    assert "fast_forward" not in plain
    assert fast["frames"] == plain["frames"] and files(fast)
    for entry in fast["frames"]:
        for name in filter(None, (entry["file"], entry.get("depth_file"))):
            np.testing.assert_array_equal(load(f"out/{name}"), load(f"plain/{name}"))
    assert sorted(path.name for path in Path("out").iterdir()) == sorted(
        path.name for path in Path("plain").iterdir())
    return fast["fast_forward"]


def test_dropped_frames_are_not_drawn_and_the_run_says_what_it_skipped():
    done = run("capture", "-o", "out", "--frames", "4,20", "--fast-forward", "--until-exit",
               "--xvfb", "never", *scene("late", "peek"), expect=0)
    shown = [int(line.split()[-1]) for line in done.stderr.splitlines() if "shows" in line]
    assert shown[:23] == [0, 1, 1, 1, 4, *[4] * 15, 20, 21, 22]
    assert (f"dropped {17 * (TARGET + WINDOW)} calls in 17 frames, and so skipped the checks for "
            "the GL messages, memory errors and timeouts") in done.stderr


@pytest.mark.parametrize("words, calls", [
    ("late", FRAMES * (TARGET + WINDOW)),
    ("late gles blit fresh-copies", FRAMES * (TARGET + WINDOW + 1)),
    ("late copy fresh-copies", FRAMES * (TARGET + WINDOW + 1)),
    ("late once", FRAMES * (TARGET + WINDOW - 1)),
    ("late every-7th", FRAMES * (TARGET + WINDOW)),
    ("late always accumulation", FRAMES * WINDOW),
    ("late always ping-pong", FRAMES * WINDOW),
    ("late always query", FRAMES * WINDOW),
    ("late always read-pixels pixel-buffer", FRAMES * WINDOW),
    ("late always compute copy-image", FRAMES * WINDOW),
    ("late storage", FRAMES * (TARGET + WINDOW)),
    ("legacy-late", FRAMES * 4),
    ("legacy-late always textured namesakes", FRAMES * 4),
    ("legacy-late list", FRAMES * 3),
])
def test_what_the_first_frames_show_to_be_needed_is_kept_without_another_run(words, calls):
    report = forward(*scene(*words.split()))
    assert (report["dropped_calls"], report["frames"], report["reruns"]) == (calls, FRAMES, 0)
    assert report["skipped_checks"] == ["api-messages", "memory-errors", "timeouts"]


@pytest.mark.parametrize("word", [
    "accumulation", "ping-pong", "frozen", "snapshot", "old-mipmaps", "scissor", "colour-mask",
    "depth-mask", "stencil-mask", "discard", "condition", "small-attachment", "short-blit", "blit",
    "copy", "copy-image", "query", "read-pixels", "read-depth", "read-mipmap", "pixel-buffer",
    "compute", "transform-feedback", "layers", "layered-blit"])
def test_a_target_that_is_needed_only_late_is_kept_in_a_second_run(word):
    report = forward(*scene("late", word))
    assert report["reruns"] == 1 and report["dropped_calls"] >= FRAMES * WINDOW


@pytest.mark.parametrize("words, reruns, reason", [
    ("late always uncleared", 0, NOT_CLEARED),
    ("late uncleared", 1, NOT_CLEARED),
    ("legacy-late always textured", 0, NOT_CLEARED),
    ("legacy-late textured", 1, NOT_CLEARED),
    ("legacy-late textured-list", 1, NOT_CLEARED),
    ("late always timer", 0, "times its drawing"),
    ("late view", 1, "calls glTextureView"),
    ("late deleted", 1, "attachment that is deleted"),
    ("late shared", 1, "contexts that share objects"),
])
def test_a_program_that_needs_every_frame_or_cannot_be_followed_is_drawn(words, reruns, reason):
    report = forward(*scene(*words.split()))
    assert (report["dropped_calls"], report["reruns"], report["skipped_checks"]) == (0, reruns, [])
    assert reason in report["reason"]


def test_a_second_surprise_ends_in_a_plain_run():
    report = forward("--depth", *scene("late", "snapshot", "old-depth"), frames="3,20-21")
    assert (report["dropped_calls"], report["reruns"]) == (0, 2)


@pytest.mark.parametrize("call", ["in-draw", "in-blit", "in-clear", "in-multiple", "in-copy"])
def test_an_error_in_a_dropped_call_still_reaches_the_program_and_fails_the_run(call):
    report = forward(*scene("late", "mistake", call), expect=1)
    assert report["reruns"] and not report["dropped_calls"]


@pytest.mark.parametrize("how", ["copy", "upload"])
def test_mipmaps_that_gl_makes_by_itself_come_from_fresh_pictures(how):
    assert forward(*scene("legacy-late", "automatic", how))["reruns"] == 0


@pytest.mark.parametrize("words, reason", [
    (["--step", "wait 5", "--step", "shot last"], "steps look at every frame"),
    (["--boundary", "finish"], "only frames that end in a swap"),
    (["--frames", "5", "--real-time"], "under --real-time"),
    ([], "no frame comes before"),
])
def test_a_run_that_has_no_use_for_it_says_so(words, reason):
    program = client("offscreen") if "finish" in words else scene("late")
    document = capture("--fast-forward", "--xvfb", "never", *words, *program)
    assert any(f"dropped nothing: {reason}" in warning for warning in document["warnings"])


def test_a_suite_holds_it_to_the_goldens_of_a_plain_run():
    test = {"name": "t", "capture": [str(CLIENTS / "culprits"), "late", "frozen"],
            "frames": [3, 20], "xvfb": "never"}
    write_tests(test)
    bless(env=NO_DISPLAY)
    write_tests({**test, "fast-forward": True})
    early, result = gate(expect=0, env=NO_DISPLAY)["results"]
    assert early["fast_forward"] == result["fast_forward"]
    assert result["fast_forward"]["reruns"] == 1 and result["fast_forward"]["skipped_checks"]
    assert "skipped the checks" in run("test", expect=0, env=NO_DISPLAY).stderr
    assert "skipped the checks" in (OUT / "results.json").read_text()


@pytest.mark.uninstrumented("needs a client on which the check itself cannot be made")
def test_a_memory_check_gets_every_draw():
    write_tests({"name": "t", "capture": [str(CLIENTS / "culprits"), "late"], "frames": [20],
                 "xvfb": "never", "fast-forward": True})
    done = run("test", "--memcheck", "asan", expect=2, env=NO_DISPLAY)
    assert "dropped nothing: a memory check needs every draw" in done.stderr


@needs("apitrace", "glxgears", "Xvfb")
def test_a_window_and_its_recording():
    options = {"frames": "30", "env": FOREIGN}
    assert forward("--", "glxgears", **options)["frames"] == 28
    capture("--frames", "30", "--record", "gears.trace", "--", "glxgears", env=FOREIGN)
    assert forward("gears.trace", **options)["frames"] == 28
