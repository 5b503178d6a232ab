"""--seed and --home, and what an unstable result says about them."""
import fcntl
import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, capture, frame
from harness import TOOL, run
from suites import OUT, shell, write_tests

VARYING = CLIENTS / "varying"
NOISE = '(printf "P5 4 4 255 "; head -c 16 /dev/urandom) >"$0/noise.pgm"'
QUIET = ["--xvfb", "never"]


@pytest.fixture(autouse=True)
def own_home_and_temporary_folder(monkeypatch, tmp_path):
    for variable in "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XAUTHORITY", "MESA_SHADER_CACHE_DIR":
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME", f"{Path.home()}/.cache"))
    for variable, name in ("HOME", "real-home"), ("TMPDIR", "temporary"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(variable, str(tmp_path / name))


def printed(*words, out="out", expect=0, env=None):
    """The NAME=VALUE lines of a captured program."""
    done = run("capture", "-o", out, *QUIET, *words, expect=expect, env={**FOREIGN, **(env or {})})
    return dict(re.findall(r"(?m)^(\w+)=(.*)$", done.stdout))


def test_every_source_follows_the_seed_in_any_order_and_under_a_wrapper():
    program = ["--", VARYING, "own-id", "sources", "company"]
    first = printed("--seed", 1, *program)
    assert {"random_device", "ifstream", "thread1", "child1_id", "spawned", "shell"} <= set(first)
    assert len(set(first.values())) == len(first)
    wrapper = """sh -c 'od -N8 /dev/urandom; setsid "$@"; exit' sh"""
    assert printed("--seed", 1, "--wrapper", wrapper, *program, env={"REVERSED": 1}) == first
    other = printed("--seed", 0, *program)
    assert other.keys() == first.keys() and not set(other.values()) & set(first.values())
    assert not os.listdir("temporary")


def test_an_interpreter_repeats_and_nothing_is_seeded_unless_asked():
    script = "import os, random; print(f'drawn={random.random(), hash(\"a\"), os.getpid()}')"
    seeded, again, free, free_again = (
        printed(*seed, "--", sys.executable, "-c", script, expect=2)["drawn"]
        for seed in (["--seed", 7], ["--seed", 7], [], []))
    assert seeded == again and len({seeded, free, free_again}) == 3


@pytest.mark.uninstrumented("the sanitizer's runtime needs a thread's own storage")
@pytest.mark.parametrize("options", [[], ["--seed", 1]])
def test_a_sandboxes_child_without_thread_storage_can_exit(options):
    capture(*QUIET, *options, "--", VARYING, "bare-child")


def test_two_runs_with_one_seed_have_their_own_files_at_once():
    os.mkfifo("meeting")
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(printed, "--seed", 5, "--", VARYING, "names", "getrandom", out=out,
                            env=env) for out, env in (("a", {}), ("b", {"REVERSED": 1}))]
    assert runs[0].result() == runs[1].result()
    assert (frame(0, "a") == frame(0, "b")).all() and not os.listdir("temporary")


def test_a_fresh_home_is_empty_each_time_and_keeps_the_machines_own_files():
    real = Path("real-home").resolve()
    (real / ".local/share/vulkan/icd.d").mkdir(parents=True)
    (real / ".Xauthority").touch()
    script = f"""
        echo "files=$(find ~ -type f)"; echo "vulkan=$(ls "$XDG_DATA_HOME/vulkan")"; env
        mkdir -p ~/locked/in; chmod 0 ~/locked; exec {VARYING} user count-runs"""
    first, second = (printed("--home", "fresh", "--", "sh", "-c", script,
                             env={"XDG_CONFIG_HOME": real, "XDG_RUNTIME_DIR": "/absent"})
                     for _ in range(2))
    home = first["HOME"]
    assert second["HOME"] == first["user"] == home != str(real)
    assert first["runs"] == second["runs"] == "0" and first["files"] == ""
    assert first["XDG_CONFIG_HOME"] == f"{home}/.config" and first["vulkan"] == "icd.d"
    assert first["XAUTHORITY"] == f"{real}/.Xauthority" and first["XDG_RUNTIME_DIR"] == "/absent"
    assert first["MESA_SHADER_CACHE_DIR"] == os.environ["XDG_CACHE_HOME"]
    assert not os.listdir("temporary") and (real / ".local/share/vulkan/icd.d").is_dir()


