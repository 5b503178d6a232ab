"""Files with equal samples fail if they say to show them differently, and only then."""
import io
import itertools
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

import bitmaps
import exrs
import pngs
import profiles
from harness import run, run_json
from suites import files_in, gate, statuses, write_tests

# One grey, which JPEG holds exactly.
PIXELS = np.full((8, 8, 3), 128, np.uint8)
SRGB_XY = (0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
P3_XY = (0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
SRGB_XYZ = (0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505)
P3_XYZ = (0.4866, 0.229, 0, 0.2657, 0.6917, 0.0451, 0.1982, 0.0793, 1.0439)
P3_PROFILE = profiles.build(primaries=profiles.DISPLAY_P3, name="sRGB in name only")
SRGB = pngs.chunk(b"sRGB", b"\0")


def png(*chunks, after=b"", pixels=PIXELS):
    return pngs.build(pixels, before=b"".join(chunks), after=after)


def cicp(primaries, transfer, full_range=1):
    return pngs.chunk(b"cICP", bytes([primaries, transfer, 0, full_range]))


def iccp(profile):
    return pngs.chunk(b"iCCP", b"name\0\0" + zlib.compress(profile))


def gama(exponent):
    return pngs.chunk(b"gAMA", struct.pack(">I", round(exponent * 1e5)))


def chrm(xy):
    return pngs.chunk(b"cHRM", struct.pack(">8I", *(round(value * 1e5) for value in xy)))


def phys(across, down):
    return pngs.chunk(b"pHYs", struct.pack(">IIB", across, down, 1))


def exif(orientation, order="<"):
    start = b"II*\0" if order == "<" else b"MM\0*"
    return start + struct.pack(order + "IHHHIH2xHHIH2x4x", 8, 2, 0x100, 3, 1, 8, 0x112, 3, 1,
                               orientation)


def jpeg(**options):
    buffer = io.BytesIO()
    Image.fromarray(PIXELS).save(buffer, "JPEG", **options)
    return buffer.getvalue()


def bmp(**header):
    return bitmaps.colour_bmp(PIXELS, **{"size": 124, **header})


def hdr(*lines):
    return bitmaps.radiance(PIXELS, *lines)


def exr(*attributes, **header):
    channels = exrs.named(np.full((8, 8, 3), 0.5, "f2"), "RGB")
    return exrs.build(channels, extra=b"".join(attributes), **header)


def chromaticities(xy):
    return exrs.attribute("chromaticities", "chromaticities", struct.pack("<8f", *xy[2:], *xy[:2]))


def wide_pixels(data):
    square, wide = (exrs.attribute("pixelAspectRatio", "float", struct.pack("<f", ratio))
                    for ratio in (1, 2))
    return data.replace(square, wide)


def compare(actual, golden, *words, expect):
    Path("actual").write_bytes(actual)
    Path("golden").write_bytes(golden)
    return run_json("diff", "actual", "golden", *words, expect=expect)


def bless():
    gate(expect=1)
    run("approve", "--all", "--allow-blank", expect=0)


def kinds(found):
    return " ".join(entry["kind"] for entry in found["metadata"])


WAYS_TO_SAY_SRGB = {
    "nothing": png(),
    "chunk": png(SRGB),
    "cicp": png(cicp(1, 13)),
    "gamma": png(gama(1 / 2.2)),
    "gamma and chromaticities": png(gama(0.45454), chrm(SRGB_XY)),
    "profile": png(iccp(profiles.build(name="Monitor", year=1998))),
    "small profile": png(iccp(profiles.build(profiles.srgb_table(42)))),
    "grey profile": png(iccp(profiles.build(primaries=None)), pixels=PIXELS[..., :1]),
    "cicp before all": png(gama(1), SRGB, iccp(P3_PROFILE), cicp(1, 13)),
    "profile before gamma": png(gama(1), chrm(P3_XY), iccp(profiles.build())),
    "chunk before gamma": png(gama(1), chrm(P3_XY), SRGB),
    "upright and square": png(pngs.chunk(b"eXIf", exif(1)), phys(2834, 2835)),
    "jpeg": jpeg(icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
                 dpi=(300, 300)),
    "bmp": bmp(space=b"BGRs"),
    "calibrated bmp": bmp(size=108, space=bitmaps.calibrated(SRGB_XYZ, [2.2] * 3)),
    "tga": bitmaps.tga(PIXELS, gamma=(22, 10), aspect=(3, 3)),
}


def test_all_ways_to_say_srgb_are_equal():
    for first, second in itertools.combinations(WAYS_TO_SAY_SRGB.values(), 2):
        found = compare(first, second, expect=0)
        assert (found["status"], found["metadata"], found["warnings"]) == ("identical", [], [])


# Each has the kinds in which it differs from an upright sRGB file with square pixels.
NOT_SRGB = {
    "cicp p3": (png(cicp(12, 13), SRGB), "primaries"),
    "cicp pq": (png(cicp(9, 16)), "transfer primaries"),
    "cicp bt709": (png(cicp(1, 1)), "transfer"),
    "cicp narrow": (png(cicp(1, 13, full_range=0)), "transfer"),
    "cicp rare": (png(cicp(22, 9)), "transfer primaries"),
    "gamma 1": (png(gama(1)), "transfer"),
    "gamma 2.4": (png(gama(1 / 2.4)), "transfer"),
    "chromaticities": (png(chrm(P3_XY)), "primaries"),
    "white point": (png(chrm((0.3457, 0.3585, *SRGB_XY[2:]))), "primaries"),
    "p3 profile": (png(SRGB, iccp(P3_PROFILE)), "primaries"),
    "linear profile": (png(iccp(profiles.build(profiles.power(1)))), "transfer"),
    "grey profile": (png(iccp(profiles.build(profiles.power(1.8), None)), pixels=PIXELS[..., :1]),
                     "transfer"),
    "blue curve": (png(iccp(profiles.build([profiles.srgb_table()] * 2 + [profiles.power(2.1)]))),
                   "colour-profile"),
    "no profile at all": (png(iccp(b"nonsense")), "colour-profile"),
    "damaged profile": (png(pngs.chunk(b"iCCP", b"name\0\0nonsense")), "colour-profile"),
    "exif": (png(pngs.chunk(b"eXIf", exif(6))), "orientation"),
    "late exif": (png(after=pngs.chunk(b"eXIf", exif(3, ">"))), "orientation"),
    "density": (png(phys(2000, 1000)), "pixel-aspect"),
    "jpeg profile": (jpeg(icc_profile=P3_PROFILE), "primaries"),
    "jpeg long profile": (jpeg(icc_profile=profiles.build(
        profiles.srgb_table(20000), profiles.DISPLAY_P3)), "primaries"),
    "jpeg exif": (jpeg(exif=b"Exif\0\0" + exif(8)), "orientation"),
    "jpeg density": (jpeg(dpi=(72, 144)), "pixel-aspect"),
    "bmp profile": (bmp(space=b"DEBM", profile=P3_PROFILE), "primaries"),
    "bmp link": (bmp(space=b"KNIL", profile=b"C:\\p3.icc\0"), "colour-profile"),
    "bmp calibrated": (bmp(size=108, space=bitmaps.calibrated(P3_XYZ, [1.8] * 3)),
                       "transfer primaries"),
    "bmp gammas": (bmp(space=bitmaps.calibrated(SRGB_XYZ, [2.2, 2.2, 1])), "colour-profile"),
    "bmp density": (bmp(size=40, density=(1000, 2000)), "pixel-aspect"),
    "tga gamma": (bitmaps.tga(PIXELS, gamma=(1, 1)), "transfer"),
    "tga aspect": (bitmaps.tga(PIXELS, aspect=(2, 1)), "pixel-aspect"),
    "tga table": (bitmaps.tga(PIXELS, table=bytes(2048)), "colour-profile"),
}


@pytest.mark.parametrize("name", [
    pytest.param(name, marks=[pytest.mark.valgrind] * (name == "jpeg profile"))
    for name in NOT_SRGB])
def test_another_declaration_fails_unless_it_is_ignored(name):
    data, expected = NOT_SRGB[name]
    for pair in (data, png(SRGB)), (png(cicp(1, 13)), data):
        found = compare(*pair, "--tolerance", 255, expect=1)
        assert (found["status"], found["differing_pixels"]) == ("different", 0)
        assert kinds(found) == expected
    assert compare(data, png(SRGB), "--ignore-metadata", expect=0)["metadata"] == []
    # No colour tag says nothing, but no orientation or density says upright and square.
    compare(data, png(), expect=int(expected in ("orientation", "pixel-aspect")))


@pytest.mark.parametrize("name", NOT_SRGB)
def test_approval_keeps_the_declaration(name):
    data, expected = NOT_SRGB[name]
    if data.startswith(pngs.SIGNATURE):
        # The text makes the file worth encoding anew.
        data = data[:33] + pngs.chunk(b"tEXt", b"Comment\0" + b"x" * 9000) + data[33:]
    Path("frame.png").write_bytes(data)
    write_tests({"name": "t", "images": "frame.png"})
    bless()
    assert set(statuses(gate(expect=0)).values()) == {"identical"}
    golden, = files_in("goldens")
    assert kinds(compare(png(SRGB), Path("goldens", golden).read_bytes(), expect=1)) == expected
    Path("frame.png").write_bytes(png(SRGB))
    assert set(statuses(gate(expect=1)).values()) == {"different"}
    write_tests({"name": "t", "images": "frame.png", "ignore-metadata": True})
    gate(expect=0)


def test_a_golden_made_from_a_bitmap_declares_the_same_to_pillow():
    Path("frame.bmp").write_bytes(bmp(space=b"DEBM", profile=P3_PROFILE, density=(1000, 2000)))
    Path("turned.png").write_bytes(png(after=pngs.chunk(b"eXIf", exif(6) + bytes(9000))))
    write_tests({"name": "a", "images": "frame.bmp"}, {"name": "b", "images": "turned.png"})
    bless()
    first, second = (Path("goldens", name) for name in files_in("goldens"))
    with Image.open(first) as image:
        assert (image.info["icc_profile"], image.info["aspect"]) == (P3_PROFILE, (1000, 2000))
    with Image.open(second) as image:
        assert dict(image.getexif()) == {0x112: 6}


@pytest.mark.parametrize("first, second", [
    (png(cicp(12, 13)), jpeg(icc_profile=P3_PROFILE)),
    (png(gama(1 / 2.2), chrm(P3_XY)), bmp(space=bitmaps.calibrated(P3_XYZ, [2.2] * 3))),
    (png(iccp(profiles.build(profiles.power(1), year=2001))), png(cicp(1, 8))),
    (png(cicp(9, 1)), png(cicp(9, 14))),
    (png(pngs.chunk(b"eXIf", exif(6, ">"))), jpeg(exif=b"Exif\0\0" + exif(6))),
    (png(phys(1, 2)), bitmaps.tga(PIXELS, aspect=(2, 1))),
    (jpeg(dpi=(72, 144)), bmp(density=(2835, 5669))),
    (hdr("EXPOSURE=4", "EXPOSURE= 5e-1", "COLORCORR=1 1 2"), hdr("COLORCORR=2 2 4")),
    (hdr("EXPOSURE=1.0", "\tEXPOSURE=3", "PRIMARIES=0 0 0 0 0 0 0 0"), exr(chromaticities(P3_XY))),
    (hdr("PRIMARIES=.68 .32 .265 .69 .15 .06 .3127 .329"), exr(chromaticities(P3_XY))),
    (hdr("GAMMA=0.454545"), hdr("GAMMA=2.2")),
    (hdr("PIXASPECT=0.5"), wide_pixels(exr())),
    (exr(origin=(5, 5)), hdr()),
], ids=itertools.count())
def test_one_meaning_is_equal_across_formats(first, second):
    assert compare(first, second, expect=0)["status"] == "identical"


OPAQUE = np.dstack([PIXELS, np.full((8, 8), 255, np.uint8)])


@pytest.mark.parametrize("first, second, kind, actual, golden", [
    (png(cicp(9, 16)), png(cicp(9, 18)), "transfer", "PQ", "HLG"),
    (png(gama(1 / 2.2)), png(cicp(12, 13)), "primaries", "sRGB", "Display P3"),
    (hdr("EXPOSURE=2"), hdr(), "exposure", "2", "1"),
    (hdr("COLORCORR=1 1 2"), exr(), "exposure", "1,1,2", "1"),
    (hdr("PRIMARIES=.64 .33 .3 .6 .15 .06 .3127 .329"), exr(chromaticities(P3_XY)), "primaries",
     "sRGB", "Display P3"),
    (wide_pixels(exr()), exr(), "pixel-aspect", "2", "1"),
    (exr(display=(1, 2, 4, 4)), exr(), "display-window", "1,2,4,3", "0,0,8,8"),
    (exr(origin=(-1, -1), display=(0, 0, 5, 5)), hdr(), "display-window", "1,1,6,6", "0,0,8,8"),
    (exr(origin=(5, 5)), exr(), "display-window", "5,5,8,8", "0,0,8,8"),
    (*(exr(exrs.attribute("whiteLuminance", "float", struct.pack("<f", nits)))
       for nits in (100, 203)), "white-luminance", "100 nits", "203 nits"),
    (*(png(pngs.chunk(b"cLLI", struct.pack(">II", nits * 10000, 0))) for nits in (400, 1000)),
     "light-level", "peak 400 nits, average 0 nits", "peak 1000 nits, average 0 nits"),
    (bitmaps.tga(OPAQUE, alpha_kind=4), png(pixels=OPAQUE), "alpha", "premultiplied", "straight"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_the_result_says_what_each_file_declares(first, second, kind, actual, golden):
    expected = [{"kind": kind, "actual": actual, "golden": golden}]
    assert compare(first, second, expect=1)["metadata"] == expected
    summary = run("diff", "actual", "golden").stdout.splitlines()[0]
    assert f"{kind}: actual has {actual} but golden has {golden}" in summary
    compare(first, second, "--ignore-metadata", expect=0)


@pytest.mark.parametrize("rule", [
    "--max-pixels 100%", "--mode driver", "--mode flip --max-flip 1", "--mode ssim --min-ssim 0",
    "--mode yiq"])
def test_no_mode_forgives_it(rule):
    assert kinds(compare(png(gama(1)), png(SRGB), *rule.split(), expect=1)) == "transfer"


def levels(path, *flags, top=0, names="RGB"):
    """Uncompressed, so that the file ends with a sample of the smallest level."""
    ramp = np.arange(256, dtype="f4").reshape(16, 16) / 256
    source = exrs.write("source.exr", {name: ramp + np.float32(top) for name in names})
    return Path(exrs.tile(source, path, "none", (8, 8), *flags)).read_bytes()


@pytest.mark.parametrize("flag", ["-m", "-r"])
@pytest.mark.parametrize("names", ["RGB", "RGBZ"])
def test_smaller_levels_are_compared(flag, names):
    golden = levels("a.exr", flag, names=names)
    damaged = golden[:-4] + struct.pack("<f", 0.75)
    assert compare(golden, golden, expect=0)["status"] == "identical"
    found = compare(damaged, golden, "--tolerance", 255, expect=1)
    assert (kinds(found), found["differing_pixels"]) == ("levels", 0)
    assert "0.75" in found["metadata"][0]["actual"] and "1x1" in found["metadata"][0]["golden"]
    compare(damaged, golden, "--ignore-metadata", expect=0)
    noisy = levels("b.exr", flag, top=1 / 512, names=names)
    assert compare(noisy, golden, "--tolerance", 1, expect=0)["status"] == "tolerated"
    assert kinds(compare(noisy[:-4] + damaged[-4:], golden, "--tolerance", 1, expect=1)) == "levels"


@pytest.mark.parametrize("flags", ["-m", "-r", "-r -u"])
@pytest.mark.parametrize("compression", ["zip", "piz"])
def test_levels_of_any_size_decode_alike_in_any_part(flags, compression):
    source = exrs.write("source.exr", {"Y": (np.arange(37 * 21) // 9).astype("f2").reshape(21, 37)})
    plain = exrs.tile(source, "plain.exr", "none", (5, 3), *flags.split())
    packed = exrs.tile(source, "packed.exr", compression, (16, 8), *flags.split())
    files = exrs.join("a.exr", top=plain, low=packed), exrs.join("b.exr", top=packed, low=plain)
    assert run_json("diff", *files, expect=0)["status"] == "identical"


def test_the_sets_of_levels_must_agree():
    files = {"one level": levels("a.exr"), "5 mip levels": levels("b.exr", "-m"),
             "a rip map of 5x5 levels": levels("c.exr", "-r")}
    for actual, golden in itertools.permutations(files, 2):
        assert compare(files[actual], files[golden], expect=1)["metadata"] == [
            {"kind": "levels", "actual": actual, "golden": golden}]


def test_every_part_has_its_own_metadata():
    Path("plain.exr").write_bytes(exr())
    Path("bright.exr").write_bytes(exr(exrs.attribute("whiteLuminance", "float", b"\0\0\x80\x42")))
    Path("dim.exr").write_bytes(exr(exrs.attribute("whiteLuminance", "float", b"\0\0\x80\x3f")))
    files = [exrs.join(f"{name}-parts.exr", top="plain.exr", low=f"{name}.exr")
             for name in ("bright", "dim")]
    found = run_json("diff", *files, expect=1)
    assert found["metadata"][0]["actual"] == "64 nits, with channel low.B"
    assert "mismatch" not in found
    run("diff", *files, "--layer", "top", expect=0)
    run("diff", *files, "--ignore-metadata", expect=0)


def test_calibrate_offers_no_rule_for_it_and_audit_is_unmoved():
    pixels = np.random.default_rng(1).integers(0, 256, (32, 32, 3), np.uint8)
    Path("a.png").write_bytes(png(SRGB, pixels=pixels))
    Path("b.png").write_bytes(png(gama(1), pngs.chunk(b"eXIf", exif(6)), pixels=pixels))
    found = run_json("calibrate", "a.png", "b.png", expect=1)
    assert "metadata" in found["problem"] and "rule" not in found
    found = run_json("calibrate", "a.png", "b.png", "--ignore-metadata", expect=0)
    assert found["rule"]["ignore-metadata"] is True
    plain, turned = (run_json("audit", "--image", name, "--tolerance", 20, expect=1)["results"][0]
                     for name in ("a.png", "b.png"))
    assert "tinted" in turned["missed"] and turned["damage"] == plain["damage"]
