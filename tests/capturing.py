"""What the capture tests share."""
import contextlib
import os
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

from harness import BUILD, load, run_json

CLIENTS = BUILD / "tests" / "clients"
NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None}
# The sanitized build puts its runtime into every program that it starts, and other people's leak.
FOREIGN = {"LSAN_OPTIONS": "detect_leaks=0"}
STRICT = {"LD_PRELOAD": CLIENTS / "strict-driver.so",
          "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}
ES2GEARS = "es2gears_x11" if shutil.which("es2gears_x11") else "es2gears"


def sparing_a_display(words):
    """Adds `--xvfb never` for a client that opens no window, which halves the cost of a run."""
    texts = [str(word) for word in words]
    may_need_one = {"--xvfb", "--screen", "--step", "--record", "--process", "--against"}
    if "--" not in texts[:-1] or may_need_one & set(texts):
        return words
    program = texts[texts.index("--") + 1]
    headless = (program in [str(CLIENTS / name) for name in ("client", "culprits", "workload")]
                and not {"system=glx", "system=egl", "samples"} & set(texts))
    return ("--xvfb", "never", *words) if headless else words


def capture(*words, expect=0, out="out", env=None, **options):
    return run_json("capture", "-o", out, *sparing_a_display(words), expect=expect,
                    env={**NO_DISPLAY, **(env or {})}, **options)


def files(document):
    return [frame["file"] for frame in document["frames"]]


def frame(index, out="out", mode="RGB"):
    return load(f"{out}/frame-{index:06}.png", mode)


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {' '.join(missing)}")


def processes_with(text):
    """The live processes that have this text in their environment."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            found += [environment.parent] if text.encode() in environment.read_bytes() else []
    return found


def client(*words, **options):
    """The words that run the test client, ready to follow a capture's own options."""
    return ["--", CLIENTS / "client", *words, *(f"{k}={v}" for k, v in options.items())]


def built(name):
    return pytest.mark.skipif(not (CLIENTS / name).exists(), reason=f"{name} is not installed")


def pattern(red, green=0, width=33, height=17, alpha=False):
    """What tests/clients/pattern.h draws."""
    pixels = np.full((height, width, 4), (red % 256, green, 128, 102), dtype=np.uint8)
    pixels[:2, :4] = (255, 255, 0, 255)
    return pixels if alpha else pixels[:, :, :3]


def assert_pattern(path, red, green=0, **options):
    np.testing.assert_array_equal(load(path, "RGB"), pattern(red, green, **options))


def assert_frames(indices, green=0, out="out", suffix="", **options):
    for index in indices:
        assert_pattern(f"{out}/frame-{index:06}{suffix}.png", index, green, **options)


def load_16_bits(path):
    """The samples of a 16-bit PNG, which Pillow would cut to 8 bits."""
    data = Path(path).read_bytes()
    width, height, depth, colour = struct.unpack(">IIBB", data[16:26])
    assert depth == 16
    packed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at:at + 8])
        packed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    step = 2 * {0: 1, 2: 3, 6: 4}[colour]
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
    out = np.zeros((height + 1, (width + 1) * step), dtype=int)
    for y, x in np.ndindex(height, width * step):
        left, up, corner = out[y + 1, x], out[y, x + step], out[y, x]
        paeth = min((left, up, corner), key=lambda near: abs(left + up - corner - near))
        predicted = (0, left, up, (left + up) // 2, paeth)[rows[y, 0]]
        out[y + 1, x + step] = (int(rows[y, x + 1]) + predicted) % 256
    return (out[1:, step::2] * 256 + out[1:, step + 1::2]).reshape(height, width, -1)
