"""What the tests with a real git share."""
import os
import subprocess
from pathlib import Path

import pytest

from capturing import needs
from harness import BUILD

# A test module takes these as its `pytestmark`, and imports the fixture.
IN_A_REPOSITORY = [needs("git"), pytest.mark.usefixtures("repository")]


def git(*words, expect=0, **options):
    done = subprocess.run(["git", *map(str, words)], stdout=subprocess.PIPE, timeout=300,
                          stderr=subprocess.STDOUT, encoding="utf-8", errors="replace", **options)
    assert done.returncode == expect, done.stdout
    return done.stdout


def commit(message="Change the goldens", folder="."):
    """Commits everything, and returns the commit's id."""
    git("-C", folder, "add", "-A")
    git("-C", folder, "commit", "-qm", message)
    return git("-C", folder, "rev-parse", "HEAD").strip()


def use_lfs():
    git("lfs", "install", "--skip-repo")
    git("lfs", "track", "*.png")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Moves into an empty repository, whose git knows nothing of the user's settings."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_CONFIG")):
            monkeypatch.delenv(name)
    for name, value in {"HOME": tmp_path, "GIT_CONFIG_NOSYSTEM": 1, "GIT_ATTR_NOSYSTEM": 1,
                        "GIT_CEILING_DIRECTORIES": tmp_path.parent, "LC_ALL": "C.UTF-8",
                        "PATH": f"{BUILD}:{os.environ['PATH']}"}.items():
        monkeypatch.setenv(name, str(value))
    (tmp_path / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
        '[protocol "file"]\nallow = always\n[maintenance]\nauto = false\n')
    git("init", "-q", tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")
    Path(".gitignore").write_text("pixinspect-out\n")
