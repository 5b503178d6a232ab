"""The lint step that holds the source to the layout in docs/development.md."""
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT

pytestmark = pytest.mark.uninstrumented("it runs no compiled code")


def lint(planted=None, text=""):
    for folder in ("inspector", "docs", "base", "image", "diff", "golden", "capture"):
        shutil.copytree(ROOT / folder, folder)
    if planted:
        Path(planted).parent.mkdir(exist_ok=True)
        with open(planted, "a") as file:
            file.write(text)
    return subprocess.run([sys.executable, ROOT / "scripts/check_structure.py"],
                          capture_output=True, text=True)


def test_the_source_passes():
    done = lint()
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("planted, text, said", [
    ("inspector/results/run.c", '#include "inspector/output/text.h"\n', "not on a lower floor"),
    ("inspector/compare/pair.c", '#include "inspector/capture/capture.h"\n', "not on a lower"),
    ("inspector/suite/run/case.c", '#include "inspector/suite/file/yaml.h"\n', "private to its"),
    ("inspector/suite/file/plan.h", '#include "inspector/suite/file/yaml.h"\n', "is public"),
    ("inspector/results/run.c", '#include "../output/text.h"\n', "from the project's root"),
    # It is not enough that run.h has the word in a comment, or that run.c calls the function.
    ("inspector/results/run.c", "void compared(void)\n{\n}\n", "compared() is not declared"),
    ("inspector/results/run.h", "void text_set(void);\n", "text_set() is not defined"),
    ("inspector/results/run.c", "char *stray(void)\n{\n}\n", "stray() is not declared in run.h"),
    ("inspector/results/run.h", "void stray(int one,\n    int two);\n", "not defined in run.c"),
    ("inspector/compare/pair.c", "// settings_flag(given)\n", "reads settings"),
    ("inspector/attic/box.c", "\n", "not in the table of floors"),
    ("base/size.c", '#include "image/image.h"\n', "not in a library below it")])
def test_a_planted_fault_fails(planted, text, said):
    done = lint(planted, text)
    assert done.returncode == 1
    [fault] = done.stderr.splitlines()
    assert fault.startswith(planted) and said in fault
