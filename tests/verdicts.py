"""Compares arrays in 8-bit steps through files of any depth."""
import numpy as np

import exrs
import pngs
from drawing import rounded
from harness import run_json

DEPTHS = [8, 16, 32]


def store(name, pixels, depth=8):
    if depth == 32:
        return exrs.write(f"{name}.exr", exrs.named((pixels / 255).astype(np.float32)))
    if depth == 16:
        return pngs.write(f"{name}.png", np.round(pixels.clip(0, 255) * 257).astype(np.uint16))
    return pngs.write(f"{name}.png", rounded(pixels).astype(np.uint8))


def compare(actual, golden, *words, depth=8, **options):
    return run_json("diff", store("actual", actual, depth), store("golden", golden, depth), *words,
                    **options)


def box_of(entry):
    return entry["x"], entry["y"], entry["width"], entry["height"]
