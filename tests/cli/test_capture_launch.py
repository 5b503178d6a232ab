"""Starting programs, and what happens when they go wrong."""
import json
import os
import shlex
import shutil
import signal
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, assert_frames, capture, client, needs, processes_with
from harness import BUILD, TOOL
from watching import wait_for

CLIENT = shlex.quote(str(CLIENTS / "client"))


def script(text):
    Path("run.sh").write_text(f"#!/bin/sh\n{text}\n")
    Path("run.sh").chmod(0o755)
    return ["--", "./run.sh"]


@pytest.mark.parametrize("options, status, reason", [
    (dict(end="crash"), "crashed", "was killed by SIGSEGV (Segmentation fault) after 3 frames"),
    (dict(status=3), "crashed", "exited with status 3 after 3 frames, before frame 9"),
    ({}, "missing", "exited with status 0 after 3 frames, before frame 9"),
], ids=["crash", "status", "early"])
def test_frames_before_a_bad_end_are_kept(options, status, reason):
    document = capture("--frames", "1-9", *client("pattern", frames=3, **options), expect=1,
                       env={"ASAN_OPTIONS": "handle_segv=0"})
    assert document["failures"] == [status] and reason in document["reasons"][0]
    assert json.loads(Path("out/capture.json").read_text()) == document
    assert_frames([1, 2])


def test_bad_status_after_the_last_frame_fails():
    document = capture("--until-exit", *client("pattern", frames=2, status=4), expect=1)
    assert (document["status"], document["program"]["exit_code"]) == ("crashed", 4)


def test_a_program_left_in_the_background_may_be_slow_to_start():
    capture("--frames", "1", *script(f"(sleep 1; exec {CLIENT} pattern) &"), env=FOREIGN)
    assert_frames([1])


def test_a_script_that_failed_is_not_waited_for():
    document = capture("--timeout", "9", *script("sleep 300 & exit 3"), env=FOREIGN, expect=1)
    assert document["failures"] == ["crashed"]


def test_hang_is_ended_with_all_its_children():
    mark = f"MARK={uuid.uuid4()}"
    words = script(f"trap '' TERM; {mark} timeout 500 {CLIENT} pattern frames=1 end=hang; true")
    document = capture("--frames", "5", "--timeout", "0.5", *words, expect=1)
    assert document["failures"] == ["timed-out"] and "timed out at 0.5 s" in document["reasons"][0]
    wait_for(lambda: not processes_with(mark))


@pytest.mark.parametrize("words, reason", [
    (["--", "true"], "never made a GL or Vulkan context"),
    (client("offscreen"), "use --boundary finish"),
    (["--process", "other", *client("pattern", frames=1)], "no process named other"),
], ids=["no context", "no swap", "process"])
def test_no_frame_fails(words, reason):
    document = capture(*words, expect=1)
    assert document["status"] == "missing" and reason in document["reasons"][0]


