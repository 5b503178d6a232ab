"""Khronos validation cannot be muted, takes further checks, and is proved to be on."""
import re
import shutil
from pathlib import Path

import pytest

from capturing import FOREIGN
from harness import BUILD, run, run_json
from vulkan_support import CLIENT, LAVAPIPE, SYNC_VALIDATION, capture, fake_driver, needs_vulkan

pytestmark = needs_vulkan

LINE_WIDTH = "VUID-vkCmdSetLineWidth-lineWidth-00788"
NO_EXTRAS = {"VK_LAYER_ENABLES": None}
MUTES = {"DISABLES": "VK_VALIDATION_FEATURE_DISABLE_ALL_EXT", "MESSAGE_ID_FILTER": LINE_WIDTH,
         "STATELESS_PARAM": "0", "VALIDATE_CORE": "0", "REPORT_FLAGS": "info",
         "ENABLE_MESSAGE_LIMIT": "1", "DUPLICATE_MESSAGE_LIMIT": "1"}


def assert_every_mistake_is_seen(*words, env=None):
    result = capture("--frames", "2", program=["mistake_from=0", *words], env=env, expect=1)
    assert [(message["text"].split(":")[0], message["count"])
            for message in result["messages"]] == [(LINE_WIDTH, 3)]


@pytest.mark.parametrize("prefix", ["VK_LAYER_", "VK_KHRONOS_VALIDATION_", "VK_VALIDATION_", "VK_"])
def test_variables_mute_nothing(prefix):
    assert_every_mistake_is_seen(env={prefix + name: value for name, value in MUTES.items()})


def test_variables_that_the_program_sets_mute_nothing():
    assert_every_mistake_is_seen(*(f"VK_LAYER_{name}={value}" for name, value in MUTES.items()))


@pytest.mark.parametrize("file, words", [
    ("vk_layer_settings.txt", ["VK_LAYER_SETTINGS_PATH="]),
    ("mine/vk_layer_settings.txt", ["VK_LAYER_SETTINGS_PATH=mine"]),
    ("data/vulkan/settings.d/vk_layer_settings.txt", [])])
def test_a_settings_file_mutes_nothing(file, words):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(f"khronos_validation.message_id_filter = {LINE_WIDTH}\n")
    assert_every_mistake_is_seen(*words, env={"XDG_DATA_HOME": Path("data").resolve()})


@pytest.mark.parametrize("chain", ["features", "flags", "settings", "behind-messenger"])
def test_the_create_info_mutes_nothing(chain):
    assert_every_mistake_is_seen(f"chain={chain}")


def test_settings_that_cannot_be_reached_are_refused():
    assert "put them first" in capture(program=["chain=behind-unknown"], expect=2)["error"]


def test_switching_all_layers_off_spares_ours_and_validation():
    assert_every_mistake_is_seen(env={"VK_LOADER_LAYERS_DISABLE": "~all~"})


@pytest.mark.parametrize("words, env", [
    ([], {}),
    ([], {**NO_EXTRAS, "VK_LAYER_VALIDATE_SYNC": "1"}),
    ([], {**NO_EXTRAS, "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true"}),
    (["VK_VALIDATION_VALIDATE_SYNC=1"], NO_EXTRAS),
    (["VK_LAYER_VALIDATE_SYNC=0"], {**NO_EXTRAS, "VK_LAYER_VALIDATE_SYNC": "1"}),
    (["chain=features"], NO_EXTRAS),
    (["chain=settings"], NO_EXTRAS)])
def test_any_request_for_synchronisation_validation_holds_on_any_layer(words, env):
    result = capture(program=["hazard=1", *words], env=env, expect=1)
    assert {message["text"][:11] for message in result["messages"]} == {"SYNC-HAZARD"}


def test_synchronisation_validation_is_off_unless_asked_for():
    capture(program=["hazard=1"], env={**NO_EXTRAS, "VK_LAYER_VALIDATE_SYNC": "0"})


@pytest.mark.parametrize("name", ["GPUAV_ENABLE", "PRINTF_ENABLE", "PRINTF_ONLY_PRESET"])
def test_checks_that_run_on_the_gpu_leave_the_others_on(name):
    assert_every_mistake_is_seen(env={**NO_EXTRAS, f"VK_LAYER_{name}": "1", **FOREIGN})