def test_a_suite_copies_its_home_and_no_link_leads_back_to_the_model():
    model = Path("suite/model").resolve()
    (model / "saves").mkdir(parents=True)
    for path in model / "saves/slot", model.parent / "outside":
        path.write_text("old")
        path.chmod(0o444)
    links = {"relative": "saves/slot", "absolute": model / "saves/slot", "out": "../outside",
             "round": "../model/saves/slot", "broken": model / "absent"}
    for name, target in links.items():
        (model / name).symlink_to(target)
    script = f"""set -e; cd; test "$(cat out absolute)" = oldold
        for name in {' '.join(links)}; do echo $name >$name; done
        test "$(cat saves/slot)" = round; exec {VARYING} count-runs"""
    write_tests({"name": "a", "capture": ["sh", "-c", script], "frames": 0, "home": "model",
                 "xvfb": "never"}, path="suite/pixinspect.yml")
    run("test", "-c", "suite/pixinspect.yml", "-o", OUT, "--repeat", 2, expect=1, env=FOREIGN)
    assert json.loads((OUT / "results.json").read_text())["results"][0]["failures"] == ["new"]
    assert (model / "saves/slot").read_text() == (model.parent / "outside").read_text() == "old"
    assert sorted(os.listdir(model)) == sorted([*links, "saves"])


@pytest.mark.parametrize("model, message", [
    ("absent", "absent: cannot open"), (TOOL, "cannot open: Not a directory"),
    (".", "holds the temporary folder")])
def test_a_home_that_cannot_be_copied_is_an_error(model, message):
    assert message in capture("--home", model, "--", VARYING, expect=2)["error"]
    assert not os.listdir("temporary")


def test_the_home_goes_when_the_tool_is_killed():
    words = [TOOL, "capture", "-o", "out", *QUIET, "--home", "fresh", "--", VARYING, "hang"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as tool:
        assert tool.stdout.readline() == b"hanging\n"
        folder, = Path("temporary").iterdir()
        held = os.open(folder, os.O_RDONLY)
        tool.send_signal(signal.SIGKILL)
    # The supervisor holds the folder's lock until it has removed it.
    fcntl.flock(held, fcntl.LOCK_EX)
    os.close(held)
    assert not folder.exists()


def test_an_unstable_result_says_what_to_set_and_that_settles_it():
    varies = {"capture": [str(VARYING), "sources", "count-runs"], "frames": 0}
    write_tests({"name": "free", **varies},
                {"name": "held", **varies, "seed": 1, "home": "fresh"},
                {"name": "others", "capture": [str(VARYING), "clock", "network"], "frames": 0,
                 "real-time": True},
                {"name": "plain", "capture": [str(VARYING), "clock"], "frames": 0},
                {"name": "run", "seed": 1, "run": shell(NOISE)}, defaults={"xvfb": "never"})
    text = run("test", "--repeat", 2, expect=1, env=FOREIGN).stdout
    free, held, others, plain, own = json.loads((OUT / "results.json").read_text())["results"]
    assert "unstable" in free["failures"] and held["failures"] == own["failures"] == ["new"]
    assert free["variation"] == ["randomness", "process-id", "home"]
    assert others["variation"] == ["real-time", "network"]
    assert "variation" not in held and "variation" not in plain
    advice = ("the program used the system's randomness and its process id (set 'seed: 1'), "
              "files that it saves in the home folder (set 'home: fresh')")
    for shown in (text, free["reason"], (OUT / "junit.xml").read_text(),
                  (OUT / "summary.md").read_text()):
        assert advice in shown
    run("merge", "-o", "merged", OUT, expect=1)
    assert json.loads(Path("merged/results.json").read_text())["results"][0] == free
