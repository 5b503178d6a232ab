"""`blame` on Vulkan programs. The scenes are in tests/vulkan/culprits.

Every run has synchronisation validation on, and fails the test if blame causes any message.
"""
from pathlib import Path

import numpy as np
import pytest

from blaming import PIXEL, by_group, groups
from capturing import FOREIGN, NO_DISPLAY, files, needs
from harness import BUILD, ROOT, load, run, run_json
from suites import bless, gate, write_tests
from vulkan_support import LAVAPIPE, SYNC_VALIDATION, needs_vulkan

pytestmark = needs_vulkan

CULPRITS = BUILD / "tests/vulkan-culprits"
ENVIRONMENT = {"VK_ICD_FILENAMES": LAVAPIPE, **NO_DISPLAY, **SYNC_VALIDATION}
GREY, ORANGE, BLUE = [51, 51, 51, 255], [204, 102, 51, 255], [51, 153, 255, 255]


def launch(scene):
    words = scene.split()
    if "present" in words:
        return ["--", CULPRITS, *words]
    return ["--xvfb", "never", "--boundary", "read" if "read" in words else "mark",
            "--", CULPRITS, *words]


def blame(scene, *flags, expect=0, pixel=PIXEL):
    found = run_json("blame", *pixel, *flags, *launch(scene), expect=expect, env=ENVIRONMENT)
    # These scenes copy images in the layout GENERAL, which validation advises against.
    is_advised = set(scene.split()) & {
        "read", "copies", "resolve", "compute", "formats", "layers", "buffered"}
    assert all(is_advised and each["kind"] == "performance" for each in found["messages"])
    return found


def against(scene, *flags):
    return blame(scene, "--against", f"{CULPRITS} {scene} good", *flags, expect=1)


def differences(found):
    return {each["path"]: (each["actual"], each["good"])
            for each in found["divergence"]["differences"]}


def assert_frame_is_unchanged(scene):
    """For a scene that was blamed with `-o blamed`."""
    plain = run_json("capture", "-o", "plain", "--frames", 1, *launch(scene), expect=0,
                     env=ENVIRONMENT)
    [name] = files(plain)
    np.testing.assert_array_equal(load(f"blamed/frame/{name}"), load(f"plain/{name}"))


@pytest.mark.parametrize("form", [
    "", "dynamic", "secondary once", "dynamic secondary commanded", "dynamic suspended", "present",
    "read", "pushed", "pushed template", "template separate", "msaa", "msaa dynamic separate"])
def test_the_history_is_the_same_however_the_frame_is_recorded(form):
    found = blame(f"sky {form}", "-o", "blamed")
    clear, wall, sky, *resolve = found["writes"]
    assert (found["value"], found["complete"], found["warnings"]) == (BLUE, True, [])
    assert found["calls"] == 4 + len(resolve) and len(resolve) == ("msaa" in form)
    begins = "vkCmdBeginRendering" if "dynamic" in form else "vkCmdBeginRenderPass"
    assert (clear["call"], clear["kind"], clear["before"], clear["after"]) == (
        begins, "clear", None, GREY)
    assert [(each["call"], each["group"], each["before"], each["after"], each["depth_after"])
            for each in (wall, sky)] == [
        ("vkCmdDrawIndexed", "frame/scene/wall", GREY, ORANGE, 0.5),
        ("vkCmdDrawIndexed", "frame/scene/sky", ORANGE, BLUE, 0.75)]
    assert (sky["x"], sky["y"], sky["state"]["depth"]["func"]) == (20, 10, "ALWAYS")
    assert sky["state"]["uniform_blocks"]["Material"]["members"]["gain"] == 1
    assert found["writes"][-1]["target"]["on_screen"] == (form == "present")
    for each in resolve:
        assert (each["call"], each["kind"]) == (begins.replace("Begin", "End"), "copy")
        assert each["reads"][0]["label"] == "samples" and sky["target"]["samples"] == 4
    assert_frame_is_unchanged(f"sky {form}")


@pytest.mark.parametrize("ending, scene", [
    ("present", "object-imageless-d24s8-msaa"), ("mark", "v1.0-object-d16-msaa"),
    ("mark", "separate-object-second-d32s8"), ("mark", "object-layered"),
    ("mark", "dynamic-d24s8-stencil")])
