"""blame on scenes with a known culprit."""
import numpy as np
import pytest

from blaming import PIXEL, blame, blame_text, by_group, groups, line_with, scene
from capturing import CLIENTS, capture, client, frame

APIS = pytest.mark.parametrize("api", ["gl", "gles"])


def reads(write):
    return [(read["label"], read["x"], read["y"], read["position"]) for read in write["reads"]]


@pytest.mark.parametrize("words", ["", "samples"])
def test_lists_the_calls_that_changed_the_pixel_and_no_others(words):
    document = blame(*PIXEL, *scene(f"forward {words}"))
    assert [(write["index"], write["call"], write["group"], write["before"], write["after"])
            for write in document["writes"]] == [
        (0, "glClear", "clear", [102, 200, 0, 255], [0, 0, 51, 255]),
        (2, "glDrawArrays", "scene/wall", [0, 0, 51, 255], [102, 0, 0, 255]),
        (4, "glDrawElements", "scene/glass", [102, 0, 0, 255], [102, 200, 0, 255])]
    assert (document["value"], document["calls"], document["runs"]) == ([102, 200, 0, 255], 5, 1)
    wall = document["writes"][1]
    assert (wall["depth_before"], wall["depth_after"]) == pytest.approx((1, 0.5), abs=1e-6)
    assert (wall["stencil_before"], wall["stencil_after"]) == (0, 7)
    assert wall["changed"] == ["color", "depth", "stencil"]
    assert wall["target"]["on_screen"] and not document["warnings"]


@APIS
def test_gives_the_state_and_the_source_line(api):
    _, wall, glass = blame(*PIXEL, *scene(f"forward {api}"))["writes"]
    state = glass["state"]
    assert state["arguments"] == {
        "mode": "TRIANGLE_STRIP", "count": 4, "type": "UNSIGNED_SHORT", "offset": 0}
    assert state["program"]["label"] == "glass" and state["framebuffer"]["name"] == 0
    assert state["uniforms"] == {"area": [0, 0, 1, 1], "z": 0.25, "pane": 0}
    assert state["uniform_blocks"]["Light"]["members"] == {"strength": [1, 1, 1, 1]}
    assert [(t["unit"], t["uniform"], t["label"], t["width"], t["height"], t["format"],
             t["mag_filter"]) for t in state["textures"]] == [
        (0, "pane", "pane", 1, 2, "RGBA8", "NEAREST")]
    blend = state["blend"]
    assert (blend["enabled"], blend["src_rgb"], blend["dst_rgb"]) == (True, "ONE", "ONE")
    assert state["depth"] == {"enabled": True, "func": "LESS", "write": False, "range": [0, 1]}
    assert state["scissor"] == {"enabled": True, "box": [4, 4, 56, 40]}
    stencil = wall["state"]["stencil"]
    assert (stencil["enabled"], stencil["ref"], stencil["pass"]) == (True, 7, "REPLACE")
    caller = glass["caller"]
    assert (caller["function"], caller["line"]) == (
        "draw_glass", line_with("direct.c", "the culprit"))
    assert caller["file"].endswith("direct.c")
    assert [place["function"] for place in wall["stack"][:3]] == [
        "draw_square", "draw_forward", "main"]


def test_cpp_callers_have_their_classes_and_parameters():
    writes = blame("--at", "0,0", "--", CLIENTS / "methods")["writes"]
    assert [write["caller"]["function"] for write in writes] == [
        "game::Renderer::clear(float) const", "draw(game::Renderer const&)"]


def test_a_draw_that_writes_only_depth_is_listed():
    document = blame(*PIXEL, *scene("forward ghost"))
    assert groups(document) == ["clear", "scene/wall", "scene/ghost"]
    assert document["writes"][2]["changed"] == ["depth"]


@APIS
def test_every_kind_of_draw(api):
    writes = blame(*PIXEL, *scene(f"kinds {api}"))["writes"]
    count = 11 if api == "gles" else 20
    assert [write["after"][0] for write in writes] == list(range(1, count + 1))
    assert len({write["call"] for write in writes}) == count


def test_immediate_mode_display_lists_and_pixel_calls():
    writes = blame(*PIXEL, *scene("legacy"))["writes"]
    assert [(write["group"], write["call"], write["after"][0]) for write in writes] == [
        ("immediate", "glEnd", 1), ("list", "glCallList", 2), ("execute", "glNewList", 3),
        ("inner-list", "glEnd", 4), ("halves", "glCallList", 5), ("rect", "glRectf", 6),
        ("pixels", "glDrawPixels", 7), ("bitmap", "glBitmap", 8), ("lists", "glCallLists", 3)]
    assert writes[0]["state"]["arguments"] == {"mode": "QUADS"}
    assert writes[0]["caller"]["line"] == line_with("legacy.c", "the line that is blamed")


