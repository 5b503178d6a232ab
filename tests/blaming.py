"""What the blame tests share. The scenes are in tests/clients/culprits."""
from capturing import CLIENTS, NO_DISPLAY, sparing_a_display
from harness import ROOT, run, run_json

CULPRITS = CLIENTS / "culprits"
PIXEL = ("--frame", 1, "--at", "20,10")


def scene(words):
    return ["--", CULPRITS, *words.split()]


def blame(*words, expect=0, env=None):
    return run_json("blame", *sparing_a_display(words), expect=expect,
                    env={**NO_DISPLAY, **(env or {})})


def blame_text(*words, expect=0, env=None):
    return run("blame", *sparing_a_display(words), expect=expect,
               env={**NO_DISPLAY, **(env or {})})


def groups(document, key="writes"):
    return [write["group"] for write in document[key]]


def by_group(document):
    return {write["group"]: write for write in document["writes"] + document["unchanged"]}


def line_with(file, text):
    lines = (ROOT / "tests/clients/culprits" / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)
