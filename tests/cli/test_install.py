"""An installed copy works on its own, and a program can be built against the library."""
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT, features_of

pytestmark = pytest.mark.uninstrumented("it installs the plain build")


def output_of(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    output_of("make", "-C", ROOT, "install", f"DESTDIR={folder}", "PREFIX=/opt/p", f"BUILD={BUILD}",
              "--old-file=all", env={**os.environ, "MAKEFLAGS": ""})
    return folder


def test_the_manuals_example_builds_with_pkg_config_and_runs(stage):
    manual = (ROOT / "docs/library.md").read_text()
    Path("example.c").write_text(re.search(r"```c\n(.*?)```", manual, re.S).group(1))
    library = stage / "opt/p/lib"
    env = {**os.environ, "PKG_CONFIG_PATH": f"{library}/pkgconfig", "LD_LIBRARY_PATH": str(library),
           "PKG_CONFIG_SYSROOT_DIR": str(stage)}
    flags = output_of("pkg-config", "--cflags", "--libs", "pixinspect", env=env).split()
    output_of("gcc", "-std=c11", "-Wall", "-Wextra", "-Werror", "example.c", *flags)
    assert output_of("./a.out", env=env) == "tolerated: 1 differ, worst 2 at 1,0\n"


def test_the_installed_manuals_links_lead_somewhere(stage):
    for page in (stage / "opt/p/share/doc/pixinspect").rglob("*.md"):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_pkg_config_keeps_an_awkward_prefix_whole():
    Path("p.pc").write_text(output_of(
        ROOT / "scripts/write-pkg-config", ROOT / "include/pixinspect.pc.in", "/a b&c",
        "/a b&c/include", "/lib d", "1", "-lm"))
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", "./p.pc"))
    assert flags == ["-I/a b&c/include", "-L/lib d", "-lpixinspect"]


def test_the_shared_library_exports_its_headers_functions_and_no_others(stage):
    library = stage / "opt/p/lib/libpixinspect.so"
    headers = "".join(path.read_text() for path in (stage / "opt/p/include").glob("*/*.h"))
    declared = set(re.findall(r"^PXI_API [^;(]*?(\w+)\(", headers, re.M))
    exported = set(output_of("nm", "--dynamic", "--defined-only", library).split()[2::3])
    assert "pxi_compare" in exported and exported == declared
    assert "[libpixinspect.so.0]" in output_of("readelf", "-d", library)


def test_the_installed_tool_captures_and_compares(stage):
    tool = stage / "opt/p/bin/pixinspect"
    output_of(tool, "capture", "-o", "out", "--frames", "1", "--", "glxgears")
    assert "identical" in output_of(tool, "diff", "out/frame-000001.png", "out/frame-000001.png")


def test_the_demo_shows_a_pass_and_a_failure():
    shown = output_of(ROOT / "scripts/demo", BUILD / "pixinspect", "demo")
    assert shown.index("PASS ident") < shown.index("FAIL diff") < shown.index("worst pixel")


def test_plain_make_names_a_missing_package():
    done = subprocess.run(["make", "-C", ROOT, "dependencies"], capture_output=True, text=True,
                          env={**os.environ, "PKG_CONFIG_LIBDIR": "/nonexistent", "MAKEFLAGS": ""})
    assert done.returncode != 0 and "libisal-dev" in done.stderr


def make_with_version(module, version, *words):
    Path(f"{module}.pc").write_text(f"Name: {module}\nDescription:\nVersion: {version}\n")
    return subprocess.run(["make", "-s", "-C", ROOT, f"BUILD={Path.cwd()}", *words],
                          capture_output=True, text=True,
                          env={**os.environ, "PKG_CONFIG_PATH": os.getcwd(), "MAKEFLAGS": ""})


def test_plain_make_names_a_library_that_is_too_old():
    done = make_with_version("jansson", "2.9", "dependencies")
    assert done.returncode != 0
    assert "needs jansson 2.13 or later (libjansson-dev), and this system has 2.9" in done.stderr


def test_an_optional_library_counts_only_if_it_is_new_enough_and_wanted():
    def look(version, *words):
        done = make_with_version("OpenEXR", version, Path.cwd() / "generated/optional.inc", "all",
                                 "PRODUCTS=", *words)
        assert done.returncode == 0, done.stderr
        said = [line for line in done.stderr.splitlines() if line.startswith("EXR is off")]
        assert bool(said) == bool(features_of(Path())["EXR"])
        return said

    assert look("2.5.7") == [
        "EXR is off: it needs OpenEXR 3.1.5 or later (libopenexr-dev), and this system has 2.5.7"]
    assert not look("3.1.13")
    assert "left out" in look("3.1.13", "WITHOUT=EXR")[0]
    assert "any of: JPEG" in make_with_version("OpenEXR", "3.2", "WITHOUT=exr").stderr


def test_the_manual_lists_every_library_with_its_minimum():
    rules = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("mk/*.mk")])
    rows = (ROOT / "docs/install.md").read_text().splitlines()
    entries = re.findall(r":(\d[\d.]*):([\w.-]+-dev)", rules)
    assert ("3.1.5", "libopenexr-dev") in entries
    for minimum, package in entries:
        assert any(f"| {minimum} | `{package}`" in row for row in rows), package


def test_the_manual_page_formats_cleanly_and_covers_every_command(stage):
    done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou",
                           stage / "opt/p/share/man/man1/pixinspect.1"],
                          capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    for source in (ROOT / "inspector/cli/commands").glob("*.c"):
        assert f"pixinspect {source.stem}" in done.stdout
    assert "--max-pixels N|P%" in done.stdout


@pytest.mark.parametrize("line, offered", [
    ("ins", "inspect"),
    ("diff a.png --tol", "--tolerance"),
    ("diff --mode pi", "pixel"),
    ("capture -- glxgear", "glxgears"),
    ("capture -- glxgears --fra", None),
])
def test_bash_completion(stage, line, offered):
    script = ('source "$0"; COMP_WORDS=(pixinspect "$@"); COMP_CWORD=$#; _pixinspect; '
              'echo "${COMPREPLY[@]}"')
    words = output_of("bash", "-c", script,
                      stage / "opt/p/share/bash-completion/completions/pixinspect", *line.split())
    assert offered in words.split() if offered else not words.split()


def test_zsh_completion(stage):
    script = f'''
        zmodload zsh/zpty
        zpty shell zsh -f
        zpty -w shell 'fpath+={stage}/opt/p/share/zsh/site-functions'
        zpty -w shell 'autoload compinit; compinit -uD; pixinspect() {{ echo got"=$*="; }}'
        zpty -w shell $'pixinspect dif\\t--tol\\t2 --mode pi\\t'
        zpty -r shell line '*got=*=*'
        print -r -- $line'''
    assert "got=diff --tolerance 2 --mode pixel=" in output_of("zsh", "-fc", script)
