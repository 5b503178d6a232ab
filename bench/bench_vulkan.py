"""What `profile` and `capture --depth` add to a Vulkan frame, and the verdicts of --bottleneck."""
import json
import statistics
import subprocess
import tempfile
from typing import Any

from common import BUILD, TOOL, print_table, race, run_once

ROUNDS = 5
WARM_UP = 5
# Scenes of tests/vulkan/draws.c, and how many frames to time.
SCENES = {"fragment-heavy": ("pixels", 20), "vertex-heavy": ("vertices", 30),
          "both": ("both", 12), "1000 small draws": ("many", 100)}
CUBE_FRAMES = 200


def program(scene: str, frames: int) -> list[str]:
    return [str(BUILD / "tests" / "vulkan-draws"), scene, "fence", str(frames)]


def profile(scene: str, frames: int, *options: str) -> Any:
    words = [str(TOOL), "profile", "--json", "--boundary=mark", "--draws=0", f"--warmup={WARM_UP}",
             f"--count={frames}", *options, "--", *program(scene, WARM_UP + frames)]
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)


def profile_row(name: str, scene: str, frames: int) -> list[str]:
    rounds = []
    for _ in range(ROUNDS):
        longer = run_once(program(scene, WARM_UP + frames))
        alone = (longer - run_once(program(scene, WARM_UP))) / frames
        found = profile(scene, frames, "--no-api-checks", "--bottleneck")
        each_call = profile(scene, min(frames, 10), "--no-api-checks", "--time-calls")
        rounds.append((alone, found["frame_ms"]["mean"], found["gpu_ms"]["mean"],
                       found["bottleneck"]["without_raster_ms"],
                       profile(scene, frames)["frame_ms"]["mean"], each_call["frame_ms"]["mean"],
                       found["bottleneck"]["bound"]))
    *times, verdicts = zip(*rounds)
    return [name, *(f"{statistics.median(each):.2f}" for each in times), statistics.mode(verdicts)]


def depth_row(name: str, frames: str) -> list[str]:
    """`frames` is what stands before the last frame's number. A run of one frame is subtracted."""
    with tempfile.TemporaryDirectory() as folder:
        times = race({f"{flag} {last}": [TOOL, "capture", "-o", f"{folder}/out", "--xvfb=always",
                                         *flag.split(), f"--frames={frames}{last}", "--", "vkcube"]
                      for flag in ("", "--depth") for last in (0, CUBE_FRAMES)}, ROUNDS)
    added = [times[f"{flag} {CUBE_FRAMES}"].median_ms - times[f"{flag} 0"].median_ms
             for flag in ("", "--depth")]
    return [name, *(f"{each / CUBE_FRAMES:.2f}" for each in added)]


def main() -> None:
    print_table(f"profile on Vulkan: ms a frame, the median of {ROUNDS} runs",
                ["scene", "alone", "profiled", "GPU time", "without raster", "with validation",
                 "with --time-calls", "verdict"],
                (profile_row(name, *scene) for name, scene in SCENES.items()))
    print_table("capture of vkcube: ms a frame", ["frames", "colours", "with --depth"],
                (depth_row(*row) for row in [("not saved", ""), ("saved", "0-")]))


if __name__ == "__main__":
    main()