def test_other_forms_of_render_pass(ending, scene):
    """These are the scenes of `capture --depth`, whose passes only clear."""
    words = ["--boundary", "swap" if ending == "present" else ending, "--",
             BUILD / "tests/vulkan-depth", ending, scene]
    found = run_json("blame", "--frame", 0, "--at", "1,1", *words, expect=0, env=ENVIRONMENT)
    plain = run_json("capture", "-o", "plain", "--depth", *words, expect=0, env=ENVIRONMENT)
    assert found["complete"] and all(each["kind"] == "performance" for each in found["messages"])
    depths = [each["depth_after"] for each in found["writes"] if "depth" in each["changed"]]
    depth_file = plain["frames"][0]["depth_file"]
    saved = run_json("inspect", f"plain/{depth_file}", "--at", "1,1")["value"][0]
    assert depths[-1] == pytest.approx(saved / 65535, abs=1e-4)


def test_a_draw_has_its_caller_pass_pipeline_and_inputs():
    sky = blame("sky secondary once")["writes"][-1]
    lines = (ROOT / "tests/vulkan/culprits/draws.c").read_text().splitlines()
    assert "/* the draw */" in lines[sky["caller"]["line"] - 1]
    state = sky["state"]
    assert state["arguments"]["indexCount"] == 4
    assert (state["render_pass"]["label"], state["program"]["label"]) == ("scene", "sky")
    assert state["framebuffer"]["depth"]["label"] == "depths"
    assert state["uniforms"] == {"area": [0, 0, 1, 1], "tint": [0.2, 0.6, 1, 1], "z": 0.75}
    assert state["uniform_blocks"]["Material"]["label"] == "materials"
    assert state["uniform_blocks"]["Material"]["members"] == {
        "gain": 1, "warp": [1, 3, 2, 4], "lights[0].colour": [5, 6, 7], "lights[0].kind": -8,
        "lights[1].colour": [9, 10, 11], "lights[1].kind": 12}
    corner = state["attributes"]["corner"]
    assert (corner["format"], corner["stride"], corner["buffer"]["label"]) == (
        "R32G32_SFLOAT", 8, "corners")
    assert (state["topology"], state["viewport"]) == ("TRIANGLE_STRIP", [0, 0, 64, 48])


@pytest.mark.parametrize("form", ["", "commanded dynamic", "msaa secondary", "msaa dynamic"])
def test_each_test_that_stops_a_draw_is_named(form):
    found = blame(f"rejections {form}", "-o", "blamed")
    rejected = {each["group"].rpartition("/")[2]: each for each in found["rejected"]}
    assert {name: each["reason"] for name, each in rejected.items()} == {
        "behind": "depth", "reversed": "depth", "stencilled": "stencil", "turned": "culled",
        "clipped": "scissor", "masked": "color-mask", "alpha": "color-mask",
        "unsampled": "discard", "discarded": "discard"}
    assert [rejected[name]["test"]["by"] for name in ("unsampled", "discarded")] == [
        "sample-mask", "shader"]
    assert rejected["behind"]["test"] == {"stored": 0.25, "func": "LESS", "fragment": 0.625}
    assert rejected["reversed"]["test"]["fragment"] == 0.125
    assert rejected["behind"]["written_by"]["group"] == "frame/scene/near"
    stencil = rejected["stencilled"]["test"]
    assert (stencil["ref"], stencil["stored"]) == (5, 3)
    assert groups(found, "unchanged") == ["frame/scene/invisible"] and found["untried"] == []
    assert not any(each.get("suspects") for each in found["writes"] + found["rejected"])
    assert_frame_is_unchanged(f"rejections {form}")


def test_a_uniform_that_is_not_a_number_is_a_suspect_only_if_it_changes_the_result():
    _, night, lit = blame("nan", "-o", "blamed")["writes"]
    [suspect] = lit["suspects"]
    assert suspect["kind"] == "non-finite-uniform" and "Material.gain" in suspect["text"]
    assert night["after"] == [0, 0, 0, 255] and not night.get("suspects")
    assert_frame_is_unchanged("nan")


@pytest.mark.parametrize("form", ["", "dynamic"])
def test_a_draw_over_thrown_away_contents_is_a_write_even_if_it_restores_them(form):
    wall = blame(f"redrawn {form}")["writes"][-1]
    assert (wall["group"], wall["before"], wall["after"]) == ("frame/scene/wall", None, ORANGE)
    assert "color" in wall["changed"]


def test_copies_and_blits_are_followed_to_their_source():
    found = blame("copies", "-o", "blamed")
    assert [(each["call"], each["target"]["label"], each["x"], each["y"], each["after"])
            for each in found["writes"]] == [
        ("vkCmdBeginRenderPass", "scene", 45, 29, GREY),
        ("vkCmdDrawIndexed", "scene", 45, 29, ORANGE),
        ("vkCmdClearColorImage", "middle", 41, 21, [0, 255, 0, 255]),
        ("vkCmdClearColorImage", "picture", 20, 10, [0, 0, 0, 255]),
        ("vkCmdCopyImage", "middle", 41, 21, ORANGE),
        ("vkCmdBlitImage2", "picture", 20, 10, ORANGE)]
    assert found["writes"][1]["group"].endswith("spot") and found["complete"]
    assert_frame_is_unchanged("copies")


