"""`profile` on a stand-in GPU whose times are exact, and which tells when it is waited for."""
import json
import re
from pathlib import Path

import pytest

from profiling import by, counts, frames, profile, profile_text, slow_gpu

NESTED = ("+scene triangles +shadows triangles=4 - +light triangles=2 +sun triangles=3 - - "
          "+shadows triangles=6 - - triangles=4")


@pytest.mark.parametrize("api", ["gl", "es"])
def test_a_gpu_is_waited_for_only_after_the_last_frame(api):
    done = profile_text("--json", *frames(20, 0), *slow_gpu(NESTED, api))
    assert set(re.findall(r"waited after (\d+) frames", done.stderr)) == {"20"}
    found = json.loads(done.stdout)
    assert (found["timer"], found["samples"]["gpu_ms"]) == ("query", [20] * 20)
    assert [(each["path"], each["count"], each["gpu_ms"], each["self_ms"], each["mean_ms"],
             each["share"]) for each in found["passes"]] == [
        ("scene", 20, 16, 1, 16, 0.8), ("scene/shadows", 40, 10, 10, 5, 0.5),
        ("scene/light", 20, 5, 2, 5, 0.25), ("scene/light/sun", 20, 3, 3, 3, 0.15),
        ("window", 20, 4, 4, 4, 0.2)]


def test_percentiles_and_the_worst_frame():
    found = profile(*frames(100), *slow_gpu(
        "triangles triangles=500@0-1 triangles=9@10-15 triangles=10@14-15 triangles=30@15-15"))
    assert found["gpu_ms"] == {"mean": 2.04, "median": 1, "p95": 10, "p99": 20, "max": 50,
                               "worst_frame": 15, "total": 204, "run_medians_ms": [1]}
    assert found["fps"] == pytest.approx(1000 / found["frame_ms"]["mean"], rel=1e-3)


def test_time_before_the_first_draw_is_the_cpus_and_the_worst_frame_is_named():
    found = profile(*frames(5), "--real-time", *slow_gpu("+all sleep=100@4-4 triangles -"))
    samples = found["samples"]
    assert samples["gpu_ms"] == [1] * 5
    for clock in ("frame_ms", "cpu_ms"):
        times = dict(zip(samples["frame"], samples[clock]))
        assert times[4] >= 100
        assert found[clock]["worst_frame"] == max(times, key=times.get)


GPUS = {"eager": {}, "buffered": {"BUFFERED": 2}, "deferring": {"DEFER_WORK": 1}}
# Each pause is longer than the work before it, so the GPU runs dry.
PAUSES = ("draws=3 sleep=4 triangles=2 sleep=4 +a triangles sleep=4 draws=3 - sleep=4 "
          "triangles=3 sleep=4")


def pausing(count):
    """The stand-in sees no sleep on the stepped clock. The hook learns pauses in frames 1 and 2."""
    return ["--real-time", *frames(count, 3)]


@pytest.mark.parametrize("timer, gpu", [("query", "eager"), ("query", "buffered"),
                                        ("flush", "eager"), ("flush", "buffered"),
                                        ("flush", "deferring")])
def test_no_pause_of_the_programs_is_gpu_time(timer, gpu):
    found = profile(*pausing(10), "--timer", timer, *slow_gpu(PAUSES), env=GPUS[gpu])
    assert found["samples"]["gpu_ms"] == [12] * 10
    assert [each["gpu_ms"] for each in found["passes"]] == [8, 4]
    assert [each["gpu_ms"] for each in found["costliest_draws"]] == [3, 2] + [1] * 7
    assert found["cpu_ms"]["mean"] >= 20


@pytest.mark.parametrize("timer, gpu", [("query", "eager"), ("flush", "deferring")])
def test_nor_is_a_pause_that_comes_only_once(timer, gpu):
    found = profile(*pausing(3), "--timer", timer, "--draws", 0, *slow_gpu(
        "triangles=2 sleep=30@3-3 triangles sleep=30@4-4"), env=GPUS[gpu])
    assert found["samples"]["gpu_ms"] == [3] * 3


