"""A frame holds the window's own pixels, or the capture exits 2."""
import contextlib
import ctypes.util
import socket
import sys
from pathlib import Path

import pytest

from blaming import PIXEL, blame, scene
from capturing import (CLIENTS, FOREIGN, NO_DISPLAY, STRICT, assert_frames, assert_pattern, built,
                       capture, client, files, needs)
from harness import run_json
from suites import gate, shell, write_tests
from watching import shared_display

pytestmark = needs("Xvfb")
WINDOWS = pytest.mark.parametrize("window", [
    dict(system="glx"), dict(system="glx", surface="separate"),
    dict(system="egl"), dict(system="egl", surface="platform")], ids=str)
OUT_OF_SIGHT = [({"hidden": 1}, "is hidden"), ({"x": -1}, "off screen"),
                ({"x": 1888}, "off screen")]


@WINDOWS
@pytest.mark.parametrize("place, cause", OUT_OF_SIGHT, ids=str)
def test_a_window_out_of_sight_gives_no_frame(window, place, cause):
    document = capture("--frames", "1", *client("pattern", **window, **place), env=STRICT, expect=2)
    assert cause in document["error"] and files(document) == []


def test_a_window_that_is_shown_midway_gives_a_frame_only_if_that_is_drawn_again():
    words = client("pattern", system="glx", hidden=1, shown=1)
    assert "is hidden" in capture("--frames", "1", *words, env=STRICT, expect=2)["error"]
    capture("--frames", "2", *words, env=STRICT)
    assert_frames([2])
    capture("--frames", "1", *words, "redraw=1", env=STRICT)
    assert_frames([1])


def test_steps_pass_over_a_hidden_frame_unless_they_take_a_shot_of_it():
    def play(wait, more, expect):
        return capture("--step", wait, "--step", "shot s",
                       *client("pattern", more, system="glx", hidden=1), env=STRICT, expect=expect)
    assert play("wait 3", "shown=1", 0)["frames"][0]["index"] == 2
    assert_pattern("out/s.png", 2)
    assert "shot s: a frame cannot be read" in play("wait 1", "shown=1", 2)["error"]
    assert "is hidden" in play("wait stable", "frames=100", 2)["error"]


@pytest.mark.parametrize("platform", ["named", "guessed"])
def test_an_egl_window_is_looked_for_on_its_own_display(platform):
    with shared_display() as other:
        words = client("pattern", system="egl", display=other["DISPLAY"], platform=platform)
        assert "off screen" in capture(*words, "x=-1", env=STRICT, expect=2)["error"]
        capture(*words, env=STRICT)
    assert_frames([0])


def test_a_window_that_is_gone_gives_no_frame():
    document = capture(*client("pattern", system="egl", vanish=0), env=STRICT, expect=2)
    assert "cannot be asked" in document["error"]


@WINDOWS
def test_a_window_that_just_fits_is_captured(window):
    capture("--frames", "0-1", *client("pattern", **window, x=1887), env=STRICT)
    assert_frames([0, 1])


@pytest.mark.parametrize("place", [{"hidden": 1}, {"x": -20}, {"cover": 0}], ids=str)
@pytest.mark.parametrize("buffers", [0, 1], ids=["double", "single"])
def test_mesa_keeps_every_pixel_of_such_a_window(place, buffers):
    with shared_display("-bs") as display:
        capture("--frames", "1", *client("pattern", system="glx", single=buffers, **place),
                env=display)
    assert_frames([1])


def test_under_a_compositing_manager_a_window_may_leave_the_screen():
    capture("--frames", "1", *client("pattern", system="glx", x=-20, compositor=1), env=STRICT)
    assert_frames([1])


def test_a_hidden_window_is_no_matter_to_a_framebuffer_object_or_a_profile():
    capture("--boundary", "finish", *client("offscreen", system="glx", hidden=1), env=STRICT)
    run_json("profile", "--count", 2, *client("pattern", system="glx", hidden=1), expect=0,
             env={**NO_DISPLAY, **STRICT})


def test_blame_reads_no_hidden_window():
    document = run_json("blame", "--frame", 1, "--at", "9,9",
                        *client("pattern", system="glx", hidden=1), expect=2,
                        env={**NO_DISPLAY, **STRICT})
    assert "is hidden" in document["error"]


