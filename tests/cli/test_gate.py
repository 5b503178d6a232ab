"""The project's own scenes: each agrees with the specification, and its seeded fault is caught."""
import os
import subprocess

import pytest

from capturing import FOREIGN
from harness import BUILD, ROOT, run_json
from vulkan_support import needs_vulkan

SOFTWARE = {"BUILD": str(BUILD), "LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe"}
APIS = ["gl", pytest.param("vulkan", marks=needs_vulkan)]


def scenes(api, *words, **env):
    return subprocess.run([BUILD / f"tests/{api}-scenes", *words], capture_output=True, text=True,
                          env={**os.environ, **SOFTWARE, **FOREIGN, **env}, timeout=300)


def names(api):
    return sorted(line.split("\t")[0] for line in scenes(api, "--list").stdout.splitlines())


def judged(done, verdict):
    rows = (line.split() for line in done.stdout.splitlines())
    return sorted(row[1].rstrip(":") for row in rows if row[0] == verdict)


def llvmpipe_variant():
    return subprocess.check_output([ROOT / "scripts/llvmpipe-variant", BUILD / "tests/gl-scenes"],
                                   text=True, env={**os.environ, **FOREIGN}).split()


def gate(*words, expect, **env):
    """The results by scene name."""
    results = run_json("test", "-c", ROOT / "pixinspect.yml", "-o", "out", *words, expect=expect,
                       env={**SOFTWARE, **env})["results"]
    return {result["name"].split("/")[-1]: result for result in results}


@pytest.mark.parametrize("api", APIS)
def test_computed_values_pass_each_scene_and_fail_each_fault(api):
    good, faulty = scenes(api), scenes(api, SCENE_FAULT="all")
    assert (good.returncode, faulty.returncode) == (0, 1)
    assert judged(good, "ok") == judged(faulty, "FAIL") == names(api)
    assert len(names(api)) >= {"gl": 24, "vulkan": 3}[api]


@pytest.mark.parametrize("api", APIS)
def test_goldens_alone_fail_each_fault(api):
    results = gate(f"{api}*", expect=1, SCENE_FAULT="all", SCENE_UNCHECKED="1")
    assert {name: result["status"] for name, result in results.items()} == dict.fromkeys(
        names(api), "different")


def test_softpipe_fails_each_fault_and_says_what_it_skips():
    results = gate("gl*", "--variant", "softpipe", expect=1, GALLIUM_DRIVER="softpipe",
                   SCENE_FAULT="all", SCENE_UNCHECKED="1")
    assert "4x multisampling" in str(results.pop("gl-multisampling"))
    assert "compute shaders" in str(results.pop("gl-compute"))
    assert [result["status"] for result in results.values()] == ["different"] * (
        len(names("gl")) - 2)


def test_one_fault_fails_only_its_own_scene():
    results = gate("gl", *llvmpipe_variant(), expect=1, SCENE_FAULT="scissor", SCENE_UNCHECKED="1")
    assert [name for name, result in results.items() if not result["passed"]] == ["scissor"]
    assert results["scissor"]["failing_pixels"] == 42


def test_a_picture_that_breaks_the_specification_fails_its_program():
    results = gate("gl-compute", expect=1, SCENE_FAULT="compute")
    assert all("crashed" in result["failures"] for result in results.values())


def test_no_scene_leans_on_the_state_of_the_one_before():
    assert judged(scenes("gl", *reversed(names("gl"))), "ok") == names("gl")


@needs_vulkan
def test_without_a_vulkan_driver_the_rest_of_the_gate_runs():
    results = gate("gl-compute", "vulkan", expect=0, VK_ICD_FILENAMES="none.json")
    assert results["compute"]["passed"] and results["vulkan"]["status"] == "skipped"
