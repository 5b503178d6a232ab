"""Measures how many failures get a cause, and how many of those get only right ones.

Half of the scenes, chosen by their names, are held out: their mistakes are counted and not shown.
"""
import json
import os
import subprocess
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image  # type: ignore[import]

from common import BUILD, CORPUS, TOOL, print_table
from seed_changes import ANYWHERE, Cause, changes

# What a fault does to the picture follows from how it was made. Noise can only differ in its edges.
MADE = {
    "noise": ["edges-only"],
    "shift1": ["shifted"],
    "dark2": ["brightness"],
    "tint": ["brightness"],
    "speck": ["object-added"],
    "skipdraw": ["object-missing", "blank"],
    "holes": ["object-missing"],
    "cull": ["object-missing", "blank"],
}
# For the other pairs the answers are model-labelled, from the pictures. Unless a pair is listed,
# every cause is wrong for a fault, and every cause but edges-only for two renderers' pictures.
SEEN = {
    "horse/fault-nodepth": ["object-added"],
    "horse/fault-nodepth-swiftshader": ["object-added"],
    "gl-400-blend-rtt-2020/fault-llvmpipe": ["brightness"],
    "gl-420-debug-output/fault-amd": ["object-added"],
    "shadow/fault-nodepth": ["brightness"],
    "shadow/fault-nodepth-swiftshader": ["brightness"],
    "Tutorial09_Quads/fault-gl": ["object-missing"],
    "gl-320-primitive-point/fault-amd": ["object-missing", "object-added"],
    "gl-320-primitive-point/fault-intel": ["object-missing", "object-added"],
    "3": ["region-moved"],
    "mipmap-selection": ["colour-replaced"],
    "srgb-target": ["srgb-linear"],
    "seam/fault": ["object-added"],
    "culling": ["object-missing"],
    "lines": ["object-missing"],
    "polygon-offset": ["object-missing"],
}
# In these, a tie rule moves two lines of a grid by one pixel.
TIED = ("gl-400-primitive-tessellation", "gl-400-program-varying", "gl-420-interface-matching")


@dataclass
class Case:
    group: str
    scene: str
    actual: Path
    golden: Path
    right: list[Cause]
    box: tuple[int, int, int, int] = ANYWHERE
    is_noisy: bool = False


def kinds(names: list[str]) -> list[Cause]:
    return [{"kind": name} for name in names]


def corpus_cases() -> Iterator[Case]:
    for folder in "noise", "gpu", "vector":
        for path in sorted(CORPUS.glob(f"{folder}/*/[nf]*.png")):
            words, scene = path.stem.split("-"), path.parent.name
            made = MADE.get(words[1] if words[0] == "fault" and words[1:] else words[0], [])
            made = made + ["region-moved"] * scene.startswith(TIED)
            yield Case(f"{folder}: {'noise' if words[0] == 'noise' else 'faults'}", scene, path,
                       path.with_name("golden.png"),
                       kinds(made + SEEN.get(f"{scene}/{path.stem}", [])),
                       is_noisy=len(words) > 2)
    for path in sorted(CORPUS.glob("backends/*/gl.png")):
        yield Case("backends", path.parent.name, path, path.with_name("sw.png"),
                   kinds(SEEN.get(path.parent.name, ["edges-only"])), is_noisy=True)
    for number in "1234567":
        yield Case("pixelmatch", number, CORPUS / f"pixelmatch/{number}b.png",
                   CORPUS / f"pixelmatch/{number}a.png", kinds(SEEN.get(number, [])))


def own_cases(scratch: Path) -> Iterator[Case]:
    runs: dict[str, dict[str, str]] = {
        "golden": {}, "noise": {"GALLIUM_DRIVER": "softpipe"}, "faults": {"SCENE_FAULT": "all"}}
    for name, environment in runs.items():
        subprocess.run([TOOL, "capture", "-o", scratch / name, "--boundary", "mark", "--frames",
                        "all", "--", BUILD / "tests/gl-scenes"], capture_output=True, check=True,
                       env={**os.environ, "SCENE_UNCHECKED": "1", **environment})
        for path in sorted((scratch / name).glob("*.png")):
            yield Case(f"own scenes: {name}", path.stem, path, scratch / "golden" / path.name,
                       kinds(MADE[name] if name in MADE else SEEN.get(path.stem, [])))


def seeded_cases(scratch: Path) -> Iterator[Case]:
    frames = [*CORPUS.glob("noise/*/noise-swiftshader.png"), *CORPUS.glob("gpu/*/noise-amd.png")]
    for path in sorted(frames):
        other, golden = (Image.open(each).convert("RGBA")
                         for each in (path, path.with_name("golden.png")))
        for ending, base in ("", golden), (", under noise", other):
            for change in changes(path.parent.name + ending, base, golden):
                files = scratch / "actual.tga", scratch / "golden.tga"
                change.actual.save(files[0])
                change.golden.save(files[1])
                yield Case(change.name + ending, path.parent.name, *files, change.right, change.box,
                           is_noisy=bool(ending))


def is_right(cause: Cause, case: Case) -> bool:
    if cause["kind"] == "edges-only" and case.is_noisy and cause["text"].startswith("elsewhere"):
        return True
    x, y, width, height = case.box
    touches = "x" not in cause or (-cause["width"] < cause["x"] - x < width
                                   and -cause["height"] < cause["y"] - y < height)
    return touches and any(each.items() <= cause.items() for each in case.right)


def rates(title: str, cases: Iterator[Case]) -> None:
    counts: dict[str, Counter[Any]] = defaultdict(Counter)
    for case in cases:
        done = subprocess.run([TOOL, "diff", "--json", case.actual, case.golden],
                              capture_output=True, check=False)
        result = json.loads(done.stdout)
        if "error" in result:
            raise SystemExit(result["error"])
        if result["passed"]:
            continue
        wrong = [cause for cause in result["causes"] if not is_right(cause, case)]
        is_held_out = zlib.crc32(case.scene.encode()) % 2 == 1
        if wrong and not is_held_out:
            print(f"{case.group}: {case.scene}/{case.actual.stem}: {wrong[0]}")
        for group in case.group, "all":
            for part in {False, is_held_out}:
                counts[group].update({(part, 0): 1, (part, 1): bool(result["causes"]),
                                      (part, 2): bool(result["causes"]) and not wrong})
    heading = ["failures", "with a cause", "right"]
    print_table(title, ["pairs", *heading, *(f"held out: {each}" for each in heading)],
                [[group, *(str(counts[group][part, column])
                           for part in (False, True) for column in range(3))]
                 for group in sorted(counts, key=lambda group: (group == "all", group))])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rates("Causes in the corpora", iter([*corpus_cases(), *own_cases(folder)]))
        rates("Causes of seeded changes", seeded_cases(folder))