def test_best_practices_advise_on_the_programs_calls_and_not_on_ours():
    env = {"VK_ICD_FILENAMES": LAVAPIPE, "VK_LAYER_VALIDATE_BEST_PRACTICES": "1", **FOREIGN}
    result = run_json("capture", "-o", "out", "--fail-on", "none", "--", "vkcube", env=env,
                      expect=0)
    advice = " ".join(message["text"] for message in result["messages"])
    assert "BestPractices" in advice
    assert "ALL_COMMANDS" not in advice and "VK_EXT_debug_utils" not in advice


@pytest.mark.parametrize("words, heard", [
    ([], []), (["mistake_from=0"], [f"messenger: {LINE_WIDTH}", "report"])])
def test_the_program_hears_its_own_mistakes_and_none_of_ours(words, heard):
    done = run("capture", "-o", "out", "--", CLIENT, "listen=1", "chain=behind-messenger", *words,
               env={"VK_ICD_FILENAMES": LAVAPIPE, **SYNC_VALIDATION}, expect=len(words))
    assert sorted(re.findall(r"^(?:messenger|report).*", done.stderr, re.M)) == heard
    assert words or not re.search("VUID|SYNC", done.stdout + done.stderr)


def capture_with_a_copy(change, expect):
    """Runs a copy of pixinspect, after `change` has been given the path of its settings file."""
    shutil.copytree(BUILD / "vulkan", "copy/vulkan")
    for name in "pixinspect", "libpixinspect-hook.so", "libpixinspect-vulkan.so":
        shutil.copy(BUILD / name, "copy")
    change(Path("copy/vulkan/vk_layer_settings.txt"))
    return run_json("capture", "-o", "out", "--", CLIENT, executable="copy/pixinspect",
                    env={"VK_ICD_FILENAMES": LAVAPIPE, **FOREIGN}, expect=expect)


@pytest.mark.parametrize("disabled, families", [
    ("VK_VALIDATION_FEATURE_DISABLE_API_PARAMETERS_EXT", "stateless parameters"),
    ("VK_VALIDATION_FEATURE_DISABLE_OBJECT_LIFETIMES_EXT", "object lifetimes"),
    ("VK_VALIDATION_FEATURE_DISABLE_SHADERS_EXT", "shaders"),
    ("VALIDATION_CHECK_DISABLE_IMAGE_LAYOUT_VALIDATION", "image layouts"),
    ("VALIDATION_CHECK_DISABLE_QUERY_VALIDATION", "queries"),
    ("VK_VALIDATION_FEATURE_DISABLE_CORE_CHECKS_EXT",
     "core checks, shaders, image layouts, queries")])
def test_checks_that_are_off_all_the_same_are_named(disabled, families):
    def mute(file):
        file.write_text(f"{file.read_text()}khronos_validation.disables = {disabled}\n")

    result = capture_with_a_copy(mute, expect=2)
    assert f"each of: {families}." in result["error"]
    assert "vulkan-validation" not in result["checks"]


def test_synchronisation_validation_that_says_nothing_is_named(monkeypatch):
    def mute(file):
        file.write_text(f"{file.read_text()}khronos_validation.message_id_filter = "
                        "SYNC-HAZARD-WRITE-AFTER-WRITE\n")

    monkeypatch.setenv("VK_LAYER_VALIDATE_SYNC", "1")
    assert "each of: synchronisation." in capture_with_a_copy(mute, expect=2)["error"]


def test_our_own_settings_file_is_needed():
    assert "vk_layer_settings.txt is missing" in capture_with_a_copy(Path.unlink, expect=2)["error"]


def test_validation_that_reads_its_variables_past_us_is_not_trusted():
    result = run_json("capture", "-o", "out", "--", BUILD / "tests/vulkan-client-own-getenv",
                      env={"VK_ICD_FILENAMES": LAVAPIPE, **FOREIGN}, expect=2)
    assert "getenv" in result["error"]


@pytest.mark.parametrize("words, fault, hint", [
    ([], "from-the-future", "the driver has 1.9.999"), (["minor=9"], "", "the program has 1.9.0"),
    ([], "from-the-past", None)])
def test_an_unknown_structure_names_the_versions_if_the_layer_is_older(words, fault, hint):
    result = capture(program=["unknown_structure=1", *words], env=fake_driver(fault), expect=1)
    [text] = [each["text"] for each in result["messages"] if "pNext-pNext" in each["text"]]
    assert "\n" not in text
    found = re.search(r"The validation layer knows Vulkan 1\.\d\.\d{3}, and (.*?)\. If", text)
    assert (found and found[1]) == hint
