"""Auto mode: exact on the renderer that drew the golden, and driver mode on any other."""
import subprocess
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin

from drawing import painted, rounded, scene
from harness import BUILD, run, run_json, save
from suites import OUT, bless, contents, copying, files_in, gate, shell, statuses, write_tests

CI = "llvmpipe (LLVM 15.0.6, 256 bits)"
DESK = "NVIDIA GeForce RTX 3080/PCIe/SSE2"
RADEON = "AMD Radeon RX 6800 (navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-{}-amd64)"
INTEL = "Intel(R) UHD Graphics 620 (KBL GT2)"


def draw(renderer, noise=0, fault=False, path="source.png"):
    """`noise` is the column of one pixel that is off by a step, if it is not 0."""
    pixels = rounded(painted(scene(), (70, 90, 6, 6), (255, 0, 255)) if fault else scene())
    pixels[100, noise, 1] += noise > 0
    text = PngImagePlugin.PngInfo()
    if renderer is not None:
        text.add_text("Renderer", renderer)
    return save(path, pixels, pnginfo=text)


def renderer_of(path):
    with Image.open(path) as image:
        return image.info.get("Renderer")


def only_result(*words, expect):
    [result] = gate(*words, expect=expect)["results"]
    return result


@pytest.fixture
def suite(in_own_folder):
    write_tests(copying(mode="auto"))
    draw(CI)
    bless()


@pytest.mark.parametrize("first, second, reason", [
    (CI, CI, "is the same"),
    (CI, None, "names no renderer"),
    (None, None, "names no renderer"),
    (CI, " ", "names no renderer"),
    (CI, "llvmpipe (LLVM 19.1.7, 256 bits)", "version or wording"),
    (RADEON.format(13), RADEON.format(18), "version or wording"),
    (DESK, "NVIDIA GeForce RTX 3080", "version or wording"),
    (INTEL, f"Mesa {INTEL}", "version or wording"),
    ("x" * 300, "x" * 255, "is the same"),
    (CI, "softpipe", "renderers differ"),
    (CI, "llvmpipe (LLVM 15.0.6, 128 bits)", "renderers differ"),
    (DESK, "NVIDIA GeForce RTX 3080 Ti/PCIe/SSE2", "renderers differ"),
    (DESK, "NVIDIA GeForce RTX 3090/PCIe/SSE2", "renderers differ"),
])
def test_the_names_choose_the_mode(first, second, reason):
    files = draw(first, path="a.png"), draw(second, 5, path="b.png")
    tolerant = reason == "renderers differ"
    for pair in files, files[::-1]:
        result = run_json("diff", *pair, "--mode", "auto", expect=0 if tolerant else 1)
        assert result["mode"] == ("driver" if tolerant else "pixel")
        assert result["rule"] == {"mode": "auto"} and reason in result["mode_reason"]


def test_options_hold_on_both_branches_or_are_refused():
    golden = draw(CI, path="golden.png")
    for renderer in CI, DESK:
        words = "diff", draw(renderer, fault=True), golden, "--mode", "auto"
        assert "; auto: " in run(*words, "-q", expect=1).stdout
        run(*words, "--ignore", "70,90,6,6", expect=0)
    run("diff", draw(DESK, 5), golden, "--mode", "auto", "--hard-limit", 0, expect=1)
    for limit in "--tolerance", "--max-pixels":
        assert "no effect in auto mode" in run(*words, limit, 1, expect=2).stderr


@pytest.mark.parametrize("renderer, noise, status, said, counted", [
    (CI, 0, 0, "auto: exact, since the renderer is the same", "1 compared exactly"),
    (CI, 5, 1, "auto: exact, since the renderer is the same", "1 compared exactly"),
    (DESK, 5, 0, "auto: driver mode, since the renderers differ", "1 compared in driver mode"),
])
def test_every_output_says_which_applied(suite, renderer, noise, status, said, counted):
    draw(renderer, noise)
    text = run("test", expect=status).stdout
    assert said in text and said in (OUT / "junit.xml").read_text()
    assert counted in text and counted in (OUT / "summary.md").read_text()


