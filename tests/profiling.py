"""What the tests of `profile` share. tests/clients/workload/workload.h describes the steps."""
import shlex

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, sparing_a_display
from harness import run, run_json

WORKLOAD = CLIENTS / "workload"
SLOW_GPU = CLIENTS / "slow-gpu.so"


def workload(steps, api="gl", frames=1000):
    return ["--", WORKLOAD, api, frames, *shlex.split(steps)]


def slow_gpu(steps, api="gl", frames=1000):
    """The workload on a GPU that takes exactly 1 ms for a plain triangle, whatever the load."""
    script = f'LD_PRELOAD="$LD_PRELOAD:{SLOW_GPU}" exec "$@"'
    return ["--xvfb", "never", "--", "sh", "-c", script, "sh", *workload(steps, api, frames)[1:]]


def profile(*words, expect=0, env=None):
    return run_json("profile", *sparing_a_display(words), expect=expect,
                    env={**NO_DISPLAY, **FOREIGN, **(env or {})})


def profile_text(*words, expect=0, env=None):
    return run("profile", *sparing_a_display(words), expect=expect,
               env={**NO_DISPLAY, **FOREIGN, **(env or {})})


def frames(count, warmup=2):
    return ["--count", count, "--warmup", warmup]


def by(key, rows):
    return {row[key]: row for row in rows}


def counts(rows):
    return {row["call"]: row["count"] for row in rows}
