"""What the tests of suites share."""
import json
import os
import shlex
import subprocess
import textwrap
from pathlib import Path

from harness import BUILD, noise, run, run_json, save

OUT = Path("pixinspect-out")
# A renderer: it copies a picture that the test prepared.
COPY = '[cp, source.png, "{out}/image.png"]'


def picture(path, seed=1, size=(12, 8)):
    return save(path, noise(*size, seed=seed))


def nudged(path, by, seed=1):
    """picture(), with the red of pixel 3,2 moved by so many steps."""
    pixels = noise(12, 8, seed=seed)
    pixels[2, 3, 0] += by if pixels[2, 3, 0] < 128 else 256 - by
    return save(path, pixels)


def write_suite(text, path="pixinspect.yml"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")


def write_tests(*tests, path="pixinspect.yml", **top):
    """JSON is YAML, and keeps any name intact."""
    write_suite(json.dumps({**top, "tests": tests}, ensure_ascii=False, indent=1), path)


def shell(script):
    """A command whose $0 is the output folder."""
    return ["sh", "-c", script, "{out}"]


def copying(name="t", **keys):
    return {"name": name, "run": ["cp", "source.png", "{out}/image.png"], **keys}


def by_name(document):
    return {result["name"]: result for result in document["results"]}


def statuses(document):
    return {result["name"]: result["status"] for result in document["results"]}


def gate(*words, expect, **options):
    return run_json("test", *words, expect=expect, **options)


def bless(*words, **options):
    """Makes goldens of whatever the suite draws now."""
    gate(*words, expect=1, **options)
    run("approve", "--all", expect=0, **options)


def as_printed(command, expect, **options):
    """Runs a command that the tool printed, split as a shell would."""
    words = shlex.split(command)
    assert words[0] == "pixinspect"
    return run_json(*words[1:], expect=expect, **options)


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*")
                  if path.is_file())


def in_shell(line, **variables):
    """Runs a line that the tool printed, as someone would paste it."""
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", **variables}
    return subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_in(folder)}
