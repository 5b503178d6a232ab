"""Programs from the distribution, unmodified."""
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from capturing import ES2GEARS, FOREIGN, NO_DISPLAY, capture, files, frame, needs
from harness import run


@pytest.mark.parametrize("program, api, window_system", [
    pytest.param(["glxgears"], "gl", "glx", marks=needs("glxgears")),
    pytest.param([ES2GEARS], "gles", "egl", marks=needs(ES2GEARS)),
    pytest.param(["glmark2", "-s", "160x120"], "gl", "glx", marks=needs("glmark2")),
    pytest.param(["glmark2-es2", "-s", "160x120"], "gles", "egl", marks=needs("glmark2-es2")),
], ids=["glxgears", "es2gears", "glmark2", "glmark2-es2"])
def test_frames_move_and_repeat_byte_for_byte(program, api, window_system):
    for out in ("out", "again"):
        document = capture("--frames", "0,29-30", "--", *program, out=out, env=FOREIGN)
    assert files(document) == ["frame-000000.png", "frame-000029.png", "frame-000030.png"]
    assert (document["api"], document["window_system"]) == (api, window_system)
    assert (document["checks"], document["readback"]) == (["gl-debug-output"], ["pbo"])
    assert document["program"]["frames"] == 31
    assert json.loads(Path("again/capture.json").read_text()) == document
    for name in files(document):
        assert Path("out", name).read_bytes() == Path("again", name).read_bytes()
    assert not np.array_equal(frame(29), frame(30))
    with Image.open("out/frame-000030.png") as image:
        assert image.mode == "RGB"
        assert document["renderer"] in image.text.values()


@needs("glxgears")
def test_gears_are_upright_and_in_their_colours():
    done = run("capture", "-o", "out", "--", "glxgears", expect=0, env={**NO_DISPLAY, **FOREIGN})
    assert "out/frame-000000.png  300x300" in done.stdout
    pixels = frame(0).astype(int)
    centres = [np.argwhere((pixels.argmax(axis=2) == c) & (pixels.max(axis=2) > 60)).mean(axis=0)
               for c in range(3)]
    (red_y, red_x), (_, green_x), (blue_y, _) = centres
    assert blue_y < 120 and red_y > 160 and green_x > red_x + 50


@needs("glxgears")
def test_fps_sets_the_step():
    capture("--frames", "30", "--fps", "50", "--", "glxgears", env=FOREIGN)
    capture("--frames", "15,30", "--fps", "25", "--", "glxgears", out="slow", env=FOREIGN)
    # glxgears adds up its angle in floats, so edges may move by a pixel.
    assert (frame(30) != frame(15, "slow")).any(axis=2).mean() < 0.002
    assert (frame(30) != frame(30, "slow")).any(axis=2).mean() > 0.02
