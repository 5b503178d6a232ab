"""`profile` on a real driver: what is counted. Times are tested on the stand-in GPU."""
import json
import os
import subprocess
from pathlib import Path

import pytest

from capturing import ES2GEARS, needs
from harness import run
from profiling import by, counts, frames, profile, profile_text, workload

NESTED = "+scene clear +shadows triangles=5 - +light triangles=2 +sun instances=4 - - -"


@pytest.mark.parametrize("api", ["gl", "core", "es"])
def test_passes_calls_and_primitives_are_counted(api):
    found = profile(*frames(4), *workload(NESTED + " triangles", api))
    assert (found["frames"], found["warmup"], found["status"]) == (4, 2, "profiled")
    assert found["samples"]["frame"] == [2, 3, 4, 5]
    assert [(each["path"], each["depth"], each["count"], each["draws"], each["primitives"])
            for each in found["passes"]] == [
        ("scene", 0, 4, 12, 60), ("scene/shadows", 1, 4, 4, 20), ("scene/light", 1, 4, 8, 40),
        ("scene/light/sun", 2, 4, 4, 32), ("window", 0, 4, 4, 4)]
    assert (found["draws"], found["primitives"]) == (16, 64)
    # The hook's own waits, queries and error checks are not among them.
    assert counts(found["calls"]) == {
        "glClear": 4, "glDrawArrays": 12, "glDrawElementsInstanced": 4, "glUseProgram": 16}
    assert found["stalls"] == found["performance_warnings"] == found["warnings"] == []


@pytest.mark.valgrind
def test_draws_whose_arguments_do_not_give_their_size():
    found = profile(*frames(2, 1), *workload(
        "+multi multi - +list list=7 - +immediate immediate=3 immediate=2 triangles=100 "
        "immediate=4 - +restart restart=2 -"))
    assert {each["name"]: (each["draws"], each["primitives"]) for each in found["passes"]} == {
        "multi": (4, 10), "list": (2, 14), "immediate": (8, 218), "restart": (2, 12)}
    assert counts(found["calls"])["glBegin/glEnd"] == 6
    assert found["uncounted_draws"] == 0


@pytest.mark.parametrize("timer", ["auto", "flush"])
def test_pass_times_add_up_to_the_frame(timer):
    found = profile(*frames(5), "--timer", timer, *workload("+a fragments - +b fragments - finish"))
    total = sum(each["gpu_ms"] for each in found["passes"])
    assert found["gpu_ms"]["mean"] == pytest.approx(total, abs=1e-5)
    assert [each["gpu_ms"] > 0 for each in found["passes"]] == [True, True]


@pytest.mark.parametrize("api", ["gl", "es"])
def test_stalls_are_those_of_the_steady_loop(api):
    found = profile(*frames(3), *workload(
        "clear finish@0-1 error=2 +readback read - pbo finish@4-4 error", api))
    assert counts(found["stalls"]) == {"glGetError": 9, "glReadPixels": 3, "glFinish": 1}
    stalls = by("call", found["stalls"])
    assert "GL_PIXEL_PACK_BUFFER" in stalls["glReadPixels"]["remedy"]
    assert "glDebugMessageCallback" in stalls["glGetError"]["remedy"]
    assert "glFenceSync" in stalls["glFinish"]["remedy"]
    [site] = stalls["glReadPixels"]["sites"]
    assert site["group"] == "readback" and site["caller"].startswith("step_read (")


def test_a_finish_that_ends_the_frame_is_no_stall():
    found = profile(*frames(3), "--boundary", "finish", *workload("+a clear - finish"))
    assert found["stalls"] == [] and found["passes"][0]["count"] == 3


def test_performance_warnings_leave_out_the_warm_up():
    found = profile(*frames(3, 4), "--budget", "performance-warnings=2",
                    *workload("warning@0-3 +upload rewrite -"), expect=1)
    [warning] = found["performance_warnings"]
    assert (warning["count"], warning["group"]) == (3, "upload")
    assert "GL_STATIC_DRAW" in warning["text"]
    assert found["status"] == "over-budget"