def test_a_copy_within_the_window_leads_to_its_source():
    corner, copy = blame(*PIXEL, *scene("legacy copy"))["writes"][-2:]
    assert (corner["group"], corner["x"], corner["y"]) == ("corner", 1, 46)
    assert (copy["call"], copy["after"][0]) == ("glCopyPixels", 9)


@APIS
def test_a_deferred_renderer_shows_the_draws_behind_its_passes(api):
    document = blame(*PIXEL, *scene(f"deferred {api}"))
    assert groups(document) == [
        "gbuffer/clear", "gbuffer/prepass", "gbuffer/clear-albedo", "gbuffer/clear-material",
        "gbuffer/upper", "clear-lit", "shade", "clear-window", "present"]
    writes = by_group(document)
    upper = writes["gbuffer/upper"]
    assert (upper["target"]["label"], upper["after"]) == ("albedo", [200, 0, 0, 255])
    assert upper["state"]["framebuffer"]["label"] == "gbuffer"
    assert {plane["label"]: plane["after"] for plane in upper["attachments"]} == {
        "albedo": [200, 0, 0, 255], "normal": [0, -2, 0.5, 1], "material": [70000, 0, 0, 1],
        "depth": 0.5}
    assert writes["shade"]["after"][0] == pytest.approx(4 * 200 / 255, abs=0.01)
    assert reads(writes["present"]) == [("lit", 10, 5, "measured")]
    assert writes["gbuffer/prepass"]["after"] is None


def test_a_pass_that_turns_the_picture_over_is_followed_to_the_right_texel():
    writes = by_group(blame(*PIXEL, *scene("deferred flip")))
    assert reads(writes["present"]) == [("lit", 10, 18, "measured")]
    assert "gbuffer/lower" in writes and "gbuffer/upper" not in writes
    assert not any(write["assumed"] for write in writes.values())


def test_passes_that_change_nothing_are_followed_but_are_not_writes():
    document = blame(*PIXEL, *scene("deferred still"))
    assert groups(document, "unchanged") == ["shade", "present"]
    assert groups(document)[-1] == "gbuffer/upper"


@APIS
def test_multisampled_targets_and_a_scaled_and_flipped_blit(api):
    document = blame("--at", "50,10", *scene(f"multisampled edge {api}"))
    writes = by_group(document)
    assert groups(document)[-3:] == ["lower", "resolve", "blit"]
    assert reads(writes["blit"]) == [("resolved", 101, 74, "exact")]
    assert (writes["lower"]["target"]["samples"], writes["lower"]["after"]) == (4, [0, 200, 0, 255])


def test_an_edge_shows_its_share_of_the_samples_in_a_frame_that_ends_off_screen():
    document = blame("--at", "100,74", "--boundary", "finish",
                     *scene("multisampled edge offscreen"))
    assert (document["width"], document["height"]) == (128, 96)
    assert groups(document)[-3:] == ["lower", "edge", "resolve"]
    assert by_group(document)["edge"]["after"] == document["value"] == [0, 100, 100, 255]


@APIS
def test_uploads_compute_shaders_and_copies(api):
    writes = blame(*PIXEL, *scene(f"copies {api}"))["writes"]
    assert [(write["group"], write["x"], write["y"], write["after"][0]) for write in writes] == [
        ("wipe", 3, 43, 0), ("upload", 3, 43, 11), ("compute", 3, 43, 22), ("image", 13, 23, 22),
        ("copy", 20, 10, 22), ("blit", 20, 10, 22)]


@pytest.mark.parametrize("words", ["array gles", "cube"])
def test_only_the_layer_that_is_read_is_followed(words):
    layer, _ = blame(*PIXEL, *scene(f"layers {words}"))["writes"]
    assert (layer["group"], layer["target"]["layer"], layer["x"], layer["y"]) == ("2", 2, 4, 3)
    assert (layer["sample_type"], layer["after"][0]) == ("unorm16", 65535)


