"""The two builds of `make check-optional`, which lack the optional libraries."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import exrs
import profiles
from capturing import NO_DISPLAY, client
from harness import BUILD, ROOT, noise, run, save
from suites import bless, contents, copying, picture, write_tests
from vulkan_support import CLIENT, LAVAPIPE

RGBA32F = 0x8814
PACKAGE = BUILD / "without/deb/debian/pixinspect"
# The first has no optional feature, and the second can only capture GL.
LEAST, CAPTURING = PACKAGE / "usr/bin/pixinspect", BUILD / "without/pixinspect"


def says(*words, expect, tool=LEAST):
    environment = {name: value for name, value in os.environ.items() if name not in NO_DISPLAY}
    done = subprocess.run([tool, *map(str, words)], capture_output=True, text=True, timeout=300,
                          env={**environment, "VK_ICD_FILENAMES": str(LAVAPIPE)})
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout + done.stderr


def floats(path):
    return exrs.write(path, exrs.named(noise(12, 8).astype("f4"), "RGB"))


def test_png_files_are_still_compared():
    says("diff", picture("a.png"), picture("b.png"), expect=0)
    says("diff", "a.png", picture("c.png", seed=2), "--metrics", "flip,ssim", expect=1)


@pytest.mark.parametrize("write, name, needs", [
    (floats, "a.exr", "OpenEXR 3.1.5 or later (Debian: libopenexr-dev)"),
    (picture, "a.jpg", "libjpeg 2.0 or later (Debian: libjpeg-dev)")])
def test_a_file_whose_library_is_absent_never_passes(write, name, needs):
    for folder in Path("left"), Path("right"):
        folder.mkdir()
        picture(folder / "b.png")
        write(folder / name)
    assert needs in says("diff", f"left/{name}", f"right/{name}", expect=2)
    assert needs in says("diff", "left", "right", expect=2)
    assert needs in says("inspect", Path("left", name).rename("unnamed"), "--at", "0,0", expect=2)


def test_a_profile_that_has_to_be_measured_is_no_pass():
    wide = profiles.build(primaries=profiles.DISPLAY_P3)
    first, second = (save(name, noise(4, 4), icc_profile=wide) for name in ("a.png", "b.png"))
    other = save("c.png", noise(4, 4), icc_profile=profiles.build())
    says("diff", first, second, expect=0)
    assert "liblcms2-dev" in says("diff", first, other, expect=2)
    says("diff", first, other, "--ignore-metadata", expect=0)


def test_an_exr_golden_outlives_a_build_that_cannot_read_it():
    floats("frame.exr")
    write_tests({"name": "t", "images": "frame.exr"})
    bless()
    before = contents("goldens")
    assert "libopenexr-dev" in says("test", expect=2)
    says("approve", "--all", expect=2)
    exrs.write("frame.exr", {"Y": np.zeros((8, 12), "f2")})
    run("test", expect=1)
    assert "libopenexr-dev" in says("approve", "--all", expect=2)
    assert contents("goldens") == before


def test_the_library_says_why_it_saves_no_float_image():
    Path("float.c").write_text("""
        #include <pixinspect/golden.h>
        #include <stdio.h>
        int main(void) {
            pxi_error error;
            pxi_image *image = pxi_image_wrap((float[4]){2}, 1, 1, 0, PXI_FORMAT_RGBA_FLOAT, NULL);
            return pxi_matches_golden(image, "a.exr", NULL, &error) || puts(error.message) < 0;
        }""")
    library = BUILD / "without"
    subprocess.run(["cc", f"-I{ROOT}/include", "float.c", f"-L{library}", "-lpixinspect",
                    f"-Wl,-rpath,{library}"], check=True)
    assert "libopenexr-dev" in says(expect=0, tool="./a.out")


def test_review_names_its_package():
    picture("source.png")
    write_tests(copying())
    run("test", expect=1)
    assert "libmicrohttpd-dev" in says("review", expect=2)


def test_nothing_is_captured_or_checked_without_the_gl_headers():
    assert "libegl-dev" in says("capture", "-o", "out", *client(), expect=2)
    assert "libegl-dev" in says("doctor", expect=2)
    picture("source.png")
    write_tests(copying())
    bless()
    assert "libegl-dev" in says("test", expect=2)
    write_tests({"name": "files", "images": "source.png"})
    says("test", "files", expect=1)
    says("approve", "--all", expect=0)
    says("test", "files", expect=0)


def test_gl_is_captured_but_not_float_frames_or_vulkan():
    capture = ["capture", "-o", "out", "--frames", 0]
    says(*capture, *client("errors"), expect=0, tool=CAPTURING)
    assert "libopenexr-dev" in says(*capture, "--boundary", "finish",
                                    *client("offscreen", format=RGBA32F), expect=2, tool=CAPTURING)
    assert "libvulkan-dev" in says(*capture, "--", CLIENT, expect=2, tool=CAPTURING)


def test_a_gl_error_still_fails_without_its_source_line():
    assert "libdw-dev" in says("capture", "-o", "out", "--frames", 3, *client("errors"), expect=1,
                               tool=CAPTURING)
    assert "libdw-dev" in says("doctor", expect=0, tool=CAPTURING)


def test_the_package_depends_on_nothing_that_was_left_out():
    control = (PACKAGE / "DEBIAN/control").read_text()
    assert "libpng" in control
    for name in "openexr", "jpeg", "lcms", "microhttpd", "libdw", "xvfb":
        assert name not in control
