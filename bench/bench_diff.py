"""Times `pixinspect diff` beside odiff, whole process against whole process."""
import statistics
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Mapping

import numpy as np
from PIL import Image  # type: ignore[import]

from common import CORPUS, ODIFF, TOOL, Command, peak_megabytes, print_table, race

LARGE = ["terrain1080", "jelly4k", "page"]
ROUNDS = 15
VERDICT_ROUNDS = 41


def pair(folder: Path, name: str) -> list[Path]:
    return [folder / f"{name}-{side}.png" for side in "ab"]


def quickest(files: list[Path]) -> Command:
    return [TOOL, "diff", "--no-causes", *files]


def verdicts(title: str, pairs: Mapping[str, list[Path]]) -> None:
    rows, gains = [], []
    for name, files in pairs.items():
        times = race({
            "odiff": [ODIFF, *files],
            "--no-causes": quickest(files),
            "default": [TOOL, "diff", *files],
            "--mode driver": [TOOL, "diff", "--mode", "driver", *files],
        }, VERDICT_ROUNDS if name in LARGE else 5 * VERDICT_ROUNDS)
        odiff, bare, default, driver = (time.median_ms for time in times.values())
        if name in LARGE:
            gains.append((odiff / bare, odiff / default))
        rows.append([name, *(f"{time.median_ms:.1f}" for time in times.values()),
                     f"{odiff / bare:.2f}", f"{odiff / default:.2f}", f"{driver / default:.2f}"])
    means = [f"{statistics.geometric_mean(column):.2f}" for column in zip(*gains)]
    rows.append(["large pairs, geometric mean", *[""] * len(times), *means, ""])
    print_table(title, ["pair", *times, "odiff / --no-causes", "odiff / default",
                        "driver / default"], rows)


def pictures(scratch: Path) -> None:
    rows, gains = [], []
    ours, theirs = scratch / "ours.png", scratch / "theirs.png"
    for name in LARGE:
        files = pair(CORPUS / "speed", name)
        drawing: Command = [TOOL, "diff", *files, "-o", ours]
        times = race({"odiff": [ODIFF, *files, theirs], "pixinspect": drawing}, ROUNDS)
        gains.append(times["odiff"].median_ms / times["pixinspect"].median_ms)
        rows.append([name, *(f"{time.median_ms:.1f}" for time in times.values()),
                     f"{gains[-1]:.2f}", f"{ours.stat().st_size / theirs.stat().st_size:.2f}",
                     f"{peak_megabytes(drawing):.0f}"])
    rows.append(["geometric mean", "", "", f"{statistics.geometric_mean(gains):.2f}", "", ""])
    print_table("With the diff picture, median milliseconds",
                ["pair", *times, "odiff / pixinspect", "file size, of odiff's", "MB"], rows)


def encode_again(name: str, scratch: Path) -> list[Path]:
    """By Pillow, and with the first column changed, so that no row and no prefix is shared."""
    for change, source in enumerate(pair(CORPUS / "speed", name)):
        pixels = np.array(Image.open(source))
        pixels[:, 0, 0] ^= 128 * change
        Image.fromarray(pixels).save(scratch / source.name)
    return pair(scratch, name)


def stack(source: Path, target: Path, copies: int) -> None:
    """One copy below another. The page's rows refer only to themselves, so they can be repeated."""
    data, parts, at = source.read_bytes(), [], 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        parts += [data[at + 8:at + 8 + size]] * (kind == b"IDAT")
        at += size + 12
    rows, packer = zlib.decompress(b"".join(parts)), zlib.compressobj(3)
    height = copies * int.from_bytes(data[20:24], "big")
    chunks = [data[12:20] + struct.pack(">I", height) + data[24:29],
              *(b"IDAT" + packer.compress(rows) for _ in range(copies)),
              b"IDAT" + packer.flush(), b"IEND"]
    target.write_bytes(data[:8] + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks))


def heights(scratch: Path) -> None:
    page = pair(CORPUS / "speed", "page")
    commands: dict[str, Command] = {"odiff on page": [ODIFF, *page], "page": quickest(page),
                                    "page, default flags": [TOOL, "diff", *page]}
    for name, copies in (("page, compressed again", 1), ("ten of those, stacked", 10)):
        for source, target in zip(page, pair(scratch, f"stack{copies}")):
            stack(source, target, copies)
        commands[name] = quickest(pair(scratch, f"stack{copies}"))
    print_table("Memory and height, with --no-causes", ["pair", "median ms", "peak MB"],
                [[name, f"{time.median_ms:.1f}", f"{peak_megabytes(commands[name]):.1f}"]
                 for name, time in race(commands, rounds=7).items()])


def main(scratch: Path) -> None:
    verdicts("Verdicts, median milliseconds",
             {name: pair(CORPUS / "speed", name) for name in ["small", *LARGE]})
    verdicts("The same from another encoder, with every row differing",
             {name: encode_again(name, scratch) for name in LARGE})
    pictures(scratch)
    heights(scratch)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
