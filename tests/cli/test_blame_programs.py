"""blame on other people's programs, and on recordings."""
import numpy as np
import pytest

from blaming import PIXEL, blame, groups, scene
from capturing import FOREIGN, capture, frame, needs


def assert_leads_to_the_frame(document, pixels):
    last = [write for write in document["writes"] + document["unchanged"]
            if write["target"]["on_screen"]]
    assert max(last, key=lambda write: write["index"])["after"] == document["value"]
    assert document["value"][:3] == list(pixels[document["y"], document["x"]])
    assert not document["warnings"]


@needs("glxgears", "Xvfb")
def test_glxgears_draws_each_gear_with_a_display_list():
    capture("--frames", 3, "--", "glxgears", env=FOREIGN)
    pixels = frame(3)
    for channel, index in (0, 1), (2, 3):
        y, x = np.unravel_index(pixels[:, :, channel].argmax(), pixels.shape[:2])
        document = blame("--frame", 3, "--at", f"{x},{y}", "-o", "blamed", "--", "glxgears",
                         env=FOREIGN)
        gear = document["writes"][-1]
        assert (gear["call"], gear["index"]) == ("glCallList", index)
        assert np.argmax(gear["state"]["fixed_function"]["material"]["diffuse"][:3]) == channel
        assert_leads_to_the_frame(document, pixels)
        np.testing.assert_array_equal(frame(3, "blamed/frame"), pixels)


@needs("glmark2", "glmark2-es2", "Xvfb")
@pytest.mark.parametrize("program, benchmark, at, target", [
    ("glmark2", "shadow", "80,85", "depth"),
    ("glmark2-es2", "desktop:effect=blur:windows=1", "80,60", "color0")])
def test_glmark2(program, benchmark, at, target):
    words = ["--", program, "-s", "160x120", "-b", benchmark]
    capture("--frames", 2, *words, env=FOREIGN)
    document = blame("--frame", 2, "--at", at, "-o", "blamed", *words, env=FOREIGN)
    assert_leads_to_the_frame(document, frame(2))
    np.testing.assert_array_equal(frame(2, "blamed/frame"), frame(2))
    assert any(write["kind"] == "draw" and write["target"]["attachment"] == target
               and not write["target"]["on_screen"] for write in document["writes"])


@needs("apitrace", "eglretrace")
def test_a_recording_has_the_programs_history_and_serves_as_the_good_run():
    words = "deferred flip"
    capture("--frames", 1, "--record", "good.trace", "--record-api", "egl", *scene(words),
            env=FOREIGN)
    replayed = blame(*PIXEL, "good.trace", env=FOREIGN)
    assert "gbuffer/lower" in groups(replayed) and "caller" not in replayed["writes"][0]
    assert replayed["value"][:3] == [0, 200, 0]
    at = ["--frame", 1, "--at", "20,40"]
    divergence = blame(*at, "--against", "good.trace", *scene(f"{words} uniform"), expect=1,
                       env=FOREIGN)["divergence"]
    assert divergence["actual"]["group"] == "gbuffer/upper"
    assert [found["path"] for found in divergence["differences"]] == ["uniforms.tint"]


@needs("apitrace", "eglretrace")
def test_a_stencil_buffer_that_only_the_replayer_has_counts_only_under_the_stencil_test():
    capture("--frames", 1, "--record", "good.trace", "--record-api", "egl",
            *scene("forward stencilless"), env=FOREIGN)

    def paths(fault):
        found = blame(*PIXEL, "--against", "good.trace", *scene(f"forward stencilless {fault}"),
                      expect=1, env=FOREIGN)
        return [each["path"] for each in found["divergence"]["differences"]]

    assert paths("blend") == ["blend.enabled"]
    assert "framebuffer.stencil" in paths("uniform")
