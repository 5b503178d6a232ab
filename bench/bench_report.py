"""Times the report: what writing it adds to `diff`, and how its page behaves in Chromium."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from common import CORPUS, TOOL, print_table, race, run_once

ROOT = Path(__file__).resolve().parent.parent


def link_trees(folder: Path, count: int, failing: int) -> list[Path]:
    """Two trees of 640x480 frames, in which `failing` of the `count` have a fault."""
    faults = sorted((CORPUS / "noise").resolve().glob("*/fault-*.png"))
    trees = [folder / "actual", folder / "golden"]
    for tree in trees:
        tree.mkdir(parents=True)
    for index in range(count):
        fault = faults[index * 7 % len(faults)]
        golden = fault.with_name("golden.png")
        name = f"{fault.parent.name}-{index:05}.png"
        # An image may not be its own golden, so those that pass lead to a copy.
        copy = folder / f"{fault.parent.name}.png"
        if not copy.exists():
            shutil.copy(golden, copy)
        os.symlink(fault if index < failing else copy, trees[0] / name)
        os.symlink(golden, trees[1] / name)
    return trees


def main(scratch: Path) -> None:
    rows = []
    for name in ["small", "terrain1080", "jelly4k"]:
        files = [CORPUS / "speed" / f"{name}-{side}.png" for side in "ab"]
        page = scratch / f"{name}.html"
        times = race({"plain": [TOOL, "diff", *files],
                      "report": [TOOL, "diff", *files, "--report", page]}, rounds=5)
        sizes = [sum(file.stat().st_size for file in files), page.stat().st_size]
        rows.append([name, *(f"{time.median_ms:.1f}" for time in times.values()),
                     *(f"{size / 1e6:.2f}" for size in sizes)])
    print_table("A pair", ["pair", "diff, ms", "with --report, ms", "PNGs, MB", "page, MB"], rows)

    run_once([TOOL, "diff", *link_trees(scratch / "trees", 10_000, 500), "-o", scratch / "out"])
    timed = subprocess.check_output(
        ["node", ROOT / "tests/browser/measure.mjs", scratch / "out/report.html",
         scratch / "jelly4k.html"], text=True)
    print_table("In headless Chromium without a GPU; 10,000 results, 500 failing",
                ["action", "ms"], [line.split("\t") for line in timed.splitlines()])


with tempfile.TemporaryDirectory() as temporary:
    main(Path(temporary))