def test_a_resolve_and_a_partial_clear():
    found = blame("resolve")
    assert [(each["index"], each["call"]) for each in found["writes"][1:]] == [
        (1, "vkCmdDrawIndexed"), (3, "vkCmdClearAttachments"), (4, "vkCmdResolveImage")]
    assert found["value"] == BLUE and found["unchanged"] == []


@pytest.mark.parametrize("form", ["", "secondary"])
def test_an_input_attachment_is_followed_to_its_subpass(form):
    found = blame(f"deferred {form}", "-o", "blamed")
    _, wall, light = found["writes"]
    assert (wall["target"]["label"], wall["after"]) == ("albedo", ORANGE)
    assert [(each["label"], each["position"]) for each in light["reads"]] == [("albedo", "exact")]
    assert [each["state"]["render_pass"]["subpass"] for each in (wall, light)] == [0, 1]
    assert found["rejected"][0]["test"]["fragment"] == 0.75
    assert_frame_is_unchanged(f"deferred {form}")


def test_a_dispatch_writes_its_storage_image():
    _, dispatch, blit = blame("compute")["writes"]
    assert (dispatch["kind"], dispatch["state"]["program"]["label"]) == ("dispatch", "painter")
    assert dispatch["after"] == blit["after"] == [51, 102, 153, 255]


def test_a_sampled_image_is_named_and_then_blamed_by_its_name():
    name = 'scene "<1>"'
    found = blame("post")
    assert groups(found) == ["frame/post", "frame/post/mirror"]
    [read] = found["writes"][-1]["reads"]
    assert (read["label"], read["position"], read["uniform"]) == (name, "unknown", "picture")
    assert "x" not in read
    text = run("blame", *PIXEL, *launch("post"), env=ENVIRONMENT).stdout
    assert "with --image" in text and "picture (set 0, binding 1): image 5" in text
    for spelling in name, read["description"]:
        inner = blame("post", "--image", spelling, pixel=("--frame", 1, "--at", "43,10"))
        assert groups(inner) == ["frame/scene", "frame/scene/wall", "frame/scene/sky"]
    assert name in blame("post", "--image", "nothing", expect=2)["error"]


