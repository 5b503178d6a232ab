"""`profile --cpu`, with perf where it may sample, and with stand-ins for its refusals."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import ROOT
from profiling import by, frames, profile, profile_text, workload

pytestmark = pytest.mark.uninstrumented("the sanitizer's runtime would be preloaded into perf")


@pytest.fixture
def perf():
    if not shutil.which("perf") or subprocess.run(
            ["perf", "record", "-BN", "--call-graph=dwarf", "-e", "cpu-clock", "true"],
            capture_output=True).returncode:
        pytest.skip("perf is not installed, or may not sample stacks here")


def stand_in(script):
    Path("perf").write_text(f"#!/bin/sh\n{script}\n")
    Path("perf").chmod(0o755)
    return {"PATH": f"{Path.cwd()}:{os.environ['PATH']}"}


def path_to_hottest(node):
    return [node["name"]] + (path_to_hottest(node["children"][0]) if node["children"] else [])


def test_the_hot_function_is_found_with_its_line_and_callers(perf):
    cpu = profile(*frames(4), "--cpu", *workload("spin=20 clear"))["cpu"]
    assert cpu["threads"][0]["name"] == cpu["modules"][0]["name"] == "workload"
    hottest = cpu["functions"][0]
    assert (hottest["name"], hottest["callers"][0]["name"]) == ("burn_cpu", "step_spin")
    line = cpu["lines"][0]
    assert "the hot line" in (ROOT / line["file"]).read_text().splitlines()[line["line"] - 1]
    assert "main follow run_step step_spin burn_cpu" in " ".join(path_to_hottest(cpu["flame"]))
    assert sum(thread["samples"] for thread in cpu["threads"]) == cpu["samples"]


def test_samples_are_those_of_the_measured_frames_and_the_group(perf):
    for words, steps in (([], "spin=20@0-1 vertices"), (["--group", "a"], "spin=5 +a vertices -")):
        cpu = profile(*frames(4), "--cpu", *words, *workload(steps))["cpu"]
        assert cpu["samples"] > 0
        assert "burn_cpu" not in by("name", cpu["functions"])
        assert not any("pixinspect" in module["name"] for module in cpu["modules"])


def test_another_event(perf):
    shown = profile_text(*frames(3), "--event", "page-faults", *workload("faults=20 clear")).stdout
    assert "samples of page-faults" in shown and "step_faults" in shown


@pytest.mark.parametrize("complaint, advice", [
    ("Consider adjusting /proc/sys/kernel/perf_event_paranoid", "sysctl"),
    ("The cache-misses event is not supported.", "does not count cache-misses"),
    ("perf not found for kernel 6.1", "perf not found for kernel 6.1")])
def test_a_refusal_says_what_to_do(complaint, advice):
    found = profile("--event", "cache-misses", *workload("clear"), expect=2,
                    env=stand_in(f"echo '{complaint}' >&2; exit 255"))
    assert advice in found["error"]


def test_without_perf_the_package_is_named():
    found = profile("--cpu", *workload("clear"), env={"PATH": Path.cwd()}, expect=2)
    assert "linux-perf" in found["error"]
