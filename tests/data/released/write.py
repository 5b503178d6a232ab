"""Has a release write the data that tests/cli/test_released.py opens. See README.md here."""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import exrs
import pngs
from capturing import CLIENTS
from harness import ROOT, noise

# Results record where they were made, and are stored unedited.
PROJECT = Path("/tmp/project")

IMAGES = """\
version: 1
goldens: goldens
x-copy: &copy [cp, "pictures/{env:PICTURE=b}.png", "{out}/image.png"]
defaults:
  timeout: 120
  env: {LC_ALL: C}
tests:
  - {name: same, run: "cp pictures/a.png {out}/image.png"}
  - {name: tolerated, run: "cp pictures/near.png {out}/image.png", tolerance: 2, hard-limit: 9}
  - name: flipped
    run: cp pictures/flipped.png {out}/image.png
    max-pixels: 1%
    metrics: [flip, ssim, yiq]
  - {name: renderer, run: "cp pictures/other.png {out}/image.png"}
  - name: masked
    run: cp pictures/spotted.png {out}/image.png
    mask: pictures/mask.png
    ignore: ["10,0,2,2"]
    ignore-hidden: true
  - {name: driver, run: *copy, mode: driver}
  - {name: ssim, run: "cp pictures/near.png {out}/image.png", mode: ssim, min-ssim: 0.9}
  - {name: float, run: "cp pictures/nan.exr {out}/image.exr"}
  - {name: size, run: "cp pictures/small.png {out}/image.png"}
  - {name: new, run: *copy}
  - {name: missing, run: "true"}
  - {name: alternative, run: *copy}
  - {name: variant, run: *copy}
  - {name: known, run: *copy, expect-fail: the noise is not seeded}
  - {name: fixed, run: "cp pictures/a.png {out}/image.png", expect-fail: true}
  - {name: skipped, run: *copy, skip: needs compute shaders}
  - {name: crashed, run: [sh, -c, 'cp pictures/b.png "$0"; echo "no <luck>"; exit 3', "{out}"]}
  - {name: hangs, run: sleep 600, timeout: 0.2}
  - {name: damaged, run: "cp pictures/cut.png {out}/image.png"}
  - name: each
    each: pictures/n*.png
    matrix: {backend: [sw, gl/es]}
    run: [cp, "{file}", "{out}/icon@2x.png"]
    overrides:
      - {when: {backend: sw, image: "icon*"}, tolerance: 2}
  - {name: shots, images: "pictures/a*.png"}
"""

PROGRAMS = """\
defaults: {frames: [1], xvfb: never}
tests:
  - {name: right, capture: bin/client pattern, depth: true}
  - {name: explained, capture: bin/client pattern green=50}
  - {name: errors, capture: bin/client errors}
  - name: budget
    capture: bin/workload gl 99 +pass clear finish - warning
    budget: {stalls: 0, mean-gpu-ms: 1000000}
    warmup: 1
    count: 2
  - name: unstable
    run: [sh, -c, 'rm flag || touch flag; echo P2 2 1 255 0 $(ls | wc -l) >"$0/image.pgm"', "{out}"]
"""

MEMORY = """\
tests:
  - {name: clean, run: "bin/careless {out}/image.pgm none"}
  - {name: leak, run: "bin/careless {out}/image.pgm leak"}
"""


def release(line, expect):
    done = subprocess.run(["pixinspect", *shlex.split(line)], capture_output=True, text=True)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


def enter(name, suite=None):
    (PROJECT / name).mkdir()
    os.chdir(PROJECT / name)
    if suite:
        Path("pixinspect.yml").write_text(suite)


def write_pictures():
    os.mkdir("pictures")
    a = noise(12, 12) // 64 * 80
    near, spotted, mask = a.copy(), a.copy(), np.zeros_like(a)
    near[2, 3, 0] += 2
    spotted[1, 1] = spotted[1, 11] = spotted[9, 6] = mask[:3, :3] = 255
    for name, pixels in dict(a=a, b=noise(12, 12, seed=2) // 128 * 240, flipped=a[::-1], near=near,
                             spotted=spotted, mask=mask, small=a[:4, :5]).items():
        pngs.write(f"pictures/{name}.png", pixels)
    for name, pixels in ("first", a), ("other", spotted):
        text = pngs.chunk(b"tEXt", f"Renderer\0{name} GPU".encode())
        pngs.write(f"pictures/{name}.png", pixels, before=text)
    Path("pictures/cut.png").write_bytes(pngs.build(a)[:60])
    light = a[:2, :2] / np.float32(100)
    exrs.write("pictures/light.exr", exrs.named(light))
    light[0, 0] = np.nan, np.inf, -np.inf
    exrs.write("pictures/nan.exr", exrs.named(light))


