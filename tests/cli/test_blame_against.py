"""blame --against and --dump-call."""
import json
from pathlib import Path

import numpy as np
import pytest

from blaming import CULPRITS, PIXEL, blame, blame_text, scene
from harness import load, run_json


def against(bad, good, expect=1):
    return blame(*PIXEL, "--against", f"'{CULPRITS}' {good}", *scene(bad), expect=expect)


def differences(divergence):
    return {found["path"]: (found["actual"], found["good"]) for found in divergence["differences"]}


@pytest.mark.parametrize("fault, group, expected", [
    ("blend", "glass", {"blend.enabled": (False, True)}),
    ("scissor", "glass", {"scissor.box": ([4, 4, 10, 40], [4, 4, 56, 40])}),
    ("depth", "sky", {"depth.func": ("ALWAYS", "LESS")}),
    ("uniform", "wall", {"uniforms.tint": ([0.2, 0, 0, 1], [0.4, 0, 0, 1])}),
    ("block", "glass", {"uniform_blocks.Light.strength": ([1, 0.5, 1, 1], [1, 1, 1, 1])}),
    ("shader", "glass", {"program.fragment_shader:7": (
        "colour = texture(pane, uv) * strength.wwwx * 0.5;",
        "colour = texture(pane, uv) * strength;")})])
def test_names_the_call_and_only_the_state_that_differs(fault, group, expected):
    document = against(f"forward renamed {fault}", "forward")
    divergence = document["divergence"]
    assert (document["status"], divergence["kind"]) == ("different", "different")
    assert divergence["actual"]["group"] == divergence["good"]["group"] == f"scene/{group}"
    assert differences(divergence) == expected


@pytest.mark.parametrize("fault, group, path", [
    ("texture gles", "glass", "textures[0].contents"),
    ("vertices", "wall", "attributes.corner.buffer.contents")])
def test_finds_changed_contents(fault, group, path):
    divergence = against(f"forward {fault}", "forward gles" if "gles" in fault else "forward")[
        "divergence"]
    assert divergence["actual"]["group"] == f"scene/{group}"
    assert list(differences(divergence)) == [path]


def test_the_differences_that_reach_the_pixel_come_first():
    words = ["--at", "20,10", "--against", f"'{CULPRITS}' inputs", *scene("inputs other")]
    found = blame(*words, expect=1)["divergence"]["differences"]
    assert [(each["path"], each["matters"]) for each in found] == [
        ("uniforms.used", True), ("uniform_blocks.Scene.last", True), ("program.label", False),
        ("uniforms.clock", False), ("uniform_blocks.Scene.first", False),
        ("textures[0].contents", False)]
    assert found[-1]["sampler"] == "spare"
    assert blame_text(*words, expect=1).stdout.endswith(
        "good     0.5\nWithout effect on this pixel: program.label, uniforms.clock, "
        "uniform_blocks.Scene.first, textures[0].contents\n")


def test_a_call_that_only_one_side_makes():
    missing = against("forward skip", "forward")["divergence"]
    assert (missing["kind"], missing["actual"], missing["good"]["group"]) == (
        "missing", None, "scene/wall")
    extra = against("forward ghost", "forward")["divergence"]
    assert (extra["kind"], extra["index"], extra["good"]) == ("extra", 4, None)


def test_one_call_missing_among_thousands():
    document = against("crowd skip", "crowd")
    assert [write["index"] for write in document["writes"]] == [
        0, *range(21, 1045, 64), *range(1108, 2048, 64)]
    divergence = document["divergence"]
    assert (divergence["kind"], divergence["good"]["index"]) == ("missing", 1045)


def test_calls_elsewhere_and_other_object_names_are_no_divergence():
    document = against("forward floorless renamed", "forward", expect=0)
    assert document["divergence"] is None and document["against"]["same_value"]


def test_a_fault_behind_two_passes_is_put_on_the_draw_and_not_on_a_pass():
    divergence = against("deferred uniform", "deferred")["divergence"]
    assert divergence["actual"]["group"] == "gbuffer/upper"
    assert list(differences(divergence)) == ["uniforms.tint"]


