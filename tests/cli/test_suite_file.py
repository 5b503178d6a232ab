"""The suite file: its mistakes, and the ways in which people save it."""
import os
from pathlib import Path

import pytest

from harness import run
from suites import gate, nudged, picture, statuses, write_suite

TEST = "tests:\n  - name: t\n    images: a.png\n"
RUN = "tests:\n  - name: t\n    run: "


@pytest.mark.parametrize("text, line, message", [
    (TEST + "    tolerence: 2\n", 4, "did you mean 'tolerance'"),
    (TEST + "    max_pixels: 2\n", 4, "did you mean 'max-pixels'"),
    (TEST + "tolerance: 2\n", 4, "check its indenting"),
    ("test:\n  - name: t\n", 1, "did you mean 'tests'"),
    ("defaults:\n  name: x\n" + TEST, 2, "'name'"),
    ("defaults:\n  tolerance: -1\n" + TEST, 2, "at least 0"),
    (TEST + "    tolerance: lots\n", 4, "expected a number"),
    (TEST + "    tolerance: [1, 2]\n", 4, "expected a single value, not a list"),
    (TEST + "    tolerance:\n", 4, "not nothing"),
    (TEST + "    max-pixels: 0,5%\n", 4, "such as 0.5%"),
    (TEST + "    ignore: [1, 2, 3]\n", 4, "X,Y,W,H"),
    (TEST + "    ignore-hidden: maybe\n", 4, "true or false"),
    (TEST + "    mode: yiq\n    tolerance: 2\n", 5, "no effect in yiq mode"),
    (TEST + "    mode: flip\n", 2, "max-flip"),
    (TEST + "    frames: [0]\n", 4, "no effect on a test with 'images'"),
    (TEST + "    mask: ./goldens/mask.png\n", 4, "outside the folder of goldens"),
    (TEST + "    tolerance: 1\n    tolerance: 9\n", 5, "given twice"),
    (TEST + "    name: u\n", 4, "start each test with '- '"),
    (TEST + "    run: x\n", 3, "both 'run' and 'images'"),
    (TEST + "  - name: T\n    images: a.png\n", 4, "duplicate name: 'T' would share"),
    (TEST + "  - name: t/u\n    images: a.png\n", 4, "'t' on line 2"),
    (TEST + "  - images: a.png\n", 4, "no name"),
    (TEST + "  - name: u\n", 4, "needs one of"),
    (TEST + "  - name: ../u\n    images: a.png\n", 4, "cannot be a name"),
    (TEST + "  - name: /u\n    images: a.png\n", 4, "cannot be a name"),
    (TEST + '  - name: "u\\n"\n    images: a.png\n', 4, "cannot be a name"),
    (TEST + '  - name: "u\\0"\n', 4, "NUL"),
    (TEST + "  - name: u\n    capture: glxgears\n", 4, "must name its frames"),
    (TEST + "  - name: u\n    capture: glxgears\n    frames: []\n", 6, "the list is empty"),
    (TEST + "  - name: u\n    capture: glxgears\n    frames: [-1]\n", 6, "expected frames"),
    (TEST + "    each: none/*.svg\n", 4, "'none/*.svg' matches nothing"),
    (TEST + "    each: shots\\*.svg\n", 4, "write paths with /"),
    (TEST + "    matrix: {n: []}\n", 4, "the list is empty"),
    (TEST + "    matrix: [a, b]\n", 4, "expected a map"),
    (TEST + "    matrix: {out: [a]}\n", 4, "cannot be a key"),
    (TEST + "    matrix: {n: [gl, GL]}\n", 2, "collide"),
    (TEST + "    matrix: {n: [a]}\n    overrides: [{when: {n: b}, skip: x}]\n", 5, "no such value"),
    (TEST + "    overrides: [{when: {varient: b}, skip: x}]\n", 4, "'varient' is not variant"),
    (TEST + "    overrides: [{when: {variant: b}, tolerance: x}]\n", 4, "expected a number"),
    (TEST + "    overrides: [{skip: x}]\n", 4, "needs 'when'"),
    (RUN + '[x, "{outt}"]\n', 3, "did you mean {out}"),
    (RUN + '[x, "{file}"]\n', 3, "needs 'each'"),
    (RUN + "[x, {out}]\n", 3, 'in quotes: "{out}"'),
    (RUN + "[x, {out}/a.png]\n", 3, "in quotes"),
    (RUN + "x > {out}/a.png\n", 3, "no shell runs this"),
    (RUN + "x && y\n", 3, "no shell runs this"),
    (RUN + "x 'y\n", 3, "not closed"),
    (RUN + "''\n", 3, "it is empty"),
    (RUN + "x\n    env: [A=1]\n", 4, "expected a map"),
    ("tests:\n  - name: t\n    images: *.png\n", 3, "in quotes"),
    ('tests:\n  - name: t\n    images: "shots\\x.png"\n', 3, "write paths with /"),
    ("tests:\n\t- name: t\n", 2, "use spaces"),
    ("tests:\n  - name: t\n\timages: a.png\n", 3, "use spaces"),
    ("tests:\n  name: t\n", 2, "expected a list"),
    ("version:\xa01\n" + TEST, 2, "no-break space"),
    (TEST + '    skip: "{env:SLOW}"\n', 4, "use 'overrides'"),
    ("tests: []\n", 1, "no tests"),
    ("# nothing\n", 1, "empty"),
    ("version: 2\n" + TEST, 1, "reads version 1"),
    (TEST + "---\n" + TEST, 4, "a second document"),
    ("tests: &loop [*loop]\n", 1, "no finished &loop"),
    pytest.param("tests: " + "[" * 100000, 1, "nested too deeply", id="deep"),
])
def test_a_mistake_is_named_with_its_line(text, line, message):
    picture("a.png")
    write_suite(text)
    error = gate(expect=2)["error"]
    assert error.startswith(f"pixinspect.yml:{line}: ") and message in error, error