@pytest.mark.parametrize("gpu", ["eager", "buffered"])
def test_nor_is_a_pause_among_many_draws(gpu):
    found = profile(*pausing(2), "--draws", 0, *slow_gpu("draws=45 sleep=70 draws=30 sleep=70"),
                    env=GPUS[gpu])
    assert found["samples"]["gpu_ms"] == [75] * 2


@pytest.mark.parametrize("env, steps", [
    ({"DEFER_WORK": 1}, "triangles=4 sleep=20@3 triangles=3 sleep=20@3"),
    ({"NO_TIMESTAMPS": 1}, "triangles=4 sleep=20 triangles=3 sleep=20")])
def test_waiting_for_the_work_counts_all_of_it_and_no_pause(env, steps):
    found = profile(*frames(2, 3), "--timeline", "t.json", *slow_gpu(steps, "es"), env=env)
    events = json.loads(Path("t.json").read_text())["traceEvents"]
    lengths = [event["dur"] / 1000 for event in events if event.get("cat") == "frame"]
    assert len(lengths) == 2
    # These are real times, to which a busy machine can only add.
    for frame, gpu in zip(lengths, found["samples"]["gpu_ms"]):
        assert gpu >= 7 and frame - gpu >= 40


# The hook looks for llvmpipe's threads, which it has only on request if there is one processor.
# The shader cache has a thread that might run in a pause.
THREADED = {"DEFER_WORK": 1, "LP_NUM_THREADS": 2, "MESA_SHADER_CACHE_DISABLE": "true"}


def test_pauses_in_which_a_software_renderer_rests_cost_no_round_trip():
    done = profile_text("--json", *pausing(1), "--draws", 0, *slow_gpu(
        "triangles@0-0 " + "triangles=0@0-2 triangles@3 sleep=2 " * 20), env=THREADED)
    # A slow call, as on a busy machine, is followed by a wait too.
    assert done.stderr.count("waited after 3 ") < 10
    assert json.loads(done.stdout)["gpu_ms"]["mean"] >= 20


def test_what_it_does_in_a_pause_counts_and_is_waited_for_from_then_on():
    # From frame 3 on, the draw before the pause sets the renderer to work on the one before it.
    done = profile_text("--json", *pausing(3), "--draws", 0, *slow_gpu(
        "triangles@0-0 triangles=0@0-2 triangles=10@3 triangles sleep=12 triangles"),
        env={**THREADED, "BUFFERED": 1})
    assert min(json.loads(done.stdout)["samples"]["gpu_ms"]) >= 12
    assert done.stderr.count("waited after 5 ") >= 2


def test_waiting_for_a_processor_is_not_gpu_time():
    found = profile(*frames(1, 0), "--draws", 0, "--timeline", "t.json", *slow_gpu("triangles=5"),
                    env={**THREADED, "CROWDED": 100})
    events = json.loads(Path("t.json").read_text())["traceEvents"]
    [length] = [event["dur"] / 1000 for event in events if event.get("cat") == "frame"]
    assert 5 <= found["gpu_ms"]["mean"] <= length - 100


def test_a_copy_between_two_draws_is_gpu_time():
    found = profile(*frames(1), "--draws", 0, *slow_gpu("triangles rewrite=3 triangles"))
    assert [each["gpu_ms"] for each in found["passes"]] == [5]


def test_vertices_that_a_software_renderer_draws_in_a_change_of_state_are_gpu_time():
    found = profile(*frames(1, 0), "--draws", 0, *slow_gpu("immediate triangles"),
                    env={"DEFER_WORK": 1})
    assert found["gpu_ms"]["mean"] >= 21


def test_frames_that_the_timer_delays_are_timed_again_without_it():
    # The third and fourth runs also sleep, which shows whose lengths the frames got.
    script = ('echo run >>log; [ "$(grep -c run log)" -le 2 ] || more=sleep=300@2; '
              'exec "$@" $more 2>>log')
    program = slow_gpu("target=1 triangles=99@2 target=0 triangles sleep=20")[3:]
    found = profile(*frames(1), "--runs", 2, "--draws", 0, "--xvfb", "never", "--",
                    "sh", "-c", script, "sh", *program, env={"DEFER_WORK": 1})
    runs = Path("log").read_text().split("run")[1:]
    assert [run.count("waited after 2 ") for run in runs] == [2, 2, 1, 1]
    assert found["frames_timed_apart"] and min(found["samples"]["frame_ms"]) >= 420
    assert found["gpu_ms"]["mean"] >= 100 and found["fps"] <= 2.5


