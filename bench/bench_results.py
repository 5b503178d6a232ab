"""The size of a results folder in which everything failed, and the memory for very large images."""
import json
import os
import shutil
import subprocess
import tempfile
import zlib
from functools import partial
from pathlib import Path
from typing import Callable, Iterable

from PIL import Image  # type: ignore[import]

from common import TOOL, Command, peak_megabytes, print_table, race
from large_images import WIDTH, write_exr, write_pfm, write_png

FRAMES, DEEP_FRAMES, ROWS = 30, 4, 8192
DIFF: Command = [TOOL, "diff", "actual", "goldens/a", "-o", "out"]
TEST: Command = [TOOL, "test", "-o", "out"]
Change = Callable[[list[Path], int, Path], object]


def start_afresh() -> None:
    for folder in "actual", "goldens/a":
        shutil.rmtree(folder, ignore_errors=True)
        os.makedirs(folder)


def later(frames: list[Path], index: int, path: Path) -> None:
    shutil.copyfile(frames[index + 1], path)


def spotted(frames: list[Path], index: int, path: Path) -> None:
    with Image.open(frames[index]) as image:
        image.paste((255, 0, 255), (900, 500, 920, 520))
        image.save(path, compress_level=1)


def brighter(frames: list[Path], index: int, path: Path) -> None:
    with Image.open(frames[index]) as image:
        image.point(lambda sample: min(round(sample * 1.1) + 3, 255)).save(path, compress_level=1)


def deepened(frames: list[Path], name: str, *options: str) -> list[Path]:
    """The blur fills the lower bits, as a deep render does."""
    paths = [Path(f"{index}-{name}") for index in range(DEEP_FRAMES + 1)]
    for frame, path in zip(frames, paths):
        subprocess.run(["oiiotool", frame, "--blur", "3x3", *options, "-o", path], check=True)
    return paths


def bytes_of(paths: Iterable[Path], zipped: bool = False) -> int:
    return sum(len(zlib.compress(path.read_bytes(), 1)) if zipped else path.stat().st_size
               for path in paths if path.is_file())


def folder_row(label: str, frames: list[Path], change: Change, command: Command) -> list[str]:
    start_afresh()
    names = [f"frame-{index}{frames[0].suffix}" for index in range(len(frames) - 1)]
    for frame, name in zip(frames, names):
        shutil.copyfile(frame, f"actual/{name}")
    subprocess.run(TEST, stdout=subprocess.DEVNULL)
    subprocess.run([TOOL, "approve", "--all", "--from", "out"], stdout=subprocess.DEVNULL,
                   check=True)
    for index, name in enumerate(names):
        change(frames, index, Path("actual", name))
    milliseconds = race({"": command}, rounds=3)[""].median_ms
    counts = json.loads(Path("out/results.json").read_text())["counts"]
    if counts != {"different": len(names)}:
        raise SystemExit(f"wrong results: {counts}")
    images = bytes_of([*Path("actual").iterdir(), *Path("goldens/a").iterdir()])
    everything = set(Path("out").rglob("*"))
    sizes = [bytes_of(everything), bytes_of(everything, zipped=True),
             bytes_of(everything - set(Path("out").glob("pixinspect-report/*/*.js")))]
    return [label, str(command[1]), f"{milliseconds / len(names):.0f}", f"{images / 1e6:.0f}",
            *(f"{size / images:.2f}" for size in sizes)]


def folder_rows() -> Iterable[list[str]]:
    subprocess.run([TOOL, "capture", "-o", "frames", "--frames", f"0-{FRAMES}", "--", "glmark2",
                    "-s", "1920x1080", "-b", "jellyfish:duration=1000"],
                   stdout=subprocess.DEVNULL, check=True)
    frames = sorted(Path("frames").glob("*.png"))
    yield folder_row("one frame late", frames, later, TEST)
    yield folder_row("one frame late", frames, later, DIFF)
    yield folder_row("a small spot", frames, spotted, DIFF)
    yield folder_row("every pixel brighter", frames, brighter, DIFF)
    yield folder_row("late, 16-bit", deepened(frames, "deep.png", "-d", "uint16"), later, DIFF)
    yield folder_row("late, half EXR", deepened(frames, "half.exr", "-d", "half"), later, DIFF)


def peak_when(status: str, command: Command) -> str:
    peak = peak_megabytes(command)
    counts = json.loads(Path("out/results.json").read_text())["counts"]
    if status not in counts or "error" in counts:
        raise SystemExit(f"not {status}: {counts}")
    return f"{peak:.0f}"


def large_row(label: str, name: str, write: Callable[[Path, int, float], None]) -> list[str]:
    start_afresh()
    actual, golden = Path("actual", name), Path("goldens/a", name)
    write(actual, ROWS, 0)
    peaks = [peak_when("new", TEST), peak_when("new", DIFF)]
    actual.rename(golden)
    peaks.append(peak_when("missing", DIFF))
    for status, rows in ("different", ROWS), ("size-mismatch", ROWS // 2):
        write(actual, rows, .1)
        peaks.append(peak_when(status, DIFF))
    return [label, *peaks]


def main() -> None:
    Path("pixinspect.yml").write_text(json.dumps(
        {"version": 1, "goldens": "goldens", "tests": [{"name": "a", "images": "actual"}]}))
    print_table("1080p frames that all fail; the folder's size is divided by that of the images",
                ["failure", "command", "ms a pair", "images, MB", "folder", "zipped",
                 "without the page's scripts"], folder_rows())
    print_table(f"One image of {WIDTH}x{ROWS}, all reports written, peak MB",
                ["file", "new, test", "new", "missing", "different", "half as tall"],
                [large_row("float EXR", "a.exr", write_exr), large_row("PFM", "a.pfm", write_pfm),
                 large_row("8-bit PNG", "a.png", partial(write_png, depth=8)),
                 large_row("16-bit PNG", "a.png", partial(write_png, depth=16))])


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    main()
