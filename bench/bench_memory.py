"""What following GPU memory adds to a profile's times, and what `--heap` and `--locks` cost."""
import json
import statistics
import subprocess
from typing import Any

from common import BUILD, TOOL, print_table, run_once

CLIENTS = BUILD / "tests" / "clients"
ROUNDS = 5
FRAMES = 200
# A profile's second run never follows memory, so it shows what its first should read.
GPU_SCENES = {"no object changes": "", "1,000 rounds of binding and orphaning": "rebind",
              "40 objects made and deleted": "churn", "2,000 objects made and deleted": "stream"}
TALLY_SCENES = {"allocation": ("--heap", "many"), "free lock": ("--locks", "uncontended")}
EVENTS = {"allocation": 1000, "free lock": 2000}


def profile_command(frames: int, *words: str) -> list[str]:
    return ["env", f"FRAMES={frames + 20}", str(TOOL), "profile", "--json", "--xvfb=never",
            "--draws=0", f"--count={frames}", *words]


def gpu_row(name: str, scene: str) -> list[str]:
    command = profile_command(FRAMES, "--runs=2", "--", str(CLIENTS / "hoarder"), "gl", scene)
    rounds: list[Any] = [json.loads(subprocess.check_output(command)) for _ in range(ROUNDS)]
    followed, plain = (statistics.median(each["frame_ms"]["run_medians_ms"][run] for each in rounds)
                       for run in (0, 1))
    return [name, f"{plain:.3f}", f"{followed:.3f}"]


def tally_row(name: str, flag: str, scene: str) -> list[str]:
    """The same profile with and without the events leaves out all that does not depend on them."""
    def extra_ms(*words: str) -> float:
        program = ["--", str(CLIENTS / "allocating-optimised"), *words]
        return (run_once(profile_command(FRAMES, flag, *program))
                - run_once(profile_command(FRAMES, *program)))

    times = 1 if flag == "--heap" else 50
    added = statistics.median(extra_ms(*[scene] * times) - extra_ms() for _ in range(ROUNDS))
    return [f"{flag}, each {name}", f"{1000 * added / (FRAMES * times * EVENTS[name]):.3f}"]


def main() -> None:
    print_table(f"profile: median frame in ms, the median of {ROUNDS} runs",
                ["in each frame", "run that cannot follow memory", "first timed run"],
                (gpu_row(*each) for each in GPU_SCENES.items()))
    print_table("profile --heap and --locks: µs in the run of their own", ["event", "µs"],
                (tally_row(name, *each) for name, each in TALLY_SCENES.items()))


if __name__ == "__main__":
    main()