def test_work_that_a_software_renderer_puts_off_counts_for_its_own_pass():
    def pass_times(timer):
        found = profile(*frames(3), "--timer", timer,
                        *slow_gpu("+a triangles=40 - +b triangles=20 -"), env={"DEFER_WORK": 1})
        return found["timer"], [each["gpu_ms"] for each in found["passes"]]

    assert pass_times("flush") == ("flush", [40, 20])
    # This timer reads the real clock, to which a busy machine can only add.
    timer, (first, second) = pass_times("auto")
    assert timer == "finish" and first >= 40 and second >= 20


def test_bottleneck_tells_the_kinds_apart():
    found = profile(*frames(3), "--bottleneck", *slow_gpu(
        "+mesh triangles=10 - +shade fragments=2 - +both triangles=8 fragments - +idle error -"))
    assert [(each["name"], each["median_ms"], each.get("without_raster_ms"), each.get("bound"))
            for each in found["passes"]] == [
        ("mesh", 10, 10, "vertex"), ("shade", 20, 2, "fragment"), ("both", 18, 9, "mixed"),
        ("idle", 0, None, None)]
    assert found["bottleneck"] == {"median_ms": 48, "without_raster_ms": 21, "bound": "mixed"}


def test_each_call_is_timed_on_request():
    found = profile(*frames(2), "--time-calls",
                    *slow_gpu("triangles=9000 instances triangles=1000"))
    costliest = found["calls"][0]
    assert (costliest["call"], costliest["count"], costliest["total_ms"], costliest["mean_ms"]) == (
        "glDrawArrays", 4, 20000, 5000)


@pytest.mark.parametrize("group", ["light", "scene/light"])
def test_a_group_limits_every_figure(group):
    found = profile(*frames(3), "--group", group, *slow_gpu(
        "error warning +scene triangles=50 +light triangles=2 +sun triangles=6 read - - "
        "+lights triangles - -"))
    assert found["gpu_ms"]["mean"] == 8
    assert [(each["path"], each["depth"], each["share"]) for each in found["passes"]] == [
        ("scene/light", 0, 1), ("scene/light/sun", 1, 0.75)]
    assert (found["draws"], found["primitives"]) == (6, 24)
    assert counts(found["calls"])["glDrawArrays"] == 6
    assert counts(found["stalls"]) == {"glReadPixels": 3}
    assert found["performance_warnings"] == []


def test_a_group_that_never_ran_is_an_error():
    found = profile(*frames(1), "--group", "shadow", *slow_gpu(NESTED), expect=2)
    assert "did you mean 'shadows'" in found["error"]


def test_a_group_that_stays_open_across_frames():
    found = profile(*frames(3), "--boundary", "group:frame",
                    *slow_gpu("+a/b +frame triangles=2 - triangles +frame triangles=4 - -"))
    assert found["samples"]["gpu_ms"] == [2, 5, 2]
    assert [(each["name"], each["count"], each["total_ms"]) for each in found["passes"]] == [
        ("a/b", 2, 9), ("frame", 3, 8)]


def test_disjoint_frames_are_left_out_and_the_program_still_hears_of_them():
    done = profile_text("--json", *frames(10), "--budget", "mean-gpu-ms=99",
                        *slow_gpu("disjoint=2 +a triangles -", "es"), env={"DISJOINT_AT": 6},
                        expect=2)
    assert done.stderr.count("the program saw the disjoint flag") == 1
    found = json.loads(done.stdout)
    assert found["samples"]["gpu_ms"] == [1, 1, None, None, None, 1, 1, 1, 1, 1]
    assert (found["timed_frames"], found["passes"][0]["gpu_ms"]) == (7, 1)
    assert "too many frames have no GPU time" in found["error"]


def test_without_timestamps_the_work_is_waited_for():
    words, env = [*frames(1), *slow_gpu("triangles", "es")], {"NO_TIMESTAMPS": 1}
    assert profile(*words, env=env)["timer"] == "finish"
    assert "no timestamp queries" in profile("--timer", "query", *words, env=env, expect=2)["error"]


