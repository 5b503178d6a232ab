"""`diff` as git's external diff and difftool, and the commands of docs/git.md."""
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from capturing import needs
from harness import ROOT, run
from manual import assert_shows, blocks, commands_in
from repositories import IN_A_REPOSITORY, commit, git, repository, use_lfs  # noqa: F401
from suites import OUT, bless, by_name, copying, nudged, picture, write_tests

pytestmark = IN_A_REPOSITORY
EXTERNAL = ["-c", "diff.external=pixinspect diff -q"]
TOOL = ["-c", 'difftool.ours.cmd=BASE="$BASE" pixinspect diff -q -- "$REMOTE" "$LOCAL"',
        "-c", "diff.tool=ours"]
ONE_PIXEL = "1 of 96 pixels differs (1.0%), largest delta 2"
REVIEWING, BISECTING = (ROOT / "docs/git.md").read_text().split("\n## Finding the commit")


def restyle_on_a_branch():
    write_tests(copying("ui"))
    for seed, name in enumerate(["button", "bar", "spinner"], 1):
        picture(f"goldens/ui/{name}.png", seed)
    commit()
    git("switch", "-qc", "restyle")
    nudged("goldens/ui/button.png", 2)
    git("mv", "goldens/ui/bar.png", "goldens/ui/slider.png")
    git("rm", "-q", "goldens/ui/spinner.png")
    picture("goldens/ui/new.png", 4)
    commit("Restyle the controls")


