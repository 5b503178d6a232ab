"""Other people's programs, played twice."""
import os
import shutil

import pytest

from capturing import FOREIGN, capture
from harness import load

PATH = os.environ["PATH"] + ":/usr/games"
SILENT = {"SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null", "PATH": PATH, **FOREIGN}


def play(out, steps, program):
    if not shutil.which(program.split()[0], path=PATH):
        pytest.skip(f"not installed: {program.split()[0]}")
    words = [word for line in steps for word in ("--step", line)]
    capture("--seed", "1", "--home", "fresh", "--screen", "800x600", *words, "--step", "shot end",
            "--", *program.split(), out=out, env=SILENT)
    return load(f"{out}/end.png")


@pytest.mark.parametrize("program, before, key, after", [
    ("glxgears", "wait 3", "Left", "wait 3"),
    ("vkcube", "wait 3", "Right", "wait 5"),
    pytest.param("chromium-bsu --window --vidmode 0 --noaudio", "wait 2", "Return", "wait 12",
                 marks=pytest.mark.uninstrumented("it hangs with the sanitizer's runtime alone"))])
def test_a_key_changes_the_picture_in_the_same_way_each_time(program, before, key, after):
    first = play("first", [before, f"key {key}", after], program)
    assert (play("second", [before, f"key {key}", after], program) == first).all()
    assert (play("untouched", [before, after], program) != first).any()
