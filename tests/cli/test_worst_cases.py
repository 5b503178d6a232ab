"""Extreme inputs finish within limits on memory and CPU time that the machine's load cannot move.
The limits are loose: they catch growth of the wrong order, and measure no speed."""
import os
import resource
import zlib
from pathlib import Path

import numpy as np
import pytest

import pngs
from harness import noise, run, run_json
from suites import OUT, gate, shell, write_tests

pytestmark = pytest.mark.uninstrumented("the sanitizers need far more memory and time")
RULES = [[], ["--mode=driver"], ["--mode=flip", "--max-flip=0"], ["--mode=ssim", "--min-ssim=1"],
         ["--mode=yiq", "--ignore-antialiasing"]]


def within(megabytes, seconds=30):
    def set_limits():
        # Each thread's stack counts against the limit.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        resource.setrlimit(resource.RLIMIT_STACK, (8 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
    return {"preexec_fn": set_limits}


def write_8k(path, cell):
    """Repeats a grey pattern, without ever holding the image."""
    rows = pngs.scanlines(np.tile(np.uint8(cell)[..., None], (1, 7680 // len(cell), 3)))
    packer = zlib.compressobj(1)
    data = b"".join(packer.compress(rows) for _ in range(4320 // len(cell))) + packer.flush()
    chunks = pngs.chunk(b"IDAT", data) + pngs.chunk(b"IEND")
    Path(path).write_bytes(pngs.header(7680, 4320) + chunks)
    return path


def test_a_checkerboard_and_a_field_of_dots_at_8k():
    golden = write_8k("golden.png", [[40]])
    board = write_8k("board.png", [[40, 200], [200, 40]])
    found = run_json("diff", board, golden, "--no-causes", expect=1, **within(64))
    assert (found["differing_pixels"], found["region_count"]) == (7680 * 4320 // 2, 1)
    run("diff", board, golden, "--mode=driver", "-o", "diff.png", expect=1, **within(512))

    dots = write_8k("dots.png", np.pad([[200]], (0, 15), constant_values=40))
    found = run_json("diff", dots, golden, "--no-causes", expect=1, **within(64))
    assert (found["region_count"], len(found["regions"])) == (480 * 270, 256)


@pytest.mark.parametrize("size", [(1, 100000), (100000, 1)])
def test_one_row_or_one_column(size):
    golden = noise(*size)
    files = pngs.write("actual.png", golden ^ 128), pngs.write("golden.png", golden)
    for rule in RULES:
        found = run_json("diff", *files, *rule, "-o", "diff.png", expect=1, **within(128))
        assert found["differing_pixels"] == 100000
    run("diff", *files, "--report", "report.html", expect=1, **within(128))


def test_a_small_file_whose_chunk_claims_to_be_vast():
    path = pngs.write("a.png", noise(4, 4), before=b"\x0f\0\0\0tEXt")
    assert "truncated" in run_json("diff", path, path, expect=2, **within(64))["error"]


def test_a_program_that_prints_gigabytes():
    write_tests({"name": "t", "run": shell(
        "echo first; dd if=/dev/zero bs=1M count=2100; echo last; exit 3")})
    result, = gate(expect=1, **within(128))["results"]
    assert result["status"] == "crashed" and result["output"].endswith("last\n")
    assert (OUT / result["files"]["log"]).read_bytes().startswith(b"first\n")
    assert sum(path.stat().st_size for path in OUT.rglob("*")) < 16 << 20
