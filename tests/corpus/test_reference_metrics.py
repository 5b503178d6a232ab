"""The metrics and the EXR reader, against figures from the tools that defined them."""
import pytest

import exrs
from harness import CORPUS, run_json


def test_flip_agrees_with_nvidia():
    flip = run_json("diff", CORPUS / "flip/tree-test.png", CORPUS / "flip/tree-ref.png",
                    "--metrics", "flip")["metrics"]["flip"]
    assert [flip["mean"], flip["weighted_median"], flip["max"]] == pytest.approx(
        [0.133276, 0.333201, 0.983034], abs=2e-5)


@pytest.mark.parametrize("first, second, counted, without_antialiased", [
    ("1a", "1b", 251, 143), ("2a", "2b", 13090, 12437), ("3a", "3b", 404, 212),
    ("4a", "4b", 41623, 36049), ("5a", "5b", 256, 6), ("6a", "6b", 4900, 51),
    ("7a", "7b", 3457, 3016), ("8a", "5b", 32896, 32896)])
def test_yiq_counts_as_pixelmatch(first, second, counted, without_antialiased):
    words = ["diff", CORPUS / f"pixelmatch/{first}.png", CORPUS / f"pixelmatch/{second}.png",
             "--mode", "yiq", "--yiq-threshold", 0.05]
    assert run_json(*words)["failing_pixels"] == counted
    assert run_json(*words, "--ignore-antialiasing")["failing_pixels"] == without_antialiased


@pytest.mark.parametrize("name", ["AllHalfValues", "BrightRings", "BrightRingsNanInf",
                                  "GrayRampsHorizontal", "WideFloatRange"])
def test_exr_equals_its_uncompressed_copy(name):
    path = CORPUS / f"exr/{name}.exr"
    found = run_json("diff", path, exrs.tile(path, "plain.exr"), "--metrics", "flip,ssim", expect=0)
    assert (found["status"], found["metrics"]["flip"]["mean"]) == ("identical", 0)


def test_nan_and_infinity_are_found():
    found = run_json("diff", CORPUS / "exr/BrightRingsNanInf.exr", CORPUS / "exr/BrightRings.exr",
                     expect=1)
    assert found["differing_pixels"] == found["non_finite_pixels"] == 12
    assert list(found["non_finite"]) == ["actual"]
