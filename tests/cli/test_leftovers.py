"""Nothing that a tested program starts outlives its run."""
import os
import pty
import select
import signal
import subprocess
import uuid
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, needs, processes_with
from harness import TOOL, run, save
from suites import gate, statuses, write_tests
from watching import STEPS, wait_for

pytestmark = needs("setsid")
CLIENT = CLIENTS / "client"


@pytest.fixture
def mark():
    """Text for the environment of the processes under test, so that they can be found."""
    text = str(uuid.uuid4())
    yield text
    for left in processes_with(text):
        os.kill(int(left.name), signal.SIGKILL)


def daemon(mark, name="ready"):
    """Leaves its parent and its session, ignores SIGTERM, and has a child of its own."""
    return (f"(MARK={mark} setsid sh -c \"trap '' TERM HUP; sleep 900 & touch {name}; wait\" "
            f">/dev/null 2>&1 &); until test -e {name}; do sleep 0.01; done")


@pytest.mark.parametrize("words", [["capture", "-o", "out"], ["blame", "--at", "0,0"],
                                   ["profile", "--warmup", "1", "--count", "2"]],
                         ids=lambda words: words[0])
def test_after_a_normal_end(mark, words):
    run(*words, "--xvfb", "never", "--", "sh", "-c", f"{daemon(mark)}; exec {CLIENT} pattern",
        expect=0, env=FOREIGN)
    assert Path("ready").exists() and not processes_with(mark)


def test_after_a_timeout(mark):
    write_tests({"name": "t", "timeout": 1, "run": ["sh", "-c", f"{daemon(mark)}; sleep 900"]})
    assert statuses(gate(expect=1)) == {"t": "timed-out"}
    assert not processes_with(mark)


@pytest.mark.parametrize("whom", ["tool", "group"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_after_a_signal(mark, number, whom):
    write_tests(*({"name": name, "run": ["sh", "-c", f"{daemon(mark, name)}; sleep 900"]}
                  for name in "ab"))
    with subprocess.Popen([TOOL, "test", "-j", "2"], start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as tool:
        try:
            wait_for(lambda: Path("a").exists() and Path("b").exists())
            assert len(processes_with(mark)) >= 4
        finally:
            (os.kill if whom == "tool" else os.killpg)(tool.pid, number)
    assert tool.returncode == -number
    if number == signal.SIGKILL:
        wait_for(lambda: not processes_with(mark))
    assert not processes_with(mark)


@needs("Xvfb")
def test_a_test_that_ends_spares_the_others_and_the_display(mark):
    other = str(uuid.uuid4())
    first = f"{daemon(mark, 'first')}; until test -e second; do sleep 0.01; done; {STEPS} image"
    alive = "grep -qs MARK={} /proc/[0-9]*/environ".format
    second = (f"{daemon(other, 'second')}; until test -e first; do sleep 0.01; done; "
              f"while {alive(mark)}; do sleep 0.05; done; {alive(other)} && "
              f"{CLIENT} pattern system=glx frames=1 && {STEPS} image")
    for name in "ab":
        save(f"goldens/{name}/image.png", [[0, 255]])
    write_tests({"name": "a", "run": ["sh", "-c", first], "xvfb": "always"},
                {"name": "b", "run": ["sh", "-c", second], "xvfb": "always"})
    gate("-j", "2", expect=0, env=NO_DISPLAY)
    assert not processes_with(other)


@needs("gdb")
@pytest.mark.uninstrumented("the sanitizer's runtime would be preloaded into gdb")
def test_a_debugger_keeps_the_terminal_and_ctrl_c():
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(TOOL, [TOOL, "capture", "-o", "out", "--xvfb", "never", "--wrapper",
                         "gdb -nx -q --args", "--", CLIENTS / "steps", "context", "swap"],
                  {**os.environ, "TERM": "dumb", "DEBUGINFOD_URLS": ""})

    def answer(prompt, keys):
        heard = b""
        while not heard.endswith(b"(gdb) ") or prompt not in heard:
            assert select.select([terminal], [], [], 300)[0], f"gdb fell silent after {heard}"
            heard += os.read(terminal, 4096)
        os.write(terminal, keys)

    try:
        answer(b"", b"\x03")
        answer(b"Quit", b"run\n")
        answer(b"exited normally", b"quit\n")
        assert os.waitpid(pid, 0)[1] == 0 and Path("out/frame-000000.png").exists()
    finally:
        os.close(terminal)