@WINDOWS
def test_a_covered_window_is_kept_whole_or_refused(window):
    words = ["--frames", "0-2", *client("pattern", **window, cover=1)]
    with shared_display() as display:
        capture(*words, env={**display, **STRICT})
    assert_frames([0, 1, 2])
    with shared_display("-bs") as display:
        document = capture(*words, env={**display, **STRICT}, expect=2)
    assert "another window covers" in document["error"]
    assert files(document) in ([], ["frame-000000.png"])


def test_tests_that_run_at_once_have_a_private_display_each():
    # Each waits for the other, so both are under way at once.
    meet = 'echo $DISPLAY >{me}; until [ -s a ] && [ -s b ]; do sleep 0.01; done'
    write_tests({"name": "t", "matrix": {"me": ["a", "b"]}, "run": shell(meet), "xvfb": "always"})
    gate("-j2", expect=1)
    assert Path("a").read_text() != Path("b").read_text()
    write_tests({"name": "t", "matrix": {"me": ["c", "d"]}, "run": shell("echo $DISPLAY >{me}"),
                 "xvfb": "always"})
    gate("-j1", expect=1)
    assert Path("c").read_text() == Path("d").read_text() != "\n"


@pytest.mark.parametrize("size", [9, 60], ids=["smaller", "larger"])
def test_a_frame_keeps_the_size_that_it_was_drawn_at(size):
    words = client("pattern", system="glx", resized=2, to=size)
    capture("--frames", "2", *words)
    assert_frames([2])
    assert "was resized" in capture("--frames", "2", *words, env=STRICT, expect=2)["error"]


@pytest.mark.parametrize("index, inset", [(0, 0), (2, 1)], ids=["first frame", "small viewport"])
def test_a_resize_during_a_frame_is_refused_whatever_the_viewport(index, inset):
    words = client("pattern", system="glx", resized=index, to=60, inset=inset)
    assert "was resized" in capture("--frames", index, *words, env=STRICT, expect=2)["error"]


def test_the_first_frame_keeps_its_size_too():
    capture(*client("pattern", system="glx", resized=0, to=60))
    assert_frames([0])


def test_a_resize_that_the_program_follows_is_captured_on_any_driver():
    capture("--frames", "1-2", *client("pattern", system="glx", resize=2), env=STRICT)
    assert_frames([1])
    assert_frames([2], width=51, height=40)


@pytest.mark.parametrize("own_format", [{}, {"OWN_READ_FORMAT_RGBA": 1}], ids=["bgra", "rgba"])
def test_gles_is_read_in_a_format_that_the_driver_allows(own_format):
    capture(*client("pattern", api="es3", system="egl"), env={**STRICT, **own_format})
    assert_frames([0])


@pytest.mark.parametrize("lacks, step", [("", 2 ** -23), ("GL_NV_read_depth_stencil", 2 ** -15)])
def test_blame_reads_gles_depth_as_the_extension_allows(lacks, step):
    wall = blame(*PIXEL, *scene("forward gles"), env={**STRICT, "LACKS": lacks})["writes"][1]
    assert (wall["depth_before"], wall["depth_after"]) == (1, pytest.approx(0.5, abs=step))


@contextlib.contextmanager
def wayland_desktop():
    """The variables of a desktop session whose socket must get no visitor."""
    with socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind("wayland-0")
        compositor.listen()
        compositor.setblocking(False)
        yield {"XDG_RUNTIME_DIR": Path.cwd(), "WAYLAND_DISPLAY": "wayland-0",
               "XDG_SESSION_TYPE": "wayland", "SDL_VIDEODRIVER": "wayland", **FOREIGN}
        with pytest.raises(BlockingIOError):
            compositor.accept()


@pytest.mark.parametrize("toolkit", [pytest.param(name, marks=built(name))
                                     for name in ("glfw", "sdl2")])
def test_on_a_wayland_desktop_a_toolkit_uses_the_private_display(toolkit):
    with wayland_desktop() as desktop:
        document = capture("--xvfb", "always", "--frames", "1", "--", CLIENTS / toolkit, "glx",
                           env=desktop)
    assert document["window_system"] == "glx"


@pytest.mark.skipif(not ctypes.util.find_library("wayland-client"), reason="no libwayland-client")
def test_the_default_wayland_socket_is_out_of_reach():
    connect = "import ctypes; print(ctypes.CDLL('libwayland-client.so.0').wl_display_connect(None))"
    write_tests({"name": "t", "run": shell(f'{sys.executable} -c "{connect}" >answer'),
                 "xvfb": "always"})
    with wayland_desktop() as desktop:
        gate(expect=1, env=desktop)
    assert Path("answer").read_text() == "0\n"
