"""`profile --heap` and `--locks`, on a program that allocates and waits in known amounts."""
import os
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY
from harness import BUILD, run_json
from profiling import frames, profile, profile_text
from vulkan_support import LAVAPIPE, needs_vulkan

counts_allocations = pytest.mark.uninstrumented("the sanitizer's allocator goes past the count")


def allocating(scenes, build="plain"):
    return ["--draws", 0, "--xvfb", "never", "--", CLIENTS / f"allocating-{build}", *scenes.split()]


def by_function(figures, key):
    sums = {}
    for caller in figures["callers"]:
        name = caller["stack"][0].split(" (")[0].split("::")[-1].split("(")[0]
        sums[name] = sums.get(name, 0) + caller[key]
    return sums


@counts_allocations
@pytest.mark.parametrize("build, options", [("plain", []), ("optimised", ["--seed", 1])])
def test_each_allocation_counts_once_for_its_caller(build, options):
    heap = profile(*frames(5), "--heap", *options,
                   *allocating("plain vectors threaded textures", build))["heap"]
    assert (heap["count"], heap["bytes"]) == (7 + 3 + 1, 1000 + 1200 + 5000)
    assert by_function(heap, "bytes") == {"plain": 1000, "vectors": 1200, "on_worker": 5000}
    assert heap["callers"][0]["count"] == 3 and "allocating.cpp:" in heap["callers"][0]["stack"][0]
    assert heap["driver"]["count"] >= 1


@counts_allocations
def test_a_budget_counts_allocations_by_itself():
    found = profile(*frames(3, warmup=0), "--budget", "mean-allocations=0", *allocating("textures"))
    assert (found["heap"]["count"], found["heap"]["callers"]) == (0, []) and "locks" not in found
    done = profile_text(*frames(3), "--budget", "mean-allocations=7", "--budget",
                        "mean-allocated-bytes=999", *allocating("plain"), expect=1)
    assert "1000.00 bytes allocated in the mean frame" in done.stdout
    assert "mean-allocations allows" not in done.stdout and "1 kB  in the program:" in done.stdout


@counts_allocations
def test_a_suite_has_these_budgets():
    Path("pixinspect.yml").write_text(
        f"version: 1\ntests:\n  - {{name: a, capture: {CLIENTS}/allocating-plain plain, count: 3,\n"
        "     xvfb: never, frames: 0, budget: {mean-allocations: 6, mean-lock-ms: 0}}\n")
    result, = run_json("test", expect=1, env={**NO_DISPLAY, **FOREIGN})["results"]
    assert [(each["measured"], each["passed"]) for each in result["budget"]] == [
        (7, False), (0, True)]


@counts_allocations
@pytest.mark.parametrize("build, cause", [("own-malloc", "malloc is its own"),
                                          ("own-new", "operator new does not call malloc")])
def test_an_allocator_that_cannot_be_heard_is_an_error(build, cause):
    found = profile(*frames(2), "--budget", "mean-allocations=0", *allocating("vectors", build),
                    expect=2)
    assert cause in found["error"] and "heap" not in found


def test_only_the_run_that_counts_has_the_library():
    script = f'echo "$LD_PRELOAD" >>preloads; exec {CLIENTS}/allocating-plain'
    profile(*frames(2), "--locks", "--draws", 0, "--xvfb", "never", "--", "sh", "-c", script)
    *timed, counted = Path("preloads").read_text().splitlines()
    assert "pixinspect-heap" in counted and timed and "pixinspect-heap" not in "".join(timed)


@counts_allocations
def test_a_library_that_binds_to_its_own_dependencies_is_heard():
    heap = profile(*frames(2), "--heap", "--draws", 0, "--xvfb", "never", "--", CLIENTS / "host",
                   "now", CLIENTS / "plugin.so")["heap"]
    assert (heap["count"], heap["bytes"]) == (1, 24)


@pytest.mark.skipif(not os.access("/proc/self/syscall", os.R_OK),
                    reason="the program needs /proc to see that a thread is blocked")
@pytest.mark.parametrize("build", ["plain", "optimised"])
def test_each_kind_of_lock_is_timed_where_it_blocks(build):
    found = profile(*frames(4), "--budget", "mean-lock-ms=5.9", *allocating("contended", build),
                    expect=1)
    assert by_function(found["locks"], "count") == {
        "wait_for_mutex": 1, "wait_to_read": 1, "lock": 1}
    assert all(time >= 2 for time in by_function(found["locks"], "ms").values())


def test_free_locks_and_idle_threads_are_not_blocked():
    found = profile(*frames(4), "--budget", "mean-lock-ms=0", *allocating("uncontended threaded"))
    assert (found["locks"]["count"], found["locks"]["ms"]) == (0, 0)
    assert by_function(found["waits"], "count") == {"finish": 1}


@counts_allocations
@needs_vulkan
def test_the_vulkan_layer_is_not_the_program():
    heap = profile(*frames(4), "--heap", "--draws", 0, "--xvfb", "never", "--boundary", "mark",
                   "--", BUILD / "tests/vulkan-hoarder", env={"VK_ICD_FILENAMES": LAVAPIPE})["heap"]
    assert heap["count"] == 0 and heap["driver"]["count"] > 0
