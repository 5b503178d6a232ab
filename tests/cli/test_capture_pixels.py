"""Every route to GL, and every kind of framebuffer, gives the pixels that were drawn."""
import subprocess

import numpy as np
import pytest

from capturing import (CLIENTS, FOREIGN, assert_frames, assert_pattern, built, capture, client,
                       files, frame, load_16_bits, pattern)
from harness import run_json

RGB10_A2, RGBA16, SRGB8_ALPHA8, RGBA8UI, DEPTH32F = 0x8059, 0x805B, 0x8C43, 0x8D7C, 0x8CAC
RGBA16F, RGBA32F = 0x881A, 0x8814
TARGET = {"width": 21, "height": 13}


def assert_depth(path):
    depth = load_16_bits(path)[:, :, 0]
    assert abs(depth[:2, :4] - 16384).max() <= 1
    assert (depth[2:] == 65535).all() and (depth[:, 4:] == 65535).all()


@pytest.mark.parametrize("options", [
    dict(system="glx", api="compat"), dict(system="glx", api="core"),
    dict(system="glx", single=1), dict(system="egl", samples=4),
    dict(system="egl", api="compat"), dict(system="egl", api="core"),
    dict(system="egl", api="es2"), dict(system="egl", api="es3"),
    dict(system="egl", damage="eglSwapBuffersWithDamageKHR"),
    dict(system="egl", damage="eglSwapBuffersWithDamageEXT"),
    dict(system="glx", thread=1), dict(api="es3"), dict(api="core"),
], ids=str)
def test_contexts(options):
    document = capture("--frames", "0-2,7", "--depth", *client("pattern", **options))
    assert [entry["index"] for entry in document["frames"]] == [0, 1, 2, 7]
    assert (document["messages"], document["readback"]) == ([], ["pbo"])
    assert_frames([0, 1, 2, 7])
    assert_depth("out/frame-000007.depth.png")


@pytest.mark.valgrind
@pytest.mark.parametrize("readback", ["deferred", "sync"])
def test_readback_methods(readback):
    document = capture("--frames", "1-4", "--readback", readback, "--alpha", *client("pattern"))
    assert document["readback"] == ["sync" if readback == "sync" else "pbo"]
    for index in range(1, 5):
        np.testing.assert_array_equal(frame(index, mode="RGBA"), pattern(index, alpha=True))


def test_context_without_pixel_buffers_is_read_synchronously():
    document = capture("--frames", "0-1", *client("pattern", api="es2"),
                       env={"MESA_GLES_VERSION_OVERRIDE": "2.0"})
    assert document["version"].startswith("OpenGL ES 2.0")
    assert (document["readback"], document["checks"]) == (["sync"], ["gl-debug-output"])
    assert_frames([0, 1])


@pytest.mark.parametrize("route", ["dlsym", "default", "eglGetProcAddress"])
def test_lookup_routes(route):
    capture("--frames", "3", "--", CLIENTS / "loader", route, env=FOREIGN)
    assert_frames([3])


@pytest.mark.parametrize("system", ["glx", "egl"])
@pytest.mark.parametrize("toolkit", [pytest.param(n, marks=built(n)) for n in ("glfw", "sdl2")])
def test_toolkits_and_their_clocks(toolkit, system):
    index = 26 if toolkit == "glfw" else 25  # GLFW presents a black frame as it makes the window
    document = capture("--frames", index, "--fps", "25", "--", CLIENTS / toolkit, system,
                       env=FOREIGN)
    assert (document["window_system"], document["warnings"]) == (system, [])
    assert_pattern(f"out/frame-{index:06}.png", 25, green=100)


@built("glfw")
def test_black_first_frame_gets_a_hint():
    [warning] = capture("--", CLIENTS / "glfw", "glx", env=FOREIGN)["warnings"]
    assert "frame 0 is black" in warning and not frame(0).any()


@built("epoxy")
def test_libepoxy():
    document = capture("--frames", "3", "--", CLIENTS / "epoxy", expect=1)
    assert [(m["kind"], m["frame"]) for m in document["messages"]] == [("error", 2)]
    assert_frames([3])


@pytest.mark.parametrize("system", ["glx", "egl"])
def test_resized_window(system):
    capture("--frames", "1-3", "--readback", "deferred",
            *client("pattern", system=system, resize=2))
    assert_frames([1])
    assert_frames([2, 3], width=51, height=40)