def test_warnings_take_one_line_unless_they_fail_the_run():
    program = [*frames(2, 4), *workload("+upload warning rewrite - triangles")]
    [line] = [line for line in profile_text(*program).stdout.splitlines() if "this is slow" in line]
    assert line == ("Performance warning, 2 times in upload: this is slow "
                    "(and 1 more in the JSON result)")
    failed = profile_text("--budget", "performance-warnings=0", *program, expect=1)
    assert "GL_STATIC_DRAW" in failed.stdout


@pytest.mark.parametrize("command", [["capture", "-o", "out", "--frames", 5],
                                     ["blame", "--frame", 5, "--at", "1,1"]])
def test_so_do_they_in_other_commands(command):
    words = [*command, "--xvfb", "never", *workload("clear +upload rewrite warning -")]
    [line] = [line for line in run(*words).stdout.splitlines() if "performance" in line]
    assert line == ("  performance in frame 0, group upload, 6 times: this is slow "
                    "(and 1 more in the JSON result)")
    if command[0] == "capture":
        failed = run(*command, "--fail-on", "performance", *words[len(command):], expect=1)
        assert "GL_STATIC_DRAW" in failed.stdout


@pytest.mark.parametrize("timer", ["query", "finish"])
def test_the_programs_own_queries_are_undisturbed(timer):
    found = profile(*frames(3), "--timer", timer,
                    *workload("immediate queries=5 +after triangles - error"))
    assert found["timed_frames"] == 3
    assert (found["primitives"], found["uncounted_draws"]) == (6, 3)
    found = profile(*frames(3), "--timer", timer, *workload("querybuffer=77 list=4 error"))
    assert (found["timed_frames"], found["primitives"]) == (3, 12)


def test_a_timer_that_misses_the_work_passes_no_budget():
    found = profile(*frames(1), "--timer", "query", "--budget", "p95-gpu-ms=1e6",
                    *workload("clear"), env={"LIBGL_ALWAYS_SOFTWARE": 1}, expect=2)
    assert "misses most of a software renderer's work" in found["error"]


def test_work_in_another_thread_and_a_new_surface():
    found = profile(*frames(6), *workload("worker=2 +main clear - resurface@3-3"))
    assert found["frames"] == found["timed_frames"] == 6
    passes = by("name", found["passes"])
    assert passes["worker"]["raster_calls"] == 2 * passes["main"]["raster_calls"] >= 12


def test_a_short_program_is_measured_unless_more_was_asked_for():
    found = profile(*workload("clear", frames=6))
    assert (found["warmup"], found["frames"]) == (3, 3)
    assert "cut to 3" in found["warnings"][0]
    assert profile(*frames(5), *workload("clear", frames=6), expect=1)["status"] == "missing"
    assert profile("--warmup", 6, *workload("clear", frames=6), expect=1)["status"] == "missing"


@pytest.mark.parametrize("steps, status, measured", [
    ("clear crash@4", "crashed", 2), ("clear mistake", "api-error", 3)])
def test_a_failing_program_fails_but_keeps_its_figures(steps, status, measured):
    found = profile(*frames(3), "--budget", "stalls=0", *workload(steps), expect=1)
    assert (found["status"], found["frames"]) == (status, measured)


def test_a_threaded_driver_is_checked_in_one_run_and_timed_in_the_others():
    def runs(*words, **env):
        found = profile(*frames(3), *words, "--allow-message", "glLineWidth",
                        *workload("threading@0-0 +a warning -"), env=env)
        seen = Path("threading").read_text().split()
        Path("threading").unlink()
        return found, seen

    assert runs(mesa_glthread="false")[1] == ["direct"]
    unchecked = runs("--no-api-checks", mesa_glthread="true")[1]
    if set(unchecked) == {"direct"}:
        pytest.skip("this driver has no thread for the program's calls")
    assert unchecked == ["threaded"] * 2  # following its objects would hold that thread up
    found, seen = runs("--runs", 2, mesa_glthread="true")
    assert seen == ["direct", "threaded", "threaded"]
    assert (found["checks"], found["frames"]) == (["gl-debug-output"], 6)
    assert [(each["group"], each["count"]) for each in found["performance_warnings"]] == [("a", 3)]
    failed = profile(*frames(3), *workload("mistake@4"), env={"mesa_glthread": "true"}, expect=1)
    assert failed["status"] == "api-error"