def in_bash(script, **variables):
    done = subprocess.run(["bash", "-ec", script], env={**os.environ, **variables}, text=True,
                          timeout=300, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, f"{script}\n{done.stdout}"
    return done.stdout


def follow(page):
    typed = [pair for kind, block in blocks(page) if kind == "console"
             for pair in commands_in(block)]
    assert typed
    for command, shown in typed:
        assert_shows(shown, in_bash(command), command)


@pytest.mark.parametrize("in_lfs", [False, pytest.param(True, marks=needs("git-lfs"))])
def test_the_manuals_commands_for_a_review(in_lfs):
    if in_lfs:
        use_lfs()
    restyle_on_a_branch()
    follow(REVIEWING)
    for command in re.findall(r"^\| `(pixinspect .*?)`", REVIEWING, re.M):
        assert ("1 renamed" if "main" in command else "no golden differs") in in_bash(command)


@needs("git-lfs")
def test_the_manuals_ci_steps():
    use_lfs()
    restyle_on_a_branch()
    git("switch", "-q", "main")
    picture("goldens/ui/of-main.png", 5)
    commit()
    git("merge", "-q", "--no-edit", "restyle")
    steps = yaml.safe_load(dict(blocks(REVIEWING))["yaml"])
    git("clone", "-q", "--depth", steps[0]["with"]["fetch-depth"], f"file://{Path.cwd()}", "../job")
    os.chdir("../job")
    for step in steps[1:-1]:
        in_bash(step["run"], GITHUB_STEP_SUMMARY="../summary")
    assert "1 changed, 1 added, 1 removed, 1 renamed" in Path("../summary").read_text()
    assert Path(steps[-1]["with"]["path"], "report.html").exists()


@needs("make")
def test_the_manuals_bisections():
    def plain_commit(message):
        Path("notes.txt").write_text(message)
        commit(message)

    Path("Makefile").write_text("all:\n")
    write_tests(copying("ui"))
    picture("source.png")
    bless()
    commit()
    git("tag", "v1.0")
    plain_commit("Tidy")
    # The search starts among these. Taken for bad, one of them would get the blame.
    Path("pixinspect.yml").write_text("tests: [")
    for number in range(3):
        plain_commit(f"Break the suite file {number}")
    write_tests(copying("ui"))
    commit("Mend the suite file")
    nudged("source.png", 9)
    bless()
    commit("Tint the button")
    nudged("source.png", 50)
    commit("Darken the button")
    follow(BISECTING)


def test_an_external_diff_goes_on_after_any_kind_of_file():
    for name in ("-dash.png", "bad.png", "mode.png", "z.png"):
        picture(name)
    Path("notes.txt").write_text("old\n")
    os.symlink("z.png", "link.png")
    commit()
    nudged("-dash.png", 2)
    Path("bad.png").write_text("junk")
    os.chmod("mode.png", 0o755)
    Path("notes.txt").write_text("new\n")
    os.unlink("link.png")
    os.symlink("mode.png", "link.png")
    nudged("z.png", 2)
    assert_shows(f"""changed -dash.png  {ONE_PIXEL}
changed bad.png  cannot be shown: the new version: not an image in any known format
changed link.png
...
+mode.png
...
changed mode.png  mode 100755, was 100644; all 96 compared pixels are equal
changed notes.txt
--- a/notes.txt
+++ b/notes.txt
@@ -1 +1 @@
-old
+new
changed z.png  {ONE_PIXEL}
""", git(*EXTERNAL, "diff"), "git diff")
    git(*EXTERNAL, "diff", "--exit-code", expect=1)


def test_an_external_diff_of_an_unmerged_image():
    restyle_on_a_branch()
    git("switch", "-q", "main")
    nudged("goldens/ui/button.png", 5)
    commit()
    git("merge", "restyle", expect=1)
    printed = git(*EXTERNAL, "diff", "--cached")
    assert "unmerged goldens/ui/button.png\n" in printed and "added goldens/ui/new.png" in printed


@needs("git-lfs")
def test_an_external_diff_that_is_given_lfs_pointers(monkeypatch):
    use_lfs()
    restyle_on_a_branch()
    monkeypatch.setenv("GIT_LFS_SKIP_SMUDGE", "1")
    assert ONE_PIXEL in git(*EXTERNAL, "diff", "main", "HEAD")
    git("clone", "-q", f"file://{Path.cwd()}", "../clone")
    os.chdir("../clone")
    assert "has not been fetched; run `git lfs fetch origin --all`" in git(
        *EXTERNAL, "diff", "HEAD~", "HEAD")
    git("lfs", "fetch", "origin", "--all")
    assert ONE_PIXEL in git(*EXTERNAL, "diff", "HEAD~", "HEAD")


@pytest.mark.parametrize("words", [[*TOOL, "difftool"], ["difftool", "-x", "pixinspect diff -q"]])
def test_a_difftool_knows_old_from_new_and_fails_on_a_difference(words):
    picture("-dash.png")
    picture("gone.png", 2)
    commit()
    nudged("-dash.png", 2)
    os.unlink("gone.png")
    picture("new.png", 3)
    git("add", "-A")
    assert git(*words, "-y", "HEAD").splitlines() == [
        f"changed -dash.png  {ONE_PIXEL}", "removed gone.png  12x8", "added new.png  12x8"]
    git(*words, "-y", "--trust-exit-code", "HEAD", expect=128)


@pytest.mark.parametrize("operands", ['"$REMOTE" "$LOCAL"', '"$LOCAL" "$REMOTE"'])
def test_a_directory_difftool_writes_the_report_of_changes(operands):
    restyle_on_a_branch()
    git("-c", f"difftool.ours.cmd=pixinspect diff {operands}; echo exit $? >../status",
        "difftool", "-d", "-t", "ours", "main", "HEAD")
    assert Path("../status").read_text() == "exit 1\n"
    results = by_name(json.loads((OUT / "changes/results.json").read_text()))
    assert {Path(name).name: result["change"] for name, result in results.items()} == {
        "button": "changed", "new": "added", "slider": "renamed", "spinner": "removed"}


@pytest.mark.valgrind
@pytest.mark.parametrize("env", [
    {}, {"GIT_DIFF_PATH_COUNTER": 1, "GIT_EXTERNAL_DIFF": "a-script"},
    {"GIT_DIFF_PATH_COUNTER": 1, "GIT_EXTERNAL_DIFF": "git-difftool--helper"}])
def test_only_gits_own_arguments_let_a_difference_pass(env):
    images = [picture(f"{seed}.png", seed) for seed in range(9)]
    run("diff", *images[:2], expect=1, env=env)
    run("diff", images[0], "absent.png", expect=2, env=env)
    for count in (7, 9):
        run("diff", *images[:count], expect=2, env=env)
    of_git = ["a.png", images[0], "1" * 40, "100644", images[1], "0" * 40, "100644"]
    run("diff", *of_git, expect=0, env=env)
    run("diff", "--json", *of_git, expect=2, env=env)
    run("diff", "--mode", "typo", *of_git, expect=2, env=env)


def test_one_image_is_still_a_mistake_outside_git():
    run("diff", picture("a.png"), expect=2)
