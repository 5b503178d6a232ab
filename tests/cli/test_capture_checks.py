"""GL errors and debug messages."""
import os

import pytest

from capturing import CLIENTS, NO_DISPLAY, assert_frames, capture, client
from harness import ROOT, run

QUIET_DRIVER = {"LD_PRELOAD": CLIENTS / "quiet-driver.so",
                "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}
SOURCE = (ROOT / "tests/clients/client/errors.c").read_text().splitlines()
FAULTY_LINE = next(number for number, line in enumerate(SOURCE, 1) if "the faulty call" in line)


def faulty(*words, expect=1, env=None, **options):
    return capture("--frames", "3", *words, *client("errors", **options), expect=expect, env=env)


@pytest.mark.valgrind
def test_error_is_recorded_once_with_count_frame_group_and_caller():
    document = faulty(count=50)
    assert (document["status"], document["checks"]) == ("api-error", ["gl-debug-output"])
    [message] = document["messages"]
    assert "GL_INVALID_ENUM in glBindTexture" in message["text"]
    assert (message["kind"], message["frame"], message["count"]) == ("error", 1, 150)
    assert message["group"] == "scene/shadows"
    caller = message["backtrace"][0]
    assert (caller["function"], caller["line"]) == ("make_mistake", FAULTY_LINE)
    assert message["backtrace"][-1]["function"] == "main"
    assert_frames([3])


def test_text_names_the_error_and_its_caller():
    text = run("capture", "-o", "out", "--frames", "3", *client("errors"), expect=1,
               env=NO_DISPLAY).stdout
    assert "error in frame 1, group scene/shadows, 3 times: GL_INVALID_ENUM" in text
    assert f"errors.c:{FAULTY_LINE})" in text and "FAIL api-error" in text


@pytest.mark.parametrize("options, env", [
    (dict(consume=1), {}), (dict(no_error=1), {}), (dict(no_error=1, system="glx"), {}),
    (dict(setenv=1), {}), ({}, {"MESA_NO_ERROR": "1"}), ({}, {"mesa_no_error": "true"}),
    ({}, {"mesa_glthread": "true"}), (dict(api="es3"), {}),
], ids=str)
def test_nothing_hides_an_error(options, env):
    document = faulty(env=env, **options)
    assert document["failures"] == ["api-error"] and document["messages"][0]["count"] == 3


def test_errors_after_the_last_frame_count_only_until_exit():
    assert capture(*client("errors"))["messages"] == []
    assert capture("--until-exit", *client("errors"), expect=1)["messages"][0]["count"] == 4


@pytest.mark.parametrize("consume", [0, 1])
def test_falls_back_to_get_error(consume):
    document = faulty(env=QUIET_DRIVER, consume=consume)
    assert document["checks"] == ["gl-get-error"]
    [message] = document["messages"]
    assert message["text"].startswith("GL_INVALID_ENUM")
    assert (message["frame"], message["count"]) == (1, 3)


def test_other_kinds_cannot_be_checked_without_debug_output():
    assert "no debug output" in faulty("--fail-on", "performance", expect=2, env=QUIET_DRIVER)[
        "error"]


@pytest.mark.parametrize("mistake", ["lose=1", "stray_swap=1"])
def test_a_swap_that_fails_is_an_error(mistake):
    careless = client("pattern", mistake, damage="eglSwapBuffersWithDamageEXT")
    document = capture("--frames", "3", *careless, expect=1)
    assert document["failures"] == ["api-error"] and "swap failed" in document["reasons"][0]


def test_an_uploading_context_ends_no_frames():
    document = capture("--boundary", "finish", *client("pattern", upload=1, frames=2))
    assert [frame["file"] for frame in document["frames"]] == ["frame-000000.png"]


def test_fallback_leaves_the_error_for_the_program():
    document = capture("--frames", "all", *client("state"), expect=1, env=QUIET_DRIVER)
    assert document["failures"] == ["api-error"]


def test_blind_context_is_an_error_unless_waived():
    blind = {**QUIET_DRIVER, "NO_ERRORS_AT_ALL": "1"}
    assert "--no-api-checks" in faulty(expect=2, env=blind)["error"]
    assert faulty("--no-api-checks", expect=0, env=blind)["checks"] == []


@pytest.mark.parametrize("pattern, expect", [
    ("glBindTexture(target", 0), ("invalid_(enum|value) in glBind", 0), ("glClear", 1)])
def test_allow_message(pattern, expect):
    document = faulty("--allow-message", "unrelated", "--allow-message", pattern, expect=expect)
    assert document["messages"][0]["fails"] is bool(expect)


@pytest.mark.parametrize("fault, kinds, expect", [
    ("performance", "error", 0), ("performance", "error,performance", 1), ("error", "none", 0),
    ("inserted", "error", 0), ("inserted", "portability", 1), ("inserted", "other", 1)])
def test_fail_on(fault, kinds, expect):
    message = faulty("--fail-on", kinds, fault=fault, expect=expect)["messages"][0]
    assert message["kind"] == {"inserted": "other"}.get(fault, fault)
    assert fault != "inserted" or message["text"] == '<odd> \ufffd"'


def test_a_million_errors_stay_one_message():
    [message] = faulty(count=333334)["messages"]
    assert message["count"] == 1000002


def test_different_errors_are_bounded_and_never_allowed_unseen():
    messages = faulty("--allow-message", "glEnable", fault="varied", count=20000)["messages"]
    assert len(messages) == 1001 and sum(message["count"] for message in messages) == 60000
    assert [message["fails"] for message in messages] == [False] * 1000 + [True]


def test_require_renderer():
    renderer = capture(*client("pattern"))["renderer"]
    capture("--require-renderer", renderer, *client("pattern"))
    document = capture("--require-renderer", "Voodoo|Riva", *client("pattern"), expect=2)
    assert renderer in document["error"] and document["frames"] == []