def test_separate_programs_feedback_layers_conditions_and_side_effects():
    document = blame(*PIXEL, "--dump-call", 7, *scene("modern"))
    assert [group for group in groups(document) if group != "clear"] == [
        "feedback", "layer", "show"]
    assert "skipped" not in by_group(document)
    layer = by_group(document)["layer"]
    assert (layer["target"]["layer"], layer["after"]) == (1, [51, 0, 0, 255])
    assert [shader["stage"] for shader in layer["state"]["program"]["shaders"]] == [
        "vertex", "fragment", "geometry"]
    assert document["value"] == [51, 0, 0, 255] and not document["warnings"]
    assert all("file" in file for file in document["dump"]["files"])


def test_a_position_that_cannot_be_measured_says_so():
    document = blame(*PIXEL, *scene("legacy-texture"))
    assert groups(document) == ["clear", "scene"]
    assert by_group(document)["show"]["reads"][0]["position"] == "assumed"
    assert all(write["assumed"] for write in document["writes"])
    assert not document["warnings"]


def test_a_write_that_blame_cannot_see_is_not_put_on_another_call():
    document = blame(*PIXEL, *scene("legacy-texture unwatched"))
    assert document["value"][0] == 60 and document["writes"][-1]["after"][0] == 50
    assert "does not watch changed the pixel in texture 1" in document["warnings"][0]


@pytest.mark.parametrize("how", ["contexts", "read-other", "threads"])
def test_the_second_of_two_windows(how):
    document = blame("--frame", 2, "--surface", 1, "--at", "20,10", *client("windows", how=how))
    assert [write["after"][:3] for write in document["writes"]] == [[2, 1, 128]]


# Mesa logs every error that it raises, even those that are fetched before the program can see them.
@pytest.mark.parametrize("words", [
    "forward samples", "awkward", "awkward gles", "deferred", "multisampled edge gles",
    "modern", "layers gles", "legacy copy", "legacy-texture"])
def test_blaming_changes_no_pixel_and_raises_no_error(words):
    logged = {"MESA_DEBUG": "1", "MESA_LOG_FILE": None}
    capture("--frames", 1, *scene(words), out="plain")
    done = blame_text(*PIXEL, "--no-api-checks", "--dump-call", 2, "-o", "blamed", *scene(words),
                      env=logged)
    np.testing.assert_array_equal(frame(1, "blamed/frame"), frame(1, "plain"))
    assert "Mesa" not in done.stderr


def test_the_programs_own_error_reaches_it_and_mesas_log_and_fails_the_run():
    words = [*PIXEL, *scene("awkward mistake")]
    assert "error: GL_INVALID_ENUM in glEnable" in blame_text(
        "--no-api-checks", *words, env={"MESA_DEBUG": "1"}).stderr
    document = blame(*words, expect=1)
    assert document["failures"] == ["api-error"] and groups(document)[-1] == "counted"
    assert all("glEnable" in found["text"] for found in document["messages"] if found["fails"])


@pytest.mark.parametrize("words, env", [
    ("deferred flip", {"GALLIUM_DRIVER": "softpipe"}),
    ("multisampled gles es30", {"MESA_GLES_VERSION_OVERRIDE": "3.0"})])
def test_older_contexts(words, env):
    assert "lower" in " ".join(groups(blame(*PIXEL, *scene(words), env=env)))


def test_text_names_the_culprit_and_keeps_a_label_harmless():
    text = blame_text(*PIXEL, *scene("forward label")).stdout
    assert "#4  glDrawElements(TRIANGLE_STRIP, count 4" in text and "in scene/glass" in text
    assert "[102, 0, 0, 255] -> [102, 200, 0, 255]" in text
    assert f"direct.c:{line_with('direct.c', 'the culprit')}" in text
    assert "blend FUNC_ADD(ONE, ONE), depth LESS without writing" in text
    assert 'café "?[2J\ufffd' in text and "\033" not in text


@pytest.mark.parametrize("words, message", [
    (scene("forward"), "--at X,Y"),
    (["--at", "64,0", *scene("forward")], "outside the 64x48 frame"),
    (["--at", "0,48", *scene("forward")], "outside the 64x48 frame"),
    (["--at", "0,0", "--surface", 1, *scene("forward")], "surface 1 did not draw frame 0"),
    (["--at", "0,0", "--", "no-such-program"], "no-such-program"),
    (["--at", "0,0", "absent.trace"], "absent.trace"),
    (["--at", "0,0"], "a program after --")])
def test_what_cannot_be_blamed_exits_2(words, message):
    assert message in blame(*words, expect=2)["error"]


def test_a_frame_that_never_comes_fails():
    document = blame("--frame", 9, "--at", "0,0", *scene("forward"), expect=1)
    assert document["status"] == "missing" and "writes" not in document
    assert "before frame 9" in document["reasons"][0]
