"""The lint step that keeps Linux's and glibc's own calls inside base/os/."""
import subprocess

import pytest

from harness import ROOT


def lint(path, header, expression):
    path.write_text(f"#include <{header}>\nlong planted(void) {{ return {expression}; }}\n")
    return subprocess.run(
        ["env", "MAKEFLAGS=", "make", "-C", ROOT, "lint-portability", f"PORTABLE_FILES={path}"],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_a_posix_call_passes(tmp_path):
    done = lint(tmp_path / "planted.c", "sys/stat.h", 'mkdir("process", 0)')
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("header, expression, named", [
    ("sched.h", "sched_getcpu()", "sched_getcpu"),
    ("fcntl.h", "O_TMPFILE", "O_TMPFILE"),
    ("sys/auxv.h", "getauxval(AT_HWCAP)", "sys/auxv.h"),
    ("unistd.h", 'access("/proc/self", F_OK)', "/proc/self")])
def test_a_planted_call_fails(header, expression, named, tmp_path):
    done = lint(tmp_path / "planted.c", header, expression)
    assert done.returncode == 2 and named in done.stdout
