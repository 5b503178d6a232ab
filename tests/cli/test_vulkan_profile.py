"""`profile` on Vulkan programs."""
import re
from pathlib import Path

import pytest

from capturing import FOREIGN
from harness import BUILD, ROOT, run, run_json
from vulkan_support import CLIENT, LAVAPIPE, SYNC_VALIDATION, WORKLOAD, fake_driver, needs_vulkan

pytestmark = needs_vulkan

DRAWS = BUILD / "tests/vulkan-draws"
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
    assert [path for path, row in passes.items() if row.get("inferred")] == [PASSES[2]]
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
    result = profile("--bottleneck", "--budget", "stalls=0", "--", "vkcube", env=FOREIGN)
    [only] = result["passes"]
    assert (only["name"], only["count"], only["inferred"]) == ("render pass 1", 6, True)
    assert only["gpu_ms"] > 0 and result["frame_ms"]["median"] > 0
    assert (only["draws"], only["primitives"], result["draws"]) == (6, 6 * 12, 6)
    assert "bound" in only and result["messages"] == []
    [draw] = result["costliest_draws"]
    assert (draw["call"], draw["program"], draw["primitives"]) == ("vkCmdDraw", "pipeline 1", 12)
    assert "vkcube" in draw["caller"]


def draws(*words, flags=(), expect=0):
    return profile("--boundary", "mark", *flags, "--", DRAWS, *words, expect=expect)


def line_of(text):
    lines = Path(ROOT, "tests/vulkan/draws.c").read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if text in line]
    return f"draws.c:{number})"


def load_of(row):
    return [row[key] / 6 for key in ("draws", "primitives", "raster_calls", "dispatches")]


def test_a_render_pass_keeps_its_name_when_another_comes_and_goes_before_it():
    result = draws("shadow")
    assert {row["path"]: (row["count"], row["draws"]) for row in result["passes"]} == {
        "queue": (6, 6), "queue/render pass 1": (6, 6), "queue/render pass 1/inside": (6, 6),
        "queue/render pass 2": (3, 0)}
    assert [draw["group"] for draw in result["costliest_draws"]] == ["queue/render pass 1/inside"]


@pytest.mark.parametrize("scene, repeats", [("counts", 1), ("repeats", 3)])
def test_each_submission_counts_its_draws_in_their_passes(scene, repeats):
    result = draws(scene)
    loads = {row["path"]: load_of(row) for row in result["passes"]}
    # The first pass also clears.
    assert loads["queue/frame/world/render pass 1"] == loads["queue/frame/world"] == [6, 150, 7, 0]
    assert loads["queue/frame/render pass 1"] == [2 * repeats, 3 * repeats, 2 * repeats, 0]
    assert loads["queue/frame/physics"] == [0, 0, 0, 2]
    assert loads["queue"] == load_of(result)
    assert load_of(result) == [6 + 2 * repeats, 150 + 3 * repeats, 7 + 2 * repeats, 2]
    assert (result["uncounted_draws"], result["stalls"], result["messages"]) == (2 * 6, [], [])
    assert any("runs twice" in warning for warning in result["warnings"]) == (repeats > 1)


@pytest.mark.parametrize("flags", [[], ["--time-calls"]])
def test_single_draws_have_their_caller_pipeline_and_size(flags):
    result = draws("counts", flags=flags)
    assert result["messages"] == []
    found = {(row["group"], row["index"]): row for row in result["costliest_draws"]}
    assert len(found) == 8
    for group, index, call, primitives, program in [
            ("world/render pass 1", 0, "vkCmdDraw(commands, 7,", 10, 'walls "<b>"'),
            ("world/render pass 1", 1, "vkCmdDrawIndirect(", None, 'walls "<b>"'),
            ("world/render pass 1", 4, "vkCmdDrawIndexed(commands, 41,", 40, "pipeline 3"),
            ("render pass 1", 1, "vkCmdDraw(secondary, 6,", 2, "pipeline 7")]:
        row = found[f"queue/frame/{group}", index]
        assert row["call"] == call.split("(")[0] and row["caller"].endswith(line_of(call))
        assert (row.get("primitives"), row["program"]) == (primitives, program)
    assert all((row.get("gpu_ms", 0) > 0) == bool(flags) for row in result["calls"]
               if row["call"] in ("vkCmdDraw", "vkCmdBeginRendering"))


def test_the_run_for_single_draws_is_cut_short_where_there_are_many():
    result = draws("many", flags=["--no-api-checks", "--count", "30", "--draws", "1000"])
    assert (result["frames"], len(result["costliest_draws"])) == (30, 1000)
    assert max(row["frame"] for row in result["costliest_draws"]) < 2 + 10


def test_timestamps_in_multiview_passes_leave_room_for_each_view():
    result = draws("views")
    assert result["messages"] == []
    assert [row["count"] for row in result["passes"] if row["name"] == "eyes"] == [12, 12]


def test_waits_for_idleness_are_stalls_and_fail_their_budget():
    result = draws("small", "idle", flags=["--budget", "stalls=11"], expect=1)
    assert (result["failures"], result["budget"][0]["measured"]) == (["over-budget"], 12)
    stalls = {stall["call"]: stall for stall in result["stalls"]}
    for call, group in ("vkQueueWaitIdle", "queue"), ("vkDeviceWaitIdle", ""):
        [site] = stalls[call]["sites"]
        assert (site["group"], site["count"]) == (group, 6) and "VkFence" in stalls[call]["remedy"]
        assert site["caller"].endswith(line_of(call))


def test_one_wait_for_the_picture_that_ends_a_frame_is_no_stall():
    result = profile("--boundary", "read", "--", DRAWS, "read", "idle")
    assert [(row["call"], row["count"]) for row in result["stalls"]] == [("vkDeviceWaitIdle", 6)]


@pytest.mark.parametrize("way", ["semaphore", "event", "event-2", "twice"])
def test_the_time_that_the_program_keeps_the_gpu_waiting_is_not_gpu_time(way):
    # Each frame sleeps for 100 ms, and draws no pixel. Load would have to add as much to every one.
    # Vulkan once allowed an event to be set after the submission that waits for it.
    checks = ["--no-api-checks"] if "event" in way else []
    result = draws("small", way, flags=["--warmup", "1", "--count", "3", "--draws", "0", *checks])
    assert min(result["samples"]["frame_ms"]) >= 100 and result["messages"] == []
    assert min(result["samples"]["gpu_ms"]) < 90
    assert all(row["gpu_ms"] <= result["gpu_ms"]["mean"] + 0.001 for row in result["passes"])


def test_the_bottleneck_run_paints_at_most_one_pixel_in_any_way():
    done = run("profile", "--boundary", "mark", "--warmup", "1", "--count", "2", "--bottleneck",
               "--", DRAWS, "paint", env={"VK_ICD_FILENAMES": LAVAPIPE, **SYNC_VALIDATION},
               expect=0)
    counts = re.findall(r"painted: (\S+) (\d+)", done.stderr)
    assert len(counts) == 24 and {int(count) for _, count in counts[:12]} == {256 * 256}
    assert {how: count for how, count in counts[12:] if count != "1"} == {"clear-image": "0"}
    assert re.search(r"render pass 1 .*(-bound|mixed)", done.stdout)


def test_queues_without_timestamps_are_refused():
    result = profile("--", CLIENT, env=fake_driver("no-timestamps"), expect=2)
    assert "no timestamps" in result["error"]
