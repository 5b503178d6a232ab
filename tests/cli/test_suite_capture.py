"""Suites of GL programs and recordings."""
import os
from pathlib import Path

import pytest
from PIL import Image

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, assert_pattern, capture, needs
from harness import run
from suites import OUT, bless, by_name, files_in, gate, shell, statuses, write_tests

QUIET = {**NO_DISPLAY, **FOREIGN}


def drawing(name, *words, **keys):
    return {"name": name, "capture": [str(CLIENTS / "client"), *words], "frames": [1],
            "xvfb": "never", **keys}


def test_a_budget_covers_the_frames_that_its_test_names():
    write_tests(drawing("late", "pattern", frames=[150], budget={"stalls": 0}))
    [result] = gate(expect=1, env=NO_DISPLAY)["results"]
    assert result["profile"]["frames"] == 141


def test_frames_become_goldens_that_know_their_renderer():
    write_tests(drawing("t", "pattern", frames=[0, "2-3"], depth=True))
    bless(env=QUIET)
    assert files_in("goldens/t") == [f"frame-00000{index}{kind}.png" for index in (0, 2, 3)
                                     for kind in (".depth", "")]
    assert_pattern("goldens/t/frame-000002.png", 2)
    document = gate("--repeat", "2", expect=0, env=QUIET)
    with Image.open("goldens/t/frame-000002.png") as golden:
        assert golden.info["Renderer"] == document["results"][0]["renderer"]

    write_tests(drawing("t", "pattern", "green=9", frames=[2], env={"GALLIUM_DRIVER": "softpipe"}))
    text = run("test", "t/frame-000002", expect=1, env=QUIET).stdout
    assert "made by another renderer" in text and "not softpipe" in text


def test_what_goes_wrong_in_a_program_has_its_own_status():
    write_tests(drawing("errors", "errors"),
                drawing("waived", "errors", **{"fail-on": ["none"]}),
                drawing("crash", "pattern", "frames=3", "end=crash", frames=[0, 9]),
                drawing("short", "pattern", "frames=3", frames=[0, 9]),
                drawing("hang", "pattern", "frames=0", "end=hang", timeout=1),
                drawing("elsewhere", "pattern", **{"require-renderer": "no such GPU"}),
                drawing("declines", capture=["sh", "-c", "echo needs compute; exit 77"],
                        xvfb="auto"))
    results = by_name(gate(expect=2, env=QUIET))
    assert {name: result["failures"] for name, result in results.items()} == {
        "errors/frame-000001": ["api-error", "new"], "waived/frame-000001": ["new"],
        "crash/frame-000000": ["crashed", "new"], "short": ["missing"],
        "short/frame-000000": ["new"], "hang": ["timed-out"], "elsewhere": ["error"],
        "declines": []}
    assert results["errors/frame-000001"]["messages"][0]["kind"] == "error"
    assert "before frame 9" in results["short"]["reason"]
    assert results["declines"]["reason"] == "needs compute"
    assert "GL_INVALID" in (OUT / "junit.xml").read_text()


def test_an_api_error_fails_a_frame_whose_pixels_are_right_or_expected_wrong():
    write_tests(drawing("t", "errors"))
    bless("t", env=QUIET)
    [result] = gate(expect=1, env=QUIET)["results"]
    assert (result["failures"], result["differing_pixels"]) == (["api-error"], 0)
    Image.new("RGB", (33, 17)).save("goldens/t/frame-000001.png")
    write_tests(drawing("t", "errors", **{"expect-fail": True}))
    assert gate(expect=1, env=QUIET)["results"][0]["failures"] == ["api-error"]


def test_explain_names_the_call_that_wrote_the_worst_pixel():
    write_tests(drawing("t", "pattern"))
    bless(env=QUIET)
    write_tests(drawing("t", "pattern", "green=50"))
    text = run("test", "--explain", expect=1, env=QUIET).stdout
    [result] = gate("--explain", expect=1, env=QUIET)["results"]
    last = result["explanation"]["writes"][-1]
    assert last["call"] == "glClear" and last["after"][:3] == result["worst"]["actual"][:3]
    assert "glClear" in text


def test_explain_does_not_blame_another_frame_for_a_named_one():
    write_tests(drawing("t", "offscreen", "mark=shot", frames=["all"]))
    bless(env=QUIET)
    Image.new("RGB", (33, 17)).save("goldens/t/shot 0.png")
    result = by_name(gate("--explain", expect=1, env=QUIET))["t/shot 0"]
    assert "boundary: mark" in result["explanation"]["error"]


def test_a_budget_fails_a_test_whose_pixels_are_right():
    def budgeted(**budget):
        write_tests(drawing("t", "pattern", budget=budget, warmup=1, count=5))

    budgeted(**{"mean-gpu-ms": 1e6})
    bless(env=QUIET)
    [result] = gate(expect=0, env=QUIET)["results"]
    assert result["budget"][0]["passed"] and result["profile"]["frames"] == 5
    budgeted(**{"p95-gpu-ms": 0})
    [result] = gate(expect=1, env=QUIET)["results"]
    assert result["failures"] == ["over-budget"] and "p95-gpu-ms allows 0" in result["reason"]
    budgeted(**{"mean-ms": 1})
    assert "pixinspect.yml:" in gate(expect=2)["error"]


@needs("apitrace", "eglretrace", "glxgears", "Xvfb")
def test_a_recording_gives_the_frames_of_its_program():
    os.makedirs("project/traces")
    capture("--frames", "3", "--record", "project/traces/a b.trace", "--", "glxgears", env=FOREIGN)
    write_tests({"name": "live", "capture": "glxgears", "frames": [3]},
                {"name": "replay", "each": "traces/*.trace", "trace": "{file}", "frames": [3]},
                path="project/pixinspect.yml")
    for folder in ("live", "replay/traces/a b.trace"):
        os.makedirs(f"project/goldens/{folder}")
        os.link("out/frame-000003.png", f"project/goldens/{folder}/frame-000003.png")
    assert statuses(gate("-c", "project/pixinspect.yml", expect=0, env=QUIET)) == {
        "live/frame-000003": "identical", "replay/traces/a b.trace/frame-000003": "identical"}


@needs("Xvfb")
@pytest.mark.parametrize("keys, wanted", [({}, False), ({"xvfb": "auto"}, True)])
def test_a_run_test_gets_a_display_if_it_asks(keys, wanted):
    write_tests({"name": "t", "run": shell('printf %s "$DISPLAY" > seen'), **keys})
    gate(expect=1, env=QUIET)
    assert bool(Path("seen").read_text()) == wanted


def test_init_writes_a_test_for_a_program():
    run("init", "--", CLIENTS / "client", "pattern", "green=7", "note={it's} {out}", expect=0)
    document = gate(expect=1, env=QUIET)
    assert statuses(document) == {"client/start": "new"}
    assert document["results"][0]["command"].endswith("""'note={it'\\''s} {out}'""")
    run("approve", "--all", expect=0)
    assert_pattern("goldens/client/start.png", 59, 7)
