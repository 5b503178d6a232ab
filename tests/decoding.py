"""What the tests of the decoders share."""
import io
from pathlib import Path

import numpy as np
from PIL import Image

import encoders
import pngs
from harness import run, run_json


def by_pillow(pixels, kind, mode=None, **options):
    buffer, image = io.BytesIO(), Image.fromarray(pixels)
    image.convert(mode or image.mode).save(buffer, kind, **options)
    return buffer.getvalue()


def put(data, name="file"):
    Path(name).write_bytes(data)
    return name


def refusal(data):
    """The message, which is all that the tool and its libraries print."""
    lines = run("diff", put(data), put(data, "copy"), expect=2).stderr.splitlines()
    assert len(lines) == 1
    return lines[0]


def assert_reads_as(data, pixels):
    pixels = np.asarray(pixels, getattr(pixels, "dtype", np.uint8))
    assert run_json("diff", put(data), pngs.write("expected.png", pixels))["status"] == "identical"


def assert_reads_as_floats(data, samples):
    """Holds every sample that `inspect` prints against the array."""
    found = run_json("inspect", put(data), "--at", "0,0", "--radius", max(samples.shape))
    places = {1: [0, 0, 0, 1], 2: [0, 0, 0, 1], 3: [0, 1, 2, 3], 4: [0, 1, 2, 3]}[samples.shape[2]]
    expected = np.dstack([samples, np.ones(samples.shape[:2])])[..., places].astype("f4")
    read = np.array([[pixel["value"] for pixel in row] for row in found["neighbourhood"]["rows"]])
    np.testing.assert_array_equal(read.astype("f4"), expected)


def floats(width, height, channels, dtype):
    samples = np.random.default_rng(1).normal(0, 9, (height, width, channels)).astype(dtype)
    samples.flat[:3] = np.nan, np.inf, np.nextafter(0, 1, dtype=samples.dtype.type)
    return samples


def scaled(samples, maximum):
    return ((samples.astype(int) * 65535 + maximum // 2) // maximum).astype("u2")


def metadata_between(actual, golden):
    found = run_json("diff", put(actual, "actual"), put(golden, "golden"))
    assert found["differing_pixels"] == 0 and found["passed"] == (not found.get("metadata"))
    return [difference["kind"] for difference in found.get("metadata", [])]


def one_of_each(pixels):
    """The same RGB pixels in each format that the tests encode, by the name that it would have."""
    return {
        "a.pam": encoders.pam(pixels, "RGB"),
        "a.pfm": encoders.pfm(pixels.astype("f4") / 256),
        "a.qoi": encoders.qoi(pixels),
        "a.dib": by_pillow(pixels, "DIB"),
        "a.tif": encoders.tiff(pixels, deflate=True),
        "float.tif": encoders.tiff(pixels.astype("f2"), big=True),
        "a.webp": by_pillow(pixels, "WEBP", lossless=True),
        "lossy.webp": by_pillow(pixels, "WEBP"),
    }
