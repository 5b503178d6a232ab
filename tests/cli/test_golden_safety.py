"""No command loses a golden or a user's file, or leaves an old picture passing."""
import os
from pathlib import Path

import pytest

from harness import load, run, run_json
from suites import bless, copying, files_in, gate, picture, shell, statuses, write_tests


@pytest.fixture(autouse=True)
def source():
    picture("source.png")


def orphans(*words):
    return [orphan["file"] for orphan in run_json("prune", *words, expect=0)["orphans"]]


def goldens(*names, seed=1):
    for name in names:
        picture(f"goldens/{name}.png", seed)


def test_a_run_makes_orphans_only_of_its_own_variants_goldens():
    write_tests(copying())
    goldens("t/image", "t/extra", "t/extra@gpu", "t/other", "t/other@soft")
    gate("--variant", "soft", expect=1)
    assert orphans() == orphans("--variant", "gpu") == ["goldens/t/other@soft.png"]
    gate(expect=1)
    assert orphans() == ["goldens/t/extra.png", "goldens/t/other.png"]


def test_frames_that_one_variant_drops_stay_for_the_others():
    write_tests({"name": "t", "capture": "glxgears", "frames": [0, 3],
                 "overrides": [{"when": {"variant": "slow"}, "frames": [0]}]})
    goldens("t/frame-000003", "t/frame-000003@gpu", "t/frame-000003@slow")
    assert orphans("--variant", "slow") == ["goldens/t/frame-000003@slow.png"]


def test_another_suite_files_run_makes_no_orphans():
    write_tests({"name": "t", "run": shell('cp source.png "$0/image.png"; cp source.png "$0"')})
    bless()
    write_tests(copying(), path="quick.yml")
    gate("-c", "quick.yml", expect=1)
    assert orphans() == orphans("-c", "quick.yml") == []
    assert "not of pixinspect.yml" in run_json("prune", "--from", "pixinspect-out", expect=2)[
        "error"]


def test_prune_spares_a_file_that_a_link_keeps_in_use():
    write_tests(copying())
    goldens("old/image")
    os.symlink("old", "goldens/t")
    assert "through a link" in run_json("prune", "--delete", expect=2)["error"]
    assert Path("goldens/t/image.png").exists()


def test_prune_deletes_a_link_and_not_its_target():
    write_tests(copying())
    goldens("t/image")
    os.mkdir("goldens/old")
    os.symlink("../t/image.png", "goldens/old/image.png")
    assert orphans("--delete") == ["goldens/old/image.png"]
    assert files_in("goldens") == ["t/image.png"]


def test_a_mask_among_the_goldens_is_refused_however_they_are_spelt():
    goldens("mask")
    write_tests(copying(mask="goldens/mask.png"), goldens=os.path.abspath("goldens"))
    assert "outside the folder of goldens" in run_json("prune", "--delete", expect=2)["error"]


def test_approving_a_link_leaves_the_golden_that_it_shared():
    write_tests(copying(), {"name": "u", "run": ["cp", "other.png", "{out}/image.png"]})
    picture("other.png", 2)
    goldens("t/image")
    os.mkdir("goldens/u")
    os.symlink("../t/image.png", "goldens/u/image.png")
    bless()
    assert statuses(gate(expect=0)) == {"t/image": "identical", "u/image": "identical"}


def test_a_plain_approval_after_an_added_one_replaces_the_set():
    write_tests(copying())
    goldens("t/image", seed=2)
    gate(expect=1)
    run("approve", "--all", "--add", expect=0)
    run("approve", "--all", expect=0)
    assert files_in("goldens") == ["t/image.png"]
    assert (load("goldens/t/image.png") == load("source.png")).all()


def test_approving_for_another_variant_replaces_its_golden():
    write_tests(copying())
    goldens("t/image", "t/image@gpu", seed=2)
    gate(expect=1)
    run("approve", "--all", "--variant", "gpu", expect=0)
    gate("--variant", "gpu", expect=0)


def test_a_common_golden_that_a_variant_hides_gets_a_warning():
    write_tests(copying())
    goldens("t/image", "t/image@gpu", seed=2)
    gate("--variant", "gpu", expect=1)
    assert "golden of its own" in run("approve", "--all", "--common", expect=0).stderr


def test_a_variant_does_not_cover_a_common_golden_that_changed():
    write_tests(copying())
    goldens("t/image", seed=2)
    gate("--variant", "gpu", expect=1)
    goldens("t/image", seed=3)
    assert "has changed since the run" in run_json("approve", "--all", expect=2)["error"]


def test_a_reports_thumbnails_are_never_taken_for_images():
    picture("actual/a.png")
    picture("golden/a.png", 2)
    run("diff", "actual", "golden", "-o", "actual/results", expect=1)
    assert any(name.endswith(".png") for name in files_in("actual/results/pixinspect-report"))
    assert statuses(run_json("diff", "actual", "golden", expect=1)) == {"a": "different"}
