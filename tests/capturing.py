"""What the capture tests share."""
import shutil
import subprocess

import pytest

from harness import BUILD, load, run_json

CLIENTS = BUILD / "tests" / "clients"
NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None}
# The sanitized build puts its runtime into every program that it starts, and other people's leak.
FOREIGN = {"LSAN_OPTIONS": "detect_leaks=0"}
ES2GEARS = "es2gears_x11" if shutil.which("es2gears_x11") else "es2gears"


def capture(*words, expect=0, out="out", env=None, **options):
    return run_json("capture", "-o", out, *words, expect=expect,
                    env={**NO_DISPLAY, **(env or {})}, **options)


def files(document):
    return [frame["file"] for frame in document["frames"]]


def frame(index, out="out", mode="RGB"):
    return load(f"{out}/frame-{index:06}.png", mode)


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {' '.join(missing)}")


def processes_with(variable):
    """The live processes that have this text in their environment."""
    found = subprocess.run(f"grep -lsa '{variable}' /proc/[0-9]*/environ", shell=True,
                           capture_output=True, text=True)
    return found.stdout.split()
