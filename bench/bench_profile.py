"""How near `profile` comes to a program's own times, how long it takes, and its verdicts."""
import json
import statistics
import subprocess
import time
from typing import Any

from common import BUILD, TOOL, print_table, run_once

WORKLOAD = str(BUILD / "tests" / "clients" / "workload")
ROUNDS = 5
WARM_UP = 5
# Steps of tests/clients/workload, and how many frames to time. Swapping a pbuffer waits for
# nothing, so each frame ends with glFinish.
SCENES = {
    "fragment-heavy": ("+shade fragments=2 - finish", 20),
    "vertex-heavy": ("+mesh vertices=20 - finish", 20),
    "both, in 4 passes": ("+a fragments - +b vertices=10 - " * 2 + "finish", 12),
    "5000 small draws": ("+draws draws=5000 - finish", 60),
    "100 tiny passes": ("+tiny triangles - " * 100 + "finish", 200),
    "100 changes of target": ("target=1 triangles target=2 triangles " * 50 + "finish", 100),
    "fragment-heavy, between sleeps": ("fragments sleep=20 fragments sleep=20 finish", 8),
    "fragment-heavy, beside a sleep": ("fragments=2 target=1 clear target=0 sleep=20 finish", 12),
}


def program(steps: str, frames: int) -> list[str]:
    return [WORKLOAD, "gl", str(frames), *steps.split()]


def unprofiled_frame_ms(steps: str, frames: int) -> float:
    """The difference of two whole runs leaves out the start-up and the warm-up."""
    longer = run_once(program(steps, WARM_UP + frames))
    return (longer - run_once(program(steps, WARM_UP))) / frames


def profile(steps: str, frames: int, *options: str) -> Any:
    words = [str(TOOL), "profile", "--json", f"--warmup={WARM_UP}", f"--count={frames}", *options,
             "--", *program(steps, WARM_UP + frames)]
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)


def overhead_row(name: str, steps: str, frames: int) -> list[str]:
    """The true GPU time is that of a frame alone with its sleeps left out."""
    busy_steps = " ".join(step for step in steps.split() if not step.startswith("sleep"))
    rounds = []
    for _ in range(ROUNDS):
        alone = unprofiled_frame_ms(steps, frames)
        busy = alone if busy_steps == steps else unprofiled_frame_ms(busy_steps, frames)
        start = time.perf_counter()
        found = profile(steps, frames)
        slowdown = (time.perf_counter() - start) * 1000 / run_once(program(steps, WARM_UP + frames))
        rounds.append((alone, found["frame_ms"]["mean"], busy, found["gpu_ms"]["mean"],
                       found["costliest_draws"][0]["gpu_ms"], slowdown))
    *times, slowdown = (statistics.median(each) for each in zip(*rounds))
    return [name, *(f"{each:.2f}" for each in times), f"{slowdown:.1f}x"]


def bottleneck_row(name: str) -> list[str]:
    found = profile(*SCENES[name], "--bottleneck")["bottleneck"]
    return [name, f"{found['median_ms']:.2f}", f"{found['without_raster_ms']:.2f}", found["bound"]]


def main() -> None:
    print_table(f"profile: mean frame in ms, the median of {ROUNDS} runs",
                ["scene", "alone", "as profiled", "alone, without sleeps", "GPU time",
                 "costliest draw", "profile / one plain run"],
                (overhead_row(name, *scene) for name, scene in SCENES.items()))
    print_table("profile --bottleneck: median GPU ms", ["scene", "as it is", "without raster",
                "verdict"], map(bottleneck_row, list(SCENES)[:3]))


if __name__ == "__main__":
    main()
