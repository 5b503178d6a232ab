"""A frame is compared with its golden before it has a file, and may come in shared memory."""
import resource
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

import pngs
from capturing import CLIENTS, NO_DISPLAY, assert_pattern, capture, client, pattern
from harness import run
from suites import OUT, bless, by_name, gate, statuses, write_tests

LARGE = {"width": 640, "height": 420}


def drawing(*words, **keys):
    program = [str(CLIENTS / "client"), *words]
    write_tests({"name": "t", "capture": program, "xvfb": "never", **keys})


def golden(index):
    return Path(f"goldens/t/frame-{index:06}.png")


def renderer_chunk(name):
    return pngs.chunk(b"iTXt", b"Renderer\0\0\0\0\0" + name.encode())


def changed(pixels, where, value):
    pixels[where] = value
    return pixels


def test_only_a_golden_that_is_the_whole_frame_stands_for_it():
    drawing("pattern", frames=["0-8"])
    renderer = gate(expect=1, env=NO_DISPLAY)["results"][0]["renderer"]
    stream = zlib.compress(pngs.scanlines(pattern(3)))
    bad_checksum = pngs.chunk(b"IDAT", stream[:-1] + bytes([stream[-1] ^ 1]))
    opaque = np.dstack([pattern(4), np.full((17, 33), 255, np.uint8)])
    wide_pixels = pngs.chunk(b"pHYs", struct.pack(">IIB", 1, 2, 0))
    clear_yellow = pngs.chunk(b"tRNS", struct.pack(">3H", 255, 255, 0))
    goldens = [
        (pattern(0), {}, "identical"),
        (changed(pattern(1), (0, 0, 0), 254), {}, "different"),
        (changed(pattern(2), (-1, -1, -1), 129), {}, "different"),
        (pattern(3), {"data": bad_checksum}, "error"),
        (changed(opaque, (9, 9, 3), 254), {}, "different"),
        (pattern(5), {"before": wide_pixels}, "different"),
        (pattern(6), {"before": clear_yellow}, "different"),
        (changed(pattern(7).astype(np.uint16) * 257, (5, 5, 1), 1), {}, "different"),
        (pattern(8)[:-1], {}, "size-mismatch"),
    ]
    golden(0).parent.mkdir(parents=True)
    for index, (pixels, parts, _) in enumerate(goldens):
        parts["before"] = renderer_chunk(renderer) + parts.get("before", b"")
        golden(index).write_bytes(pngs.build(pixels, **parts))
    document = gate(expect=2, env=NO_DISPLAY)
    assert list(statuses(document).values()) == [status for _, _, status in goldens]
    for index, result in enumerate(document["results"]):
        assert "identical_files" not in result
        if index:
            assert_pattern(OUT / result["files"]["actual"], index)


def test_a_frame_that_equals_its_golden_is_not_encoded():
    # The API errors make the run keep its frames.
    drawing("errors", frames=[1, 2])
    renderer = gate(expect=1, env=NO_DISPLAY)["results"][0]["renderer"]
    golden(1).parent.mkdir(parents=True)
    pngs.write(golden(1), pattern(1), before=renderer_chunk(renderer))
    pngs.write(golden(2), pattern(2), before=renderer_chunk("another"))
    first, second = gate(expect=1, env=NO_DISPLAY)["results"]
    assert first["failures"] == second["failures"] == ["api-error"]
    assert (OUT / first["files"]["actual"]).read_bytes() == golden(1).read_bytes()
    assert renderer.encode() in (OUT / second["files"]["actual"]).read_bytes()


def test_alpha_counts_where_it_was_asked_for():
    drawing("pattern", frames=["0-2"], alpha=True)
    bless(env=NO_DISPLAY)
    named = renderer_chunk(gate(expect=0, env=NO_DISPLAY)["results"][0]["renderer"])
    pngs.write(golden(1), pattern(1), before=named)
    pngs.write(golden(2), changed(pattern(2, alpha=True), (-1, 0, 3), 103), before=named)
    assert list(statuses(gate(expect=1, env=NO_DISPLAY)).values()) == [
        "identical", "different", "different"]


def test_many_large_frames_each_meet_their_own_golden():
    drawing("pattern", *(f"{key}={value}" for key, value in LARGE.items()), frames=["0-15"])
    bless(env=NO_DISPLAY)
    for index in range(16):
        assert_pattern(golden(index), index, **LARGE)
    golden(11).write_bytes(golden(12).read_bytes())
    results = by_name(gate("--repeat", "2", expect=1, env=NO_DISPLAY))
    assert [name for name, result in results.items() if result["failures"]] == ["t/frame-000011"]
    assert_pattern(OUT / results["t/frame-000011"]["files"]["actual"], 11, **LARGE)


def test_a_shot_of_a_large_frame_outlives_its_shared_memory():
    capture("--xvfb", "never", "--step", "wait 6", "--step", "shot a", "--step", "wait 3",
            "--step", "shot b", *client("pattern", **LARGE))
    assert_pattern("out/a.png", 5, **LARGE)
    assert_pattern("out/b.png", 8, **LARGE)


@pytest.mark.uninstrumented("a sanitizer's own files may pass the limit")
def test_large_frames_come_without_shared_memory_too():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    run("capture", "-o", "out", "--xvfb", "never", "--frames", "0-3", *client("pattern", **LARGE),
        expect=0, env={**NO_DISPLAY, "MESA_SHADER_CACHE_DISABLE": "true"}, preexec_fn=limit_files)
    for index in range(4):
        assert_pattern(f"out/frame-{index:06}.png", index, **LARGE)
