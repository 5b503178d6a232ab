"""`profile`'s GPU memory, and its budgets. The sizes are worked out by hand."""
import re
import subprocess
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, needs
from harness import BUILD, run, run_json
from profiling import by, frames, profile, profile_text
from vulkan_support import LAVAPIPE, SYNC_VALIDATION, needs_vulkan

HOARDER = CLIENTS / "hoarder"
NO_GROWTH = ["--budget", "gpu-growth-bytes=0", "--budget", "gpu-growth-objects=0"]
TEXTURE = 16 * 16 * 4  # the one that is leaked


def hoarder(scenes, api="gl"):
    return ["--draws", 0, "--xvfb", "never", "--", HOARDER, api, *scenes.split()]


def sizes(memory):
    return {each.get("label"): each["bytes"] for each in memory["largest"]}


def growth(found):
    return found["memory"]["growth_bytes"], found["memory"]["growth_objects"]


@pytest.mark.parametrize("api", ["gl", "es"])
def test_each_shape_of_texture_has_its_size(api):
    memory = profile(*frames(2), *hoarder("shapes", api))["memory"]
    expected = {"mipmaps": 4 * (64 + 16 + 4 + 1), "two levels": 4 * (256 + 64),
                "cube": 6 * 4 * (16 + 4 + 1), "layers": 5 * 4 * (10 * 6 + 5 * 3),
                "volume": 8 * 4 * 4 + 4 * 2 * 2 + 2, "samples": 4 * 4 * 15, '<shrunk> "é"': 4 * 9,
                "colour": 4 * 49, "depth": 4 * 4 * 49, "uniforms": 1000}
    assert sizes(memory) == expected
    assert list(sizes(memory).values()) == sorted(expected.values(), reverse=True)
    assert memory["bytes"] == memory["peak_bytes"] == sum(expected.values())
    assert memory["targets"] == {"count": 2, "bytes": 5 * 4 * 49}
    assert (memory["buffers"], memory["textures"]["count"]) == ({"count": 1, "bytes": 1000}, 7)
    layers = by("label", memory["largest"])["layers"]
    assert layers["description"] == "texture 4, 10x6x5 RG16F, 2 levels"
    assert layers["stack"][0].startswith("shapes (") and "hoarder.c:" in layers["stack"][0]


def test_each_kind_of_format_has_its_size():
    largest = profile(*frames(2), *hoarder("formats", "es"))["memory"]["largest"]
    assert {each["description"].split()[-1]: each["bytes"] for each in largest} == {
        "RGB8": 400, "RGB565": 200, "R11F_G11F_B10F": 400, "RGBA32UI": 1600, "SRGB8_ALPHA8": 400,
        "DEPTH32F_STENCIL8": 800, "COMPRESSED_RGB8_ETC2": 9 * 8, "RGBA": 1600,
        "COMPRESSED_RGBA8_ETC2_EAC": 9 * 16, "COMPRESSED_RGBA_ASTC_8x5": 4 * 16}


def test_the_other_ways_to_make_storage_count():
    assert sizes(profile(*frames(2), *hoarder("desktop"))["memory"]) == {
        "direct cube": 6 * 8 * (16 + 4), "direct buffer": 777, "rows": 5 * 2 * (4 + 2 + 1),
        "extension": 2 * 36, None: 4 * 5, "automatic": 2 * (8 + 2 + 1), "blocks": 32 + 8,
        "copy": 4 * 6}


def test_storage_lives_as_long_as_gl_keeps_it():
    assert sizes(profile(*frames(2), *hoarder("lifetimes"))["memory"]) == {
        "kept by a framebuffer": 4, "kept by a view": 64, "kept vertices": 5, "kept indices": 6,
        "kept by a sharing context": 144}


@pytest.mark.parametrize("api", ["gl", "es"])
def test_a_texture_leaked_every_frame_fails_and_names_its_maker(api):
    found = profile(*frames(20), *NO_GROWTH, *hoarder("churn leak", api), expect=1)
    assert (found["status"], growth(found)) == ("over-budget", (TEXTURE, 1))
    assert found["memory"]["textures"] == {"count": 22, "bytes": 22 * TEXTURE}
    assert [each["passed"] for each in found["budget"]] == [False, False]
    assert re.search(r"the most is made at fill .*, by square .*, by leak ", found["reasons"][0])
    growing, = found["memory"]["growing"]
    assert (growing["label"], growing["growth_bytes"]) == ("leaked", TEXTURE)
    assert [call.split()[0] for call in growing["stack"]] == ["fill", "square", "leak", "main"]


@pytest.mark.parametrize("beside", ["", "batches orphan replace", "unload"])
def test_a_seldom_leak_is_not_hidden_by_other_memory(beside):
    found = profile(*frames(40), *NO_GROWTH, *hoarder(f"leak-seldom {beside}"), expect=1)
    assert growth(found) == (TEXTURE / 10, 0.1)


@pytest.mark.parametrize("scene, objects", [("leak-beside-level", 1), ("leak-in-batches", 1 / 8)])
def test_a_leak_is_not_hidden_by_what_its_own_caller_frees(scene, objects):
    found = profile(*frames(42), *NO_GROWTH, *hoarder(scene), expect=1)
    assert growth(found) == pytest.approx((TEXTURE * objects, objects), rel=0.1)
    assert found["memory"]["growing"][0]["stack"][2].startswith(scene.replace("-", "_"))


@pytest.mark.parametrize("count", [20, 31])
@pytest.mark.parametrize("scenes", ["churn replace unload", "batches", "orphan"])
def test_what_comes_and_goes_is_no_growth(scenes, count):
    found = profile(*frames(count), *NO_GROWTH, *hoarder(scenes))
    assert growth(found) == (0, 0) and found["memory"]["growing"] == []


