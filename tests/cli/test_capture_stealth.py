"""The program cannot tell, however many contexts and windows it has and however it ends."""
import subprocess

import pytest

from capturing import assert_frames, capture, client, files

DEFERRED = ["--readback", "deferred"]


def run_bare(words):
    subprocess.run(words[1:], check=True, timeout=120)


@pytest.mark.parametrize("readback", ["deferred", "sync"])
@pytest.mark.parametrize("api", ["compat", "core", "es3"])
def test_state_and_pending_errors_are_kept(api, readback):
    words = client("state", api=api)
    run_bare(words)
    document = capture("--frames", "all", "--depth", "--readback", readback, "--fail-on", "none",
                       *words)
    assert [(m["frame"], m["count"]) for m in document["messages"]] == [(1, 1), (2, 1)]
    assert_frames(range(4))


def test_buffer_names_never_collide():
    run_bare(client("names"))
    capture("--frames", "all", *DEFERRED, *client("names"))
    assert_frames(range(4))


@pytest.mark.parametrize("options", [dict(debug=0), dict(debug=1), dict(api="es3")], ids=str)
def test_own_debug_output_works_and_hides_nothing(options):
    run_bare(client("debug", **options))
    document = capture("--until-exit", *client("debug", **options), expect=1)
    assert document["failures"] == ["api-error"]
    assert [(m["group"], m["count"]) for m in document["messages"]] == [("", 5), ("muted", 1)]


@pytest.mark.parametrize("options", [
    dict(how="contexts"), dict(how="contexts", share=1), dict(how="contexts", share=1, api="core"),
    dict(how="one-context"), dict(how="read-other"), dict(how="read-other", system="glx"),
    dict(how="late-swap", system="glx"), dict(how="threads"),
], ids=str)
def test_each_window_counts_its_own_frames(options):
    document = capture("--frames", "0,2-3", *DEFERRED, *client("windows", **options))
    assert len(files(document)) == 6 and document["warnings"] == []
    assert_frames([0, 2, 3])
    assert_frames([0, 2, 3], green=1, suffix=".surface-1")


def test_window_that_never_swaps_is_not_waited_for():
    document = capture("--frames", "1", *client("windows", how="idle"))
    assert files(document) == ["frame-000001.png"]
    assert document["program"]["exit_code"] == 0 and document["warnings"] == []


def test_program_that_goes_quiet_after_its_last_frame_is_ended():
    document = capture(*client("windows", how="idle", frames=1, end="hang"))
    assert files(document) == ["frame-000000.png"]
    assert "stopped drawing" in document["warnings"][0]


@pytest.mark.parametrize("system", ["headless", "glx"])
@pytest.mark.parametrize("options", [
    dict(end="exit"), dict(end="destroy"), dict(end="release"), dict(end="close"), dict(thread=1),
], ids=str)
def test_pending_frame_is_saved_at_the_end(options, system):
    document = capture("--frames", "all", *DEFERRED,
                       *client("pattern", frames=3, system=system, **options),
                       env={"LSAN_OPTIONS": "detect_leaks=0"})
    assert len(files(document)) == 3
    assert_frames(range(3))


def test_frame_lost_to_a_sudden_exit_is_a_failure():
    document = capture("--frames", "all", *DEFERRED, *client("pattern", frames=3, end="_exit"),
                       expect=1)
    assert document["status"] == "missing" and "still being read" in document["reasons"][0]
