"""No script hides how a program that made a context has ended."""
import os
import platform
import re
import subprocess
import sys

import pytest

from capturing import CLIENTS, FOREIGN, capture, client, needs
from harness import ROOT
from suites import gate, write_tests
from vulkan_support import LAVAPIPE, needs_vulkan
from watching import STEPS, preloading, watch

OLD_KERNEL = preloading("old-kernel.so")
KERNEL = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
ENDINGS = [("return=3", "exited with status 3"), ("exit=4", "exited with status 4"),
           ("_exit=5", "exited with status 5"), ("quick_exit=6", "exited with status 6"),
           ("crash", "crashed or was killed")]
SILENT_ENDINGS = [("raw-exit=7", "exited with status 7"), ("crash-at-exit", "SIGSEGV")]


def through_system(command):
    """system() waits inside the C library, where the hook cannot see the status."""
    return [sys.executable, "-c", "import os, sys; os.system('exec ' + sys.argv[1])", command]


def assert_crashed(result, reason):
    assert result["failures"] == ["crashed"]
    assert result["reason"].startswith("steps ") and reason in result["reason"]


@pytest.mark.parametrize("rest", ["; echo done", "| cat", "& wait"])
@pytest.mark.parametrize("ending, reason", ENDINGS + SILENT_ENDINGS)
def test_behind_a_shell(ending, reason, rest):
    assert_crashed(watch(f"{STEPS} context image {ending} {rest}", expect=1, env=OLD_KERNEL,
                         keys={"no-api-checks": "|" in rest}), reason)


@pytest.mark.parametrize("ending, reason", ENDINGS)
def test_behind_a_parent_that_tells_nothing(ending, reason):
    command = through_system(f"{STEPS} context image {ending}")
    assert_crashed(watch(command, expect=1, env=OLD_KERNEL), reason)


@pytest.mark.skipif(KERNEL < (6, 15), reason="only Linux 6.15 and later tell a stranger's status")
def test_a_new_kernel_tells_what_no_hook_does():
    watch(through_system(f"{STEPS} context image raw-exit=0"), expect=0)
    for ending, reason in SILENT_ENDINGS:
        assert_crashed(watch(through_system(f"{STEPS} context image {ending}"), expect=1), reason)


@pytest.mark.parametrize("code", [0, 7])
def test_an_orphan(code):
    # The pipe closes as the orphan exits, and its number is free once it has been reaped.
    script = (f"pid=$({STEPS} context image raw-exit={code} & echo $!); "
              "while kill -0 $pid; do sleep 0.01; done")
    result = watch(script, expect=min(code, 1), env=OLD_KERNEL)
    assert not code or "steps exited with status 7" in result["reason"]


@pytest.mark.parametrize("env", [{}, OLD_KERNEL], ids=["this kernel", "old kernel"])
@pytest.mark.parametrize("script", [
    f"{STEPS} context image raw-exit; true", f"{STEPS} context image exec=true; true",
    through_system(f"{STEPS} context image exec=true"),
    f"{STEPS} context kill-fork leave-fork image; true", f"{STEPS} image crash; true",
    f"{STEPS} context close-files image; true",
    f'{STEPS} context image hang & until test -s "$PIXINSPECT_OUT/image.pgm"; do sleep 0.01; done',
], ids=["raw exit", "exec", "unseen exec", "forks", "no context", "closed socket", "left running"])
def test_no_false_failure(script, env):
    assert watch(script, expect=0, env=env)["status"] == "identical"


def test_77_is_a_skip_only_if_the_script_passes_it_on():
    assert watch(f"{STEPS} context exit=77; exit $?", expect=2)["status"] == "skipped"
    assert_crashed(watch(f"{STEPS} context image exit=77; true", expect=1), "status 77")
    assert_crashed(watch(f"{STEPS} context crash || exit 77", expect=1), "SIGSEGV")


def test_a_script_that_fails_too_does_not_take_the_blame():
    result = watch(f"{STEPS} context image exit=3; exit 4", expect=1)
    assert_crashed(result, "status 3; sh exited with status 4")


