"""Every kind of input, and the frame on which it arrives. The programs are the listeners of
tests/clients/listener, which paint a diary of what they got."""
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, built, capture
from harness import BUILD, load
from suites import gate, write_tests
from vulkan_support import LAVAPIPE, needs_vulkan

XLIB = CLIENTS / "listener-xlib"


def play(steps, *program, options=(), **more):
    flags = [word for line in steps for word in ("--step", line)]
    return capture(*flags, *options, "--", *program, **more)


def diary(path="out/end.png"):
    """For each frame that got input, what it got."""
    text = load(path)[:100, :160, 0].tobytes().rstrip(b"\0").decode()
    frames = {}
    for line in text.splitlines():
        frame, event = line.split(" ", 1)
        frames.setdefault(int(frame), []).append(event)
    return frames


def strokes(*names):
    return [f"{way} {name}" for name in names for way in ("down", "up")]


def shifted(name):
    return ["down Shift_L", *strokes(name), "up Shift_L"]


def typed(frames):
    return [event[5:] for events in frames.values() for event in events
            if event.startswith("down ") and event != "down Shift_L"]


def test_keys_arrive_on_their_frames():
    play(["wait 3", "key Return", "key ctrl+s", "keydown Left", "wait 5", "keyup Left",
          "type aA é(日\n", "key KP_1", "wait 2", "shot end"], XLIB)
    assert diary() == {
        3: ["down Return"], 4: ["up Return"],
        5: ["down Control_L", "down ^s"], 6: ["up ^s", "up ^Control_L"], 7: ["down Left"],
        12: ["up Left", *strokes("a"), *shifted("A"), *strokes("space", "eacute"),
             *shifted("parenleft"), *strokes("U65E5", "Return"),
             *strokes("Num_Lock"), "down KP_1", *strokes("Num_Lock")],
        13: ["up KP_End"]}


@pytest.mark.parametrize("program", [
    [XLIB], [XLIB, "egl"], pytest.param([BUILD / "tests/vulkan-listener"], marks=needs_vulkan)],
    ids=["glx", "egl", "vulkan"])
def test_input_finds_the_captured_window_under_another_of_its_size(program):
    play(["click 30,20 right", "key a", "wait 2", "shot end"], *program,
         env={"VK_ICD_FILENAMES": LAVAPIPE, **FOREIGN})
    assert diary() == {1: ["move 30,20", "press 3 30,20"], 2: ["release 3 30,20"],
                       3: ["down a"], 4: ["up a"]}


def test_the_pointer_and_the_size():
    # The clicks take so long that the server would begin to repeat the key.
    play(["keydown a", "scroll -2", "move 159,99", "wait 1", "click 5,6",
          "click 5,6 double", "drag 0,0 40,80", "scroll 1", "wait 1", "shot end", "resize 200x120",
          "move 199,119", "wait 3", "shot large"], XLIB)
    up = ["press 4 80,50", "release 4 80,50"]
    assert diary() == {
        1: ["down a", "move 80,50", *up, *up, "move 159,99"],
        2: ["move 5,6", "press 1 5,6"], 3: ["release 1 5,6"],
        4: ["move 5,6", "press 1 5,6", "release 1 5,6", "press 1 5,6 double"], 5: ["release 1 5,6"],
        6: ["move 0,0", "press 1 0,0"], 7: ["move 10,20"], 8: ["move 20,40"], 9: ["move 30,60"],
        10: ["move 40,80"], 11: ["release 1 40,80"], 12: ["press 5 40,80", "release 5 40,80"]}
    assert load("out/large.png").shape[:2] == (120, 200)
    assert diary("out/large.png")[13] == ["size 200x120", "move 199,119"]


def test_a_long_text_has_more_letters_than_the_keyboard_has_spare_keys():
    text = [0x4E00 + index for index in range(200)]
    play(["type " + "".join(map(chr, text)), "wait 1", "shot end"], XLIB)
    assert typed(diary()) == [f"U{code:04X}" for code in text]
    assert [len(events) for events in diary().values()] == [32] * 12 + [16]


def test_an_idle_program_takes_input():
    play(["key a", "click 3,4", "wait stable", "shot end"], XLIB, "idle")
    assert sum(diary().values(), []) == [*strokes("a"), "move 3,4", "press 1 3,4", "release 1 3,4"]


@pytest.mark.parametrize("toolkit", [pytest.param(name, marks=built(f"listener-{name}"))
                                     for name in ("sdl2", "glfw")])
def test_a_toolkit_loses_no_stroke_and_sees_no_repeat(toolkit):
    play(["click 7,8", "key space", "type llÉ", "scroll -1", "wait 1", "shot end"],
         CLIENTS / f"listener-{toolkit}", env={**FOREIGN, "LC_ALL": "C.UTF-8"})
    frames = diary()
    first = min(frames)
    assert frames == {first: ["click 7,8"], first + 2: ["text  ", "space is down"],
                      first + 4: ["text l", "text l", "text É", "wheel -1"]}


@pytest.mark.parametrize("step, options, message", [
    ("click 160,5", [], "160,5 is outside the window, which is 160x100"),
    ("drag 1,1 5,100", [], "5,100 is outside the window"),
    ("move 100,5", ["--screen", "100x100"], "off the screen of 100x100")])
def test_a_point_that_cannot_be_reached_is_an_error(step, options, message):
    error = play([step, "shot end"], XLIB, options=options, expect=2)["error"]
    assert step in error and message in error


def test_no_run_leaves_anything_on_the_display_for_the_next():
    def test(name, *steps):
        return {"name": name, "capture": [str(XLIB), "state"], "steps": [*steps, "shot end"]}

    write_tests(test("a"), test("b"), test("c", "keydown a", "key Caps_Lock", "type é", "move 1,1"),
                test("d"), test("e", "key a"))
    results = gate("-j1", expect=1, env=NO_DISPLAY)["results"]
    states = [diary(Path("pixinspect-out", each["files"]["actual"]))[0] for each in results]
    assert states == [["pointer 960,540 mask 0 focus 1 down 0 eacute 0"]] * 5