@pytest.mark.parametrize("prints, cause", [("", "lists none"), ("7: call glFinish", "not know")])
@needs("apitrace")
def test_a_listing_of_a_recording_that_is_not_understood_is_an_error(prints, cause):
    subprocess.run(["apitrace", "trace", "-a", "egl", "-o", "a.trace",
                    *map(str, workload("error", frames=4)[1:])], check=True, capture_output=True)
    Path("apitrace").write_text(f"#!/bin/sh\necho '{prints}'\n")
    Path("apitrace").chmod(0o755)
    found = profile("--warmup", 1, "--budget", "stalls=0", "a.trace", expect=2,
                    env={"PATH": f"{Path.cwd()}:{os.environ['PATH']}"})
    assert cause in found["error"]


@needs("apitrace")
@pytest.mark.parametrize("api", ["gl", "es"])
def test_a_recording_gives_the_programs_counts(api):
    program = workload(f"error@0-1 {NESTED} '+ré \"ad\"' read error=2 - finish", api, frames=6)
    subprocess.run(["apitrace", "trace", "-a", "egl", "-o", "a.trace", *map(str, program[1:])],
                   check=True, capture_output=True)
    found = profile("--warmup", 2, "a.trace")
    assert (found["frames"], found["draws"], found["primitives"]) == (4, 12, 60)
    assert [each["name"] for each in found["passes"]] == [
        "scene", "shadows", "light", "sun", 'ré "ad"']
    assert counts(found["stalls"]) == {"glGetError": 8, "glReadPixels": 4, "glFinish": 4}
    assert "glGetIntegerv" not in counts(found["calls"])
    found = profile(*frames(3), "--group", 'ré "ad"', "a.trace")
    assert counts(found["stalls"]) == {"glGetError": 6, "glReadPixels": 3}


@pytest.mark.parametrize("program, call", [
    pytest.param("glxgears", "glCallList", marks=needs("glxgears", "Xvfb")),
    pytest.param(ES2GEARS, "glDrawArrays", marks=needs(ES2GEARS, "Xvfb"))])
def test_other_peoples_programs(program, call):
    found = profile(*frames(5), "--", program)
    assert counts(found["calls"])[call] == found["draws"] >= 15
    assert found["primitives"] > 2000 and found["gpu_ms"]["median"] > 0


def test_the_text_has_every_part_and_keeps_names_harmless():
    shown = profile_text(*frames(2), "--bottleneck",
                         *workload("'+a\x1b[31mb' triangles read warning -")).stdout
    for part in ("2 frames after 2 of warm-up", "p99", "a [31mb", "without raster", "glDrawArrays",
                 "GL_PIXEL_PACK_BUFFER", "2 times in a [31mb: this is slow"):
        assert part in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("words, message", [
    (["--count", "0"], "--count"),
    (["--budget", "mean-ms=3"], "is not mean-gpu-ms"),
    (["--budget", "stalls=0.5"], "whole number"),
    (["--budget", "p95-gpu-ms=nan"], "milliseconds"),
    (["--budget", "stalls"], "such as"),
    (["--baseline", "absent.json"], "absent.json: No such file"),
    (["--baseline", "text.json"], "text.json:1: not JSON"),
    (["--baseline", "other.json"], "holds no frame times"),
    (["--report", "other.json/page.html"], "other.json"),
    (["--report", "x", "--timeline", "x"], "would overwrite"),
    (["--cpu", "--wrapper", "env"], "no --wrapper"),
])
def test_bad_requests_are_refused_before_the_program_runs(words, message, tmp_path):
    (tmp_path / "text.json").write_text("100 frames")
    (tmp_path / "other.json").write_text(json.dumps({"schema": 1, "passes": []}))
    assert message in profile(*words, "--", "touch", "ran", expect=2)["error"]
    assert not (tmp_path / "ran").exists()
