"""blame's rejected draws and suspects: why an object is missing, or black."""
import numpy as np
import pytest

from blaming import CULPRITS, PIXEL, blame, blame_text, by_group, groups, scene
from capturing import STRICT, capture, frame

FIRST_PIXEL = ("--at", "20,10")
# Mesa logs every error that it raises, even those that are fetched before the program can see them.
LOGGED = {"MESA_DEBUG": "1", "MESA_LOG_FILE": None}


def rejections(document):
    return {draw["group"]: (draw["reason"], draw["test"],
                            (draw.get("written_by") or {}).get("group"))
            for draw in document["rejected"]}


def depth(function, fragment, stored, writer):
    measured = {} if fragment is None else {"fragment": pytest.approx(fragment, abs=1e-6)}
    return ("depth", {"func": function, "stored": pytest.approx(stored, abs=1e-6), **measured},
            writer)


@pytest.mark.parametrize("words, env", [
    ("", {}), ("samples", {}), ("gles", {}), ("", {"GALLIUM_DRIVER": "softpipe"})])
def test_each_test_that_stops_a_draw_is_named_with_its_values(words, env):
    document = blame(*PIXEL, *scene(f"hidden {words}"), env=env)
    scissor = ("scissor", {"box": [30, 0, 10, 10], "x": 20, "y": 37}, None)
    thin = {"thin": ("discard", {"by": "alpha-to-coverage"}, None)} if words == "samples" else {}
    # Inside a query the depth test is known by its effect, which one sample may not show.
    counted = {} if words == "samples" else {"counted": depth("LESS", None, 0.5, "wall")}
    assert rejections(document) == {
        "behind": depth("LESS", 0.75, 0.5, "wall"),
        "coplanar": depth("LESS", 0.5, 0.5, "wall"),
        "reversed": depth("GREATER", 0.25, 0.5, "wall"),
        "stencil": ("stencil", {"face": "front", "func": "EQUAL", "ref": 1, "value_mask": 3,
                                "stored": 7}, "wall"),
        "stencil-back": ("stencil", {"face": "back", "func": "GREATER", "ref": 2, "value_mask": 15,
                                     "stored": 7}, "wall"),
        "culled": ("culled", {"face": "BACK", "front_face": "CW"}, None),
        "mesh": depth("LESS", 0.625, 0.5, "wall"),
        "discard": ("discard", {"by": "shader"}, None),
        "scissored-discard": scissor,
        "scissor": scissor,
        "counted-discard": ("discard", {"by": "shader"}, None),
        "masked": ("color-mask", {"color_mask": [0, 0, 0, 0]}, None), **thin, **counted}
    assert groups(document) == ["clear", "wall", "masked"]
    assert groups(document, "unchanged") == ["same"]
    skipped = [] if words == "gles" else [("conditional rendering may have skipped it", 1)]
    assert [(found["why"], len(found["indices"])) for found in document["untried"]] == [
        ("an occlusion query would count it twice", 1 if counted else 2), *skipped]
    assert (document["runs"], document["warnings"]) == (1, [])


def test_where_depth_cannot_be_read_its_writer_is_still_found():
    document = blame(*PIXEL, *scene("hidden gles"), env={**STRICT, "LACKS": "GL_NV_read_depth"})
    assert rejections(document)["behind"] == ("depth", {"func": "LESS"}, "wall")


def test_the_winning_depth_is_traced_through_a_copy_and_a_pre_pass_is_no_rejection():
    document = blame(*PIXEL, *scene("prepass"))
    assert rejections(document) == {"behind": depth("LEQUAL", 0.75, 0.5, "prepass")}
    assert {"prepass", "own-prepass", "shaded"} <= set(groups(document))
    assert not document["rejected"][0]["target"]["on_screen"]


def test_a_depth_that_a_masked_clear_left_is_not_put_on_that_clear():
    prepass = blame(*PIXEL, *scene("prepass uncleared"))["rejected"][0]
    assert (prepass["group"], prepass["written_by"]) == ("prepass", None)
    assert prepass["text"] == (
        "depth 0.5 fails the test LEQUAL against 0.25, left from before the frame; "
        "the write mask kept #0 glClear in clear from clearing it")


def test_a_draw_that_may_write_to_a_buffer_or_is_an_error_is_not_tried():
    document = blame(*PIXEL, "--no-api-checks", *scene("stored gles"))
    assert groups(document, "rejected") == ["reading"]
    assert document["untried"] == [
        {"why": "its shaders may write to buffers or images", "indices": [3]},
        {"why": "GL refuses it with an error", "indices": [4]}]


def test_the_fixed_function_pipeline_says_what_it_could_not_try():
    document = blame(*PIXEL, *scene("legacy-hidden"))
    assert rejections(document) == {
        "list": depth("LESS", 0.75, 0.625, "wall"),
        "alpha": ("discard", {"by": "alpha-test", "func": "GREATER", "ref": 0.5}, None)}
    assert document["untried"] == [
        {"why": "its vertices are given between glBegin and glEnd", "indices": [2]},
        {"why": "it is a display list that does more than draw", "indices": [4, 6]}]


