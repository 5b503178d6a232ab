"""Every raster image in a folder is compared or is an error, and other files are left alone."""
import io
import os
import shlex
import struct
import subprocess
from pathlib import Path

import pytest
from PIL import Image

import bitmaps
import pngs
from harness import BUILD, ROOT, features_of, need, noise, run, run_json, save

PIXELS = noise(16, 16)


def encoded(kind, mode="RGB"):
    buffer = io.BytesIO()
    Image.fromarray(PIXELS).convert(mode).save(buffer, kind)
    return buffer.getvalue()


UNREAD = {
    "GIF": encoded("GIF"), "DDS": encoded("DDS"), "ICO": encoded("ICO"),
    "PCX": encoded("PCX"), "SGI": encoded("SGI"), "XBM": encoded("XBM", "1"),
    "JPEG-LS": b"\xff\xd8\xff\xf7\0\x11",
    "JPEG XL": b"\xff\x0a\x30\x54",
    "JPEG 2000": b"\0\0\0\x0cjP  \r\n\x87\n",
    "KTX2": b"\xabKTX 20\xbb\r\n\x1a\n",
    "DPX": b"SDPX\0\0\x20\0V2.0",
    "AVIF": b"\0\0\0\x1cftypavif",
    "XWD": struct.pack(">4I", 107, 7, 2, 24),
}


def compare_trees(name, data, expect):
    """Both trees hold one good image and the file, whose bytes are the same in each."""
    for folder in "actual", "golden":
        save(f"{folder}/good.png", PIXELS)
        Path(folder, name).write_bytes(data)
    return run_json("diff", "actual", "golden", expect=expect)


@pytest.mark.parametrize("kind", UNREAD)
def test_content_names_the_format(kind):
    message = f"frame.out: {kind} files cannot be read; convert it with "
    assert message in str(compare_trees("frame.out", UNREAD[kind], 2))


@pytest.mark.parametrize("name, kind", [
    ("a.dds", "DDS"), ("a.GIF", "GIF"), ("a.jxl", "JPEG XL"), ("a.ktx2", "KTX2"),
    ("a.heic", "HEIF"), ("a.rgba", "Raw pixel")])
def test_the_extension_is_enough(name, kind):
    assert f"{name}: {kind} files cannot be read" in str(compare_trees(name, b"anything", 2))


@pytest.mark.parametrize("data", [
    pngs.build(PIXELS)[:20], pngs.build(PIXELS).replace(b"\r\n", b"\n"), encoded("JPEG")[:30],
    encoded("BMP")[:12], encoded("TGA")[:18], b"P6\n16 16", b"\x76\x2f\x31\x01", b"#?RADIANCE\n",
    encoded("TIFF")[:30], encoded("WEBP")[:30], b"qoif\0\0", b"PF\n1 1\n-1.0\n", b"P7\nWIDTH 1\n",
    encoded("DIB")[:50],
], ids=["png", "png-line-endings", "jpeg", "bmp", "tga", "pnm", "exr", "hdr", "tiff", "webp", "qoi",
        "pfm", "pam", "dib"])
def test_a_damaged_image_without_an_extension_is_an_error(data):
    assert len(compare_trees("frame", data, 2)["results"]) == 2


@pytest.mark.parametrize("data", [
    b"", b"\n\nlog\n", b"BM25 ranking\n", b"BMW", b"P1 wins\n", b"P2\n", b"P1 10 20\nP2 30 40\n",
    b"P50 12 13 14\n", b"PF 3 dropped\n", b"DDS is a texture format\n", b"qoif is its magic\n",
    b"P7\n", b"SDPX\n", b"GIF8 frames\n", b"#define window_width 640\n#define window_height 480\n",
    b"RIFF\x24\0\0\0WAVEfmt ", b"\0\0\0\x18ftypmp42", b"<svg/>", b"%PDF-1.7\n", bytes(600),
    struct.pack("<64H", 0, 1, 2, *range(61)), struct.pack("<64I", *range(64)),
    struct.pack("<64I", *range(40, 104)),
], ids=lambda data: repr(data[:12]))
def test_other_files_are_not_images(data):
    assert len(compare_trees("output.log", data, 0)["results"]) == 1


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read every file")
def test_a_file_that_may_not_be_read_is_an_error():
    compare_trees("frame", pngs.build(PIXELS), 0)
    for folder in "actual", "golden":
        Path(folder, "frame").chmod(0)
    assert "Permission denied" in str(run_json("diff", "actual", "golden", expect=2))


def refusal(name, data):
    Path(name).write_bytes(data)
    return run_json("diff", "--", name, name, expect=2)["error"]


@pytest.mark.parametrize("name", ["a.bmp", "it's $(touch x) *.bmp", "-n", "two\nlines"])
def test_the_suggested_command_runs_whatever_the_name(name):
    data = bitmaps.bmp(16, 16, 0, pngs.build(PIXELS), compression=5)
    what, command = refusal(name, data).split("; convert it with coreutils: ")
    assert what.endswith("BMP with an embedded PNG cannot be read")
    subprocess.run(command, shell=True, check=True)
    assert sorted(os.listdir()) == sorted([name, "converted.png"])
    run("diff", "converted.png", save("good.png", PIXELS), expect=0)


@pytest.mark.parametrize("name, word", [("-o.avif", "./-o.avif"), ("c:a.avif", "./c:a.avif")])
def test_a_name_is_not_left_looking_like_an_option_or_an_address(name, word):
    command = refusal(name, UNREAD["AVIF"]).split("libavif: ")[1]
    assert shlex.split(command) == ["avifdec", word, "converted.png"]


def test_a_command_too_long_for_the_message_is_not_cut():
    folder = Path(*["x" * 200] * 3)
    folder.mkdir(parents=True)
    assert refusal(folder / "a.avif", UNREAD["AVIF"]).endswith("avifdec FILE converted.png")


def test_camera_raw_is_told_from_tiff_by_its_extension():
    assert "Camera raw files cannot be read" in refusal("a.nef", encoded("TIFF"))


@pytest.mark.parametrize("kind, name", [("PNG", "PNG"), ("WEBP", "WebP")])
def test_an_animation_is_refused_by_name(kind, name):
    if kind == "WEBP":
        need(kind)
    buffer = io.BytesIO()
    Image.fromarray(PIXELS).save(buffer, kind, save_all=True,
                                 append_images=[Image.fromarray(~PIXELS)])
    assert f"animated {name} cannot be read; convert it with" in refusal("a", buffer.getvalue())


def described_tables():
    return subprocess.check_output([BUILD / "share/describe", "formats"], text=True).split("\n\n")


def test_the_manual_has_the_tables_of_the_code():
    manual = (ROOT / "docs/formats.md").read_text()
    for table in described_tables():
        assert f"\n\n{table.strip()}\n\n" in manual + "\n", "paste in `describe formats`"


def test_the_version_names_each_format_as_read_or_off():
    _, reads, *off = run("--version", expect=0).stdout.splitlines()
    names = [row.split(" | ")[0][2:] for row in described_tables()[0].splitlines()[2:]]
    absences = {name: features_of(BUILD).get(name.upper()) for name in names}
    assert reads == "Reads " + ", ".join(name for name in names if not absences[name])
    assert off == [f"{name} is off: {absences[name]}" for name in names if absences[name]]
    assert "PNG" in reads
