"""What `profile` adds to a frame, how near its pass times come to the frame, and its verdicts."""
import json
import statistics
import subprocess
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
    rounds = []
    for _ in range(ROUNDS):
        alone = unprofiled_frame_ms(steps, frames)
        found = profile(steps, frames)
        rounds.append((alone, found["frame_ms"]["mean"],
                       sum(each["gpu_ms"] for each in found["passes"]),
                       profile(steps, frames, "--time-calls")["frame_ms"]["mean"]))
    alone, profiled, passes, each_call = (statistics.median(each) for each in zip(*rounds))
    return [name, f"{alone:.2f}", f"{profiled:.2f}", f"{profiled / alone - 1:+.0%}",
            f"{passes / profiled:.0%}", f"{passes / alone:.0%}", f"{each_call:.2f}"]


def bottleneck_row(name: str) -> list[str]:
    found = profile(*SCENES[name], "--bottleneck")["bottleneck"]
    return [name, f"{found['median_ms']:.2f}", f"{found['without_raster_ms']:.2f}", found["bound"]]


def main() -> None:
    print_table(f"profile: mean frame in ms, the median of {ROUNDS} runs",
                ["scene", "alone", "profiled", "overhead", "passes / profiled frame",
                 "passes / frame alone", "with --time-calls"],
                (overhead_row(name, *scene) for name, scene in SCENES.items()))
    print_table("profile --bottleneck: median GPU ms", ["scene", "as it is", "without raster",
                "verdict"], map(bottleneck_row, list(SCENES)[:3]))


if __name__ == "__main__":
    main()