@pytest.mark.parametrize("name, kind, value", [
    ("R8_UNORM", "unorm8", [248, 0, 0, 255]),
    ("R8G8_SNORM", "float", [0, pytest.approx(-68 / 127), 0, 1]),
    ("R5G6B5_UNORM_PACK16", "unorm8", [189, 130, 0, 255]),
    ("A2B10G10R10_UNORM_PACK32", "unorm16", [0, round(62 / 1023 * 65535), round(960 / 1023 * 65535),
                                             2 * 65535 // 3]),
    ("R16G16_SINT", "integer", [-0x800, -0x4400, 0, 1]),
    ("R16G16B16A16_SFLOAT", "float", [-32768, -1, 0, 0]),
    ("B10G11R11_UFLOAT_PACK32", "float", [0, pytest.approx(31 / 64 / 2 ** 14), 1.5 * 2 ** 8, 1]),
    ("R32G32_UINT", "integer", [0xBC00F800, 0, 0, 1]),
    ("BC1_RGB_UNORM_BLOCK", "unorm8", [255, 0, 0, 255])])
def test_formats_are_decoded(name, kind, value):
    """Each image repeats the bytes 00 F8 00 BC 00 00 00 00."""
    at = 0 if "PACK32" in name or "SINT" in name else 1
    found = blame("formats", "--image", name, pixel=("--frame", 1, "--at", f"{at},0"))
    [upload] = found["writes"]
    assert (upload["kind"], upload["state"]["buffer"]["label"]) == ("upload", "bytes")
    assert (found["sample_type"], found["value"]) == (kind, value)


def counts(scene, *command):
    printed = run(*command, *launch(scene), env=ENVIRONMENT)
    return [line for line in (printed.stdout + printed.stderr).splitlines() if "counted" in line]


def test_a_draw_alone_in_a_query_is_blamed_and_the_query_is_not_disturbed():
    assert by_group(blame("queried"))["frame/scene/sky"]["after"] == BLUE
    [untried] = blame("queried good")["untried"]
    assert untried == {"why": "it is inside a query", "indices": [2]}
    assert counts("queried", "blame", *PIXEL) == ["the query counted 3072"] * 2


@pytest.mark.parametrize("scene, why, known", [
    ("queried pair", "inside a query", ["frame/scene"]),
    ("queried around", "inside a query", []),
    ("sky late", "timeline semaphore", [])])
def test_what_cannot_be_followed_is_said_and_not_put_on_another_call(scene, why, known):
    found = blame(scene, "-o", "blamed")
    assert (found["value"], found["complete"], groups(found)) == (BLUE, False, known)
    [warning] = found["warnings"]
    assert why in warning and "picture" in warning
    assert_frame_is_unchanged(scene)


def test_a_later_draw_is_not_blamed_for_a_difference_that_was_not_followed():
    found = against("queried pair veiled")
    assert found["divergence"]["kind"] == "inherited" and not found["complete"]


def test_against_names_the_state_that_differs():
    found = against("sky dynamic commanded")
    assert (found["divergence"]["kind"], found["divergence"]["index"]) == ("different", 2)
    assert differences(found) == {"depth.func": ("ALWAYS", "LESS")}
    assert found["divergence"]["good"]["reason"] == "depth"
    assert differences(against("nan")) == {"uniform_blocks.Material.gain": ("nan", 0.5)}
    assert blame("sky", "--against", f"{CULPRITS} sky")["divergence"] is None


def test_against_does_not_blame_a_pass_for_the_image_that_it_samples():
    found = against("post")
    assert found["divergence"]["kind"] == "upstream"
    assert differences(against("post", "--image", 'scene "<1>"')) == {
        "depth.func": ("ALWAYS", "LESS")}


@pytest.mark.parametrize("scene, planes", [
    ("layers", [("array", 0), ("array", 1)]), ("buffered", [("scene", None)])])
def test_a_difference_in_any_layer_or_behind_a_buffer_is_upstream(scene, planes):
    reads = blame(scene)["writes"][-1]["reads"]
    assert [(each["label"], each.get("layer")) for each in reads] == planes
    assert against(scene)["divergence"]["kind"] == "upstream"


def test_a_draw_that_shares_a_query_has_its_shaders_saved_and_no_pictures():
    dump = blame("queried pair", "--dump-call", 2, "-o", "out")["dump"]
    assert [each.get("file") for each in dump["files"]] == [
        None, None, None, "shader-0.vert.spv", "shader-1.frag.spv"]


def test_a_dump_has_targets_images_and_shaders():
    dump = blame("post", "--dump-call", 5, "-o", "out")["dump"]
    assert [each["file"] for each in dump["files"]] == [
        "color0.png", "depth.png", "stencil.png", "set-0-binding-1.png", "shader-0.vert.spv",
        "shader-1.frag.spv"]
    drawn, sampled = (load(f"out/call-5/{name}.png") for name in ("color0", "set-0-binding-1"))
    np.testing.assert_array_equal(drawn, sampled[:, ::-1])
    assert list(sampled[10, 20]) == BLUE and list(sampled[40, 60]) == [255] * 4
    code = Path("out/call-5/shader-1.frag.spv").read_bytes()
    assert code[:4] == b"\x03\x02\x23\x07" and b"picture" in code


def test_explain_covers_a_vulkan_test():
    def test(*words):
        return {"name": "t", "capture": [str(CULPRITS), "sky", "read", *words], "frames": [1],
                "boundary": "read", "xvfb": "never"}
    write_tests(test("good"))
    bless(env=ENVIRONMENT)
    write_tests(test())
    [result] = gate("--explain", expect=1, env=ENVIRONMENT)["results"]
    assert result["explanation"]["writes"][-1]["group"] == "frame/scene/sky"


@needs("vkcube")
@pytest.mark.parametrize("when", [("--frame", 5), ("--step", "wait 6")])
def test_vkcube_which_records_once_and_submits_often(when):
    env = {**ENVIRONMENT, **FOREIGN}
    found = run_json("blame", *when, "--at", "250,250", "-o", "blamed", "--", "vkcube", expect=0,
                     env=env)
    clear, cube = found["writes"]
    assert (clear["call"], cube["call"], found["messages"]) == (
        "vkCmdBeginRenderPass", "vkCmdDraw", [])
    assert cube["state"]["textures"][0]["width"] == 256 and "vkcube" in cube["caller"]["module"]
    run("capture", "-o", "plain", "--frames", found["frame"], "--", "vkcube", expect=0, env=env)
    assert found["value"][:3] == list(load("plain/frame-000005.png", "RGB")[250, 250])
