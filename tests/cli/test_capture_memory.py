"""Memory checkers still work on a program that the hook ends early, and memory stays bounded."""
import os
import subprocess
from pathlib import Path

import pytest

from capturing import NO_DISPLAY, assert_frames, capture, client, needs
from harness import ROOT, TOOL, VALGRIND, run

pytestmark = pytest.mark.uninstrumented("brings its own memory checker")
# Compiling shaders under Valgrind takes most of a minute.
SOFTPIPE = {"GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": "1"}
CHECKER = "valgrind -q --leak-check=full --error-exitcode=99"
in_valgrind_run = pytest.mark.skipif(not VALGRIND, reason="slow: `make check-valgrind` runs it")


def holding_an_empty_block(library):
    """Settings that load a library of this name, which keeps a block the way that Mesa does."""
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/clients/empty_block.c", "-o", library],
                   check=True)
    return {"LD_PRELOAD": os.path.abspath(library)}


@pytest.mark.valgrind
@in_valgrind_run
def test_hook_is_clean_under_valgrind():
    capture("--frames", "1-3", "--depth", "--readback", "deferred", "--fail-on", "none",
            "--wrapper", CHECKER, "--timeout", "0", *client("errors", system="glx"), env=SOFTPIPE)
    assert_frames([1, 2, 3])


@pytest.mark.valgrind
@in_valgrind_run
def test_valgrind_finds_a_leak_after_an_early_end():
    done = run("capture", "-o", "out", "--wrapper", CHECKER, "--timeout", "0",
               *client("pattern", leak="in-callback"), expect=1,
               env={**NO_DISPLAY, **SOFTPIPE, **holding_an_empty_block("stand_in_dri.so")})
    assert "leak_memory" in done.stderr and "status 99" in done.stdout
    assert "keep_empty_block" not in done.stderr


@pytest.mark.valgrind
@in_valgrind_run
def test_valgrind_finds_a_forgotten_list_from_glx():
    done = run("capture", "-o", "out", "--wrapper", CHECKER, "--timeout", "0",
               *client("pattern", system="glx", leak="configs"), expect=1,
               env={**NO_DISPLAY, **SOFTPIPE})
    assert done.stderr.count("definitely lost") == 1 and "glXChooseFBConfig" in done.stderr


def build_sanitized(compiler, *arguments):
    done = subprocess.run([compiler, "-fsanitize=address", "-g", "-D_GNU_SOURCE", f"-I{ROOT}",
                           f"-I{ROOT}/include", *arguments, "-lGL", "-lEGL", "-lX11",
                           "-o", "program"], capture_output=True, text=True)
    if "asan" in done.stderr and done.returncode:
        pytest.skip(f"{compiler} has no sanitizer runtime")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("compiler", [pytest.param(c, marks=needs(c)) for c in ("gcc", "clang")])
def test_leak_sanitizer_runs_after_an_early_end(compiler):
    sources = ["tests/clients/client/*.c", "capture/gl/*.c", "capture/library/capture.c"]
    build_sanitized(compiler, *(path for glob in sources for path in ROOT.glob(glob)))
    capture("--frames", "2", "--", "./program", "pattern", "system=glx")
    done = run("capture", "-o", "out", "--", "./program", "pattern", "leak=1", expect=1,
               env=NO_DISPLAY)
    assert "LeakSanitizer" in done.stderr and "byte(s) leaked" in done.stderr
    assert_frames([0])

    capture("--", "./program", "pattern", "loading=1")
    capture("--", "./program", "pattern", env=holding_an_empty_block("stand_in_dri.so"))
    capture("--", "./program", "pattern", env=holding_an_empty_block("libgallium-25.0.7.so"))
    capture("--", "./program", "pattern", env=holding_an_empty_block("libengine.so"), expect=1)
    done = run("capture", "-o", "out", "--", "./program", "pattern", "leak=in-callback", expect=1,
               env=NO_DISPLAY)
    assert "leak_on_message" in done.stderr


@needs("clang++")
def test_sanitizer_inside_the_program_does_not_step_the_drivers_clock():
    build_sanitized("clang++", ROOT / "tests/clients/timing.cpp")
    done = run("capture", "-o", "out", "--frames", "3", "--", "./program", "none", expect=0,
               env=NO_DISPLAY)
    steady, *_, driver = map(int, done.stdout.splitlines()[3].split())
    assert steady == 50000 and driver > 0


def peak_kilobytes(frames):
    """The largest of the tool and the program, as the kernel counted it."""
    tool = subprocess.Popen([TOOL, "capture", "-o", "out", "--xvfb", "never", "--frames",
                             f"0-{frames - 1}", *client("pattern", width=256, height=256)],
                            stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(tool.pid, 0)
    tool.returncode = status
    assert status == 0 and len(list(Path("out").glob("*.png"))) == frames
    return usage.ru_maxrss


def test_no_frame_is_dropped_or_piles_up():
    # Kept in either process, these frames would take 250 MB.
    few = peak_kilobytes(10)
    assert peak_kilobytes(1000) - few < 40_000
