"""Every format reads as the same pixels, and every kind of damage is named."""
import io
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pngs
from harness import TOOL, load, noise, run, run_json, save

PIXELS = noise(23, 17)


def encoded(kind, mode="RGB", **options):
    buffer = io.BytesIO()
    Image.fromarray(PIXELS).convert(mode).save(buffer, kind, **options)
    return buffer.getvalue()


def plain_pnm(magic, samples, maxval=""):
    rows = "\n".join(" ".join(map(str, row.flatten())) for row in samples)
    return f"{magic}\n# comment\n{samples.shape[1]} {samples.shape[0]}\n{maxval}\n{rows}\n".encode()


def radiance(run_length):
    """Each mantissa is a sample of PIXELS, and the exponent makes it 1/256 of that."""
    data = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 17 +X 23\n"
    for row in np.dstack([PIXELS, np.full((17, 23), 128, np.uint8)]):
        planes = b"".join(b"\x17" + plane.tobytes() for plane in row.T)
        data += b"\2\2\0\x17" + planes if run_length else row.tobytes()
    return data


def top_down_bmp():
    data = bytearray(encoded("BMP"))
    data[22:26] = struct.pack("<i", -17)
    data[54:] = b"".join(row[:, ::-1].tobytes() + b"\0\0\0" for row in PIXELS)
    return bytes(data)


TGA_FOOTER = 26
LOSSLESS = {
    "png": pngs.build(PIXELS),
    "png-rgba": encoded("PNG", "RGBA"),
    "png-16": pngs.build(PIXELS.astype(np.uint16) * 257),
    "bmp": encoded("BMP"),
    "bmp-top-down": top_down_bmp(),
    "tga": encoded("TGA")[:-TGA_FOOTER],
    "tga-rle": encoded("TGA", "RGBA", compression="tga_rle")[:-TGA_FOOTER],
    "tga-top-down": encoded("TGA", orientation=1)[:-TGA_FOOTER],
    "ppm": encoded("PPM"),
    "ppm-windows": b"P6\r\n23 17\r\n255\r\n" + PIXELS.tobytes(),
    "ppm-16": b"P6 23 17 65535\n" + (PIXELS.astype(int) * 257).astype(">u2").tobytes(),
    "ppm-plain": plain_pnm("P3", PIXELS, 255),
    "ppm-plain-windows": plain_pnm("P3", PIXELS, 255).replace(b"\n", b"\r\n"),
}
REDUCED = {
    "png-grey": encoded("PNG", "L"),
    "png-grey-alpha": encoded("PNG", "LA"),
    "png-palette": encoded("PNG", "P"),
    "png-1-bit": encoded("PNG", "1"),
    "png-colour-key": encoded("PNG", transparency=tuple(map(int, PIXELS[1, 1]))),
    "bmp-palette": encoded("BMP", "P"),
    "tga-grey": encoded("TGA", "L")[:-TGA_FOOTER],
    "pgm": encoded("PPM", "L"),
    "pbm": encoded("PPM", "1"),
    "pbm-plain": plain_pnm("P1", PIXELS[..., 0] & 1),
}
LOSSY = {
    "jpeg": encoded("JPEG", quality=95, subsampling=0),
    "jpeg-progressive": encoded("JPEG", quality=95, subsampling=0, progressive=True),
}
FLOAT = {"hdr": radiance(False), "hdr-rle": radiance(True)}
ALL = {**LOSSLESS, **REDUCED, **LOSSY, **FLOAT}


def put(data, name="file.png"):
    """The name is often wrong on purpose: files are recognised by content."""
    Path(name).write_bytes(data)
    return name


def refusal(data):
    error = run_json("diff", put(data), save("good.png", PIXELS), expect=2)["error"]
    assert error.startswith("file.png: ")
    return error


@pytest.mark.parametrize("kind", LOSSLESS)
def test_lossless_formats_hold_the_same_pixels(kind):
    assert run_json("diff", put(ALL[kind]), save("good.png", PIXELS))["status"] == "identical"


@pytest.mark.parametrize("kind", [*REDUCED, *LOSSY])
def test_other_formats_read_as_pillow_reads_them(kind):
    name = put(ALL[kind])
    run("diff", name, save("good.png", load(name)), "--tolerance", 3 * (kind in LOSSY), expect=0)


