"""What the Vulkan tests share."""
import json
from pathlib import Path

import pytest

from harness import BUILD, ROOT, features_of, run_json

CLIENT = BUILD / "tests/vulkan-client"
WORKLOAD = BUILD / "tests/vulkan-workload"
LAVAPIPE = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"), None)
SYNC_VALIDATION = {
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
                        "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT",
    "LSAN_OPTIONS": f"suppressions={ROOT}/sanitizers/vulkan-validation.lsan"}

needs_vulkan = pytest.mark.skipif(
    bool(features_of(BUILD)["VULKAN"]) or not LAVAPIPE,
    reason="needs Vulkan headers (libvulkan-dev) and lavapipe (mesa-vulkan-drivers)")


def fake_driver(fault=""):
    """The environment that puts tests/vulkan/fake_driver.c on top of lavapipe."""
    manifest = json.loads(LAVAPIPE.read_text())
    real = manifest["ICD"]["library_path"]
    manifest["ICD"]["library_path"] = str(BUILD / "tests/libvulkan_fake.so")
    Path("fake.json").write_text(json.dumps(manifest))
    return {"VK_ICD_FILENAMES": Path("fake.json").resolve(), "FAKE_DRIVER_REAL": real,
            "FAKE_DRIVER_FAULT": fault}


def capture(*flags, program=(), env=None, expect=0, quiet=True):
    """Captures the client into out/. A run that passes must have drawn no message of any kind."""
    env = {"VK_ICD_FILENAMES": LAVAPIPE, **SYNC_VALIDATION, **(env or {})}
    result = run_json("capture", "-o", "out", *flags, "--", CLIENT, *program, env=env,
                      expect=expect)
    assert expect or not quiet or result["messages"] == []
    return result
