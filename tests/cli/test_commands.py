"""What every command has in common."""
import re

from harness import run, run_json


def command_names():
    return re.findall(r"^  ([a-z]+)  +\S", run("--help").stdout.split("Commands:")[1], re.M)


def test_every_command_has_help_with_an_example():
    names = command_names()
    assert {"diff", "inspect"} <= set(names)
    for name in names:
        text = run(name, "--help", expect=0).stdout
        assert f"pixinspect {name}" in text.split("Example:")[1]
        assert run("help", name, expect=0).stdout == text
        spellings = re.findall(r"^  (?:-\w, |    )(--[\w-]+)", text, re.M)
        assert len(spellings) == len(set(spellings)), f"{name} has two options of one name"


def test_every_command_reports_a_usage_error_as_json():
    for name in command_names():
        assert "--no-such-thing" in run_json(name, "--no-such-thing", expect=2)["error"]


def test_version_and_unknown_commands():
    assert re.match(r"pixinspect \d+\.\d+\.\d+\n", run("--version", expect=0).stdout)
    assert "did you mean 'diff'" in run("dif", expect=2).stderr
    assert "Commands:" in run(expect=2).stderr
