"""`profile` and `blame` on Vulkan programs."""
import re

import pytest

from capturing import FOREIGN
from harness import run, run_json
from vulkan_support import CLIENT, LAVAPIPE, SYNC_VALIDATION, WORKLOAD, fake_driver, needs_vulkan

pytestmark = needs_vulkan

PASSES = ["frame", "frame/heavy", "frame/heavy/render pass 1", "frame/light",
          "frame/light/overlay", "frame/light/overlay/icons"]


def profile(*words, env=None, expect=0):
    return run_json("profile", "--warmup", "2", "--count", "6", *words, expect=expect,
                    env={"VK_ICD_FILENAMES": LAVAPIPE, **SYNC_VALIDATION, **(env or {})})


@pytest.mark.parametrize("words", [[], ["span"]])
def test_labels_and_render_passes_nest_and_add_up(words):
    result = profile("--boundary", "mark", "--", WORKLOAD, *words, env=words and fake_driver())
    passes = {row["path"]: row for row in result["passes"]}
    assert sorted(passes) == PASSES
    assert {row["count"] for row in passes.values()} == {6}
    time = {path: row["gpu_ms"] for path, row in passes.items()}
    for path in time.keys() - {"frame"}:
        assert 0 < time[path] <= time[path.rsplit("/", 1)[0]]
    assert result["messages"] == []
    assert time["frame"] == pytest.approx(result["gpu_ms"]["mean"], rel=0.01)
    assert time["frame/heavy"] + time["frame/light"] <= time["frame"] * 1.01
    assert result["gpu_ms"]["mean"] <= result["frame_ms"]["mean"]


@pytest.mark.parametrize("command", ["vkCmdEndRendering2KHR", "vkCmdEndRendering2EXT"])
def test_the_newer_commands_end_a_pass(command):
    result = profile("--no-api-checks", "--boundary", "mark", "--", WORKLOAD, command,
                     env=fake_driver())
    assert {row["path"]: row["count"] for row in result["passes"]} == dict.fromkeys(PASSES, 6)


IMMEDIATE, MAILBOX, FIFO = range(3)


@pytest.mark.parametrize("fault, switch, mode", [
    ("", 0, IMMEDIATE), ("no-immediate", 0, MAILBOX), ("only-fifo", 0, FIFO),
    ("", 1, IMMEDIATE), ("", 2, IMMEDIATE)])
def test_vertical_sync_is_off_where_the_surface_allows(fault, switch, mode):
    # The client names its modes without the extension, which older drivers lack.
    flags = ["--no-api-checks"] if switch else []
    done = run("profile", "--warmup", "1", "--count", "2", *flags, "--", CLIENT,
               f"switch_modes={switch}", env=fake_driver(fault), expect=0)
    assert re.findall("swapchain: (.*)", done.stderr) == [f"mode {mode}, whole"]


def test_everything_is_freed_when_the_program_ends_first():
    result = profile("--", CLIENT, "frames=5", expect=1)
    assert (result["failures"], result["messages"]) == (["missing"], [])


def test_vkcube():
    result = profile("--", "vkcube", env=FOREIGN)
    [only] = result["passes"]
    assert (only["name"], only["count"]) == ("render pass 1", 6)
    assert only["gpu_ms"] > 0 and result["frame_ms"]["median"] > 0


def test_queues_without_timestamps_are_refused():
    result = profile("--", CLIENT, env=fake_driver("no-timestamps"), expect=2)
    assert "no timestamps" in result["error"]


def test_blame_covers_gl_only():
    result = run_json("blame", "--frame", "0", "--at", "1,1", "--", CLIENT, expect=2)
    assert "covers GL only" in result["error"]