@pytest.mark.parametrize("words, script", [
    ([], f"{STEPS} context exit=3; {STEPS} context swap"),
    (["--until-exit"], f"{STEPS} context swap; {STEPS} context exit=3; true"),
    (["--until-exit", "--no-api-checks"], f"{STEPS} context swap exit=3 | cat"),
], ids=["before", "after", "itself"])
def test_under_capture(words, script):
    document = capture(*words, "--xvfb", "never", "--", "sh", "-c", script, expect=1, env=FOREIGN)
    assert document["failures"] == ["crashed"]
    assert "steps exited with status 3" in document["reasons"][0]


def test_in_a_capture_test():
    write_tests({"name": "t", "frames": [0], "xvfb": "never",
                 "capture": ["sh", "-c", f"{STEPS} context crash; {STEPS} context swap"]})
    assert gate(expect=1, env=FOREIGN)["results"][0]["failures"] == ["crashed", "new"]


def test_what_a_script_does_after_the_last_frame_is_not_judged():
    capture("--xvfb", "never", "--", "sh", "-c",
            f"{STEPS} context swap exit=3; {STEPS} context mistake crash", env=FOREIGN)


def test_a_program_that_closes_the_hooks_socket_is_still_captured():
    document = capture("--xvfb", "never", "--frames", "0,2", "--", CLIENTS / "steps", "context",
                       "swap", "close-files", "swap", "close-files", "swap", env=FOREIGN)
    assert [frame["index"] for frame in document["frames"]] == [0, 2]


@needs_vulkan
def test_a_vulkan_instance_is_enough():
    program = ("import ctypes as c, os; c.CDLL('libvulkan.so.1').vkCreateInstance("
               "(c.c_int * 16)(1), None, (c.c_void_p * 1)()); os._exit(3)")
    result = watch(f'{sys.executable} -c "{program}"; {STEPS} image', expect=1,
                   env={"VK_ICD_FILENAMES": LAVAPIPE}, keys={"no-api-checks": True})
    assert f"{os.path.basename(sys.executable)} exited with status 3" in result["reason"]


def build_sanitized(*sources):
    built = subprocess.run(["gcc", "-D_GNU_SOURCE", "-fsanitize=address", "-gdwarf-4", f"-I{ROOT}",
                            *sources, "-lEGL", "-lGL", "-lX11", "-o", "program"],
                           capture_output=True, text=True)
    if built.returncode and "asan" in built.stderr:
        pytest.skip("gcc has no sanitizer runtime")
    assert built.returncode == 0, built.stderr


@needs("gcc")
@pytest.mark.uninstrumented("brings its own memory checker")
def test_a_leak_checkers_status_counts_behind_a_script():
    build_sanitized(ROOT / "tests/clients/steps.c")
    words = ["--xvfb", "never", "--", "sh", "-c"]
    capture(*words, "./program context swap; true", env=OLD_KERNEL)
    document = capture(*words, "./program context leak swap; true", expect=1, env=OLD_KERNEL)
    assert "how leak checkers report" in document["reasons"][0]
    assert watch("./program context leak image; true", expect=1)["failures"] == ["crashed"]
    result = watch("./program context leak image; true", "--memcheck", "asan", expect=1)
    assert result["failures"] == ["memory-error"]


@needs("gcc")
@pytest.mark.uninstrumented("brings its own memory checker")
def test_a_program_that_goes_idle_is_checked_for_leaks():
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    if not os.path.isabs(runtime):
        pytest.skip("gcc has no sanitizer runtime")
    for leak in (0, 1):
        words = client("windows", how="idle", frames=1, end="hang", leak=leak)[1:]
        document = capture("--xvfb", "never", "--", "sh", "-c",
                           f'LD_PRELOAD="$LD_PRELOAD:{runtime}" exec "$@"', "-", *words,
                           expect=leak)
        assert document["program"]["ended_early"]


@needs("gcc", "valgrind")
@pytest.mark.uninstrumented("brings its own memory checker")
@pytest.mark.parametrize("tool, step", [("asan", "kill-fork"), ("asan", "leave-fork"),
                                        ("valgrind", "kill-fork")])
def test_a_fork_that_is_killed_before_its_leak_check_is_no_pass(tool, step):
    program = STEPS
    if tool == "asan":
        build_sanitized(ROOT / "tests/clients/steps.c")
        program = "./program"
    result = watch(f"{program} {step} image", "--memcheck", tool, expect=2)
    assert "killed before its leak check" in result["error"]
