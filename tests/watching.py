"""What the tests of `run:` programs and of processes' endings share."""
import contextlib
import os
import shlex
import subprocess
import time

from capturing import CLIENTS, NO_DISPLAY
from harness import save
from suites import gate, write_tests

STEPS = shlex.quote(str(CLIENTS / "steps"))


def preloading(library):
    """The environment that puts one of the clients' libraries into the tool and its programs."""
    return {"LD_PRELOAD": CLIENTS / library,
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


def watch(script, *words, expect, env=None, keys=None):
    """The result of a `run:` test whose golden is the image that the step `image` writes."""
    save("goldens/t/image.png", [[0, 255]])
    command = ["sh", "-c", script] if isinstance(script, str) else list(map(str, script))
    write_tests({"name": "t", "run": command, **(keys or {})})
    [result] = gate(*words, expect=expect, env={**NO_DISPLAY, **(env or {})})["results"]
    return result


@contextlib.contextmanager
def shared_display(*options):
    reading, writing = os.pipe()
    with subprocess.Popen(["Xvfb", "-displayfd", str(writing), "-nolisten", "tcp", "-noreset",
                           "-screen", "0", "200x200x24", *options], pass_fds=[writing]) as server:
        os.close(writing)
        try:
            with open(reading) as number:
                yield {"DISPLAY": f":{int(number.readline())}"}
        finally:
            server.terminate()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