@pytest.mark.parametrize("kind", FLOAT)
def test_radiance_is_read_as_float(kind):
    found = run_json("diff", put(ALL[kind]), save("black.png", PIXELS * 0), expect=1)
    worst = found["worst"]
    assert worst["actual"] == [*(PIXELS[worst["y"], worst["x"]] / 256), 1]
    assert found["max_delta"] == pytest.approx(255 * 255 / 256)


@pytest.mark.parametrize("maxval", [1, 15, 100, 256, 1023, 65535])
@pytest.mark.parametrize("raw", [False, True])
def test_pnm_samples_scale_by_maxval(maxval, raw):
    samples = np.linspace(0, maxval, 60).astype(int).reshape(6, 10, 1)
    data = plain_pnm("P2", samples, maxval)
    if raw:
        data = b"P5 10 6 %d\n" % maxval + samples.astype(">u2" if maxval > 255 else "u1").tobytes()
    expected = ((samples * 65535 + maxval // 2) // maxval).astype(np.uint16)
    run("diff", put(data), pngs.write("good.png", expected), expect=0)


@pytest.mark.parametrize("kind", [
    pytest.param(kind, marks=[pytest.mark.valgrind] * (kind in ("png-16", "jpeg", "hdr-rle")))
    for kind in ALL])
def test_truncation_is_named_in_every_format(kind):
    # The last white space of a plain PNM is not part of the image.
    data = ALL[kind].rstrip() if "plain" in kind else ALL[kind]
    for size in (20, len(data) // 2, len(data) - 1):
        assert "truncated" in refusal(data[:size])
    assert "truncated" in run("diff", "file.png", "file.png", expect=2).stderr


@pytest.mark.parametrize("depth, window", [(np.uint8, 15), (np.uint16, 15), (np.uint16, 14)])
@pytest.mark.parametrize("damage, message", [
    ("crc", "bad checksum"), ("payload", "bad checksum"), ("adler", "bad checksum"),
    ("adler-in-own-chunk", "bad checksum"), ("no-adler", "truncated"), ("short", "truncated"),
    ("long", "damaged"), ("trailing", "damaged"), ("filter", "filter"), ("split", "damaged"),
    ("text-crc-before", "bad checksum"), ("text-crc-after", "bad checksum"),
    ("unknown-critical", "damaged"), ("animated", "animated"),
])
def test_png_damage_is_named(depth, window, damage, message):
    pixels = PIXELS.astype(depth)
    rows = pngs.scanlines(pixels)
    stream = pngs.compress(rows, window)

    def idat(*parts):
        return b"".join(pngs.chunk(b"IDAT", part) for part in parts)

    def flip(data, at):
        changed = bytearray(data)
        changed[at] ^= 1
        return bytes(changed)

    text = pngs.chunk(b"tEXt", b"a\0b")
    parts = {
        "crc": {"data": flip(idat(stream), -1)},
        "payload": {"data": flip(idat(stream), 100)},
        "adler": {"data": idat(flip(stream, -1))},
        "adler-in-own-chunk": {"data": idat(stream[:-4], flip(stream[-4:], 0))},
        "no-adler": {"data": idat(stream[:-4])},
        "short": {"data": idat(pngs.compress(rows[:-1], window))},
        "long": {"data": idat(pngs.compress(rows + b"\0", window))},
        "trailing": {"data": idat(stream + b"\0")},
        "filter": {"data": idat(pngs.compress(b"\5" + rows[1:], window))},
        "split": {"data": idat(stream[:50]) + text + idat(stream[50:])},
        "text-crc-before": {"before": flip(text, -1)},
        "text-crc-after": {"after": flip(text, -1)},
        "unknown-critical": {"after": pngs.chunk(b"ABCD")},
        "animated": {"before": pngs.chunk(b"acTL", struct.pack(">II", 2, 0))},
    }[damage]
    assert message in refusal(pngs.build(pixels, **{"data": idat(stream), **parts}))


def test_damage_below_the_overlap_is_still_found():
    assert "truncated" in refusal(pngs.build(noise(23, 5000))[:-100])


@pytest.mark.parametrize("window", [15, 14])
@pytest.mark.parametrize("kind", [b"IDAT", b"PLTE"])
def test_a_needless_chunk_after_the_pixels_is_ignored_as_in_libpng(window, kind):
    pixels = noise(200, 150).astype(np.uint16) * 251
    stream = pngs.compress(pngs.scanlines(pixels), window)
    pngs.write("plain.png", pixels)
    pngs.write("late.png", pixels, data=pngs.chunk(b"IDAT", stream[:99]) +
               pngs.chunk(b"IDAT", stream[99:]) + pngs.chunk(kind, b"abc"))
    run("diff", "late.png", "plain.png", expect=0)


def test_identical_files_must_still_be_sound():
    damaged = bytearray(ALL["png"])
    damaged[200] ^= 1
    for data in (damaged, b"hello", pngs.build(PIXELS, data=b""),
                 pngs.build(PIXELS, data=pngs.chunk(b"IDAT"))):
        run("diff", put(data, "a.png"), put(data, "b.png"), expect=2)


@pytest.mark.parametrize("window", [15, 14])
def test_an_index_past_the_palette_is_not_black(window):
    data = (pngs.header(1, 1, colour_type=3) + pngs.chunk(b"PLTE", b"\0\0\0") +
            pngs.chunk(b"IDAT", pngs.compress(b"\0\1", window)) + pngs.chunk(b"IEND"))
    assert "palette" in refusal(data)


@pytest.mark.parametrize("data, message", [
    (b"", "empty"),
    (b"<html>404</html>\n", "not an image"),
    (b"BMW is not a bitmap, whatever it starts with", "not an image"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
    (ALL["png"].replace(b"\r\n", b"\n"), "line endings"),
    (encoded("GIF"), "GIF"),
    (b"P2 1 1 10 11\n", "over maxval"),
    (b"P2 1 1 0 0\n", "maxval"),
    (b"P2 2 1 255 7 x\n", "expected a number"),
    (b"P5 0 1 255\n", "no pixels"),
    (ALL["ppm"] * 2, "more data"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_other_bad_input_is_named(data, message):
    assert message in refusal(data)


def test_a_missing_file_is_named():
    good = save("good.png", PIXELS)
    done = run("diff", good, "absent.png", expect=2)
    assert "absent.png: cannot open: No such file" in done.stderr


@pytest.mark.parametrize("data", [
    pngs.header(32768, 32769) + pngs.chunk(b"IDAT", b"x" * 20),
    pngs.header(2 ** 31 - 1, 1) + pngs.chunk(b"IDAT", b"x" * 20),
    b"P6 4294967297 4294967297 255\n",
    b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 40000 +X 40000\n",
    ALL["tga"][:12] + b"\xff" * 4 + ALL["tga"][16:],
    ALL["bmp"][:18] + struct.pack("<ii", 50000, 50000) + ALL["bmp"][26:],
], ids=["png", "png-side", "pnm", "hdr", "tga", "bmp"])
def test_an_image_past_the_limit_is_refused(data):
    assert "too large" in refusal(data)


def test_an_image_at_the_limit_is_not_refused_for_its_size():
    assert "truncated" in refusal(pngs.header(32768, 32768) + pngs.chunk(b"IDAT", b"\x78\x01"))


def test_a_pipe_is_read_like_a_file():
    done = subprocess.run([TOOL, "diff", "/dev/stdin", save("good.png", PIXELS)], input=ALL["bmp"],
                          capture_output=True)
    assert done.returncode == 0 and b"identical" in done.stdout


@pytest.mark.parametrize("alpha_bits, status", [(0, 0), (1, 2)])
def test_a_tga_alpha_bit_is_not_dropped(alpha_bits, status):
    header = bytes([0, 0, 2, *[0] * 9, 1, 0, 1, 0, 16, alpha_bits])
    for name, pixel in ("clear.tga", b"\x1f\x00"), ("opaque.tga", b"\x1f\x80"):
        Path(name).write_bytes(header + pixel)
    run("diff", "clear.tga", "opaque.tga", expect=status)
