"""Times `pixinspect diff` beside OpenImageIO's idiff on one 1080p pair in other kinds of file."""
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image  # type: ignore[import]

from common import CORPUS, TOOL, print_table, race

ROUNDS = 5
SOURCES = [CORPUS / "speed" / f"terrain1080-{side}.png" for side in "ab"]
# The seeds of each side's noise, which fills the bits below the frame's eight.
NOISE = {"widened": (None, None), "noisy": (1, 1), "noisy, all pixels differ": (1, 2)}


def deep_pairs(scratch: Path) -> dict[str, list[Path]]:
    pairs: dict[str, list[Path]] = {}
    for name, seeds in NOISE.items():
        for source, seed in zip(SOURCES, seeds):
            pixels = np.array(Image.open(source), np.int32) * 257
            if seed:
                pixels += np.random.default_rng(seed).integers(-128, 129, pixels.shape, np.int32)
            raw, png, exr = (scratch / f"{source.stem}-{seed}.{end}"
                             for end in ("ppm", "png", "exr"))
            if not raw.exists():
                raw.write_bytes(b"P6 %d %d 65535\n" % pixels.shape[1::-1]
                                + pixels.clip(0, 65535).astype(">u2").tobytes())
                subprocess.run(["oiiotool", str(raw), "-d", "uint16", "-o", str(png), "-d", "half",
                                "--compression", "zip", "-o", str(exr)], check=True)
            pairs.setdefault(f"16-bit PNG, {name}", []).append(png)
            pairs.setdefault(f"ZIP half EXR, {name}", []).append(exr)
    return dict(sorted(pairs.items()))


def shallow_pairs(scratch: Path) -> dict[str, list[Path]]:
    greys, indexed = ([scratch / f"{kind}-{source.name}" for source in SOURCES]
                      for kind in ("grey", "palette"))
    palette = Image.open(SOURCES[0]).quantize()
    for source, grey, index in zip(SOURCES, greys, indexed):
        Image.open(source).convert("L").save(grey)
        Image.open(source).quantize(palette=palette, dither=0).save(index)
    return {"grey PNG": greys, "palette PNG": indexed}


def main(scratch: Path) -> None:
    rows = []
    for name, files in {**deep_pairs(scratch), **shallow_pairs(scratch)}.items():
        times = race({"idiff": ["idiff", *files],
                      "--no-causes": [TOOL, "diff", "--no-causes", *files],
                      "default": [TOOL, "diff", *files]}, ROUNDS)
        idiff, bare, default = (time.median_ms for time in times.values())
        rows.append([name, *(f"{value:.1f}" for value in
                             (idiff, bare, default, idiff / bare, idiff / default))])
    print_table("One 1080p pair, median milliseconds",
                ["pair", *times, "idiff / --no-causes", "idiff / default"], rows)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
