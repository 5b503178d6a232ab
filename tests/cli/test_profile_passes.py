"""The passes that `profile` infers, and its single draws, on the stand-in GPU."""
import json
import re
import subprocess
from pathlib import Path

import pytest

from capturing import needs
from profiling import by, counts, frames, profile, profile_text, slow_gpu, workload

PLAIN = "64x64 RGBA8"
DEFERRED = ("target=10 triangles=3 target=12 triangles=5 target=1 blit=12 target=2 triangles=2 "
            "target=11 triangles target=0 triangles=4 read")
DEFERRED_PASSES = ["64x64 depth", f"{PLAIN} 4x", f"blit to {PLAIN}", f"{PLAIN} #2",
                   'light/"é" <map>', "window", "readback"]


def passes(found):
    return [(each["path"], each["count"], each["total_ms"]) for each in found["passes"]]


@pytest.mark.parametrize("api", ["gl", "core", "es"])
def test_passes_are_named_after_their_targets(api):
    found = profile(*frames(2), *slow_gpu(DEFERRED + " error", api))
    assert [each["name"] for each in found["passes"]] == DEFERRED_PASSES
    assert [each["gpu_ms"] for each in found["passes"]] == [3, 5, 0, 2, 1, 4, 0]
    assert all(each["inferred"] and each["depth"] == 0 for each in found["passes"])
    assert found["messages"] == []


@pytest.mark.parametrize("steps, expected", [
    pytest.param("target=1@0-0 clear@0-0 target=2 triangles", [(PLAIN, 4, 4)], id="start-up"),
    pytest.param("target=1@3-3 triangles=7@3-3 target=2 triangles",
                 [(PLAIN, 4, 4), ("transfers", 1, 0), (f"{PLAIN} #2", 1, 7)],
                 id="one frame has another before it"),
    pytest.param("target=1@2-2 triangles=7@2-2 target=2 triangles",
                 [("transfers", 1, 0), (f"{PLAIN} #2", 1, 7), (PLAIN, 4, 4)],
                 id="the one before it ends"),
    pytest.param("turns triangles", [(PLAIN, 4, 4)], id="two take turns"),
    pytest.param("target=1 triangles target=2 triangles=2 delete=1 delete=2 triangles=3",
                 [("transfers", 8, 0), (PLAIN, 4, 4), (f"{PLAIN} #2", 4, 8), ("window", 4, 12)],
                 id="made anew"),
    pytest.param("target=1 attach=2 triangles attach=3 triangles=2",
                 [(PLAIN, 4, 4), (f"{PLAIN} #2", 4, 8)], id="one framebuffer"),
    pytest.param("target=1 triangles target=0 target=1 upload triangles target=0 triangles=3 "
                 "target=1 upload triangles",
                 [(PLAIN, 8, 12), ("window", 4, 12), ("transfers", 4, 0)], id="visits"),
    pytest.param("target=1 resize=32@4-4 triangles",
                 [(PLAIN, 2, 2), ("transfers", 1, 0), ("32x32 RGBA8", 2, 2)], id="resized"),
    pytest.param("triangles +shadows target=10 triangles=2 target=1 triangles - triangles=4 "
                 "target=0 triangles",
                 [("window", 8, 8), ("shadows", 4, 12), (PLAIN, 4, 16)], id="partly labelled"),
])
def test_a_pass_keeps_its_name_from_frame_to_frame(steps, expected):
    assert passes(profile(*frames(4), "--draws", 0, *slow_gpu(steps))) == expected


@pytest.mark.parametrize("warm_up", [2, 3])
def test_a_budget_is_for_the_same_target_wherever_measuring_begins(warm_up):
    found = profile("--warmup", warm_up, "--count", 4, "--group", PLAIN, "--budget",
                    "mean-gpu-ms=5", *slow_gpu(
                        "target=1 triangles@2-2 triangles@6-6 target=2 triangles=20"), expect=1)
    assert [each["measured"] for each in found["budget"]] == [20]
    assert [each["gpu_ms"] for each in found["costliest_draws"]] == [20]