PLAIN = """defaults:
  tolerance: 2
tests:
  - name: café
    run: cp a.png {out}/a.png
    ignore-hidden: true
    skip: false
"""
ANCHORED = """x-base: &base {tolerance: 0, ignore-hidden: true}
.loose: &loose {tolerance: 2}
tests:
  - <<: [*loose, *base]
    name: café
    run: [cp, a.png, "{out}/a.png"]
"""
FOLDED = PLAIN.replace("cp a.png {out}", ">\n      cp a.png\n      {out}")
CONTINUED = PLAIN.replace("cp a.png {out}", "|\n      cp a.png \\\n        {out}")
SAVED = {
    "plain": PLAIN.encode(),
    "bom": PLAIN.encode("utf-8-sig"),
    "crlf": PLAIN.replace("\n", "\r\n").encode(),
    "bom-crlf-block": CONTINUED.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": PLAIN.replace("\n", "\r").encode(),
    "utf-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "yes-no": PLAIN.replace("true", "Yes").replace("false", "no").encode(),
    "one-zero": PLAIN.replace("true", "1").replace("false", "0").encode(),
    "on-off": PLAIN.replace("true", "on").replace("false", "OFF").encode(),
    "quoted": PLAIN.replace("2", "'2'").replace("café", '"caf\\u00e9"').encode(),
    "markers": f"%YAML 1.1\n---\n{PLAIN}...\n---\n".encode(),
    "trailing-space": PLAIN.replace("\n", " \t\n").rstrip().encode(),
    "folded": FOLDED.encode(),
    "anchors": ANCHORED.encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_result(form):
    picture("goldens/café/a.png")
    nudged("a.png", 2)
    Path("pixinspect.yml").write_bytes(SAVED[form])
    document = gate(expect=0)
    assert statuses(document) == {"café/a": "tolerated"}
    assert document["results"][0]["rule"] == {"tolerance": "2", "ignore-hidden": "true"}


def test_another_encoding_is_named_with_its_line():
    Path("pixinspect.yml").write_bytes(PLAIN.encode("cp1252"))
    error = gate(expect=2)["error"]
    assert error.startswith("pixinspect.yml:4: ") and "save the file as UTF-8" in error


def test_a_name_that_only_looks_like_its_goldens_folder_says_why():
    picture("goldens/café/a.png")
    picture("a.png")
    write_suite(PLAIN.replace("é", "e\u0301"))
    assert "accents are encoded differently" in gate(expect=1)["results"][1]["reason"]


def test_matrix_values_stay_as_they_were_typed():
    write_suite(TEST + "    matrix: {v: [no, 1.10, 010, 1e3]}\n")
    assert run("test", "--list", expect=0).stdout.split() == [
        "t/v=no", "t/v=1.10", "t/v=010", "t/v=1e3"]


def test_aliases_cannot_make_a_small_file_vast():
    levels = [f"x-{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 25)]
    write_suite("\n".join(["x-0: &a0 [x]", *levels, TEST + "    ignore: *a24"]))
    assert "not a list" in gate(expect=2)["error"]
    write_suite(TEST + "    matrix: {" + ", ".join(f"k{n}: [a, b]" for n in range(40)) + "}")
    assert "combinations" in gate(expect=2)["error"]


def test_a_file_that_cannot_be_a_suite_is_refused():
    assert "pixinspect init" in gate(expect=2)["error"]
    os.mkdir("folder")
    assert "cannot read" in gate("-c", "folder", expect=2)["error"]
    assert "8 MiB" in gate("-c", "/dev/zero", expect=2)["error"]
    write_suite("goldens: .\n" + TEST)
    assert "holds nothing else" in gate(expect=2)["error"]
