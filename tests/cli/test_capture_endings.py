"""Whose fault a program's end is: its own, the machine's or the driver's."""
import os
import shlex
import subprocess

import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, capture, client, needs
from harness import ROOT
from suites import by_name, gate, write_tests
from vulkan_support import LAVAPIPE, needs_vulkan

CLIENT = shlex.quote(str(CLIENTS / "client"))
UNHANDLED = {**FOREIGN, "ASAN_OPTIONS": "handle_segv=0"}


@pytest.mark.parametrize("rest", ["; true", "&", "| cat"])
@pytest.mark.parametrize("wanted", ["--until-exit", "--frames=all", "--frames=9"])
def test_a_script_cannot_hide_a_crash(wanted, rest):
    document = capture(wanted, "--", "sh", "-c", f"{CLIENT} pattern frames=3 end=crash {rest}",
                       expect=1, env=UNHANDLED)
    assert document["failures"] == ["crashed"]
    assert "client crashed or was killed after 3 frames" in document["reasons"][0]


@needs("gdb")
@pytest.mark.uninstrumented("the sanitizer's runtime would be preloaded into gdb")
def test_nor_can_a_debugger():
    document = capture("--until-exit", "--wrapper", "gdb -nx -batch -ex run --args",
                       *client("pattern", frames=3, end="crash"), expect=1)
    assert document["failures"] == ["crashed"]


@needs("gcc")
@pytest.mark.parametrize("way", ["exit", "_exit", "_Exit", "quick_exit"])
def test_every_way_to_exit_behind_a_script_is_no_crash(way):
    subprocess.run(["gcc", f"-DLEAVE={way}", ROOT / "tests/clients/leaving.c", "-o", "leaving",
                    "-lEGL"], check=True)
    assert capture("--until-exit", "--xvfb", "never", "--", "sh", "-c", "./leaving; true",
                   env=FOREIGN)["program"]["frames"] == 1


def test_a_program_without_a_display_can_skip_itself():
    write_tests({"name": "t", "capture": ["sh", "-c", "echo needs a GPU; exit 77"], "frames": [0],
                 "xvfb": "never"})
    [result] = gate(expect=2, env={**NO_DISPLAY, **FOREIGN})["results"]
    assert (result["status"], result["reason"]) == ("skipped", "needs a GPU")


def test_a_display_that_is_not_there_is_the_machines_fault():
    env = {**FOREIGN, "DISPLAY": ":59999.0"}
    assert "no display at DISPLAY=:59999.0" in capture("--", "false", expect=2, env=env)["error"]


@needs("Xvfb")
def test_a_display_that_is_there_is_not_blamed():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0",
                           "64x64x24"], stdout=subprocess.PIPE, text=True) as server:
        try:
            env = {**FOREIGN, "DISPLAY": f":{server.stdout.readline().strip()}"}
            assert capture("--", "false", expect=1, env=env)["status"] == "crashed"
        finally:
            server.terminate()


@needs_vulkan
@needs("gcc", "vkcube", "Xvfb")
@pytest.mark.uninstrumented("brings its own memory checker")
def test_a_leak_inside_the_vulkan_driver_is_not_the_programs():
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    if not os.path.isabs(runtime):
        pytest.skip("gcc has no sanitizer runtime")
    checked = {"frames": [1], "env": {"LD_PRELOAD": runtime, "VK_ICD_FILENAMES": str(LAVAPIPE)}}
    write_tests({"name": "cube", "capture": "vkcube --width 64 --height 64", **checked},
                {"name": "leaky", "capture": f"{CLIENT} pattern leak=1", **checked})
    results = by_name(gate("--memcheck", "asan", expect=1, env=NO_DISPLAY))
    assert results["cube/frame-000001"]["failures"] == ["new"]
    assert results["leaky/frame-000001"]["failures"] == ["memory-error", "new"]