@pytest.mark.parametrize("words, cause", [
    (["--", "no-such-program"], "not found"), (["--", "./"], "Is a directory"),
    (["--wrapper", "no-such-wrapper", "--", "true"], "not found"),
    ([], "a program after --"), (["a.trace", "--", "true"], "not both"),
    (["--frames", "3-1", "--", "true"], "expected frames"),
    (["--frames", "1,", "--", "true"], "expected frames"),
    (["--frames", "4294967296", "--", "true"], "expected frames"),
    (["--boundary", "group:", "--", "true"], "expected swap"),
    (["--fail-on", "errors", "--", "true"], "expected none"),
    (["--allow-message", "", "--", "true"], "empty"),
    (["--fps", "30", "--real-time", "--", "true"], "--real-time"),
    (["--xvfb", "never", *client("pattern", system="glx")], "no display"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_check_that_cannot_be_made(words, cause):
    assert cause in capture(*words, expect=2)["error"]


def test_without_xvfb_only_headless_programs_run():
    capture(*client("pattern"), env={"PATH": "/nowhere"})
    document = capture(*client("pattern", system="glx"), env={"PATH": "/nowhere"}, expect=2)
    assert "install xvfb" in document["error"]


def test_unwritable_folder():
    Path("out").write_text("a file")
    assert "out" in capture(*client("pattern"), expect=2)["error"]


@pytest.mark.parametrize("text", [
    f"cd /; {CLIENT} pattern; sleep 500", f"exec {CLIENT} pattern", f"{CLIENT} pattern & wait",
    f"{CLIENT} offscreen && {CLIENT} pattern"], ids=["child", "exec", "background", "second"])
def test_wrapper_scripts(text):
    capture("--frames", "2", *script(text), env=FOREIGN)
    assert_frames([2])


def can_run(words):
    return not subprocess.run(f"{words} true", shell=True, capture_output=True).returncode


AS_NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups"


@pytest.mark.parametrize("starter", [
    "setpriv --bounding-set=-all --inh-caps=-all", f"setsid --wait {AS_NOBODY}",
    "unshare --map-root-user --pid --fork --mount-proc"], ids=["rights", "user", "namespace"])
def test_a_program_with_fewer_rights_reaches_the_private_display(starter):
    if not can_run(starter) or not can_run(f"{starter} test -r {BUILD}/libpixinspect-hook.so -a"):
        pytest.skip(f"`{starter}` is not allowed here, or leaves the build unreadable")
    capture("--frames", "2", *script(f"{starter} {CLIENT} pattern system=glx; true"), env=FOREIGN,
            umask=0o077)
    assert_frames([2])


def test_the_private_display_is_closed_to_those_who_are_not_told_its_cookie():
    capture(*script(f"""XAUTHORITY=/dev/null {CLIENT} pattern system=glx frames=1 2>refusal
        stat -c %a "${{XAUTHORITY%/*}}" >mode
        cat /proc/[0-9]*/cmdline >commands
        echo "$XAUTHORITY" >path
        {CLIENT} pattern system=glx"""), env=FOREIGN)
    path = Path(Path("path").read_text().strip())
    assert "expected x_display" in Path("refusal").read_text()
    assert Path("mode").read_text() == "711\n"
    assert path.name.encode() not in Path("commands").read_bytes()
    assert not path.parent.exists()


def test_a_wrappers_words_are_not_expanded():
    script('printf "%s|" "$1" "$2" "$3" "$4" >words; shift 4; exec "$@"')
    capture("--wrapper", "./run.sh $HOME * {a} 'b c'", *client("pattern"), env=FOREIGN)
    assert Path("words").read_text() == "$HOME|*|{a}|b c|"


def test_process_picks_among_children():
    shutil.copy(CLIENTS / "client", "game")
    words = script(f"{CLIENT} errors; ./game pattern green=9")
    capture("--frames", "7", "--process", "game", *words, env=FOREIGN)
    assert_frames([7], green=9)
    document = capture("--frames", "7", "--fail-on", "none", *words, expect=1, env=FOREIGN)
    assert "game drew frames too" in document["warnings"][0]


def test_several_captures_at_once():
    def one(number):
        capture("--frames", "9", *client("pattern", system="glx", green=number), out=f"o{number}")
        assert_frames([9], green=number, out=f"o{number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(one, range(4)))


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_interrupt_leaves_nothing_behind(signal_number):
    mark = str(uuid.uuid4())
    words = client("pattern", system="glx", frames=1, end="hang")
    if signal_number != signal.SIGKILL:
        words = script(f"timeout 500 {shlex.join(map(str, words[1:]))}; true")
    with subprocess.Popen([TOOL, "capture", "-o", "out", "--xvfb", "always", "--frames", "0,9",
                           *words], env={**os.environ, "MARK": mark}) as tool:
        try:
            wait_for(Path("out/frame-000000.png").exists)
            assert len(processes_with(mark)) >= 3
            [authority] = {line.partition(b"=")[2].decode() for process in processes_with(mark)
                           for line in (process / "environ").read_bytes().split(b"\0")
                           if line.startswith(b"XAUTHORITY=/tmp/.pixinspect")}
            assert Path(authority).exists()
            assert "another capture" in capture("--", "true", expect=2)["error"]
        finally:
            tool.send_signal(signal_number)
    assert tool.returncode == -signal_number
    wait_for(lambda: not processes_with(mark))
    assert not Path(authority).parent.exists()


def test_tool_in_a_folder_with_a_space():
    Path("my tools").mkdir()
    for name in ("pixinspect", "libpixinspect-hook.so"):
        shutil.copy(BUILD / name, "my tools")
    subprocess.run(["my tools/pixinspect", "capture", "-o", "out", *client("pattern")], check=True)
    assert_frames([0])


@needs("gdb")
@pytest.mark.uninstrumented("the sanitizer's runtime would be preloaded into gdb")
def test_under_a_debugger():
    capture("--frames", "2", "--wrapper", "gdb -nx -batch -ex 'run' --args", *client("pattern"))
    assert_frames([2])
