"""`capture --depth` on Vulkan. The words in the scenes' names are those of tests/vulkan/depth.c."""
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from capturing import FOREIGN
from harness import BUILD, load, run, run_json
from vulkan_support import LAVAPIPE, SYNC_VALIDATION, fake_driver, needs_vulkan

pytestmark = needs_vulkan

PROGRAM = BUILD / "tests/vulkan-depth"
ENV = {"VK_ICD_FILENAMES": LAVAPIPE, **SYNC_VALIDATION}
BOUNDARIES = {"mark": "mark", "read": "read", "present": "swap"}
PASSES = ["dynamic", "suspended", "object", "object-second", "object-imageless"]
ATTACHED = [f"{how}-{depth}{samples}" for how in PASSES for samples in ("", "-msaa")
            for depth in ("d16", "d24", "d32", "d24s8-stencil", "d32s8")]
LATER = ["overlay", "msaa-overlay", "object-overlay", "reused", "msaa-reused", "object-subpasses",
         "left-right", "d16-left-right", "msaa-left-right", "object-layered"]
MOVED = ["moved-copy", "moved-blit", "moved-msaa"]


def capture(ending, scenes, *flags, expect=0):
    return run_json("capture", "-o", "out", "--depth", "--boundary", BOUNDARIES[ending],
                    *(flags or ["--frames", "all"]), "--", PROGRAM, ending, *scenes, env=ENV,
                    expect=expect)


def read_depth(path):
    with Image.open(path) as image:
        return np.array(image).astype(int)


def drawn(number):
    depth = np.full((20, 33), 0.75)
    depth[1:4, 2:7] = (number + 1) / 128
    return depth * 65535


def assert_each_has_its_depth(ending, scenes):
    result = capture(ending, scenes)
    assert (result["messages"], len(result["frames"])) == ([], len(scenes))
    for number, frame in enumerate(result["frames"]):
        depth = read_depth(Path("out", frame["depth_file"]))
        assert np.abs(depth - drawn(number)).max() <= 0.51, scenes[number]
        assert (load(Path("out", frame["file"])) == (255, 0, 0, 255)).all(), scenes[number]


@pytest.mark.parametrize("ending, scenes", [
    ("mark", ATTACHED + LATER + MOVED), ("read", PASSES + LATER + MOVED),
    ("present", PASSES + ["object-imageless-msaa"] + LATER)], ids=["mark", "read", "present"])
def test_each_frame_has_the_depth_that_was_drawn_with_it(ending, scenes):
    assert_each_has_its_depth(ending, scenes)


def test_depth_and_stencil_in_separate_layouts():
    assert_each_has_its_depth("mark", [
        f"separate-{how}{samples}" for samples in ("", "-msaa")
        for how in ("d32", "d24s8", "d24s8-stencil", "object-d32s8", "object-second-d24s8")])


@pytest.mark.parametrize("version", ["v1.0", "v1.1"])
def test_multisampled_depth_of_a_program_that_predates_depth_resolves(version):
    assert_each_has_its_depth("mark", [f"{version}-object-msaa"])


def test_a_read_of_a_rectangle_has_the_same_rectangle_of_depth():
    result = capture("read", ["corner", "corner-d16"])
    for number, frame in enumerate(result["frames"]):
        depth = read_depth(Path("out", frame["depth_file"]))
        assert np.abs(depth - drawn(number)[1:9, 1:11]).max() <= 0.51


@pytest.mark.parametrize("ending, scene, reason", [
    ("mark", "flat-overlay", "not drawn with a depth attachment"),
    ("read", "flat-overlay", "not drawn with a depth attachment"),
    ("present", "flat-cleared", "not drawn with a depth attachment"),
    ("mark", "cleared", "not drawn with a depth attachment"),
    ("mark", "wiped", "not drawn with a depth attachment"),
    ("mark", "flat-overlay-moved", "not drawn with a depth attachment"),
    ("mark", "object-layered-msaa", "only from an image's first layer"),
    ("mark", "left", "only a part of the image"),
    ("mark", "moved-blit-flipped", "scaled, flipped or cut")])
def test_a_frame_without_depth_never_gets_an_earlier_one(ending, scene, reason):
    # The frames before it, which are not saved, leave depth with each image.
    result = capture(ending, ["dynamic"] * 5 + [scene], "--frames", "5", expect=2)
    assert "depth was asked for, but" in result["error"] and reason in result["error"]
    assert not list(Path("out").glob("*.depth.png"))


def test_steps_pass_through_frames_without_depth_but_take_no_shot_of_one():
    scenes = ["flat-cleared"] * 3 + ["dynamic"] * 3
    capture("present", scenes, "--step", "wait 5", "--step", "shot late")
    assert read_depth("out/late.depth.png")[0, 0] == round(0.75 * 65535)
    result = capture("present", scenes, "--step", "wait 2", "--step", "shot early", expect=2)
    assert "depth was asked for" in result["error"]


@pytest.mark.parametrize("flags, discarded", [([], 3), (["--depth"], 0)])
def test_the_driver_is_told_to_store_depth_only_when_it_is_wanted(flags, discarded):
    done = run("capture", "-o", "out", "--frames", "all", *flags, "--", PROGRAM, "present",
               "dynamic", "object-imageless", "object-second", env=fake_driver(), expect=0)
    assert done.stderr.count("depth: discarded") == discarded


def test_vkcube_keeps_its_colours_and_has_depth_just_where_the_cube_is():
    for folder, flags in ("plain", []), ("deep", ["--depth"]):
        result = run_json("capture", "-o", folder, "--frames", "0,4-9", *flags, "--", "vkcube",
                          env={**FOREIGN, **ENV}, expect=0)
    assert (result["messages"], len(result["frames"])) == ([], 7)
    for frame in result["frames"]:
        colours = Path("deep", frame["file"])
        assert colours.read_bytes() == Path("plain", frame["file"]).read_bytes()
        is_cube = read_depth(Path("deep", frame["depth_file"])) < 65535
        is_background = (load(colours) == load(colours)[0, 0]).all(axis=2)
        # A few pixels of the cube have the background's colour.
        assert is_background[~is_cube].all() and is_background[is_cube].mean() < 0.01


def test_a_suite_holds_depth_to_its_golden():
    def run_suite(scene, expect):
        test = {"name": "level", "capture": [str(PROGRAM), "present", scene], "depth": True,
                "frames": [0]}
        Path("pixinspect.yml").write_text(json.dumps({"version": 1, "tests": [test]}))
        run("test", env=ENV, expect=expect)

    run_suite("object", 1)
    run("approve", "--all", "--allow-blank", expect=0)
    run_suite("dynamic-msaa", 0)
    run_suite("dynamic-nearer", 1)