def test_a_pass_that_reads_the_wrong_texel_is_not_put_on_the_draws_before_it():
    divergence = against("deferred flip", "deferred")["divergence"]
    assert divergence["actual"]["group"] == "present"
    assert differences(divergence) == {
        "uniforms.flip": (1, 0), "texels_read": ([[10, 18]], [[10, 5]])}


def test_a_pass_that_rewrites_a_still_picture_can_be_the_culprit():
    divergence = against("deferred still flip", "deferred still")["divergence"]
    assert divergence["actual"]["group"] == "present"
    assert differences(divergence)["uniforms.flip"] == (1, 0)


def test_text():
    text = blame_text(*PIXEL, "--against", f"'{CULPRITS}' forward", *scene("forward depth"),
                      expect=1).stdout
    assert "They part ways at call 3:" in text
    assert text.split("What differs there:")[1].split() == [
        "depth.func", "actual", "ALWAYS", "good", "LESS"]


@pytest.mark.parametrize("good, message", [
    (f"'{CULPRITS}' forward tall", "the frame is 64x48, but 64x64"),
    (f"'{CULPRITS}' no-such-scene", "--against: culprits exited"),
    ("absent.trace", "--against: absent.trace"),
    ("no-such-program", "--against: "),
    ("", "empty")])
def test_a_reference_that_cannot_serve_exits_2(good, message):
    assert message in blame(*PIXEL, "--against", good, *scene("forward"), expect=2)["error"]


def test_dump_saves_the_targets_the_textures_and_deleted_shaders():
    dump = blame("--frame", 1, "--dump-call", 8, *scene("deferred gles"))["dump"]
    folder = Path("pixinspect-blame/call-8")
    assert (dump["group"], dump["folder"]) == ("shade", str(folder))
    assert {file["file"]: file["label"] for file in dump["files"]} == {
        "color0.exr": "lit", "texture-unit-0.png": "albedo", "texture-unit-1.exr": "normal",
        "texture-unit-2.exr": "material", "shader-0.vert": "shade", "shader-1.frag": "shade"}
    albedo = np.zeros((48, 64, 4), np.uint8)
    albedo[:24], albedo[24:] = (200, 0, 0, 255), (0, 200, 0, 255)
    np.testing.assert_array_equal(load(folder / "texture-unit-0.png"), albedo)
    assert run_json("inspect", folder / "texture-unit-1.exr", "--at", "5,5")["value"] == [
        0, -2, 0.5, 1]
    assert "float gloss" in (folder / "shader-1.frag").read_text()
    assert json.loads((folder / "call.json").read_text())["state"] == dump["state"]


def test_dump_shows_the_window_as_it_was_after_that_call_and_replaces_an_earlier_dump():
    blame("--frame", 1, "--dump-call", 2, "-o", "out", *scene("deferred"))
    Path("out/call-2/notes.txt").write_text("mine")
    document = blame(*PIXEL, "--dump-call", 2, "-o", "out", *scene("forward"))
    assert len(document["writes"]) == 3
    assert sorted(path.name for path in Path("out/call-2").iterdir()) == [
        "call.json", "color0.png", "depth.png", "notes.txt", "shader-0.vert", "shader-1.frag",
        "stencil.png"]
    colour = load("out/call-2/color0.png", "RGB")
    assert (list(colour[10, 20]), list(colour[10, 50])) == ([102, 0, 0], [0, 0, 51])
    for name, value in ("depth", 32768), ("stencil", 7 * 257):
        assert run_json("inspect", f"out/call-2/{name}.png", "--at", "20,10")["value"][0] == value


def test_dump_of_a_call_that_the_frame_lacks_or_into_a_file_exits_2():
    words = ["--frame", 1, *scene("forward")]
    assert "no call 5: frame 1 has 5" in blame("--dump-call", 5, *words, expect=2)["error"]
    Path("taken").write_text("")
    assert "taken" in blame("--dump-call", 0, "-o", "taken", *words, expect=2)["error"]
