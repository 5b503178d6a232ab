"""Driver mode on frames from GPUs, and on vector art."""
import numpy as np
import pytest

from drawing import moved, painted
from harness import CORPUS, load, run_json, save

# Specks where transparent spheres meet, a viewport's edge one pixel away, and solid blocks that
# depend on the size of a subgroup. Each is just what a fault could look like.
REJECTED = {"Tutorial29_OIT/noise-warp", "gl-430-multi-draw-indirect-2020/noise-llvmpipe",
            "gl-500-glsl-vote-arb/noise-amd"}


def passes(actual, golden):
    """Whichever of them is the golden."""
    results = [run_json("diff", *pair, "--mode", "driver", "--no-causes")
               for pair in [(actual, golden), (golden, actual)]]
    assert results[0]["driver"] == results[1]["driver"], actual
    return results[0]["passed"]


@pytest.mark.parametrize("folder, misjudged", [("gpu", REJECTED), ("vector", set())])
def test_noise_passes_and_faults_fail(folder, misjudged):
    frames = [path for path in CORPUS.glob(f"{folder}/*/*.png") if path.stem != "golden"]
    assert len(frames) > 8
    assert misjudged == {f"{path.parent.name}/{path.stem}" for path in frames
                         if passes(path, path.with_name("golden.png")) != ("noise" in path.stem)}


@pytest.mark.parametrize("fault", [
    lambda pixels: painted(pixels, (317, 237, 4, 4), (255, 0, 255)),
    lambda pixels: moved(pixels, 0, 1),
    lambda pixels: np.round(pixels * 0.97),
    lambda pixels: np.minimum(pixels + (0, 0, 2), 255),
    lambda pixels: np.round(np.round(pixels * 31 / 255) * 255 / 31),
], ids=["spot", "shift", "darker", "tint", "banding"])
def test_no_gpus_noise_hides_a_fault(fault):
    frames = sorted(CORPUS.glob("gpu/*/noise-*.png"))
    assert len(frames) > 100
    for path in frames:
        actual = save("actual.ppm", fault(load(path, "RGB").astype(int)))
        run_json("diff", actual, path.with_name("golden.png"), "--mode", "driver", "--no-causes",
                 expect=1)


def test_most_pairs_of_two_vector_back_ends_pass():
    verdicts = [passes(path, path.with_name("sw.png")) for path in CORPUS.glob("backends/*/gl.png")]
    assert len(verdicts) == 61 and sum(verdicts) >= 40
