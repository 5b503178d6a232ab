"""The stepped clock."""
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from capturing import CLIENTS, NO_DISPLAY, needs
from harness import run

STEADY, SYSTEM, RAW, DAY, SECONDS, DRIVER = range(6)


def readings(how, *options):
    done = run("capture", "-o", "out", "--xvfb", "never", "--frames", "3", *options, "--",
               CLIENTS / "timing", how, expect=0, env=NO_DISPLAY)
    return np.array([line.split() for line in done.stdout.splitlines()[:4]], dtype=np.int64)


@pytest.mark.parametrize("how", ["none", "short", "woken", "slow-window", "loading"])
def test_every_clock_steps_once_a_frame_but_the_drivers(how):
    table = readings(how)
    for column in (STEADY, SYSTEM, RAW):
        assert table[:, column].tolist() == [0, 16666, 33333, 50000]
    assert (table[:, DAY] - table[:, STEADY] == 1735689600_000000).all()
    assert (table[:, SECONDS] == 1735689600).all()
    assert (table[:, DRIVER] > 0).all()


@pytest.mark.parametrize("how", [
    "sleep_until", "condition", "future", "usleep", "poll", "pipe", "spin", "timer",
    "absolute-timer", "events"])
def test_waiting_makes_progress_and_repeats(how):
    times = readings(how)[:, STEADY]
    # Once a thread is taken to be spinning, each of its readings moves the clock a little.
    assert abs(times - [0, 30000, 60000, 90000]).max() <= (100 if how == "spin" else 0)
    assert how != "spin" or (readings(how)[:, STEADY] == times).all()


def test_a_thread_that_is_ahead_of_the_render_thread_still_steps():
    assert readings("render-thread")[:, STEADY].tolist() == [0, 100000, 116666, 133333]


@needs("cc")
@pytest.mark.parametrize("name, stepped", [("libGLESRenderer.so", True), ("libEGL_x.so", False)])
def test_a_library_is_no_driver_for_having_a_name_like_one(name, stepped):
    Path("now.c").write_text("""#include <stdio.h>\n#include <time.h>
        __attribute__((constructor)) static void now(void) { printf("%ld\\n", time(0)); }""")
    Path("main.c").write_text("int main(void) { return 0; }")
    subprocess.run(f"cc -shared -fPIC now.c -o {name} && cc main.c -Wl,--no-as-needed ./{name}",
                   shell=True, check=True)
    done = run("capture", "-o", "out", "--xvfb", "never", "--", "./a.out", env=NO_DISPLAY)
    assert (int(done.stdout.split()[0]) == 1735689600) == stepped


def test_fps():
    assert readings("none", "--fps", "0.5")[:, STEADY].tolist() == [0, 2e6, 4e6, 6e6]


def test_real_time():
    before = time.time()
    seconds = readings("none", "--real-time")[0, DAY] / 1e6
    assert before <= seconds <= time.time()