def test_text_and_the_setting_behind_a_rejection_leads_a_comparison():
    text = blame_text(*PIXEL, "--against", f"'{CULPRITS}' hidden unculled", *scene("hidden"),
                      expect=1).stdout
    history, comparison = text.split("In the good run")
    assert "13 draws covered the pixel and did not write it" in history
    assert "in behind  (rejected: depth)" in history
    assert "fails the test LESS against 0.50000003, written by #1 glDrawArrays in wall" in history
    assert "Not tried for rejection: #18, because an occlusion query" in history
    assert "why      its triangles here are culled: cull BACK, with front faces CW" in comparison
    assert comparison.split("What differs there:")[1].split()[0] == "cull.enabled"


def suspects(document):
    return {group: [(found["kind"], found["text"]) for found in write["suspects"]]
            for group, write in by_group(document).items() if "suspects" in write}


def incomplete(texture, problem):
    return [("incomplete-texture",
             f"image samples texture {texture}, which is incomplete because {problem}")]


def mismatch(texture, problem):
    return [("sampler-mismatch",
             f"image samples texture {texture}, which does not suit it because {problem}")]


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_a_faulty_input_is_a_suspect_only_where_the_pixel_depends_on_it(api):
    document = blame(*FIRST_PIXEL, *scene(f"black {api}"))
    assert sum(group.startswith("sound") for group in by_group(document)) == 10
    unbound = [("no-texture", "image samples unit 0, where no TEXTURE_2D is bound")]
    nan = [("non-finite-uniform", "uniform gain is nan")]
    found = suspects(document)
    assert [text.split()[0] for _, text in found.pop("two-unbound")] == ["first", "second"]
    ids, shadow = (f'{by_group(document)[group]["state"]["textures"][0]["name"]} "{label}"'
                   for group, label in [("not-floats", "ids"), ("comparing", "shadow")])
    plain, cube = (by_group(document)[group]["state"]["textures"][0]["name"]
                   for group in ["empty", "five-faces"])
    assert found == {
        "unbound": unbound,
        "empty": incomplete(plain, "level 0 has no image"),
        "no-mipmaps": incomplete(
            plain, "its filter NEAREST_MIPMAP_LINEAR needs mipmaps, and level 1 is missing"),
        "wrong-size": incomplete(plain, "level 1 is 2x2, and should be 1x1"),
        "wrong-format": incomplete(plain, "level 1 is RGB8, and the base level is RGBA8"),
        "not-depth": mismatch(plain, "a shadow sampler needs a depth texture"),
        "five-faces": incomplete(cube, "level 0 of face -Z has no image"),
        "not-floats": mismatch(ids, "it holds unsigned integers, and the sampler is for floats"),
        "filtered-integers": incomplete(
            ids, "it holds unsigned integers, which the filter LINEAR/LINEAR cannot interpolate"),
        "not-comparing": mismatch(shadow, "a shadow sampler needs TEXTURE_COMPARE_MODE to be on"),
        "comparing": mismatch(
            shadow, "TEXTURE_COMPARE_MODE is on, and the sampler is not a shadow sampler"),
        "nan": nan,
        "infinity": [("non-finite-uniform", "uniform gain is inf")],
        "nan-member": [("non-finite-uniform", "uniform Light.tints[1] is [0, nan]")],
        "counted-nan": nan,
        "counted-unbound": unbound}
    assert by_group(document)["nan-member"]["state"]["uniform_blocks"]["Light"]["members"] == {
        "spare": "nan", "tints[0]": [1, 0], "tints[1]": [0, "nan"], "turn": [1, 3, 2, 4]}


def test_a_nan_that_moves_a_draw_away_is_found_by_comparison():
    divergence = blame(*PIXEL, "--against", f"'{CULPRITS}' hidden", *scene("hidden nan"),
                       expect=1)["divergence"]
    assert divergence["actual"]["group"] == "wall"
    assert [(found["path"], found["actual"]) for found in divergence["differences"]] == [
        ("uniforms.z", "nan")]


def test_without_shaders_only_a_texture_that_was_bound_is_a_suspect():
    text = blame_text(*FIRST_PIXEL, *scene("legacy-white")).stdout
    assert text.count("suspect") == 1
    assert "suspect  unit 0 has texture 1, which is incomplete because its filter" in text


@pytest.mark.parametrize("words", ["hidden samples", "hidden gles", "legacy-hidden", "black"])
def test_trying_draws_changes_no_pixel_and_raises_no_error(words):
    capture("--frames", 0, *scene(words), out="plain")
    done = blame_text(*FIRST_PIXEL, "--no-api-checks", "-o", "blamed", *scene(words), env=LOGGED)
    np.testing.assert_array_equal(frame(0, "blamed/frame"), frame(0, "plain"))
    assert "Mesa" not in done.stderr
