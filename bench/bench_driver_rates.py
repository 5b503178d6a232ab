"""Measures how much rasteriser noise driver mode accepts, and how many seeded faults it catches."""
import filecmp
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import BUILD, CORPUS, TOOL, print_table

SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json"
RASTERISERS = {
    "softpipe": {"GALLIUM_DRIVER": "softpipe"},
    "sse2": {"GALLIUM_OVERRIDE_CPU_CAPS": "sse2"},
    "swiftshader": {"LIBGL_ALWAYS_SOFTWARE": "1", "MESA_LOADER_DRIVER_OVERRIDE": "zink",
                    "VK_ICD_FILENAMES": SWIFTSHADER},
}
FAULTS = ["noblend", "nodepth", "cull", "nearest", "holes", "shift1", "dark2", "tint", "band"]
FAULTS_UNDER_NOISE = ["holes", "dark2"]
# No limit was chosen with these in view.
SCENES = {
    "pulsar:texture=true": "500x400",
    "function:fragment-steps=3": "720x405",
    "shading:shading=blinn-phong-inf:model=horse": "1024x768",
    "shading:shading=cel:model=bunny": "256x256",
    "bump:bump-render=high-poly": "600x600",
    "bump:bump-render=normals-tangent": "1280x720",
    "texture:texture=nasa1:texture-filter=mipmap:model=horse:texgen=true": "700x500",
    "texture:texture=nasa3:texture-filter=linear-shader": "480x360",
    "effect2d:kernel=1,1,1,1,1;1,1,1,1,1;1,1,1,1,1;": "333x250",
    "desktop:effect=shadow:windows=7": "1000x700",
    "ideas": "900x500",
    "shadow": "1024x576",
}

Pair = tuple[str, Path, Path]  # a name that starts with "noise" or "fault", actual, golden


def capture(folder: Path, words: list[str], environment: dict[str, str]) -> list[Path]:
    subprocess.run([str(TOOL), "capture", "-o", str(folder), "--no-api-checks", *words],
                   env={**os.environ, **environment}, capture_output=True, check=False)
    frames = sorted(folder.glob("*.png"))
    if not frames:
        raise SystemExit(f"no frame came from {words} with {environment}")
    return frames


def corpus_pairs() -> Iterator[Pair]:
    for path in sorted(CORPUS.glob("noise/*/*-*.png")):
        yield f"{path.stem} {path.parent.name}", path, path.with_name("golden.png")


def glmark2_pairs(scratch: Path) -> Iterator[Pair]:
    for number, (scene, size) in enumerate(SCENES.items()):
        def render(name: str, environment: dict[str, str]) -> Path:
            words = ["--fps", "0.7", "--frames", "3", "--", "glmark2", "-s", size, "-b", scene]
            return capture(scratch / f"{number}-{name}", words,
                           {"LD_LIBRARY_PATH": str(BUILD / "bench/faults"), **environment})[0]

        golden = render("golden", {})
        for name, environment in RASTERISERS.items():
            yield f"noise-{name} {scene}", render(name, environment), golden
        for fault in FAULTS:
            faulty = render(fault, {"FAULT": fault})
            yield f"fault-{fault} {scene}", faulty, golden
            if fault in FAULTS_UNDER_NOISE and not filecmp.cmp(faulty, golden, shallow=False):
                name = f"{fault}-swiftshader"
                both = render(name, {"FAULT": fault, **RASTERISERS["swiftshader"]})
                yield f"fault-{name} {scene}", both, golden


def own_pairs(scratch: Path) -> Iterator[Pair]:
    words = ["--boundary", "mark", "--frames", "all", "--", str(BUILD / "tests/gl-scenes")]
    runs = {f"noise-{name}": RASTERISERS[name] for name in ("softpipe", "sse2")}
    runs["fault"] = {"SCENE_FAULT": "all"}
    capture(scratch / "own", words, {})
    for name, environment in runs.items():
        for path in capture(scratch / name, words, {"SCENE_UNCHECKED": "1", **environment}):
            yield f"{name} {path.stem}", path, scratch / "own" / path.name


def rates(label: str, pairs: Iterator[Pair]) -> list[str]:
    """Frames that equal their golden are left out: they say nothing about the mode."""
    right: dict[str, list[bool]] = {"noise": [], "fault": []}
    for name, actual, golden in pairs:
        done = subprocess.run([str(TOOL), "diff", "--json", "--mode", "driver", actual, golden],
                              capture_output=True, check=False)
        result = json.loads(done.stdout)
        if "error" in result:
            raise SystemExit(result["error"])
        if result["status"] != "identical":
            right[name[:5]].append(result["passed"] == name.startswith("noise"))
            if not right[name[:5]][-1]:
                print(f"{label}: wrong about {name}: {result['driver']}")
    return [label, *(f"{sum(verdicts)} of {len(verdicts)}" for verdicts in right.values())]


if not Path(SWIFTSHADER).exists():
    raise SystemExit("bench_driver_rates.py takes SwiftShader from Chromium; install chromium")
with tempfile.TemporaryDirectory() as temporary:
    print_table("Driver mode", ["frames", "noise accepted", "faults caught"],
                [rates("corpus", corpus_pairs()), rates("own scenes", own_pairs(Path(temporary))),
                 rates("other glmark2 scenes", glmark2_pairs(Path(temporary)))])
