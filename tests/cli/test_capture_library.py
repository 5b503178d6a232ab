"""What is loaded into a stranger's program stays small."""
import re
import subprocess

import pytest

from harness import BUILD

pytestmark = pytest.mark.uninstrumented("a sanitizer adds its own library and symbols")
C_LIBRARY = re.compile(r"lib(c|dl|pthread)\.so|ld-linux")


def output(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", [f"libpixinspect-{part}.so"
                                  for part in ("hook", "capture", "isolate")])
def test_links_only_the_c_library(name):
    needed = re.findall(r"NEEDED.*\[(.*)\]", output("readelf", "-d", BUILD / name))
    assert needed and all(C_LIBRARY.match(library) for library in needed)


@pytest.mark.parametrize("kind, option", [("so", "--dynamic"), ("a", "--extern-only")])
def test_library_exports_only_its_api(kind, option):
    listing = output("nm", option, "--defined-only", BUILD / f"libpixinspect-capture.{kind}")
    names = re.findall(r"(?m)^\w+ \w (.*)$", listing)
    assert "pxi_capture_mark" in names and all(name.startswith("pxi_capture_") for name in names)
