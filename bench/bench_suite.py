"""Times `diff DIR DIR` on many pairs, beside odiff run on each pair on all cores."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image  # type: ignore[import]

from common import CORPUS, ODIFF, TOOL, Command, peak_megabytes, print_table, race

CHANGED_EVERY = 50
MOST_COPIED = 10000
CORES = len(os.sched_getaffinity(0))
# xargs gives up on no status but 255, and says 123 if any pair differed.
ODIFF_ON_EACH = 'xargs -a "$1" -n 2 -P "$2" "$3"; test $? = 123'


def make_frames(scratch: Path) -> list[tuple[Path, Path]]:
    """Rendered frames at 640x480, each with a copy that has a small spot."""
    frames = []
    for index, source in enumerate(sorted(CORPUS.glob("noise/*/golden.png"))):
        plain, spotted = scratch / f"{index}.png", scratch / f"{index}-spotted.png"
        with Image.open(source) as opened:
            image = opened.convert("RGB").resize((640, 480))
        image.save(plain)
        image.paste((255, 0, 255), (300, 200, 308, 208))
        image.save(spotted)
        frames.append((plain, spotted))
    return frames


def make_trees(folder: Path, frames: list[tuple[Path, Path]], count: int) -> None:
    """Every file is a copy of its own, so that nothing is gained from a shared inode.

    To save gigabytes, those past MOST_COPIED pairs are links to earlier files of their own tree.
    """
    names = [f"group-{index // 100}/{index}.png" for index in range(count)]
    for index, name in enumerate(names):
        changed = index % CHANGED_EVERY == 0
        pair = frames[(index // CHANGED_EVERY if changed else index) % len(frames)]
        for side, source in (("golden", pair[0]), ("actual", pair[changed])):
            (folder / side / name).parent.mkdir(parents=True, exist_ok=True)
            if index < MOST_COPIED:
                shutil.copyfile(source, folder / side / name)
            else:
                os.link(folder / side / names[index % MOST_COPIED], folder / side / name)
    (folder / "pairs").write_text(
        "".join(f"'{folder}/actual/{name}' '{folder}/golden/{name}'\n" for name in names))


def measure(folder: Path, count: int, with_peer: bool) -> list[str]:
    ours: Command = [TOOL, "diff", folder / "actual", folder / "golden", "-o", folder / "out"]
    counts = json.loads(subprocess.run([*ours, "--json"], stdout=subprocess.PIPE).stdout)["counts"]
    changed = count // CHANGED_EVERY
    if counts != {"different": changed, "identical": count - changed}:
        raise SystemExit(f"wrong results: {counts}")
    commands = {"pixinspect": ours}
    if with_peer:
        commands["odiff"] = ["sh", "-c", ODIFF_ON_EACH + " || exit 2", "sh", folder / "pairs",
                             str(CORES), ODIFF]
    times = {name: timing.median_ms for name, timing in race(commands, rounds=3).items()}
    peer = ([f"{times['odiff']:.0f}", f"{times['odiff'] / times['pixinspect']:.1f}"] if with_peer
            else ["", ""])
    return [f"{count:,}", f"{times['pixinspect']:.0f}", f"{times['pixinspect'] / count:.3f}",
            f"{peak_megabytes(ours):.0f}", *peer]


def peaks_of_a_suite(folder: Path) -> list[str]:
    """The same pairs as a suite's one test: `test`, and `merge` of its results."""
    (folder / "goldens").mkdir()
    (folder / "golden").rename(folder / "goldens/all")
    suite = folder / "pixinspect.yml"
    suite.write_text(json.dumps(
        {"version": 1, "goldens": "goldens", "tests": [{"name": "all", "images": "actual"}]}))
    commands: list[Command] = [[TOOL, "test", "-c", suite, "-o", folder / "whole"],
                               [TOOL, "merge", folder / "whole", "-o", folder / "merged"]]
    return [f"{peak_megabytes(command):.0f}" for command in commands]


def main(scratch: Path) -> None:
    frames, rows = make_frames(scratch), []
    for count in (1000, 10000, 50000):
        make_trees(scratch / "trees", frames, count)
        rows.append(measure(scratch / "trees", count, with_peer=count == 1000)
                    + peaks_of_a_suite(scratch / "trees"))
        shutil.rmtree(scratch / "trees")
    print_table(f"Two trees at 640x480, 2% changed, all reports written, {CORES} cores (medians)",
                ["pairs", "pixinspect ms", "ms a pair", "MB", "odiff ms", "odiff / pixinspect",
                 "test, MB", "merge, MB"], rows)


with tempfile.TemporaryDirectory() as temporary:
    main(Path(temporary))
