"""The shell steps of the workflows that keep no goldens work as they are written."""
import os
import subprocess
from pathlib import Path

import pytest
import yaml

from capturing import needs
from harness import BUILD, ROOT
from suites import picture, write_tests

# Main's artifacts are the folders that are named after its commits.
GH = """#!/bin/sh
case "$*" in
"run list "*" --commit "*)
    ls "$RUNNER_TEMP" | grep -x "$(echo "$*" | grep -o '[0-9a-f]\\{40\\}')" || :;;
"run download $3 --name images") cp "$RUNNER_TEMP/$3/before.tar" .;;
*) exit 9;;
esac
"""


def run_shell(script, folder="project"):
    home = Path.cwd()
    env = {name: value for name, value in os.environ.items()
           if not name.startswith(("GIT_", "MAKE"))}
    env.update(PATH=f"{home}/bin:{BUILD}:{env['PATH']}", HOME=str(home), RUNNER_TEMP=f"{home}/temp",
               GITHUB_STEP_SUMMARY=f"{home}/summary.md")
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=env, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def commit(seed):
    picture("project/source.png", seed)
    done = run_shell("git init -q; git add Makefile pixinspect.yml source.png; "
                     "git -c user.name=t -c user.email=t@example.org commit --allow-empty -m t")
    assert done.returncode == 0, done.stdout


def steps_of(workflow):
    Path("temp").mkdir()
    write_tests({"name": "t", "images": "built.png"}, path="project/pixinspect.yml")
    Path("project/Makefile").write_text("all:\n\tcp source.png built.png\n")
    text = (ROOT / "examples/github-actions" / workflow).read_text()
    [job] = yaml.safe_load(text)["jobs"].values()
    return {step.get("name"): step.get("run") for step in job["steps"]}


def check_pull_request(steps, changed):
    done = run_shell(steps["Test the pull request"])
    assert done.returncode == changed, done.stdout
    assert run_shell(steps["Summarise and pack the report"]).returncode == 0
    assert ("1 different" if changed else "1 identical") in Path("summary.md").read_text()


@needs("git")
@pytest.mark.parametrize("changed", [False, True])
def test_a_pull_request_is_held_to_a_build_of_its_base(changed):
    steps = steps_of("two-builds.yml")
    commit(1)
    commit(1 + changed)
    done = run_shell(steps["Render the base branch"])
    assert done.returncode == 0, done.stdout
    check_pull_request(steps, changed)


@needs("git")
@pytest.mark.parametrize("changed", [False, True])
def test_a_pull_request_is_held_to_the_artifact_of_its_base(changed):
    steps = steps_of("main-artifact.yml")
    Path("bin").mkdir()
    Path("bin/gh").write_text(GH)
    Path("bin/gh").chmod(0o755)
    commit(1)
    assert run_shell(f"{steps['Build']}\n{steps['Render main']}\n"
                     "mv before.tar ..; rm -r before").returncode == 0
    commit(1 + changed)
    assert "main has no images" in run_shell(steps["Test the pull request"]).stdout
    assert run_shell('to="$RUNNER_TEMP/$(git rev-parse HEAD^)"; mkdir "$to"; '
                     f'mv ../before.tar "$to"; {steps["Build"]}').returncode == 0
    check_pull_request(steps, changed)
