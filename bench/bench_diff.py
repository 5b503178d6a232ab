"""Times `pixinspect diff` beside odiff, whole process against whole process."""
import statistics
import tempfile
from pathlib import Path

from common import BUILD, CORPUS, ODIFF, TOOL, peak_megabytes, print_table, race

LARGE = ["terrain1080", "jelly4k", "page"]


def main(scratch: Path) -> None:
    rows, ratios = [], {}
    for name in ["small", *LARGE]:
        files = [CORPUS / "speed" / f"{name}-{side}.png" for side in "ab"]
        ours, theirs = scratch / "ours.png", scratch / "theirs.png"
        times = race({
            "floor": [BUILD / "bench/inflate-floor", max(files, key=lambda f: f.stat().st_size)],
            "odiff": [ODIFF, *files],
            "pixinspect": [TOOL, "diff", *files],
            "odiff, picture": [ODIFF, *files, theirs],
            "pixinspect, picture": [TOOL, "diff", *files, "-o", ours],
        }, rounds=11)
        ratios[name] = times["odiff"].median_ms / times["pixinspect"].median_ms
        rows.append([name, *(f"{time.median_ms:.1f}" for time in times.values()),
                     f"{ratios[name]:.2f}", f"{peak_megabytes([TOOL, 'diff', *files]):.1f}"])
    print_table("Median milliseconds", ["pair", *times, "odiff / pixinspect", "MB"], rows)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios[name] for name in LARGE):.2f}")


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
