"""blame --image, for a pixel of an off-screen image."""
import pytest

from blaming import CULPRITS, blame, blame_text, groups, scene


def blame_image(name, at, words, expect=0):
    return blame("--frame", 1, "--image", name, "--at", at, *scene(words), expect=expect)


@pytest.mark.parametrize("name", ["albedo", "texture 1", 'texture 1 "albedo"'])
def test_an_image_is_named_by_its_label_or_as_blame_prints_it(name):
    document = blame_image(name, "20,40", "deferred")
    assert document["image"]["description"] == 'texture 1 "albedo"'
    assert (document["value"], document["runs"]) == ([0, 200, 0, 255], 1)
    assert groups(document)[-1] == "gbuffer/lower" and "present" not in groups(document)


def test_an_image_of_another_size_is_followed_to_its_sources():
    document = blame_image("lit", "10,20", "deferred gles")
    assert (document["width"], document["height"], document["sample_type"]) == (32, 24, "float")
    assert "gbuffer/lower" in groups(document) and groups(document)[-1] == "shade"


def test_images_that_never_reach_the_window_or_hold_depth_or_are_only_read():
    assert groups(blame_image("unused", "0,0", "deferred")) == ["unrelated"]
    depth = blame_image("depth", "0,0", "deferred")
    assert (depth["value"], groups(depth)) == (0.5, ["gbuffer/clear", "gbuffer/prepass"])
    pane = blame_image("pane", "0,0", "forward")
    assert (pane["value"], pane["writes"]) == ([0, 200, 0, 255], [])


def test_a_layer_must_be_named_where_there_are_several():
    error = blame_image("texture 1", "4,3", "layers cube", expect=2)["error"]
    assert "ambiguous" in error and "layer 0" in error and "layer 5" in error
    assert groups(blame_image("texture 1 layer 2", "4,3", "layers cube")) == ["2"]


def test_an_unknown_name_lists_the_images_and_a_pixel_must_be_inside():
    document = blame_image("albed", "0,0", "deferred", expect=2)
    assert 'texture 1 "albedo"' in document["error"] and "the window" in document["error"]
    assert 'texture 5 "lit"' in document["images"]
    assert "outside the 32x24 image" in blame_image("lit", "32,0", "deferred", expect=2)["error"]


def test_text_and_a_comparison_with_a_good_run():
    text = blame_text("--frame", 1, "--image", "lit", "--at", "10,5", "--against",
                      f"'{CULPRITS}' deferred", *scene("deferred uniform"), expect=1).stdout
    assert text.startswith('Pixel 10,5 of texture 5 "lit" after frame 1 is ')
    assert "uniforms.tint" in text
