"""The hook's tables of GL calls and constants, which the build takes from Khronos's gl.xml."""
import re
import subprocess
import sys
from pathlib import Path

import pytest

from blaming import PIXEL, blame, blame_text, by_group, scene
from harness import BUILD, ROOT

# A registry in miniature. "Old" is a group as editions before 2020 list them.
REGISTRY = """<registry>
<groups><group name="Old"><enum name="GL_LOD_NV"/><enum name="GL_UNDEFINED"/></group></groups>
<enums type="bitmask"><enum value="0x1" name="GL_A_BIT" group="Factor"/></enums>
<enums>
  <enum value="0" name="GL_POINTS" group="Primitive"/>
  <enum value="0" name="GL_ZERO" group="Operation,Factor"/>
  <enum value="0x10" name="GL_RGB_EXT"/><enum value="0x10" name="GL_TRUE_RGB"/>
  <enum value="0x20" name="GL_LOD_AMD"/><enum value="0x20" name="GL_LOD_NV"/>
  <enum value="0x30" name="GL_HALF_AMD"/><enum value="0x30" name="GL_HALF_OES"/>
</enums>
<commands>
  <command><proto>void <name>glEnd</name></proto></command>
  <command><proto>void <name>glEndARB</name></proto><param>int <name>i</name></param></command>
  <command><proto>void *<name>glMap</name></proto>
    <param>const <ptype>GLchar</ptype> *const*<name>c</name></param></command>
  <command><proto>void *<name>glMapOES</name></proto>
    <param><ptype>GLint</ptype> <name>n</name></param></command>
</commands>
<feature><require>
  <enum name="GL_POINTS"/><enum name="GL_ZERO"/><enum name="GL_TRUE_RGB"/>
</require></feature>
<extensions><extension name="GL_AMD_a"/><extension name="GL_OES_b"/></extensions>
</registry>"""


def generate(table, wanted, expect=0):
    Path("gl.xml").write_text(REGISTRY)
    Path("list.txt").write_text(wanted)
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/generate_gl.py", table, "gl.xml", "list.txt"],
        capture_output=True, text=True)
    assert done.returncode == expect, done.stderr
    return done


def test_blame_names_formats_of_every_kind():
    writes = by_group(blame(*PIXEL, *scene("constants")))
    assert {group: write["state"]["textures"][0]["format"]
            for group, write in writes.items() if write["call"] == "glDrawArrays"} == {
        "unsigned": "RGB8UI", "signed": "RG16I", "normalised": "R8_SNORM", "packed": "RGB10_A2UI",
        "float": "R11F_G11F_B10F", "depth": "DEPTH32F_STENCIL8",
        "compressed": "COMPRESSED_RG_RGTC2", "extension": "COMPRESSED_RGBA_S3TC_DXT5_EXT"}
    state = writes["unsigned"]["state"]
    assert state["textures"][0]["wrap_s"] == "MIRROR_CLAMP_TO_EDGE"
    assert (state["blend"]["src_alpha"], state["blend"]["dst_alpha"]) == ("ZERO", "ONE")
    assert "RGB8UI" in blame_text(*PIXEL, *scene("constants")).stdout


def test_blame_names_the_formats_of_old_programs():
    _, *squares, pixels = blame(*PIXEL, *scene("legacy-formats"))["writes"]
    assert [write["state"]["textures"][0]["format"] for write in squares] == [
        "LUMINANCE", "LUMINANCE_ALPHA", "RGB", "RGBA"]
    arguments = pixels["state"]["arguments"]
    assert (arguments["format"], arguments["type"]) == ("RGB", "UNSIGNED_SHORT_5_6_5")


def test_the_built_table_prefers_the_usual_name_of_a_shared_value():
    code = (BUILD / "generated/gl_enum_names.inc").read_text()
    tables = {
        function: {int(value, 16): name for value, name in re.findall(r'0x(\w+).*"(.*)"', body)}
        for function, body in re.findall(r"\*(\w+)\((.*?)\n}", code, re.S)}
    for function, expected in {
        "gl_enum_name": {
            0: "ZERO", 1: "ONE", 0x8589: "SRC1_ALPHA", 0x8D62: "RGB565", 0x80E1: "BGRA",
            0x84F5: "TEXTURE_RECTANGLE", 0x8D61: "HALF_FLOAT_OES", 0x9294: "MULTIPLY",
            0x93A1: "BGRA8_EXT", 0x93B0: "COMPRESSED_RGBA_ASTC_4x4"},
        "gl_primitive_name": {0: "POINTS", 1: "LINES", 7: "QUADS", 14: "PATCHES"},
        "gl_error_name": {0x506: "INVALID_FRAMEBUFFER_OPERATION", 0x507: "CONTEXT_LOST"},
    }.items():
        assert {value: tables[function].get(value) for value in expected} == expected


@pytest.mark.parametrize("word, value, name", [
    ("@Factor", 0, "ZERO"), ("@Primitive", 0, "POINTS"), ("RGB_EXT", 0x10, "TRUE_RGB"),
    ("@Old", 0x20, "LOD_NV"), ("HALF_*", 0x30, "HALF_OES")])
def test_one_name_is_chosen_for_each_value(word, value, name):
    code = generate("enums", f"[name_of]\n{word} # a comment").stdout
    assert re.findall(r'case (\w+): return "(.*)"', code) == [(f"0x{value:04X}", name)]


def test_signatures_come_from_the_registry_where_it_has_them():
    wanted = "[DRAW]\nglEnd (GLint)\nglNew (GLuint, GLint)\n[BUFFER]\nglMap OES NV"
    assert generate("calls", wanted).stdout.splitlines()[1:] == [
        "PROC(DRAW, glEnd, 0, void)",
        "PROC(DRAW, glNew, 2, GLuint, GLint)",
        "FUNC(BUFFER, glMap, void *, 1, const GLchar *const*)",
        "FUNC_ALIAS(OES, glMap, void *, 1, GLint)",
        "FUNC_ALIAS(NV, glMap, void *, 1, const GLchar *const*)"]


@pytest.mark.parametrize("table, wanted, message", [
    ("calls", "[DRAW]\nglEdn", "gl.xml has no call glEdn"),
    ("calls", "[DRAW]\nglEnd ARB", "glEndARB does not have as many parameters as glEnd"),
    ("calls", "glEnd", "'glEnd' is under no heading"),
    ("enums", "[name_of]\n@Fcator", "nothing in gl.xml matches @Fcator"),
    ("enums", "[name_of]\nZERO TWO*", "nothing in gl.xml matches TWO*")])
def test_a_mistake_in_a_list_stops_the_build(table, wanted, message):
    assert generate(table, wanted, expect=1).stderr == f"list.txt: {message}\n"


@pytest.mark.parametrize("variable, package", [("GL_XML", "khronos-api"), ("PYTHON", "python3")])
def test_a_missing_package_is_named(variable, package, tmp_path):
    Path("gl.xml").write_text(REGISTRY)
    paths = {"GL_XML": tmp_path / "gl.xml", variable: tmp_path / "absent", "BUILD": tmp_path}
    done = subprocess.run(
        ["env", "MAKEFLAGS=", "make", "-C", ROOT, tmp_path / "generated/gl_calls.def",
         *(f"{name}={path}" for name, path in paths.items())], capture_output=True, text=True)
    assert done.returncode == 2
    assert f"absent is missing. Install it with: sudo apt-get install {package} " in done.stderr
