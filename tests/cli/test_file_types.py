"""Every raster image in a folder is compared or is an error, and other files are left alone."""
import io
import os
import struct
from pathlib import Path

import pytest
from PIL import Image

import pngs
from harness import noise, run_json, save

PIXELS = noise(16, 16)


def encoded(kind, mode="RGB"):
    buffer = io.BytesIO()
    Image.fromarray(PIXELS).convert(mode).save(buffer, kind)
    return buffer.getvalue()


UNREAD = {
    "GIF": encoded("GIF"), "TIFF": encoded("TIFF"), "DDS": encoded("DDS"), "ICO": encoded("ICO"),
    "PCX": encoded("PCX"), "SGI": encoded("SGI"), "XBM": encoded("XBM", "1"),
    "WebP": b"RIFF\x20\0\0\0WEBPVP8L" + bytes(20),
    "QOI": b"qoif" + struct.pack(">IIBB", 1, 1, 3, 0),
    "JPEG XL": b"\xff\x0a\x30\x54",
    "JPEG 2000": b"\0\0\0\x0cjP  \r\n\x87\n",
    "KTX2": b"\xabKTX 20\xbb\r\n\x1a\n",
    "DPX": b"SDPX\0\0\x20\0V2.0",
    "AVIF": b"\0\0\0\x1cftypavif",
    "PFM": b"PF\n1 1\n-1.0\n" + bytes(12),
    "PAM": b"P7\nWIDTH 1\nHEIGHT 1\n",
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
    message = f"frame.out: {kind} files cannot be read; convert it to PNG or EXR"
    assert message in str(compare_trees("frame.out", UNREAD[kind], 2))


@pytest.mark.parametrize("name, kind", [
    ("a.dds", "DDS"), ("a.QOI", "QOI"), ("a.jxl", "JPEG XL"), ("a.ktx2", "KTX2"),
    ("a.heic", "HEIF"), ("a.rgba", "Raw pixel")])
def test_the_extension_is_enough(name, kind):
    assert f"{name}: {kind} files cannot be read" in str(compare_trees(name, b"anything", 2))


@pytest.mark.parametrize("data", [
    pngs.build(PIXELS)[:20], pngs.build(PIXELS).replace(b"\r\n", b"\n"), encoded("JPEG")[:30],
    encoded("BMP")[:12], encoded("TGA")[:18], b"P6\n16 16", b"\x76\x2f\x31\x01", b"#?RADIANCE\n",
], ids=["png", "png-line-endings", "jpeg", "bmp", "tga", "pnm", "exr", "hdr"])
def test_a_damaged_image_without_an_extension_is_an_error(data):
    assert len(compare_trees("frame", data, 2)["results"]) == 2


@pytest.mark.parametrize("data", [
    b"", b"\n\nlog\n", b"BM25 ranking\n", b"BMW", b"P1 wins\n", b"P2\n", b"P1 10 20\nP2 30 40\n",
    b"P50 12 13 14\n", b"PF 3 dropped\n", b"DDS is a texture format\n", b"qoif is its magic\n",
    b"SDPX\n", b"GIF8 frames\n", b"#define window_width 640\n#define window_height 480\n",
    b"RIFF\x24\0\0\0WAVEfmt ", b"\0\0\0\x18ftypmp42", b"<svg/>", b"%PDF-1.7\n", bytes(600),
    struct.pack("<64H", 0, 1, 2, *range(61)), struct.pack("<64I", *range(64)),
], ids=lambda data: repr(data[:12]))
def test_other_files_are_not_images(data):
    assert len(compare_trees("output.log", data, 0)["results"]) == 1


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read every file")
def test_a_file_that_may_not_be_read_is_an_error():
    compare_trees("frame", pngs.build(PIXELS), 0)
    for folder in "actual", "golden":
        Path(folder, "frame").chmod(0)
    assert "Permission denied" in str(run_json("diff", "actual", "golden", expect=2))
