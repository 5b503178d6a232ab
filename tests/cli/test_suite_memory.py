"""`test --memcheck`: findings fail the test, and a check that did not happen is no pass."""
import os
import shutil
import subprocess

import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, needs
from harness import ROOT, VALGRIND, run, save
from suites import OUT, bless, by_name, gate, statuses, write_tests

pytestmark = pytest.mark.uninstrumented("brings its own memory checker")
SANITIZE = "-fsanitize=address,undefined"
COMPILERS = [pytest.param(name, marks=needs(name)) for name in ("gcc", "clang")]


def build(compiler, *arguments):
    done = subprocess.run([compiler, "-gdwarf-4", "-O0", *arguments, "-o", "program"],
                          capture_output=True, text=True)
    if done.returncode and "asan" in done.stderr:
        pytest.skip(f"{compiler} has no sanitizer runtime")
    assert done.returncode == 0, done.stderr


def careless(compiler, *flags, faults, before=()):
    build(compiler, *flags, ROOT / "tests/clients/careless.c")
    for fault in faults:
        save(f"goldens/{fault}/image.png", [[0, 255]])
    write_tests(*[{"name": fault, "run": [*before, "./program", "{out}/image.pgm", fault]}
                  for fault in faults])


def finding(result):
    assert result["differing_pixels"] == 0
    return result["memory"][0]["kind"], result["memory"][0]["text"]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_sanitizers_findings_fail_the_test_and_have_their_stacks(compiler):
    careless(compiler, SANITIZE, faults=["none", "leak", "overrun", "overflow"])
    # The user's own settings cannot switch the check off.
    quiet = {"ASAN_OPTIONS": "detect_leaks=0:log_path=stderr:malloc_context_size=0",
             "LSAN_OPTIONS": "detect_leaks=0"}
    results = by_name(gate("--memcheck", "asan", "-o", "odd: 'folder'", expect=1, env=quiet))
    assert [result["failures"] for result in results.values()] == [
        [], ["memory-error"], ["memory-error", "crashed"], ["memory-error"]]
    assert results["none/image"]["memory"] == []
    for name, kind, function in (("leak", "leak", "leak_a_block"),
                                 ("overrun", "memory-error", "read_past_the_end"),
                                 ("overflow", "undefined-behaviour", "overflow_a_sum")):
        found, text = finding(results[f"{name}/image"])
        assert found == kind and function in text, text


@needs("gcc")
def test_a_sanitizer_check_that_did_not_happen_exits_2():
    careless("gcc", faults=["none"])
    assert "not built with AddressSanitizer" in gate("--memcheck", "asan", expect=2)["error"]
    careless("gcc", SANITIZE, faults=["none", "vanish"], before=["sh", "-c", '"$0" "$@"; :'])
    document = gate("--memcheck", "asan", expect=2)
    assert statuses(document) == {"none/image": "identical", "vanish/image": "error"}
    assert "never ran" in document["error"]


@needs("gcc")
def test_a_leak_is_found_though_capture_ends_the_program_early():
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    if not os.path.isabs(runtime):
        pytest.skip("gcc has no sanitizer runtime")
    write_tests({"name": "t", "matrix": {"leak": [0, 1]}, "frames": [1], "xvfb": "never",
                 "capture": [str(CLIENTS / "client"), "pattern", "leak={leak}"],
                 "env": {"LD_PRELOAD": runtime}})
    bless(env={**NO_DISPLAY, **FOREIGN})
    clean, leaky = gate("--memcheck", "asan", expect=1, env=NO_DISPLAY)["results"]
    assert clean["status"] == "identical" and leaky["failures"] == ["memory-error"]
    assert "leak_memory" in finding(leaky)[1]


@needs("valgrind", "gcc")
def test_valgrinds_findings_fail_the_test_also_behind_a_script():
    careless("gcc", faults=["none", "leak", "overrun"], before=["env"])
    results = by_name(gate("--memcheck", "valgrind", "-o", "100%p", expect=1))
    assert [result["failures"] for result in results.values()] == [
        [], ["memory-error"], ["memory-error"]]
    for name, kind, function in (("leak", "leak", "leak_a_block"),
                                 ("overrun", "memory-error", "read_past_the_end")):
        found, text = finding(results[f"{name}/image"])
        assert found == kind and function in text, text
    with open("100%p/junit.xml") as junit:
        assert "leak_a_block (careless.c:" in junit.read()


@needs("valgrind", "gcc", "bash")
@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_valgrind_follows_a_fork_but_does_not_blame_a_scripts(shell):
    script = 'here=$(dirname "$0"; echo); cat </dev/null | (cat); "$0" "$@"; true'
    careless("gcc", faults=["none", "forked"], before=[shell, "-c", script])
    clean, forked = gate("--memcheck", "valgrind", expect=1)["results"]
    assert clean["failures"] == [] and "read_past_the_end" in finding(forked)[1]


@needs("gcc")
def test_a_helpers_report_does_not_stand_for_the_renderers():
    careless("gcc", SANITIZE, faults=["none"])
    both = ["sh", "-c", './program baked.pgm none && "$0" pattern', str(CLIENTS / "client")]
    write_tests({"name": "none", "capture": both, "frames": [0], "xvfb": "never"})
    error = gate("--memcheck", "asan", expect=2, env=NO_DISPLAY)["error"]
    assert "not built with AddressSanitizer" in error


@needs("gcc")
@pytest.mark.parametrize("script, message", [
    (None, "install"), ('while [ "${1#--}" != "$1" ]; do shift; done; exec "$@"', "no report")])
def test_a_valgrind_that_is_absent_or_silent_exits_2(script, message):
    careless("gcc", faults=["none"])
    os.mkdir("bin")
    if script:
        with open("bin/valgrind", "w") as stand_in:
            stand_in.write(f"#!{shutil.which('sh')}\n{script}\n")
        os.chmod("bin/valgrind", 0o755)
    error = gate("--memcheck", "valgrind", expect=2, env={"PATH": os.path.abspath("bin")})["error"]
    assert message in error and (OUT / "results.json").exists()


@pytest.mark.valgrind
@pytest.mark.skipif(not VALGRIND, reason="slow: `make check-valgrind` runs it")
def test_valgrind_finds_a_gl_programs_leak_and_none_in_the_driver():
    write_tests({"name": "t", "matrix": {"leak": [0, 1]}, "frames": [1], "xvfb": "never",
                 "capture": [str(CLIENTS / "client"), "pattern", "leak={leak}"],
                 "env": {"GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": "1"}})
    clean, leaky = gate("--memcheck", "valgrind", expect=1, env=NO_DISPLAY)["results"]
    assert clean["failures"] == ["new"] and leaky["failures"] == ["memory-error", "new"]
    assert "leak_memory" in leaky["memory"][0]["text"]
    run("approve", "--all", expect=0)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_an_unloaded_drivers_memory_is_not_a_run_tests_leak(compiler):
    build(compiler, SANITIZE, ROOT / "tests/clients/leaving.c", "-lEGL")
    write_tests({"name": "t", "run": "./program"})
    [result] = gate("--memcheck", "asan", expect=1, env=NO_DISPLAY)["results"]
    assert (result["failures"], result["memory"]) == (["missing"], [])


def test_a_script_can_skip_before_it_starts_the_checked_program():
    declines = ["sh", "-c", "exit 77"]
    write_tests({"name": "run", "run": declines},
                {"name": "capture", "capture": declines, "frames": [0], "xvfb": "never"})
    assert statuses(gate("--memcheck", "asan", expect=2, env=NO_DISPLAY)) == {
        "run": "skipped", "capture": "skipped"}
