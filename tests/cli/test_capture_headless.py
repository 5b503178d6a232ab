"""Programs that never present: the `read` boundary, OSMesa, and runs that give no picture."""
import ctypes.util
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from capturing import (CLIENTS, FOREIGN, NO_DISPLAY, assert_frames, built, capture, client, files,
                       frame, load_16_bits, pattern)
from harness import BUILD, run_json
from vulkan_support import LAVAPIPE, SYNC_VALIDATION, needs_vulkan

READ_ALL = ["--boundary", "read", "--frames", "all"]
GL_RGBA16 = 0x805B


def drawn(number):
    return pattern(number, width=21, height=13)


def assert_pictures(document, expected):
    assert len(document["frames"]) == len(expected)
    for index, pixels in enumerate(expected):
        np.testing.assert_array_equal(frame(index), pixels, err_msg=f"frame {index}")


def test_every_way_to_read_colours_ends_one_frame():
    ways = "whole,packed,buffer,elsewhere,texture,robust,named,old,rows,probes"
    document = capture(*READ_ALL, *client("reads", ways=f"{ways},depth,rectangle,cube,window,part"))
    assert_pictures(document, [*map(drawn, range(10)), drawn(11)[:4, 1:6],
                               np.tile(drawn(12)[:4, :4], (6, 1, 1)), pattern(13),
                               drawn(14)[:4, 1:6]])
    assert document["messages"] == [] and document["program"]["exit_code"] == 0


@pytest.mark.parametrize("options", [{"api": "es3"}, {"system": "glx"}])
def test_reads_in_other_contexts(options):
    document = capture(*READ_ALL, "--depth", *client("reads", ways="whole,rectangle,window",
                                                     **options))
    assert_pictures(document, [drawn(0), drawn(1)[:4, 1:6], pattern(2)])
    depth = load_16_bits("out/frame-000001.depth.png")[:, :, 0]
    assert depth[0].tolist() == [16384] * 3 + [65535] * 2 and depth.shape == (4, 5)


def test_a_refused_read_is_an_error_and_no_frame():
    document = capture(*READ_ALL, *client("reads", ways="refused,texture", format=GL_RGBA16),
                       expect=1)
    assert document["failures"] == ["api-error"] and files(document) == ["frame-000000.png"]
    assert load_16_bits("out/frame-000000.png")[-1, 0].tolist() == [257, 0, 128 * 257]


def test_blame_and_profile_follow_reads():
    def blame(number, place, expect=0):
        return run_json("blame", "--boundary", "read", "--frame", number, "--at", place,
                        *client("reads", ways="texture,rectangle,cube"), env=NO_DISPLAY,
                        expect=expect)

    assert [write["index"] for write in blame(0, "3,1")["writes"]] == [0, 1]
    beside_the_yellow = blame(1, "3,1")
    assert (beside_the_yellow["width"], beside_the_yellow["height"]) == (5, 4)
    assert [write["index"] for write in beside_the_yellow["writes"]] == [0]
    assert "several layers" in blame(2, "0,0", expect=2)["error"]
    profile = run_json("profile", "--boundary", "read", "--warmup", "1", "--count", "2",
                       *client("reads", ways="whole,whole,whole"), env=NO_DISPLAY, expect=0)
    assert profile["frames"] == 2
    assert [stall["call"] for stall in profile["stalls"]] == ["glGetError"]


@built("osmesa")
def test_osmesa_needs_no_option_and_is_checked():
    document = capture("--frames", "all", "--", CLIENTS / "osmesa", env=FOREIGN)
    assert document["window_system"] == "osmesa" and len(document["frames"]) == 3
    assert_frames(range(3))
    failed = capture("--frames", "2", "--", CLIENTS / "osmesa", "error", env=FOREIGN, expect=1)
    assert [(message["type"], message["frame"]) for message in failed["messages"]] == [("error", 1)]


@pytest.mark.skipif(not ctypes.util.find_library("OSMesa"), reason="OSMesa is not installed")
def test_osmesa_that_is_loaded_after_another_gl():
    Path("fallback.py").write_text("""if True:
        from ctypes import *
        CDLL("libGL.so.1").glClear
        mesa, memory = CDLL("libOSMesa.so.8"), create_string_buffer(4 * 3 * 2)
        mesa.OSMesaCreateContext.restype = c_void_p
        context = c_void_p(mesa.OSMesaCreateContext(0x1908, None))
        mesa.OSMesaMakeCurrent(context, memory, 0x1401, 3, 2)
        mesa.glClearColor(*map(c_float, (0, 1, 0, 1)))
        mesa.glClear(0x4000)
        mesa.glReadPixels(0, 0, 3, 2, 0x1908, 0x1401, create_string_buffer(24))
        """)
    document = capture("--boundary", "read", "--", sys.executable, "fallback.py", env=FOREIGN)
    assert_pictures(document, [np.full((2, 3, 3), (0, 255, 0))])


