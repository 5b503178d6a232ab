"""How long `blame` takes, beside capturing the same frame."""
import os
import tempfile

from common import BUILD, TOOL, Command, print_table, race

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "5"))
PROGRAMS: dict[str, tuple[str, Command]] = {
    "2,049 small calls": ("20,10", [BUILD / "tests/clients/culprits", "crowd"]),
    "glmark2's ideas, 1080p": ("960,540", ["glmark2", "-s", "1920x1080", "-b", "ideas"]),
    "glmark2's shadow, 1080p": ("960,760", ["glmark2", "-s", "1920x1080", "-b", "shadow"]),
    "2,003 small Vulkan calls": ("20,10", [BUILD / "tests/vulkan-culprits", "sky", "crowded",
                                           "present"]),
    "vkcube": ("250,250", ["vkcube"]),
}


def measure(name: str) -> list[str]:
    pixel, program = PROGRAMS[name]
    times = race({"capture": [TOOL, "capture", "-o", "out", "--frames", "2", "--", *program],
                  "blame": [TOOL, "blame", "--frame", "2", "--at", pixel, "--", *program]}, ROUNDS)
    return [name, *(f"{times[way].median_ms:.0f}" for way in ("capture", "blame"))]


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    print_table("Blaming one pixel of frame 2", ["frame", "capture, ms", "blame, ms"],
                map(measure, PROGRAMS))
