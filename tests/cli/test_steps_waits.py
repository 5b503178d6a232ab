"""Waits, and what follows them. tests/clients/loading.c says what its colours mean."""
from pathlib import Path

import numpy as np
import pytest

from capturing import CLIENTS, capture, files
from harness import load, run, save


def play(steps, program, *options, **more):
    words = [word for line in steps.split(", ") for word in ("--step", line)]
    return capture("--xvfb", "never", *words, *options, "--", CLIENTS / "loading",
                   *program.split(), **more)


def colour(name):
    return load(f"out/{name}.png", "RGB")[0, 0].tolist()


def shots(document):
    return {entry["name"]: entry["index"] for entry in document["frames"]}


def frame_of(program, index):
    document = capture("--xvfb", "never", "--frames", index, "--", CLIENTS / "loading",
                       *program.split())
    return colour(f"frame-{index:06}"), document


def test_a_shot_is_the_frame_that_a_number_would_give():
    document = play("shot first, wait 30, shot later, shot again", "frames 5")
    assert shots(document) == {"first": 0, "later": 30, "again": 30}
    assert document["program"]["frames"] == 31
    assert colour("later") == colour("again") == [200, 26, 50] == frame_of("frames 5", 30)[0]
    assert [(step["state"], step["frame"]) for step in document["steps"]] == [
        ("done", 0), ("done", 30), ("done", 30), ("done", 30)]


@pytest.mark.parametrize("program", [
    "work 0", "work 60", "sleep 1", "sleep 300", "frames 2", "frames 19", "child 20", "child 330"])
def test_how_long_loading_took_does_not_show_afterwards(program):
    play("wait output Level loaded, wait 3, shot after", program)
    assert colour("after") == [200, 4, 1005 % 251]


def test_a_wait_can_be_left_its_own_length():
    play("wait output loaded, wait 3, shot after", "frames 9", "--wait-round", "0")
    assert colour("after") == [200, 4, 20]


def test_a_frame_waits_for_the_programs_other_threads():
    assert frame_of("work 60", 3)[0] in ([200, 3, 5], [200, 4, 5])
    assert frame_of("poll-for-work 60", 3)[0][:2] == [200, 4]


def test_the_first_turns_of_an_event_loop_find_what_was_on_its_way():
    assert frame_of("look-for-events 3", 0)[0] == [200, 1, 0]


def test_the_processes_of_a_program_share_one_clock():
    assert frame_of("child 90", 5)[0] == [0, 0, 8]
    assert frame_of("child 90", 6)[0] == [200, 1, 10]


@pytest.mark.parametrize("how", ["timerfd", "posix-timer", "itimer", "ticker"])
def test_a_periodic_timer_follows_the_clock(how):
    assert frame_of(f"{how} 7", 30)[0] == [0, 500 // 7, 50]


def test_a_program_that_waits_for_its_timer_moves_the_clock():
    assert frame_of("paced 20", 4)[0] == [0, 5, 10]


def test_reading_the_clock_while_loading_does_not_move_it():
    assert frame_of("reads 20000", 0)[0] == [0, 0, 0]


def test_a_thread_that_never_rests_is_named_and_left_behind():
    picture, document = frame_of("restless 0", 6)
    assert picture == [0, 0, 10] and document["variation"] == ["threads"]
    assert "the thread loading had come to rest" in document["warnings"][0]


def test_a_sleeper_wakes_although_another_thread_spins_for_it():
    assert frame_of("spin-for-sleeper 10", 0)[0] == [200, 1, 0]


def test_stable_and_change():
    document = play("wait stable 3, shot before, wait change, shot after, wait stable, shot end",
                    "frames 7 still")
    assert shots(document) == {"before": 3, "after": 7, "end": 17}
    assert (colour("before"), colour("after")) == ([0, 0, 0], [200, 0, 0])


def test_an_idle_program_is_stable_once_its_timer_has_run():
    document = play("wait stable, shot ready", "idle 200 still")
    assert shots(document) == {"ready": 1} and colour("ready") == [200, 0, 0]
    assert document["program"]["ended_early"]


def test_a_program_that_hangs_in_a_loop_is_not_idle():
    document = play("wait stable, shot stuck", "hang 0", "--timeout", "5", expect=1)
    assert document["failures"] == ["timed-out"] and files(document) == []


def test_what_is_left_out_may_keep_changing():
    mask = np.zeros((17, 33), np.uint8)
    mask[6, 5] = 255
    save("mask.png", mask)
    document = play("wait stable 2, shot calm", "none 0 still blink", "--mask", "mask.png",
                    "--ignore", "4,6,1,1")
    assert shots(document) == {"calm": 2}


def test_a_wait_that_never_ends_says_where_the_picture_was_changing():
    document = play("shot first, wait stable, shot never", "none 0 still blink", "--timeout", "5",
                    expect=1)
    assert document["failures"] == ["timed-out"] and files(document) == ["first.png"]
    assert "in step 2 (wait stable)" in document["reasons"][0]
    assert "still changing in 4,6,2,1" in document["reasons"][0]
    assert [step["state"] for step in document["steps"]] == ["done", "failed", "not-reached"]
    assert load(Path("out", document["last_picture"]), "RGB")[6, 4, 0] in (100, 255)
    marked = load(Path("out", document["still_changing"]), "RGB")
    assert np.argwhere(marked[..., 0] == 255).tolist() == [[6, 4], [6, 5]]


def test_a_shot_after_the_exit_is_the_last_frame():
    document = play("wait output goodbye, wait exit, shot last", "exit 4")
    assert shots(document) == {"last": 3} and not document["program"]["ended_early"]


@pytest.mark.parametrize("wait", ["wait 9", "wait stable", "wait output never"])
def test_a_program_that_ends_during_a_wait_takes_no_shot(wait):
    document = play(f"{wait}, shot late", "exit 4", expect=1)
    assert document["failures"] == ["missing"] and files(document) == []
    assert f"in step 1 ({wait})" in document["reasons"][0]


def test_one_line_ends_one_wait():
    document = play("wait output loaded, wait output loaded, shot late", "frames 1", "--timeout",
                    "5", expect=1)
    assert "in step 2" in document["reasons"][0]


def test_awaited_output_is_still_shown():
    done = run("capture", "-o", "out", "--xvfb", "never", "--real-time", "--step",
               "wait output level.*ed$", "--step", "shot x", "--", CLIENTS / "loading", "frames",
               "2", expect=0)
    assert "loaded" in done.stdout and colour("x")[:2] == [200, 1]


def test_input_needs_a_private_display():
    document = play("key a, shot x", "none 0", env={"DISPLAY": ":77"}, expect=2)
    assert "only to a private display" in document["error"] and "program" not in document