def approve_picture(picture, *names, run="", approve=""):
    """Has the release store a picture as the golden of each of these results."""
    source = Path("pictures", picture).resolve()
    tests = [{"name": name.partition("/")[0],
              "run": ["cp", str(source), f"{{out}}/image{source.suffix}"]} for name in names]
    Path("once.yml").write_text(json.dumps({"tests": tests}))
    release(f"test -c once.yml {run} {' '.join(names)}", 1)
    release(f"approve -c once.yml --all {approve}", 0)
    os.remove("once.yml")


def write_images():
    enter("images", IMAGES)
    write_pictures()
    names = ("same tolerated flipped masked driver ssim size missing alternative variant known "
             "fixed skipped damaged orphan")
    approve_picture("a.png", *(f"{name}/image" for name in names.split()))
    approve_picture("first.png", "renderer/image")
    approve_picture("light.exr", "float/image")
    approve_picture("b.png", "alternative/image", approve="--add")
    approve_picture("b.png", "variant/image", run="--variant nv")
    release("test each shots", 1)
    release("approve --all", 0)
    # `same` once made a second image, and only a run can tell that it no longer does.
    shutil.copy("goldens/same/image.png", "goldens/same/dropped.png")
    release("test -o results", 2)
    release("test -o results-nv --variant nv variant new", 1)
    for index in 1, 2:
        release(f"test -o shard-{index} --shard {index}/2 same size new each", 1)


def write_trees():
    enter("trees")
    for path, picture in {"actual/same": "a", "golden/same": "a", "actual/in/changed": "spotted",
                          "golden/in/changed": "a", "actual/new": "b", "golden/lost": "b"}.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(f"../images/pictures/{picture}.png", f"{path}.png")
    release("diff actual golden -o results", 1)


def write_programs():
    enter("programs", PROGRAMS.replace("green=50", "green=0"))
    os.mkdir("bin")
    for name in "client", "workload":
        shutil.copy(CLIENTS / name, "bin")
    release("test", 1)
    release("approve --all --allow-blank", 0)
    Path("pixinspect.yml").write_text(PROGRAMS)
    release("test -o results --explain --repeat 2", 1)
    Path("flag").unlink(missing_ok=True)
    Path("baseline.json").write_text(release(
        "profile --json --xvfb never --warmup 1 --count 2 -- bin/workload gl 99 +pass clear -", 0))


def write_memory():
    enter("memory", MEMORY)
    os.mkdir("bin")
    shutil.copy(ROOT / "tests/clients/careless.c", "bin")
    subprocess.run(["gcc", "-gdwarf-4", "careless.c", "-o", "careless"], cwd="bin", check=True)
    release("test", 1)
    release("approve --all", 0)
    release("test -o results --memcheck valgrind", 1)


def write_starter():
    enter("starter")
    release("init", 0)
    release("test", 1)
    release("approve --all", 0)


def main(build, target):
    target = Path(target).resolve()
    os.environ["PATH"] = f"{Path(build).resolve()}:{os.environ['PATH']}"
    PROJECT.mkdir()
    try:
        for write in write_images, write_trees, write_programs, write_memory, write_starter:
            write()
        shutil.copytree(PROJECT, target, ignore=shutil.ignore_patterns(
            "bin", "pixinspect-out", "pixinspect-report", "report.html"))
        page = "images/results-nv/report.html"
        (target / page).write_text(re.sub(r'(?s)<style>.*?</style>|<script>.*?</script>', "",
                                          (PROJECT / page).read_text()))
    finally:
        shutil.rmtree(PROJECT)


if __name__ == "__main__":
    main(*sys.argv[1:])
