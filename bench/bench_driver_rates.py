"""Measures how much rasteriser noise driver mode accepts, and how many seeded faults it catches."""
import filecmp
import itertools
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont  # type: ignore[import]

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
    "loop:fragment-steps=2:vertex-steps=3": "600x430",
    "ideas": "900x500",
    "shadow": "1024x576",
}
# No limit was chosen with these in view.
UNSEEN_SCENES = {
    "build:model=bunny": "680x510",
    "build:model=cat:use-vbo=false": "420x560",
    "shading:shading=phong:model=asteroid-high:num-lights=2": "944x530",
    "shading:shading=gouraud:model=cube": "528x396",
    "bump:bump-render=off": "820x460",
    "texture:texture=nasa2:texture-filter=linear:model=cat:texgen=true": "760x570",
    "texture:texture=crate-base:texture-filter=nearest": "350x310",
    "shading:shading=cel:model=cat": "590x440",
    "buffer:columns=90:rows=20": "740x400",
    "pulsar:quads=8": "580x540",
    "desktop:effect=blur:windows=3:blur-radius=2": "510x340",
    "jellyfish": "980x550",
}
FONTS = ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf", "DejaVuSerif.ttf"]
MISPRINTS = [*itertools.combinations("0123456789", 2), ".,", ":;", "-+", "-=", ". ", ", ", ".:",
             "!|", "'\"", "([", "il", "ce"]

Pair = tuple[str, Path, Path]  # a name that starts with "noise" or "fault", actual, golden


def capture(folder: Path, words: list[str], environment: dict[str, str]) -> list[Path]:
    subprocess.run([str(TOOL), "capture", "-o", str(folder), "--no-api-checks", *words],
                   env={**os.environ, **environment}, capture_output=True, check=False)
    frames = sorted(folder.glob("*.png"))
    if not frames:
        raise SystemExit(f"no frame came from {words} with {environment}")
    return frames


def corpus_pairs(folder: str) -> Iterator[Pair]:
    for path in sorted(CORPUS.glob(f"{folder}/*/*.png")):
        if path.stem != "golden":
            yield f"{path.stem} {path.parent.name}", path, path.with_name("golden.png")


def seeded_pairs(scratch: Path) -> Iterator[Pair]:
    """The GPUs' noise, with a fault on top."""
    random = np.random.default_rng(1)
    for name, path, golden in corpus_pairs("gpu"):
        if not name.startswith("noise"):
            continue
        pixels = np.asarray(Image.open(path).convert("RGB")).astype(int)
        spotted = pixels.copy()
        y, x = (random.integers(side // 4, 3 * side // 4) for side in pixels.shape[:2])
        spotted[y:y + 4, x:x + 4] = 255 - pixels[y:y + 4, x:x + 4]
        for fault, faulty in [("spot", spotted),
                              ("shift", np.hstack([pixels[:, :1], pixels[:, :-1]])),
                              ("darker", pixels * 0.97), ("tint", pixels + (0, 0, 2)),
                              ("banding", np.round(pixels * 63 / 255) * 255 / 63)]:
            stored = np.round(faulty).clip(0, 255).astype(np.uint8)
            if (stored != pixels).any():
                Image.fromarray(stored).save(scratch / "seeded.ppm")
                yield f"fault-{fault} on {name}", scratch / "seeded.ppm", golden


def text_pairs(scratch: Path, antialiased: bool) -> Iterator[Pair]:
    """One wrong character in 10 px text. The others keep their places."""
    paths = scratch / "wrong.png", scratch / "right.png"
    for name, characters in itertools.product(FONTS, MISPRINTS):
        font = ImageFont.truetype(name, 10)
        for path, character in zip(paths, characters):
            page = Image.new("RGB", (160, 48), "white")
            pen = ImageDraw.Draw(page)
            pen.fontmode = "L" if antialiased else "1"
            for place, letter in enumerate(f"Total 18{character}6 EUR"):
                pen.text((9 + 7 * place, 17), letter, "black", font)
            page.save(path)
        yield f"fault {''.join(characters)!r} {name}", paths[0], paths[1]


def backend_pairs() -> Iterator[Pair]:
    """They have no labels, but most differ only in anti-aliasing."""
    for path in sorted(CORPUS.glob("backends/*/gl.png")):
        yield f"noise {path.parent.name}", path, path.with_name("sw.png")


def glmark2_pairs(scratch: Path, scenes: dict[str, str]) -> Iterator[Pair]:
    for number, (scene, size) in enumerate(scenes.items()):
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


def judge(actual: Path, golden: Path) -> dict[str, object]:
    done = subprocess.run([str(TOOL), "diff", "--json", "--no-causes", "--mode", "driver", actual,
                           golden], capture_output=True, check=False)
    result: dict[str, object] = json.loads(done.stdout)
    if "error" in result:
        raise SystemExit(str(result["error"]))
    return result


def rates(label: str, pairs: Iterator[Pair]) -> list[str]:
    """Frames that equal their golden are left out: they say nothing about the mode."""
    right: dict[str, list[bool]] = {"noise": [], "fault": []}
    changed_by_swap = 0
    for name, actual, golden in pairs:
        result = judge(actual, golden)
        changed_by_swap += judge(golden, actual)["passed"] != result["passed"]
        if result["status"] != "identical":
            right[name[:5]].append(result["passed"] == name.startswith("noise"))
            if not right[name[:5]][-1]:
                print(f"{label}: wrong about {name}: {result['driver']}")
    return [label, *(f"{sum(each)} of {len(each)}" if each else "" for each in right.values()),
            str(changed_by_swap)]


if not Path(SWIFTSHADER).exists():
    raise SystemExit("bench_driver_rates.py takes SwiftShader from Chromium; install chromium")
with tempfile.TemporaryDirectory() as temporary:
    work = Path(temporary)
    print_table("Driver mode", ["frames", "noise accepted", "faults caught", "changed by a swap"], [
        rates("gpu", corpus_pairs("gpu")),
        rates("gpu, with a seeded fault", seeded_pairs(work)),
        rates("vector", corpus_pairs("vector")),
        rates("text, anti-aliased", text_pairs(work, True)),
        rates("text, not anti-aliased", text_pairs(work, False)),
        rates("backends", backend_pairs()),
        rates("noise", corpus_pairs("noise")),
        rates("other glmark2 scenes", glmark2_pairs(work / "other", SCENES)),
        rates("unseen glmark2 scenes", glmark2_pairs(work / "unseen", UNSEEN_SCENES)),
        rates("own scenes", own_pairs(work))])
