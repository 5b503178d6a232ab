"""Times the metrics at 1080p beside odiff, whole process against whole process."""
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image  # type: ignore[import]

from common import CORPUS, ODIFF, TOOL, peak_megabytes, print_table, race

RULES = {"flip": "--max-flip=1", "ssim": "--min-ssim=-1", "yiq": "--max-pixels=100%"}


def main(scratch: Path) -> None:
    actual, golden = (CORPUS / "speed" / f"terrain1080-{side}.png" for side in "ab")
    everywhere = scratch / "everywhere.png"
    Image.fromarray(np.array(Image.open(actual).convert("RGB")) ^ 3).save(everywhere)
    rows = []
    for name, first in [("terrain1080", actual), ("the same, every pixel changed", everywhere)]:
        ours: dict[str, list[str]] = {
            mode: [str(TOOL), "diff", str(first), str(golden), "--mode", mode, limit]
            for mode, limit in RULES.items()}
        times = race({"odiff": [ODIFF, first, golden], **ours}, rounds=11)
        rows.append([name, *(f"{time.median_ms:.1f}" for time in times.values()),
                     f"{times['flip'].median_ms / times['odiff'].median_ms:.2f}",
                     f"{peak_megabytes(ours['flip']):.1f}"])
    print_table("Metrics, median milliseconds", ["pair", *times, "flip / odiff", "flip MB"], rows)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
