"""A full disk, a read-only folder and a closed pipe: status 2, the cause, and nothing lost."""
import os
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import TOOL, noise, run, save
from suites import bless, copying, gate, picture, write_tests

pytestmark = pytest.mark.uninstrumented("an instrumented tool writes files of its own")
WRITERS = [
    "diff source.png old.png -o kept/file", "diff source.png old.png --report kept/file",
    "diff source.png old.png --flip-map kept/file", "diff new goldens -o kept/trees",
    "test -o kept/results", "merge pixinspect-out -o kept/merged", "approve --all",
    "init -c kept/new.yml"]
NOBODY = 65534


@pytest.fixture(autouse=True)
def failing_suite(in_own_folder):
    """Outside pytest's folders, which no other user may enter."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_tests(copying())
        shutil.copy(picture("source.png", size=(40, 30)), "old.png")
        bless()
        picture("new/t/image.png", seed=2, size=(40, 30))
        shutil.copy("new/t/image.png", "source.png")
        gate(expect=1)
        os.mkdir("kept")
        Path("kept/file").write_text("earlier")
        yield
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_nothing_lost(before):
    after = files()
    assert [path for path in before if after.get(path) != before[path]] == []
    assert [path for path in after if path.suffix == ".tmp"] == []


@pytest.mark.parametrize("line", WRITERS)
def test_a_disk_that_fills_at_any_point(line):
    """A limit on the size of files stands in for the disk, and grows until the command fits."""
    before = files()
    for limit in [0, *(4 ** power for power in range(3, 12))]:
        done = run(*line.split(), preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY)))
        if done.returncode != 2:
            break
        assert "too large" in done.stderr + done.stdout
        assert_nothing_lost(before)
    assert limit > 0 and done.returncode != 2
    for page in Path("kept").rglob("report.html"):
        assert page.read_text().rstrip().endswith("</html>")


@pytest.mark.parametrize("line", [*WRITERS, "capture -o kept/frames -- true"])
def test_a_read_only_folder(line):
    shutil.copy(TOOL, "pixinspect")
    subprocess.run(["chmod", "-R", "a+rX,a-w", "."], check=True)
    before = files()
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    done = subprocess.run(["./pixinspect", *line.split()], capture_output=True, text=True,
                          timeout=300, **user)
    assert done.returncode == 2 and "Permission denied" in done.stderr + done.stdout, done
    assert files() == before


@pytest.mark.parametrize("line", [
    "diff old.png old.png", "diff old.png old.png --json", "diff large.png other.png --list",
    "inspect old.png --at 1,1", "test --list", "test -o kept/results", "prune", "--help"])
def test_a_closed_pipe(line):
    save("large.png", noise(200, 200)), save("other.png", noise(200, 200, seed=2))
    before = files()
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert "Broken pipe" in run(*line.split(), stdout=pipe, expect=2).stderr
    assert_nothing_lost(before)
