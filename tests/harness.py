"""What the command-line tests share: where the build is, and how to run the tool."""
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("PIXINSPECT_BUILD", ROOT / "build"))
TOOL = BUILD / "pixinspect"
FLAVOUR = os.environ.get("PIXINSPECT_FLAVOUR", "")
# The Valgrind command line under `make check-valgrind`, else empty.
VALGRIND = shlex.split(os.environ.get("PIXINSPECT_VALGRIND", ""))
CORPUS = Path(os.environ.get("PIXINSPECT_CORPUS", "no-corpus"))


def features_of(build):
    """For each optional feature, None if the build has it, or else what the tool says of it."""
    macros = (build / "generated/optional.inc").read_text()
    found = re.findall(r'PXI_HAVE_(\w+) (\d).*\n#define PXI_WITHOUT_\1 "(.*)"', macros)
    return {name: None if have == "1" else text for name, have, text in found}


def need(feature):
    """Skips the test in a build that lacks the feature."""
    if absence := features_of(BUILD)[feature]:
        pytest.skip(absence)


def skip_if_refused_for_a_feature(done):
    said = f"{done.stdout}{done.stderr}"
    if "was built without" in said:
        for absence in filter(None, features_of(BUILD).values()):
            if absence in said:
                pytest.skip(absence)


def run(*words, expect=None, env=None, timeout=300, **options):
    """Runs the tool. `env` adds to the environment, and a value of None removes a variable.

    A test that turns out to need a feature which this build lacks is skipped.
    """
    merged = {**os.environ, **(env or {})}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run(
        [*VALGRIND, TOOL, *map(str, words)], timeout=timeout, encoding="utf-8", errors="replace",
        env={name: str(value) for name, value in merged.items() if value is not None}, **options)
    skip_if_refused_for_a_feature(done)
    allowed = (0, 1, 2) if expect is None else (expect,)
    assert done.returncode in allowed, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


def run_json(command, *words, **options):
    """Runs the tool with --json, checks what every document promises, and returns it."""
    done = run(command, "--json", *words, **options)
    document = json.loads(done.stdout, parse_constant=refuse_constant)
    assert document["schema"] == 1
    assert document["passed"] is (done.returncode == 0)
    assert ("error" in document) == (done.returncode == 2)
    return document


def save(path, pixels, **options):
    """Saves an array of 8-bit samples with Pillow, and returns the path."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.asarray(pixels, dtype=np.uint8)).save(path, **options)
    return path


def load(path, mode="RGBA"):
    with Image.open(path) as image:
        return np.array(image.convert(mode))


def noise(width, height, channels=3, seed=1):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), dtype=np.uint8)
