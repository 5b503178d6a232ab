"""Vulkan programs under `capture`: frames, validation, and what lavapipe alone cannot offer."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from capturing import FOREIGN
from harness import load, run, run_json
from vulkan_support import CLIENT, capture, fake_driver, needs_vulkan

pytestmark = needs_vulkan

FORMATS = {"RGBA8": 37, "RGBA8_SRGB": 43, "BGRA8": 44, "BGRA8_SRGB": 50, "A2R10G10B10": 58,
           "A2B10G10R10": 64, "RGBA16": 91, "RGBA16F": 97, "R5G6B5": 4}
# Freed memory is overwritten, so a use of it during exit cannot go unnoticed.
UNTIDY = {**FOREIGN, "MALLOC_PERTURB_": "165"}


def painted(frame, window=0, size=(33, 20), green=0.125):
    """What the client draws, from 0 to 1."""
    picture = np.full((size[1], size[0], 4), (frame / 16, 0.25 + window / 2, 0.75, 0.5))
    picture[1:4, 2:7] = (1, green, 0, 1)
    return picture


def assert_shows(name, expected, channels=3):
    actual = load(Path("out", name)).astype(float)
    assert actual.shape == expected.shape
    assert np.abs(actual - expected * 255)[..., :channels].max() < 1


def files(result):
    return sorted(frame["file"] for frame in result["frames"])


def srgb(linear):
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def pixel(name, x, y):
    return run_json("inspect", Path("out", name), "--at", f"{x},{y}")["value"]


def test_vkcube_passes_and_repeats_byte_for_byte():
    for folder in "ab":
        result = run_json("capture", "-o", folder, "--frames", "0,5", "--", "vkcube", expect=0,
                          env=FOREIGN)
    assert (result["api"], result["messages"]) == ("vulkan", [])
    assert "vulkan-validation" in result["checks"]
    first, later = (Path("a", name).read_bytes() for name in files(result))
    assert [first, later] == [Path("b", name).read_bytes() for name in files(result)]
    assert first != later
    assert len(np.unique(load("a/frame-000000.png").reshape(-1, 4), axis=0)) > 100


def test_vkcube_with_forced_errors_fails_with_their_vuids():
    result = run_json("capture", "-o", "out", "--", "vkcube", "--force_errors", expect=1,
                      env=FOREIGN)
    assert any(m["kind"] == "error" and m["text"].startswith("VUID-") for m in result["messages"])


@pytest.mark.parametrize("words", [[], ["wait_on_host=1", "frames=1"]])
def test_each_frame_holds_its_own_pixels(words):
    result = capture("--frames", "0" if words else "0-4,7", program=words)
    for frame in result["frames"]:
        assert_shows(frame["file"], painted(frame["index"]))
    assert len(result["frames"]) == (1 if words else 6)
    assert load("out/frame-000000.png")[..., 3].min() == 255


@pytest.mark.parametrize("readback", ["deferred", "sync"])
def test_the_two_staging_buffers_never_mix_up_frames(readback):
    capture("--frames", "0-7", "--readback", readback)
    for frame in range(8):
        assert_shows(f"frame-00000{frame}.png", painted(frame))


def test_frames_are_numbered_on_across_exec():
    capture("--frames", "0-3", "--readback", "deferred", program=["windows=2", "exec_at=2"])
    for frame in range(4):
        assert_shows(f"frame-00000{frame}.png", painted(frame))
        assert_shows(f"frame-00000{frame}.surface-1.png", painted(frame, 1, size=(43, 20)))


def test_a_suite_gates_a_vulkan_program():
    Path("pixinspect.yml").write_text(
        f'tests:\n  - name: app\n    capture: ["{CLIENT}", "{{env:CHANGE=none}}"]\n'
        "    frames: [2]\n")

    def status(expect, **env):
        [result] = run_json("test", expect=expect, env=env)["results"]
        return result["status"]

    assert status(1) == "new"
    run("approve", "--all", expect=0)
    assert status(0) == "identical"
    assert status(1, CHANGE="blue_quarters=2") == "different"
    assert status(1, CHANGE="mistake_from=1") == "api-error"


def test_alpha_is_kept_on_request():
    capture("--alpha")
    assert_shows("frame-000000.png", painted(0), channels=4)


@pytest.mark.parametrize("name, fake", [("BGRA8_SRGB", False), ("RGBA8_SRGB", True),
                                        ("RGBA8", True)])
def test_eight_bit_formats(name, fake):
    capture("--frames", "3", program=[f"format={FORMATS[name]}"], env=fake and fake_driver())
    assert_shows("frame-000003.png", srgb(painted(3)) if "SRGB" in name else painted(3))


@pytest.mark.parametrize("name, steps", [("A2R10G10B10", 1023), ("A2B10G10R10", 1023),
                                         ("RGBA16", 65535)])
def test_deep_formats_are_saved_at_sixteen_bits(name, steps):
    capture("--frames", "3", program=[f"format={FORMATS[name]}"], env=fake_driver())
    for x, y in (0, 0), (2, 1):
        expected = np.round(painted(3)[y, x, :3] * steps) / steps * 65535
        assert pixel("frame-000003.png", x, y)[:3] == pytest.approx(expected, abs=1)


def test_half_floats_keep_values_above_one():
    result = capture("--frames", "3", program=[f"format={FORMATS['RGBA16F']}", "blue_quarters=10"],
                     env=fake_driver())
    assert pixel(files(result)[0], 0, 0)[:3] == [3 / 16, 0.25, 2.5]


def test_frames_go_on_counting_across_a_new_swapchain():
    capture("--frames", "0-5", program=["resize_at=3"])
    for frame in range(6):
        size = (71, 40) if frame >= 3 else (33, 20)
        assert_shows(f"frame-00000{frame}.png", painted(frame, size=size))


def test_two_swapchains_in_one_presentation():
    assert len(capture("--frames", "1-4", program=["windows=2"])["frames"]) == 8
    for frame in range(1, 5):
        assert_shows(f"frame-00000{frame}.png", painted(frame))
        assert_shows(f"frame-00000{frame}.surface-1.png", painted(frame, 1, (43, 20)))


@pytest.mark.parametrize("words", [["present_family=1"], ["present_family=2", "shared=1"]],
                         ids=["transfer queue", "queue that only presents"])
def test_a_present_queue_of_another_family(words):
    capture("--frames", "0-6", "--until-exit", program=words, env=fake_driver())
    for frame in range(7):
        assert_shows(f"frame-00000{frame}.png", painted(frame))


@pytest.mark.parametrize("tidy", [0, 1])
def test_frames_in_flight_survive_the_end_of_the_program(tidy):
    result = capture("--frames", "all", "--readback", "deferred",
                     program=["frames=3", f"tidy={tidy}"], env=None if tidy else UNTIDY)
    assert files(result) == [f"frame-00000{frame}.png" for frame in range(3)]
    assert_shows("frame-000002.png", painted(2))


@pytest.mark.parametrize("fault, words, cause", [
    ("no-transfer", [], "does not allow copies"),
    ("lost", [], "device was lost"),
    ("", [f"format={FORMATS['R5G6B5']}"], "VkFormat 4 cannot be captured")])
def test_a_frame_that_cannot_be_read_is_never_a_pass(fault, words, cause):
    assert cause in capture(program=words, env=fake_driver(fault), expect=2)["error"]


def test_a_swapchain_keeps_its_covered_pixels_and_its_present_mode():
    done = run("capture", "-o", "out", "--", CLIENT, env=fake_driver(), expect=0)
    assert "swapchain: mode 2, whole\n" in done.stderr


@pytest.mark.parametrize("words, count", [(["windows=2"], 2), (["wait_on_host=1"], 1)])
def test_a_presentation_keeps_the_programs_semaphores_or_gets_one(words, count):
    done = run("capture", "-o", "out", "--", CLIENT, *words, env=fake_driver(), expect=0)
    assert f"presentation: {count} semaphores\n" in done.stderr


def test_the_clock_steps_once_a_frame():
    capture("--frames", "6", "--fps", "10", program=["clock=1"])
    assert_shows("frame-000006.png", painted(6, green=0.6))


def test_a_mistake_is_counted_once_with_its_frame_and_labels():
    result = capture("--frames", "15", program=["mistake_from=2", "frames=16"], expect=1)
    [message] = result["messages"]
    assert message["text"].startswith("VUID-vkCmdSetLineWidth-lineWidth-00788: ")
    assert (message["kind"], message["frame"], message["count"]) == ("error", 2, 14)
    assert message["group"] == "world/water"


def test_a_mistake_can_be_allowed_by_its_vuid():
    capture("--allow-message", "lineWidth-00788", program=["mistake_from=0"], quiet=False)


def test_a_warning_fails_the_run():
    env = {"VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT"}
    result = capture(env=env, expect=1)
    assert any("BestPractices" in message["text"] for message in result["messages"])


def test_objects_left_at_the_end_are_reported():
    result = capture("--until-exit", program=["leak=1"], expect=1)
    assert any("VUID-vkDestroyDevice-device-" in message["text"] for message in result["messages"])


def test_missing_validation_is_an_error_unless_waived():
    env = {"VK_LAYER_PATH": Path.cwd()}
    assert "vulkan-validationlayers" in capture(env=env, expect=2)["error"]
    assert "vulkan-validation" not in capture("--no-api-checks", env=env)["checks"]
    assert_shows("frame-000000.png", painted(0))


def test_gl_only_boundaries_are_refused():
    assert "covers GL only" in capture("--boundary", "finish", expect=2)["error"]


def test_named_frames_need_no_swapchain():
    result = capture("--boundary", "mark", "--frames", "all", program=["windows=0", "frames=3"])
    assert files(result) == ["shot-0.png", "shot-1.png", "shot-2.png"]
    for frame in range(3):
        assert_shows(f"shot-{frame}.png", painted(frame))


@pytest.mark.parametrize("misuse, cause", list(enumerate(
    ["size field", "no name", "no queue", "no image", "no layout", "0x20"], start=1)))
def test_a_bad_named_frame_is_refused(misuse, cause):
    result = capture("--boundary", "mark", program=["windows=0", f"misuse={misuse}"], expect=2)
    assert cause in result["error"]


def test_marking_does_nothing_outside_a_capture():
    done = subprocess.run([CLIENT, "windows=0", "frames=1"], capture_output=True, text=True,
                          env={**os.environ, **FOREIGN})
    assert (done.returncode, done.stdout) == (0, "mark gave 0\n")


def test_gl_on_zink_is_captured_once():
    zink = {"LIBGL_ALWAYS_SOFTWARE": "1", "MESA_LOADER_DRIVER_OVERRIDE": "zink", **FOREIGN}
    result = run_json("capture", "-o", "out", "--frames", "0,2", "--", "glxgears", env=zink,
                      expect=0)
    assert "zink" in result["renderer"] and result["api"] != "vulkan"
    assert files(result) == ["frame-000000.png", "frame-000002.png"]
    assert "vulkan-validation" not in result["checks"]


def test_gl_needs_no_vulkan_driver():
    run("capture", "-o", "out", "--", "glxgears", expect=0,
        env={"VK_ICD_FILENAMES": "none.json", **FOREIGN})


@pytest.mark.parametrize("env, status, package", [
    ({}, "ok", None),
    ({"VK_ICD_FILENAMES": "none.json"}, "missing", "mesa-vulkan-drivers"),
    ({"VK_LAYER_PATH": "none"}, "missing", "vulkan-validationlayers")])
def test_doctor_covers_vulkan(env, status, package):
    checks = run_json("doctor", expect=0, env={"PATH": "/nowhere", **env})["checks"]
    [row] = [row for row in checks if row["name"] == "Vulkan"]
    assert (row["status"], row.get("package")) == (status, package)
    assert ("vulkan-validation" in row.get("checks", [])) == (status == "ok")