def test_only_a_pass_without_a_label_is_marked():
    found = profile(*frames(1), *slow_gpu("+a triangles - triangles"))
    assert [each.get("inferred") for each in found["passes"]] == [None, True]


def test_inferred_passes_serve_the_bottleneck_and_the_baseline():
    old = profile(*frames(2), "--runs", 2, *slow_gpu("target=1 triangles=9 target=2 fragments"))
    Path("old.json").write_text(json.dumps(old))
    # This build makes its objects in another order.
    found = profile(*frames(2), "--bottleneck", "--baseline", "old.json", "--runs", 2, *slow_gpu(
        "target=3 target=2 target=1 triangles=9 target=2 fragments=2"))
    assert [(each["name"], each["bound"]) for each in found["passes"]] == [
        (PLAIN, "vertex"), (f"{PLAIN} #2", "fragment")]
    assert [(each["name"], each["verdict"]) for each in found["baseline"]["passes"]] == [
        (PLAIN, "within-noise"), (f"{PLAIN} #2", "slower")]


def test_a_budget_can_be_for_one_inferred_pass():
    found = profile(*frames(2), "--group", PLAIN, "--budget", "mean-gpu-ms=2", "--budget",
                    "performance-warnings=0", *slow_gpu(
                        "target=1 triangles=3 warning target=2 triangles=50 +a warning=2 -"),
                    expect=1)
    assert [each["measured"] for each in found["budget"]] == [3, 2]
    assert [each["gpu_ms"] for each in found["costliest_draws"]] == [3]


def test_a_blit_is_not_left_to_wait_for_a_software_renderer():
    plain = "target=1 triangles=20 target=0 blit=1"
    for steps in (plain, f"+a {plain} -"):
        done = profile_text("--json", *frames(2), *slow_gpu(steps), env={"DEFER_WORK": 1})
        assert "a blit waited" not in done.stderr
        found = json.loads(done.stdout)
        assert found["passes"][0]["gpu_ms"] >= 20 and found["costliest_draws"][0]["gpu_ms"] > 0


def test_a_read_keeps_its_stall_and_the_drawing_its_time():
    found = profile(*frames(2), "--draws", 0, *slow_gpu("triangles=20 read"), env={"DEFER_WORK": 1})
    assert by("name", found["passes"])["window"]["gpu_ms"] >= 20
    assert found["stalls"][0]["total_ms"] >= 40 and found["cpu_ms"]["mean"] >= 20


@needs("apitrace")
def test_a_recording_has_the_programs_passes_and_draws():
    subprocess.run(["apitrace", "trace", "-a", "egl", "-o", "a.trace",
                    *map(str, workload(DEFERRED + " error", frames=4)[1:])],
                   check=True, capture_output=True)
    found = profile("--warmup", 2, "a.trace")
    # The replayer passes no labels on, unless it is debugging.
    assert [each["name"] for each in found["passes"]][:4] == DEFERRED_PASSES[:4]
    assert sorted(each["primitives"] for each in found["costliest_draws"]) == [1, 2, 3, 4, 5]
    assert not any("caller" in each for each in found["costliest_draws"])
    found = profile("--warmup", 2, "--group", "readback", "a.trace")
    assert counts(found["stalls"]) == {"glReadPixels": 2, "glGetError": 2}


@pytest.mark.valgrind
def test_draws_are_ranked_with_their_caller_program_and_size():
    found = profile(*frames(4), "--draws", 4, *slow_gpu(
        "+scene triangles=2 fragments=3 label triangles=5 immediate=6 - "
        "target=1 triangles=12@5-5 clear fragments"))
    draws = found["costliest_draws"]
    assert [(each["group"], each["index"], each["primitives"], each["gpu_ms"], each["median_ms"],
             each["share"]) for each in draws] == [
        ("scene", 1, 3, 30, 30, 0.6), (PLAIN, 0, 1, 10, 10, 0.2), ("scene", 2, 5, 5, 5, 0.1),
        (PLAIN, 0, 12, 3, 12, 0.06)]
    assert draws[3]["frame"] == 5
    assert draws[0]["program"] == '<b>sky\n"é"' and draws[2]["program"].isdigit()
    for each in draws:
        assert each["call"] == "glDrawArrays"
        assert re.match(r"draw_with \(.*steps.c:\d+", each["caller"])
        assert each["stack"][0] == each["caller"] and len(each["stack"]) == 3
        assert all(re.search(r"\.c:\d+", caller) for caller in each["stack"])


