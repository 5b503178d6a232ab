"""The tutorial and the README work as they are written, and the manual's links lead somewhere.

The commands come from the pages themselves. In a `console` block, each line after "$ " is run, and
must print the lines below it, where "..." is any number of lines. It must exit with 1 if those
lines report a failure, and otherwise with 0. A `yaml` block is saved as the file that its first
line names.

What needs the network, root or a person has a stand-in, in STAND_INS and `Reader.push`.
"""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from capturing import FOREIGN, needs
from harness import BUILD, ROOT
from manual import assert_shows, blocks, commands_in

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
README = (ROOT / "README.md").read_text()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])

# The clone holds only this checkout's examples, and its build is the one under test. Nothing is
# installed, so the CI job needs no submodule. The browser only checks that its page exists.
STAND_INS = {
    r"git clone URL (\S+)": r'mkdir \1 && cp -r "$CHECKOUT/examples" \1',
    r"\./bootstrap demo": r'test -x "$CHECKOUT/bootstrap" && ln -s "$BUILD_UNDER_TEST" build',
    r"git submodule add URL third_party/pixinspect": "true",
    r"xdg-open (\S+)": r"grep -q '<title>pixinspect</title>' \1",
}


class Reader:
    """Types commands into a shell that keeps its folder, its PATH and its last exit status."""

    def __init__(self):
        self.home = self.folder = Path.cwd().resolve()
        self.status, self.jobs = 0, []
        inherited = {name: value for name, value in os.environ.items()
                     if not name.startswith(("GIT_", "MAKE", "XDG_CONFIG")) and
                     not name.endswith("DISPLAY")}
        self.env = {**inherited, **FOREIGN, "HOME": str(self.home), "CHECKOUT": str(ROOT),
                    "BUILD_UNDER_TEST": str(BUILD), "GIT_CONFIG_NOSYSTEM": "1"}
        Path(".gitconfig").write_text("[user]\nname = Reader\nemail = reader@example.com\n")

    def type(self, command):
        script = (f"(exit {self.status}); {command}\n"
                  'status=$?; printf "%s\\n" "$PWD" "$PATH" >~/.shell; exit $status')
        done = subprocess.run(["bash", "-c", script], cwd=self.folder, env=self.env, text=True,
                              timeout=300, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.folder, self.env["PATH"] = (self.home / ".shell").read_text().splitlines()
        self.status = done.returncode
        return done.stdout.replace(str(self.home), "/home/you")

    def push(self):
        """Stands in for GitHub: runs the job in a fresh clone, all but its step that installs."""
        self.type("rm -rf ~/runner && git clone -q . ~/runner")
        clone = self.home / "runner"
        workflow = yaml.safe_load((clone / ".github/workflows/golden-images.yml").read_text())
        steps = workflow["jobs"]["test"]["steps"]
        commands = [step["run"] for step in steps if "run" in step and "sudo" not in step["run"]]
        self.type(f"(cd ~/runner && {' && '.join(commands)})")
        self.jobs.append(self.status)
        if self.status:
            artifact = steps[-1]["with"]
            shutil.move(clone / artifact["path"], self.home / "Downloads" / artifact["name"])

    def follow(self, kind, block):
        assert kind in ("console", "yaml"), f"this block would go untested:\n{block}"
        if kind == "yaml":
            Path(self.folder, block.splitlines()[0].removeprefix("# ")).write_text(block)
            return
        assert block.startswith("$ ")
        for command, shown in commands_in(block):
            if command == "git push":
                self.push()
                continue
            for pattern, stand_in in STAND_INS.items():
                command = re.sub(f"^{pattern}$", stand_in, command)
            printed = self.type(command)
            assert_shows(shown, printed, command)
            fails = shown.startswith(("FAIL", "Failures"))
            assert self.status == (1 if fails else 0), f"{command}\n{printed}"


@needs("git", "make", "cc", "Xvfb")
def test_the_tutorial_from_the_clone_to_ci():
    reader = Reader()
    for block in blocks(TUTORIAL):
        reader.follow(*block)
    assert reader.jobs == [0, 1, 0]


@needs("git", "make", "cc", "Xvfb")
def test_the_readme_shows_the_tutorials_failure():
    reader = Reader()
    for block in blocks(TUTORIAL.split("\n## 5. ")[0]):
        reader.follow(*block)
    reader.follow(*blocks(README)[0])


@needs("glxgears", "Xvfb")
def test_the_readmes_commands():
    reader = Reader()
    reader.type('PATH="$BUILD_UNDER_TEST:$PATH"')
    lines = [line for kind, block in blocks(README) if block.startswith("pixinspect ")
             for line in block.splitlines()]
    assert lines
    for line in lines:
        printed = reader.type(line)
        assert reader.status == (1 if "# fails" in line else 0), f"{line}\n{printed}"


def test_the_tutorials_workflow_is_the_one_that_actionlint_checks():
    assert ("yaml", (ROOT / "examples/github-actions/one-job.yml").read_text()) in blocks(TUTORIAL)


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.S | re.M)


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    for page in ROOT.glob("docs/*.md"):
        assert f"(docs/{page.name})" in README
