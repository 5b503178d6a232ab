"""What capturing adds to a replay, beside `apitrace dump-images`; and memory over a long run."""
import os
import re
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Iterator, Mapping

from common import BUILD, TOOL, Command, print_table

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "5"))
JELLYFISH = ["glmark2", "-s", "1920x1080", "-b", "jellyfish:duration=1000"]
HEADLESS = ["env", "WAFFLE_PLATFORM=surfaceless_egl", "eglretrace", "--benchmark"]
CAPTURE: Command = [TOOL, "capture", "-o", "out"]


def run(command: Command) -> float:
    """Unlike a comparison, a capture that exits 1 has not done its work."""
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - start)


def medians(commands: Mapping[str, Command], frames: int, rounds: int) -> dict[str, float]:
    """Milliseconds for each frame, with the commands taken in turns."""
    times = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in times) / frames for name in commands}


@contextmanager
def display() -> Iterator[None]:
    """dump-images replays a GLX trace on X."""
    read, write = os.pipe()
    words = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1920x1080x24", "-noreset"]
    with subprocess.Popen(words, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        try:
            os.close(write)
            with open(read) as number:
                os.environ["DISPLAY"] = ":" + number.readline().strip()
            yield
        finally:
            server.terminate()


def record(program: Command, frames: int) -> str:
    """A recording holds one frame more than was asked for."""
    run([*CAPTURE, "--frames", str(frames - 2), "--record", "bench.trace", "--", *program])
    return "bench.trace"


def every_frame(frames: int) -> None:
    trace = record(JELLYFISH, frames)
    ms = medians({
        "replay": ["apitrace", "replay", "--benchmark", trace],
        "dump": ["apitrace", "dump-images", "-o", "dump-", trace],
        "headless": [*HEADLESS, trace],
        **{way: [*CAPTURE, "--frames", "all", "--readback", way, trace]
           for way in ("pbo", "deferred", "sync")},
    }, frames, ROUNDS)
    saved = list(Path("out").glob("*.png")), list(Path().glob("dump-*.png"))
    if [len(files) for files in saved] != [frames, frames]:
        raise SystemExit(f"expected {frames} frames from both: {[len(files) for files in saved]}")
    ours, theirs = (sum(file.stat().st_size for file in files) / frames / 1e6 for files in saved)
    peer = ms["dump"] - ms["replay"]
    print_table(
        f"Saving each of {frames} frames of a 1080p trace (target: at most 0.33 of the peer)",
        ["way", "replay alone, ms", "added, ms a frame", "of dump-images", "MB a frame"],
        [["apitrace dump-images", f"{ms['replay']:.1f}", f"{peer:.1f}", "1", f"{theirs:.2f}"]] +
        [[f"capture --readback {way}", f"{ms['headless']:.1f}", f"{ms[way] - ms['headless']:.1f}",
          f"{(ms[way] - ms['headless']) / peer:.2f}", f"{ours:.2f}"]
         for way in ("pbo", "deferred", "sync")])


def unwanted_row(name: str, program: Command, frames: int) -> list[str]:
    """The tool's start and the one saved frame are counted too."""
    trace = record(program, frames)
    ms = medians({"bare": [*HEADLESS, trace], "hooked": [*CAPTURE, "--until-exit", trace]}, frames,
                 2 * ROUNDS + 1)
    return [name, str(frames), f"{ms['bare']:.3f}", f"{ms['hooked']:.3f}",
            f"{100 * (ms['hooked'] / ms['bare'] - 1):+.1f}%"]


def children_of(pid: int) -> list[int]:
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def memory_row(frames: int) -> list[str]:
    words: Command = [*CAPTURE, "--xvfb", "never", "--frames", f"0-{frames - 1}", "--",
                      BUILD / "tests/clients/client", "pattern", "width=640", "height=480"]
    peaks = [0.0, 0.0]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as tool:
        while tool.poll() is None:
            with suppress(OSError):
                programs = [pid for supervisor in children_of(tool.pid)
                            for pid in children_of(supervisor)]
                for which, pid in enumerate([tool.pid, *programs[:1]]):
                    status = Path(f"/proc/{pid}/status").read_text()
                    for size in re.findall(r"VmHWM:\s*(\d+)", status):
                        peaks[which] = max(peaks[which], int(size) * 1024 / 1e6)
            time.sleep(0.002)
    saved = len(list(Path("out").glob("*.png")))
    if tool.returncode != 0 or saved != frames:
        raise SystemExit(f"exit {tool.returncode}, and {saved} of {frames} frames")
    return [str(frames), *(f"{peak:.1f}" for peak in peaks)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, display():
        os.chdir(folder)
        every_frame(40)
        print_table("Frames that are not wanted (target: under 2%)",
                    ["trace", "frames", "replay alone, ms", "under capture, ms", "cost"],
                    [unwanted_row("jellyfish, 1920x1080", JELLYFISH, 100),
                     unwanted_row("glxgears, 300x300", ["glxgears"], 3000)])
        print_table("Peak memory when every 640x480 frame is saved",
                    ["frames", "tool, MB", "program, MB"], [memory_row(100), memory_row(10000)])


if __name__ == "__main__":
    main()