@pytest.mark.parametrize("api", ["core", "es3"])
def test_srgb_window_is_saved_as_stored(api):
    capture(*client("pattern", system="egl", api=api, srgb=1))
    assert abs(int(frame(0)[5, 5, 2]) - 188) <= 1  # 128/255, encoded


@pytest.mark.parametrize("words", [
    client("pattern", bits=10), client("pattern", bits=10, api="es3"),
    ["--boundary", "finish", *client("offscreen", format=RGB10_A2, api="es3")],
], ids=["desktop", "gles", "framebuffer"])
def test_ten_bits_are_saved_in_sixteen(words):
    capture(*words)
    samples = load_16_bits("out/frame-000000.png")
    assert samples[0, 0].tolist() == [65535, 65535, 0]
    assert samples[5, 5, 2] == round(514 * 65535 / 1023)  # 128/255 is 514 in ten bits


@pytest.mark.parametrize("options", [
    dict(format=RGBA16F), dict(format=RGBA32F, api="es3"), dict(format=RGBA16F, target_samples=4),
], ids=str)
def test_float_target_is_saved_as_exr(options):
    document = capture("--boundary", "finish", *client("offscreen", wild=1, **options))
    assert files(document) == ["frame-000000.exr"]
    for at, expected in (("0,0", [1, 1, 0, 1]), ("20,12", [1000.5, -2, "inf", 1])):
        assert run_json("inspect", "out/frame-000000.exr", "--at", at)["value"] == expected


def test_sixteen_bit_target():
    capture("--boundary", "finish", "--alpha", *client("offscreen", format=RGBA16))
    assert load_16_bits("out/frame-000000.png")[5, 5].tolist() == [0, 3 * 257, 128 * 257, 26214]


@pytest.mark.parametrize("boundary, green", [
    ("flush", 2), ("finish", 3), ("group:scene", 1), ("group:frame/scene", 1), ("group:frame", 4)])
def test_boundaries(boundary, green):
    capture("--boundary", boundary, "--frames", "0,2", *client("offscreen", system="none"))
    assert_frames([0, 2], green, **TARGET)


@pytest.mark.parametrize("options, version", [
    (dict(target_samples=4, api="core"), None), (dict(target_samples=4, api="es3"), None),
    (dict(texture="level"), None), (dict(texture="level", api="es3"), None),
    (dict(texture="level", api="es3"), "3.0"), (dict(texture="array", api="es3"), None),
    (dict(texture="multisample", target_samples=4, api="es3"), None),
    (dict(depth_format=DEPTH32F, api="es3"), None), (dict(format=SRGB8_ALPHA8), None),
], ids=str)
def test_framebuffer_objects(options, version):
    capture("--boundary", "finish", "--frames", "0-1", "--depth", *client("offscreen", **options),
            env={"MESA_GLES_VERSION_OVERRIDE": version})
    assert_frames([0, 1], 3, **TARGET)
    assert_depth("out/frame-000001.depth.png")


@pytest.mark.parametrize("words, cause", [
    (["--boundary", "finish", *client("offscreen", format=RGBA8UI)], "holds integers"),
    (["--depth", *client("pattern", depth=0)], "no depth buffer"),
    (client("offscreen", mark="../up"), "no slash"),
    (client("offscreen", mark="same", twice=2), "two frames"),
], ids=["integers", "depth", "name", "twice"])
def test_what_cannot_be_saved_is_an_error(words, cause):
    assert cause in capture(*words, expect=2)["error"]


@pytest.mark.parametrize("options, indices", [
    ([], [0, 1, 2]), (["--boundary", "mark"], [0, 1, 2]),
    (["--boundary", "mark", "--frames", "1"], [1])])
def test_named_frames(options, indices):
    document = capture(*options, *client("offscreen", mark="café #"))
    assert files(document) == [f"café # {index}.png" for index in indices]
    for index in indices:
        assert_pattern(f"out/café # {index}.png", index, 4, **TARGET)


@pytest.mark.parametrize("options", [{}, dict(api="es3", target_samples=4)], ids=str)
def test_library_reads_back_without_the_tool(options):
    subprocess.run(client("library", **options)[1:], check=True, timeout=120)