@pytest.mark.parametrize("words, status, reason", [
    (client("reads", ways="whole,depth,rows"), "missing",
     "(it made 15 reads of pixels and 1 read that gives no picture; use --boundary read)"),
    (client("reads", signal=9), "crashed", "(it made 1 read of pixels; use --boundary read)"),
    (client("offscreen", frames=101), "missing",
     "(it made 100 or more glFinish calls, 100 or more glFlush calls and 100 or more debug groups; "
     "use --boundary finish)"),
    (["--frames", "0", *client("offscreen", frames=1, mark="a")], "missing",
     "1 debug group and 1 mark; use --boundary mark)"),
    (["--boundary", "read", *client("pattern", frames=2)], "missing",
     "(it made 2 swaps; use --boundary swap)"),
    (client("reads", ways="nothing"), "missing",
     "(it made no swap, read, glFinish, glFlush or Vulkan submission)"),
    (["--frames", "3", *client("reads", black="first")], "missing",
     "after 1 frame, before frame 3 (it made 1 swap and 1 read of pixels; use --boundary read)"),
])
def test_a_run_without_its_frames_says_what_the_program_did(words, status, reason):
    document = capture(*words, expect=1)
    assert document["status"] == status and document["reasons"][0].endswith(reason)


def test_a_black_frame_fails_only_if_the_program_never_draws_in_its_window():
    hidden = capture(*client("reads", black="first"), expect=1)
    assert hidden["status"] == "missing" and hidden["reasons"] == [
        "the frame is black, because the program draws off screen and never in its window "
        "(it made 1 swap and 1 read of pixels; use --boundary read)"]
    [warning] = capture(*client("reads", black="each"))["warnings"]
    assert "may have its picture elsewhere" in warning and not frame(0).any()
    assert capture("--frames", "1", *client("reads", black="each",
                                            ways="nothing,nothing"))["warnings"] == []


def test_the_hook_is_said_to_be_kept_out_only_if_it_was():
    def reason(*words):
        return capture("--", *words, env=FOREIGN, expect=1)["reasons"][0]

    Path("empty.c").write_text("int main(void) { return 0; }")
    subprocess.run([os.environ.get("CC", "cc"), "-static", "empty.c", "-o", "static"], check=True)
    assert reason("./static").endswith("it is statically linked, which keeps the hook out")
    assert "ran without the hook" in reason("sh", "-c", "./static; true")
    assert "ran without the hook" in reason("env", "-i", "/bin/true")
    assert reason("sh", "-c", "/bin/true; true").endswith("never made a GL or Vulkan context")


def vulkan(*flags, ways, command="capture", expect=0):
    output = ["-o", "out"] if command == "capture" else []
    document = run_json(command, *output, *flags, "--", BUILD / "tests/vulkan-headless",
                        *ways.split(), env={"VK_ICD_FILENAMES": LAVAPIPE, **SYNC_VALIDATION},
                        expect=expect)
    assert document["messages"] == []
    return document


def cleared(number):
    """What tests/vulkan/headless.c draws."""
    pixels = np.full((8, 12, 3), (10 * number, 50, 128))
    pixels[1, 2] = (255, 255, 0)
    return pixels


@needs_vulkan
def test_every_copy_to_the_host_ends_one_frame():
    document = vulkan(*READ_ALL, ways="buffer buffer2 integers pixel image resubmit batches "
                                      "timeline rectangle blit")
    assert_pictures(document, [*map(cleared, range(9)), cleared(9)[1:4, 1:6], cleared(10)[::-1]])
    assert vulkan(ways="buffer integers blit", expect=1)["reasons"][0].endswith(
        "(it made 2 copies of images to the host, 1 read that gives no picture and "
        "3 Vulkan submissions; use --boundary read)")
    assert "ran again" in vulkan(*READ_ALL, ways="twice", expect=2)["error"]
    assert vulkan("--boundary", "read", "--warmup", "1", "--count", "2", command="profile",
                  ways="buffer batches")["frames"] == 2


@needs_vulkan
def test_a_host_image_copy_ends_a_frame():
    offered = subprocess.run(["vulkaninfo"], capture_output=True, text=True, check=False,
                             env={**os.environ, "VK_ICD_FILENAMES": str(LAVAPIPE)}).stdout
    if "VK_EXT_host_image_copy" not in offered:
        pytest.skip("this lavapipe lacks VK_EXT_host_image_copy")
    assert_pictures(vulkan(*READ_ALL, ways="host host"), [cleared(0), cleared(1)])


@needs_vulkan
def test_frame_boundaries_are_offered_and_honoured():
    assert_pictures(vulkan("--frames", "all", ways="boundary boundary-pass boundary"),
                    [*map(cleared, range(3))])
    assert_pictures(vulkan(*READ_ALL, ways="boundary-copy boundary-copy"), [cleared(0), cleared(1)])