def test_another_renderers_alternative_excuses_nothing(suite):
    draw(DESK, 5)
    gate("--mode", "pixel", expect=1)
    run("approve", "--all", "--add", expect=0)
    for renderer, golden in (CI, "t/image.png"), (DESK, "t/image~1.png"):
        draw(renderer, 9)
        result = only_result(expect=1)
        assert (result["mode"], result["golden"]) == ("pixel", golden)
    draw("softpipe", 9)
    assert only_result(expect=0)["mode"] == "driver"
    draw(CI, 5)
    assert only_result(expect=0)["status"] == "identical"


def test_runs_are_compared_exactly_on_any_renderer(suite):
    draw(DESK, 5)
    draw(DESK, 9, path="next.png")
    write_tests(copying(mode="auto",
                        run=shell("cp source.png $0/image.png; cp next.png source.png")))
    assert statuses(gate("--repeat", 2, expect=1)) == {"t/image": "unstable"}


@pytest.mark.parametrize("words", [[], ["--mode", "pixel"]])
def test_another_renderer_does_not_take_over_a_golden(suite, words):
    before = contents("goldens")
    draw(DESK, fault=True)
    gate(*words, expect=1)
    error = run_json("approve", "--all", expect=2)["error"]
    assert CI in error and DESK in error and contents("goldens") == before
    run("approve", "--all", "--variant", "desk", expect=0)
    run("approve", "--all", "--change-renderer", expect=0)
    assert renderer_of("goldens/t/image.png") == renderer_of("goldens/t/image@desk.png") == DESK


def test_a_golden_without_a_name_is_not_taken_over_either(suite):
    draw(None, 5)
    bless()
    draw(DESK, 9)
    gate(expect=1)
    assert "does not name" in run_json("approve", "--all", expect=2)["error"]


def test_a_new_golden_must_be_of_the_folders_renderer(suite):
    write_tests(copying(mode="auto"), copying("new", mode="auto"), copying("plain"))
    draw(DESK, 5)
    gate("new", "plain", expect=1)
    refused = run_json("approve", "--all", expect=2)["refused"]
    assert [entry["name"] for entry in refused] == ["new/image"]
    draw(CI)
    gate("new", expect=1)
    run("approve", "new", expect=0)
    assert files_in("goldens") == ["new/image.png", "plain/image.png", "t/image.png"]


def test_no_refresh_is_offered_from_another_renderer(suite):
    draw(DESK, 5)
    assert "refresh" not in only_result(expect=0)
    assert "belongs to another renderer" in run("approve", "t/image", expect=0).stdout


def test_the_assertion_chooses_alike_and_its_failure_is_guarded():
    def asserting(renderer, **keys):
        return subprocess.run([BUILD / "tests/asserting", "mode=5", draw(renderer, **keys),
                               "goldens/a.png"], capture_output=True, text=True)

    draw(CI, path="goldens/a.png")
    assert asserting(DESK, noise=5).returncode == 0
    draw(DESK, 9, path="goldens/a~1.png")
    assert "auto: exact" in asserting(CI, noise=5).stdout
    Path("goldens/a~1.png").unlink()
    assert "auto: driver mode" in asserting(DESK, fault=True).stdout
    assert "--change-renderer" in run_json("approve", "--all", expect=2)["error"]


def test_audit_tries_the_weaker_mode_if_it_can_apply():
    # Driver mode passes the loss of one stray pixel, which is all that this picture has.
    pixels = [[[0, 0, 0]] * 64] * 31 + [[[0, 0, 0]] * 31 + [[200] * 3] + [[0, 0, 0]] * 32]
    pixels += pixels[:31]
    text = PngImagePlugin.PngInfo()
    text.add_text("Renderer", CI)
    named, unnamed = save("named.png", pixels, pnginfo=text), save("unnamed.png", pixels)

    def damage(path, mode):
        return run_json("audit", "--image", path, "--mode", mode)["results"][0]["damage"]

    assert damage(named, "auto") == damage(named, "driver")
    assert damage(unnamed, "auto") == damage(named, "pixel") != damage(named, "driver")


def test_calibrate_holds_one_renderer_to_itself_exactly():
    files = draw(CI, path="a.png"), draw(DESK, 5, path="b.png"), draw(CI, 9, path="c.png")
    assert run_json("calibrate", *files[:2], "--mode", "auto", expect=0)["rule"] == {"mode": "auto"}
    rejected = run_json("calibrate", *files, "--mode", "auto", expect=1)["rejected"]
    assert {pair["actual"] for pair in rejected} == {"a.png", "c.png"}
