"""The processor time that reaching a late frame takes, with and without --fast-forward."""
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Union

from common import TOOL, Command, print_table


def glmark2(size: str, scene: str) -> Command:
    return ["glmark2", "-s", size, "-b", f"{scene}:duration=1000"]


PROGRAMS: dict[str, tuple[int, Command]] = {
    "glmark2's refract, 1080p": (600, glmark2("1920x1080", "refract")),
    "glmark2's terrain, 320×240": (100, glmark2("320x240", "terrain")),
    "glmark2's desktop, 320×240": (300, glmark2("320x240", "desktop")),
    "glxgears": (3000, ["glxgears"]),
}


def processor_seconds(folder: str, *words: Union[str, Path]) -> float:
    """Of the tool, the program and its X server."""
    before = os.times()
    subprocess.run([TOOL, "capture", "-o", folder, "--xvfb", "always", *words], check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = os.times()
    return (after.children_user + after.children_system
            - before.children_user - before.children_system)


def measure(name: str) -> list[str]:
    frame, program = PROGRAMS[name]
    words = ["--frames", str(frame), "--", *program]
    plain = processor_seconds("plain", *words)
    fast = processor_seconds("fast", "--fast-forward", *words)
    file = f"frame-{frame:06}.png"
    subprocess.run([TOOL, "diff", f"fast/{file}", f"plain/{file}"], check=True,
                   stdout=subprocess.DEVNULL)
    report = json.loads(Path("fast/capture.json").read_text())["fast_forward"]
    return [name, str(frame), f"{plain:.2f}", f"{fast:.2f}", f"{plain / fast:.1f}",
            f"{report['dropped_calls']:,}"]


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    print_table("Processor seconds to a late frame, which is the same in both runs",
                ["program", "frame", "plain", "--fast-forward", "ratio", "calls dropped"],
                map(measure, PROGRAMS))