def draw_times(found):
    return [(each["gpu_ms"], each["median_ms"], each["share"]) for each in found["costliest_draws"]]


@pytest.mark.parametrize("steps, expected", [
    # A draw is heavy in two frames of five, or in one.
    ("triangles=21@2-2 triangles@3-4 triangles=21@5-5 triangles@6 +a draws -",
     [(9, 1, 0.9), (1, 1, 0.1)]),
    ("triangles=41@2-2 triangles@3 +a draws -", [(9, 1, 0.9), (1, 1, 0.1)]),
    # The other frames draw nothing.
    ("triangles=15@3-3 +a triangles=5@3-3 -", [(3, 15, 0.75), (1, 5, 0.25)])])
def test_a_draw_has_its_time_in_the_mean_frame(steps, expected):
    assert draw_times(profile(*frames(5), *slow_gpu(steps))) == expected


@pytest.mark.parametrize("others", [0, 1000])
def test_what_slows_only_the_draws_run_changes_no_rank_and_no_share(others):
    script = ('if mkdir ran; then more=triangles; else '
              'more="triangles=90@2-2 triangles@3 rewrite=50"; fi; exec "$@" $more')
    found = profile(*frames(3), "--draws", 1, "--xvfb", "never", "--", "sh", "-c", script,
                    "sh", *slow_gpu(f"+a triangles=3 draws={others} -")[3:])
    [draw] = found["costliest_draws"]
    # Up to 0.1 ms of what the frames gained is taken for the cost of timing a draw.
    assert draw["group"] == "a" and 2.9 <= draw["gpu_ms"] <= 3
    assert draw["share"] == pytest.approx(draw["gpu_ms"] / (4 + others), abs=1e-6)


def test_a_draw_is_known_again_when_others_come_and_go_and_it_grows():
    found = profile(*frames(3), *slow_gpu(
        "triangles@3-3 triangles=20@0-2 triangles=21@3-3 triangles=22@4-4 triangles=4"))
    assert [(each["primitives"], each["median_ms"]) for each in found["costliest_draws"]] == [
        (21, 21), (4, 4), (1, 1)]


def test_of_thousands_of_draws_the_costly_one_is_found_without_slowing_the_frame():
    done = profile_text("--json", *frames(3), *slow_gpu("draws=1500 triangles=9 draws=1500"),
                        env={"COUNT_STAMPS": 1})
    found = json.loads(done.stdout)
    assert found["samples"]["gpu_ms"] == [3009] * 3
    assert [(each["index"], each["gpu_ms"]) for each in found["costliest_draws"][:2]] == [
        (1500, 9), (0, 1)]
    # The draws' own run keeps its output to itself. A busy machine's pauses add a few.
    stamps = list(map(int, re.findall(r"(\d+) stamps", done.stderr)))
    assert len(stamps) == 5 and min(stamps) < 300


def test_the_draws_run_is_left_out_on_request_and_may_fail():
    script = 'mkdir ran && exec "$@"'
    program = ["--xvfb", "never", "--", "sh", "-c", script, "sh", *workload("triangles")[1:]]
    found = profile(*frames(1), "--draws", 0, *program)
    assert found["costliest_draws"] == found["warnings"] == []
    Path("ran").rmdir()
    found = profile(*frames(1), *program)
    assert found["costliest_draws"] == [] and "draws were not timed" in found["warnings"][0]


def test_the_text_shows_inferred_passes_and_draws():
    shown = profile_text(*frames(2), *slow_gpu("target=11 fragments label")).stdout
    assert re.search(r'light/"é" <map> +2 +10.000 .* inferred\n', shown)
    assert re.search(r'glDrawArrays +10.000 +100.0% +1  <b>sky "é"\n'
                     r'    draw 0 of light/"é" <map>, at draw_with .*\n      by \w+ ', shown)