def test_the_peak_includes_what_lives_within_a_frame():
    peak = 4 * 12 * 12 + 99
    found = profile(*frames(5), "--budget", f"peak-gpu-memory-mb={(peak - 1) / 1e6}",
                    *hoarder("churn"), expect=1)
    assert (found["memory"]["bytes"], found["memory"]["peak_bytes"]) == (0, peak)
    profile(*frames(5), "--budget", f"peak-gpu-memory-mb={peak / 1e6}", *hoarder("churn"))


def test_a_run_that_the_ledger_has_slowed_is_not_the_timed_one():
    """The ledger's cost is reckoned as 9 ms a frame, which is a hundredth of nearly a second."""
    script = ('[ "$PIXINSPECT_PROFILE_FRAMES_ONLY" ] ||'
              f' echo "$PIXINSPECT_PROFILE_GPU_MEMORY" >>runs; exec {HOARDER} gl "$@"')
    for scenes, runs in ([], ["1"]), (["stream"], ["1", ""]):
        found = profile(*frames(50), *hoarder("")[:5], "sh", "-c", script, "sh", *scenes,
                        env={"mesa_glthread": "false"})
        assert Path("runs").read_text().splitlines() == runs
        assert (found["frames"], found["memory"]["growth_objects"]) == (50, 0)
        Path("runs").unlink()


def test_the_first_frame_is_no_growth():
    assert growth(profile(*frames(3, warmup=0), *hoarder("shapes leak"))) == (TEXTURE, 1)
    found = profile(*frames(1, warmup=0), *NO_GROWTH, *hoarder("leak"), expect=2)
    assert "needs a frame after the program's first" in found["error"]


@pytest.mark.parametrize("limit, scenes, status", [
    ("peak-gpu-memory-mb=9", "unsized-once", 2), ("peak-gpu-memory-mb=0", "unsized-once leak", 1),
    ("gpu-growth-bytes=0", "unsized-once", 0), ("gpu-growth-bytes=0", "unsized", 2),
    ("gpu-growth-objects=0", "unsized", 1)])
def test_an_unknown_size_lets_no_budget_pass(limit, scenes, status):
    found = profile(*frames(3), "--budget", limit, *hoarder(scenes), expect=status)
    assert found["memory"]["unsized"] > 0
    assert status < 2 or "size of some objects is not known" in found["error"]


def test_the_text_shows_the_memory():
    text = profile_text(*frames(4), *hoarder("shapes leak unsized-once")).stdout
    assert "GPU memory: 12.2 kB, and 12.2 kB at its peak" in text
    assert "The size of 1 of these is not known" in text
    assert "1.5 kB  layers: texture 4" in text
    assert "It grows by 1.02 kB and 1 object a frame" in text and "by leak (" in text


def test_a_suite_catches_a_leak():
    Path("pixinspect.yml").write_text("version: 1\ntests:\n" + "".join(
        f"  - {{name: {scene}, capture: {HOARDER} gl {scene}, xvfb: never, count: 20,\n"
        "     frames: 0, budget: {gpu-growth-bytes: 0}}\n" for scene in ("churn", "leak")))
    found = run_json("test", expect=1, env={**NO_DISPLAY, **FOREIGN})
    assert {each["name"]: "over-budget" in each["failures"] for each in found["results"]} == {
        "churn/frame-000000": False, "leak/frame-000000": True}
    assert "1024.00 more bytes" in run("test", "leak", expect=1, env=FOREIGN).stdout


@needs("apitrace")
def test_a_recording_has_its_programs_memory():
    subprocess.run(["env", "FRAMES=8", "apitrace", "trace", "-a", "egl", "-o", "a.trace", HOARDER,
                    "gl", "leak"], check=True, capture_output=True)
    found = profile("--warmup", 2, *NO_GROWTH, "a.trace", expect=1)
    assert growth(found) == (TEXTURE, 1) and found["memory"]["bytes"] == 8 * TEXTURE
    assert found["memory"]["growing"][0]["stack"] == []
    assert "none of its program's heap" in profile("--heap", "a.trace", expect=2)["error"]


def vulkan(*words, expect):
    found = profile(*frames(5), *NO_GROWTH, "--draws", 0, "--xvfb", "never", "--boundary", "mark",
                    "--", BUILD / "tests/vulkan-hoarder", *words, expect=expect,
                    env={"VK_ICD_FILENAMES": LAVAPIPE, **SYNC_VALIDATION,
                         **(FOREIGN if words else {})})
    assert found["messages"] == []
    return found


@needs_vulkan
def test_vulkan_counts_the_programs_objects_once():
    memory = vulkan(expect=0)["memory"]
    assert [memory[kind] for kind in ("targets", "textures", "buffers")] == [
        {"count": 1, "bytes": size} for size in (128 * 64 * 4, 64 * 64 * 4, 8192)]
    assert memory["device_memory"] == {"count": 3, "bytes": memory["bytes"]}
    assert (memory["bytes"], memory["peak_bytes"]) == (57344, 57344 + 32 * 32 * 4)
    assert memory["largest"][0]["label"] == "picture"


@needs_vulkan
@pytest.mark.parametrize("fault, kinds, maker", [
    ("leak", {"texture", "device-memory"}, "make_image"),
    ("leak-unbound", {"buffer"}, "make_unbound_buffer")])
def test_a_vulkan_leak_fails(fault, kinds, maker):
    found = vulkan(fault, expect=1)
    assert growth(found) == (4096, 1)
    assert {each["kind"] for each in found["memory"]["growing"]} == kinds
    assert all(any(maker in call for call in each["stack"])
               for each in found["memory"]["growing"])
