"""Times the loop that users wait on: `test` on new frames, `approve`, and `test` again."""
import json
import os
import shutil
import statistics
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable, Sequence

import numpy as np
from PIL import Image  # type: ignore[import]

from common import TOOL, Command, peak_megabytes, print_table

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "11"))
FRAMES = 30
LAST = str(FRAMES - 1)
WIDE, TALL = 16384, 8192


def timed(*words: str, status: int = 0) -> float:
    start = time.perf_counter()
    done = subprocess.run([TOOL, *words], capture_output=True, text=True)
    if done.returncode != status:
        raise SystemExit(f"{words} exited with {done.returncode}: {done.stdout}{done.stderr}")
    return 1000 * (time.perf_counter() - start)


def write_suite(**test: object) -> None:
    Path("pixinspect.yml").write_text(json.dumps({"version": 1, "tests": [{"name": "a", **test}]}))


def size_beside_zlib() -> float:
    """The peer is zlib at its highest level, with the filters that Pillow chooses."""
    goldens = sorted(Path("goldens").rglob("*.png"))[::5]
    theirs = 0
    for golden in goldens:
        with Image.open(golden) as image:
            image.save("peer.png", compress_level=9)
        theirs += Path("peer.png").stat().st_size
    return sum(golden.stat().st_size for golden in goldens) / theirs


def medians(one_round: Callable[[], Sequence[float]]) -> list[float]:
    return [statistics.median(column) for column in zip(*(one_round() for _ in range(ROUNDS)))]


def first_approval() -> tuple[float, float]:
    shutil.rmtree("goldens", ignore_errors=True)
    return timed("test", status=1), timed("approve", "--all")


def loop_row(scene: str, live: bool) -> list[str]:
    program = ["glmark2", "-s", "1920x1080", "-b", f"{scene}:duration=1000"]
    if live:
        write_suite(capture=program, frames=f"0-{LAST}")
    else:
        # A recording holds one frame more than was asked for.
        timed("capture", "-o", "out", "--frames", str(FRAMES - 2), "--record", "a.trace", "--",
              *program)
        write_suite(trace="a.trace", frames=f"0-{LAST}")
    new, approve = medians(first_approval)
    # This run deletes the failures' files, which a run after a pass need not.
    timed("test")
    subject = ["--", *program] if live else ["a.trace"]
    alone, passing = medians(
        lambda: (timed("capture", "-o", "out", "--frames", LAST, *subject), timed("test")))
    return [f"{scene}, {'`capture`' if live else '`trace`'}", f"{new:.0f}", f"{approve:.0f}",
            f"{approve / new:.2f}", f"{size_beside_zlib():.3f}", f"{alone:.0f}", f"{passing:.0f}",
            f"{passing / alone:.2f}"]


def write_large_pfm(path: str) -> None:
    row = np.linspace(0, 2, 3 * WIDE, dtype="<f4")
    with open(path, "wb") as file:
        file.write(f"PF\n{WIDE} {TALL}\n-1.0\n".encode())
        for y in range(TALL):
            file.write(struct.pack("<f", y) + row[1:].tobytes())


def large_row(file: str) -> list[str]:
    shutil.rmtree("goldens", ignore_errors=True)
    write_suite(images=file)
    commands: list[Command] = [[TOOL, "test"], [TOOL, "approve", "--all"]]
    peaks = [f"{peak_megabytes(command):.0f}" for command in commands]
    timed("test")
    return [file, *peaks]


def main() -> None:
    print_table(f"{FRAMES} frames of 1080p, median milliseconds",
                ["scene", "test, all new", "approve", "approve / test", "goldens / zlib 9",
                 "rendering alone", "test, passing", "passing / rendering"],
                [loop_row("jellyfish", False), loop_row("jellyfish", True),
                 loop_row("build", False)])
    write_large_pfm("large.pfm")
    for file, options in (("large.exr", ["-d", "half"]), ("large.png", ["-d", "uint16"])):
        subprocess.run(["oiiotool", "large.pfm", *options, "-o", file], check=True)
    print_table(f"One new image of {WIDE}x{TALL}, peak MB", ["file", "test", "approve"],
                [large_row(f"large.{extension}") for extension in ("pfm", "exr", "png")])


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    main()
