"""Steps that are refused before anything starts."""
from pathlib import Path

import pytest

from harness import run

MARKING = ["touch", "started"]


def refusal(*words):
    done = run(*words, expect=2)
    assert not Path("started").exists()
    return done.stderr


def flags(lines):
    return [word for line in lines for word in ("--step", line)]


@pytest.mark.parametrize("lines, message", [
    (["clik 1,2"], "'clik 1,2': unknown step; did you mean 'click'?"),
    (["wait stabel"], "did you mean 'wait stable'?"),
    (["frobnicate"], "unknown step; one starts with wait"),
    (["wait 0"], "a number of frames from 1"),
    (["wait 2s"], "a number of frames from 1"),
    (["wait 4294967297"], "a number of frames from 1"),
    (["wait exit now"], "nothing after wait exit"),
    (["key Retrun"], "'key Retrun': unknown key 'Retrun'; did you mean 'Return'?"),
    (["key Enter"], "did you mean 'Return'?"),
    (["keydown crtl+s"], "unknown key 'crtl'; did you mean 'ctrl'?"),
    (["key ctrl+"], "keys joined by +"),
    (["key a b"], "one key or chord"),
    (["type a\x07"], "control characters"),
    (["type " + "é" * 4097], "...': one step types at most 4096 characters"),
    (["click 1,-2"], "expected click X,Y"),
    (["click 1,2 sideways"], "left, middle or right"),
    (["drag 1,2"], "expected drag X,Y X,Y"),
    (["scroll 0"], "expected scroll N"),
    (["resize 0x10"], "expected resize WxH"),
    (["shot a/b"], "no slash"),
    (["shot frame-000001"], "not like a numbered frame's"),
    (["shot a", "shot a"], "an earlier shot is named 'a'"),
    (["shot Été", "shot été"], "ignore case"),
    (["wait exit", "shot a", "key a"], "'key a': only a shot can follow 'wait exit'"),
    (["wait 3", "key ctrl++"], "no step saves a picture")])
def test_a_faulty_step_is_named(lines, message):
    assert message in refusal("capture", "-o", "out", *flags(lines), "--", *MARKING)


def test_steps_go_with_neither_frames_nor_a_recording():
    shot = flags(["shot a"])
    assert "--frames" in refusal("capture", "-o", "out", *shot, "--frames", 1, "--", *MARKING)
    for command in ["capture", "-o", "out"], ["blame", "--at", "0,0"], ["profile"]:
        assert "a recording can only be replayed" in refusal(*command, *shot, "a.trace")


@pytest.mark.parametrize("keys, message", [
    ("steps:\n      - wait 1\n      - key Escpe\n      - shot a",
     "pixinspect.yml:6: steps: 'key Escpe': unknown key 'Escpe'; did you mean 'Escape'?"),
    ("steps:\n      - shot a\n      - shot A", "pixinspect.yml:6: steps: 'shot A': an earlier"),
    ("steps: [click 320,200, shot a]", "YAML splits a list in [ ] at each comma"),
    ("steps: [type hello, world, shot a]", "YAML splits a list in [ ] at each comma"),
    ("steps: [wait 1]", "no step saves a picture"),
    ("steps: []", "the list is empty"),
    ("steps: [shot: a]", "not a map; for example"),
    ("step: [shot a]", "did you mean 'steps'?"),
    ("steps: [shot a]\n    frames: 0", "'steps' takes the place of 'frames'")])
def test_a_suite_names_the_line_of_a_faulty_step(keys, message):
    Path("pixinspect.yml").write_text(
        f"tests:\n  - name: t\n    capture: touch started\n    {keys}\n")
    assert message in refusal("test")


def test_only_a_captured_program_has_steps():
    Path("pixinspect.yml").write_text("tests: [{name: t, trace: a.trace, steps: [shot a]}]")
    assert "'steps' has no effect on a test with 'trace'" in refusal("test")


def test_a_missing_xlib_is_named_with_its_package():
    Path("libX11.so.6").write_bytes(b"")
    done = run("capture", "-o", "out", *flags(["key Return", "shot a"]), "--", *MARKING, expect=2,
               env={"LD_LIBRARY_PATH": Path.cwd()})
    assert "install libx11-6" in done.stderr