def test_budgets_hold_up_to_their_limit_and_no_further():
    program = [*frames(10), *slow_gpu("triangles=2 triangles=10@5-5 error@6-8 warning@7-7")]
    exact = {"mean-gpu-ms": 3, "p95-gpu-ms": 12, "stalls": 3, "performance-warnings": 1}
    for less, passed in ((0, True), (1, False)):
        limits = [f"--budget={name}={value - less}" for name, value in exact.items()]
        found = profile(*limits, *program, expect=0 if passed else 1)
        assert found["budget"] == [
            {"limit": name, "allowed": value - less, "measured": value, "passed": passed}
            for name, value in exact.items()]
        assert len(found["reasons"]) == 4 * less


@pytest.mark.parametrize("words, steps, message", [
    (["--no-api-checks", "--budget", "performance-warnings=0"], "triangles", "not heard"),
    (["--budget", "mean-gpu-ms=5"], "error", "no GPU work")])
def test_a_budget_that_cannot_be_measured_never_passes(words, steps, message):
    found = profile(*frames(2), *words, *slow_gpu(steps), expect=2)
    assert message in found["error"]
    assert (found["budget"][0]["measured"], found["budget"][0]["passed"]) == (None, False)


def test_baseline_weighs_each_change_against_the_noise():
    old = profile(*frames(2), "--runs", 3, *slow_gpu(
        "+up triangles=10 - +down triangles=10 - +same triangles=100 - +noisy triangles=10 - "
        "+gone triangles -"))
    assert old["frames"] == 6
    passes = by("name", old["passes"])
    assert passes["up"]["run_medians_ms"] == [10, 10, 10]
    passes["noisy"]["run_medians_ms"] = [7, 10, 13]
    Path("old.json").write_text(json.dumps(old))
    found = profile(*frames(2), "--baseline", "old.json", *slow_gpu(
        "+up triangles=15 - +down triangles=5 - +same triangles=102 - +noisy triangles=15 - "
        "+new triangles -"))
    assert found["runs"] == 5 and found["warnings"] == []
    assert [(row["name"], row.get("before_ms"), row.get("after_ms"), row["verdict"])
            for row in found["baseline"]["passes"]] == [
        ("up", 10, 15, "slower"), ("down", 10, 5, "faster"), ("same", 100, 102, "within-noise"),
        ("noisy", 10, 15, "within-noise"), ("new", None, 1, "new"), ("gone", 1, None, "gone")]
    assert found["baseline"]["gpu_ms"]["change_ms"] == 7


def test_single_runs_claim_nothing_about_noise():
    program = [*frames(1), *slow_gpu("+a triangles -")]
    Path("old.json").write_text(json.dumps({**profile(*program), "renderer": "other"}),
                                encoding="utf-8-sig")
    done = profile_text("--runs", 1, "--baseline", "old.json", *program)
    assert re.search(r"a +1.000 +1.000 +- +\+0.0% +noise unknown", done.stdout)
    assert "renderer was 'other'" in done.stderr and "--runs 5" in done.stderr


def test_timeline_and_report():
    name = '</script>"\\'
    found = profile(*frames(3), "--timeline", "out/t.json", "--report", "out/r.html",
                    *slow_gpu(f"+outer triangles '+{name}' triangles=2 - -"))
    events = json.loads(Path("out/t.json").read_text())["traceEvents"]
    slices = [event for event in events if event["ph"] == "X"]
    assert [event["name"] for event in slices if event["cat"] == "frame"] == [
        "frame 2", "frame 3", "frame 4"]
    assert [(event["name"], event["dur"]) for event in slices if event["cat"] == "gpu"] == [
        ("outer", 3000), (name, 2000)] * 3
    outer, inner = [event for event in slices if event["cat"] == "cpu"][:2]
    assert outer["ts"] <= inner["ts"] < inner["ts"] + inner["dur"] <= outer["ts"] + outer["dur"]
    assert {event["tid"] for event in slices} == {
        event["tid"] for event in events if event["name"] == "thread_name"}

    page = Path("out/r.html").read_text()
    data = re.search(r'<script[^>]* id="profile-data"[^>]*>(.*?)</script>', page, re.S)
    assert json.loads(data[1]) == found
    assert not re.search(r'\b(src|href)="(?!data:)', page)
