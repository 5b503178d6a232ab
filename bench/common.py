"""What the benchmarks share. `make bench` sets the environment that this reads."""
import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Mapping, Sequence, Union

BUILD = Path(os.environ["PIXINSPECT_BUILD"])
TOOL = BUILD / "pixinspect"
CORPUS = Path(os.environ["PIXINSPECT_CORPUS"])
# The native binary: its Node wrapper would add a start-up that is not odiff's.
ODIFF = next(BUILD.glob("peers/node_modules/@odiff/*/odiff"))
# odiff exits with 22 when pixels differ.
FINISHED = (0, 1, 22)
# For odiff 1 is an error, and for idiff 2 is a difference.
FINISHED_BY_PEER: dict[Union[str, Path], tuple[int, ...]] = {ODIFF: (0, 22), "idiff": (0, 1, 2)}

Command = Sequence[Union[str, Path]]


@dataclass
class Timing:
    median_ms: float
    fastest_ms: float


def run_once(command: Command) -> float:
    """The wall-clock milliseconds of the whole process, which must have done its work."""
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    elapsed = time.perf_counter() - start
    if done.returncode not in FINISHED_BY_PEER.get(command[0], FINISHED):
        raise SystemExit(f"{command} exited with {done.returncode}: {done.stderr!r}")
    return 1000 * elapsed


def race(commands: Mapping[str, Command], rounds: int) -> dict[str, Timing]:
    """Takes the commands in turns, so that a change in the machine's load hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(1 + rounds):
        for name, command in commands.items():
            times[name].append(run_once(command))
    return {name: Timing(statistics.median(each[1:]), min(each)) for name, each in times.items()}


def peak_megabytes(command: Command) -> float:
    """Through GNU time, because a child of Python starts with Python's own peak."""
    done = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True)
    if done.returncode not in FINISHED:
        raise SystemExit(f"{command} exited with {done.returncode}: {done.stderr}")
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def print_table(title: str, heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(row) + " |", flush=True)
